# SPDX-License-Identifier: GPL-2.0-only
"""Runs the file tools."""

import os
import random
import shlex
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build/selftests/file"
TOOL = BUILD / "sanitized/silver-cpfb-file"
PLAIN_TOOL = BUILD / "silver-cpfb-file"  # for tests that the sanitizers would disturb

SECRET = bytes.fromhex("0123456789abcdef" * 2 + "f0e1d2c3b4a5968778695a4b3c2d1e0f")
CHUNK = 1 << 16
PATIENCE = 120  # seconds until a program counts as hung

os.environ["LC_ALL"] = "C"
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"
os.umask(0o022)


def data(size):
    return random.Random(size).randbytes(size)


def read(name):
    return Path(name).read_bytes()


def write(name, content):
    Path(name).write_bytes(content)


def flip(content, at):
    changed = bytearray(content)
    changed[at] ^= 1
    return bytes(changed)


def snapshot():
    return {name: read(name) for name in os.listdir() if os.path.isfile(name)}


def intercepted(**settings):
    """The environment that loads intercept.c, with the settings that it describes."""
    return os.environ | {"LD_PRELOAD": str(BUILD / "intercept.so")} | settings


def start(arguments, tool=TOOL, **options):
    options = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options
    return subprocess.Popen([tool, *shlex.split(arguments)], **options)


def run(arguments, feed=None, status=0, **options):
    """Returns the standard output, and the standard error as text."""
    with start(arguments, **options) as process:
        try:
            out, err = process.communicate(feed, PATIENCE)
        finally:
            process.terminate()
    assert process.returncode == status, (arguments, process.returncode, err)
    return out, (err or b"").decode()


def output(arguments, feed=None, **options):
    out, err = run(arguments, feed, **options)
    assert not err, err
    return out


def refused(arguments, *phrases, status=1, **options):
    """Expects one line with all the phrases, and no change to any file.  Returns the output."""
    before = snapshot()
    out, err = run(arguments, status=status, **options)
    assert err.count("\n") == 1 and all(phrase in err for phrase in phrases), (arguments, err)
    assert snapshot() == before, arguments
    return out


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
