# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of silver_cpfb.open() share."""

import io
import random
import subprocess

import silver_cpfb
from package import ROOT

TOOL = ROOT / "build/selftests/library/file/silver-cpfb-file"
STORED = ROOT / "selftests/file/stored"
KEY = bytes.fromhex((STORED / "key").read_text())
CIPHERS = "silver", "cpfb128", "cpfb256"
HEADER, CHUNK, TAG = 80, 1 << 16, 16
SIZES = 0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK, 3 * CHUNK + 77, 16 * CHUNK, 33 * CHUNK + 5


def data(size):
    return random.Random(size).randbytes(size)


def tool(*words, feed):
    command = [TOOL, *words, "--key", STORED / "key"]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


def seal(plain, cipher="silver"):
    target = io.BytesIO()
    with silver_cpfb.open(target, "wb", key=KEY, cipher=cipher) as file:
        file.write(plain)
    return target.getvalue()


def reader(sealed):
    return silver_cpfb.open(io.BytesIO(sealed), "rb", key=KEY)
