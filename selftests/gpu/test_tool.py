# SPDX-License-Identifier: GPL-2.0-only
"""silver-cpfb-file --gpu with the real engine.  selftests/file tests how the tool loads one."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / "build/selftests/gpu"
TOOL = BUILD / "bulk/silver-cpfb-file"
DEVICE = "SILVER_CPFB_OPENCL_DEVICE"
POCL = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", DEVICE: "cpu"}
CHUNK = 1 << 16
# More runs than workers, and a last chunk with a rest.
PLAIN = random.Random(1).randbytes(17000003)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key").write_text("5a" * 32)


def run(arguments, feed, **environment):
    command = [TOOL, *arguments.split(), "--key", "key"]
    return subprocess.run(command, input=feed, capture_output=True, env=os.environ | environment)


def output(arguments, feed, **environment):
    done = run(arguments, feed, **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(arguments, feed=b"x", **environment):
    """Expects a failure that leaves no output, and returns the message."""
    done = run(f"{arguments} --gpu -o out", feed, **environment)
    assert done.returncode == 1 and not os.path.exists("out"), done.stderr
    return done.stderr.decode()


def cpu_opens(plain, **environment):
    return output("decrypt", output("encrypt --gpu", plain, **environment)) == plain


def quirk(name):
    return {"LD_PRELOAD": str(BUILD / "quirks.so"), "QUIRK": name}


@pytest.mark.parametrize("size", [0, len(PLAIN)])
def test_the_cpu_and_the_device_open_each_others_files(size):
    assert cpu_opens(PLAIN[:size])
    assert output("decrypt --gpu", output("encrypt", PLAIN[:size])) == PLAIN[:size]


def test_nothing_is_written_from_a_damaged_chunk_on():
    damaged = bytearray(output("encrypt", PLAIN))
    damaged[80 + 70 * (CHUNK + 16)] ^= 1
    assert "chunk 70," in refused("decrypt", damaged)
    done = run("decrypt --gpu", damaged)
    assert done.returncode == 1 and done.stdout == PLAIN[: 70 * CHUNK]


def test_events_that_lag_behind_the_queue_are_waited_for():
    assert cpu_opens(PLAIN[: 70 * CHUNK], **quirk("late-events"))


def test_a_fault_that_only_large_chunks_meet_is_caught():
    assert "does not encrypt as the CPU does" in refused("encrypt", **quirk("one-pass"))


def test_a_wipe_that_fails_is_reported():
    assert "cannot wipe its memory; leave out" in refused("encrypt", **quirk("no-wipe"))
    assert "plaintext may remain there" in refused("encrypt", **quirk("lost-wipe"))


def test_only_a_real_gpu_is_used_unasked():
    unasked = POCL | {DEVICE: ""}
    said = refused("encrypt", **unasked)
    assert "OpenCL finds no GPU" in said and ": 0 for " in said and said.endswith("(a CPU)\n")
    assert refused("encrypt", **unasked | quirk("accelerator")).endswith("(not a GPU)\n")
    assert "=1 names no OpenCL device" in refused("encrypt", **POCL | {DEVICE: "1"})
    assert cpu_opens(b"x", **POCL | quirk("accelerator") | {DEVICE: "0"})
    assert cpu_opens(b"x", **unasked | quirk("gpu"))


def test_a_missing_driver_is_told_from_one_that_cannot_start(tmp_path):
    assert "install the card's" in refused("encrypt", OCL_ICD_VENDORS=str(tmp_path))
    Path("broken.icd").write_text("libnot-there.so\n")
    said = refused("encrypt", OCL_ICD_VENDORS=str(tmp_path))
    assert "installed, but do not start or offer no device: broken.icd" in said
    # Not even root can make a folder beneath a plain file.
    said = refused("encrypt", **POCL, POCL_CACHE_DIR="key/cache")
    assert "offer no device: Portable Computing Language" in said


def test_a_compilers_error_is_passed_on():
    said = refused("encrypt", **POCL, POCL_EXTRA_BUILD_FLAGS="-Dkappa=0")
    assert "its compiler says: error" in said


@pytest.mark.parametrize("name", ["SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1"])
def test_a_signal_ends_the_job_and_removes_a_draft_that_has_a_name(name):
    number = getattr(signal, name)
    like_nfs = os.environ | {"LD_PRELOAD": str(BUILD / "intercept.so"), "LIKE_NFS": "1"}
    with subprocess.Popen(
        [TOOL, "decrypt", "--gpu", "--key", "key", "-o", "out"],
        stdin=subprocess.PIPE,
        env=like_nfs,
        # A shell starts its background jobs with SIGINT and SIGQUIT ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as tool:
        tool.stdin.write(output("encrypt", PLAIN[: 70 * CHUNK])[:-1])
        tool.stdin.flush()
        while not any(draft.stat().st_size for draft in Path().glob(".*.part")):
            assert tool.poll() is None
            time.sleep(0.01)
        tool.send_signal(number)
        assert tool.wait(120) == -number
    assert os.listdir() == ["key"]
