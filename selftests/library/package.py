# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of the Python package share.  This folder's Makefile installs it in SITE."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "build/selftests/library/site"


def fold(iv):
    """The nonce that the kernel's `cpfb` makes of a 16-byte IV."""
    return iv[:7] + bytes([iv[7] ^ iv[15]]) + iv[8:15]
