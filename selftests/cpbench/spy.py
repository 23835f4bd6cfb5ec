# SPDX-License-Identifier: GPL-2.0-only
"""sc_spy.ko, whose AEAD shows the last request that it got."""

import contextlib

from harness import read, shell


def last_request():
    return dict(word.split("=") for word in read("/sys/module/sc_spy/parameters/last").split())


@contextlib.contextmanager
def spy():
    shell("modprobe sc_spy")
    try:
        yield
    finally:
        shell("rmmod sc_spy")
