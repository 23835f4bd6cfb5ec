# SPDX-License-Identifier: GPL-2.0-only
"""The tool as a process: its threads and limits, its core dumps, and its terminal."""

import fcntl
import os
import pty
import resource
import select
import shutil
import signal
import subprocess
import termios
import time

import model
import pytest
from harness import (
    BUILD,
    CHUNK,
    PLAIN_TOOL,
    data,
    flip,
    output,
    read,
    refused,
    start,
    wait_until,
    write,
)

MANY_CPUS = os.environ | {"OMP_NUM_THREADS": "8"}


def test_it_works_where_no_second_thread_can_start():
    write("plain", data(40 * CHUNK))
    shutil.copy(PLAIN_TOOL, "tool")
    os.chmod(".", 0o755)
    # The limit does not bind root.
    user = {"user": 54321} if os.getuid() == 0 else {}
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))}
    sealed = output("encrypt --key key plain", tool="./tool", env=MANY_CPUS, **user, **limit)
    model.check(sealed, read("plain"))


def test_it_works_in_as_little_memory_as_one_thread_does():
    plain = data(200 * CHUNK)
    write("sealed", output("encrypt --key key --cipher cpfb128", plain))

    def decrypt(kib, *options):
        command = ["prlimit", f"--as={kib << 10}", PLAIN_TOOL, "decrypt", "-k", "key", "sealed"]
        return subprocess.run([*command, *options], env=MANY_CPUS, capture_output=True)

    least = next(kib for kib in range(4096, 65536, 512) if not decrypt(kib, "-t1").returncode)
    for kib in range(least + 128, least + 6000, 700):
        result = decrypt(kib)
        assert (result.returncode, result.stderr) == (0, b"") and result.stdout == plain


def sleeps_per_run(out):
    """How often the tool's 16 threads went to sleep, for each run of four chunks."""
    with open("plain", "wb") as sparse:
        sparse.truncate(4 * CHUNK * 1000)
    # Threads would also sleep while one of them fills the page cache.
    output("encrypt --key key --threads 1 -o /dev/null plain", tool=PLAIN_TOOL)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw
    output(f"encrypt --key key --threads 16 -o {out} plain", tool=PLAIN_TOOL)
    return (resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw - before) / 1000


def test_threads_do_not_wake_each_other_in_vain():
    # /dev/zero takes its writes in order, as a pipe does, but never makes a thread wait.
    assert sleeps_per_run("/dev/zero") < 2
    assert sleeps_per_run("/dev/null") < 0.5


def test_without_turns_the_first_fault_is_still_the_one_reported():
    sealed = output("encrypt --key key", bytes(200 * CHUNK))
    for number in range(203, 50, -4):
        sealed = flip(sealed, min(number, 199) * (CHUNK + model.TAG) + 100 + number)
    write("sealed", sealed)
    for out in "/dev/null", "out":
        refused(f"decrypt --key key --threads 16 -o {out} sealed", "chunk 51,")


def test_it_leaves_no_core_dump():
    def allow_cores():
        hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
        resource.setrlimit(resource.RLIMIT_CORE, (hard, hard))

    shutil.copy(PLAIN_TOOL, "tool")
    os.chmod(".", 0o777)
    user = {"user": 54321} if os.getuid() == 0 else {}
    with start("encrypt --key key -o out", "./tool", preexec_fn=allow_cores, **user) as process:
        process.stdin.write(bytes(8 << 20))
        # Root owns these files of a process that cannot be dumped, whatever core_pattern is.
        assert os.stat(f"/proc/{process.pid}/mem").st_uid != user.get("user", os.getuid())
        process.send_signal(signal.SIGSEGV)
        ended = os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert ended.si_code == os.CLD_KILLED


def test_a_build_with_musl_works():
    plain = data(40 * CHUNK + 1)
    musl = {"tool": BUILD / "musl/silver-cpfb-file"}
    output("keygen -o new", **musl)
    output("encrypt --key new --cipher cpfb128 --threads 3 -o sealed", plain, **musl)
    output("rekey --key new --new-key key sealed", **musl)
    model.check(read("sealed"), plain, "cpfb128")
    assert output("decrypt --key key --threads 3 sealed", **musl) == plain
    refused("verify --key key missing", "silver-cpfb-file: cannot open missing: No such", **musl)


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def pending(ours):
    return os.read(ours, 4096) if select.select([ours], [], [], 0)[0] else b""


def test_only_text_goes_to_a_terminal(terminal):
    ours, theirs = terminal
    refused("encrypt --key key", "not for a terminal", feed=b"hello", stdout=theirs)
    refused(f"encrypt --key key -o {os.ttyname(theirs)}", "not for a terminal", feed=b"hello")
    refused("decrypt --key key", "name the encrypted file", stdin=theirs)
    for plain in b"a\0", b"\x1b]0;title\x07", "text \x9b2J".encode(), data(70000):
        refused("decrypt --key key", "use -o", feed=model.encrypt(plain), stdout=theirs)
    text = "grüße,\t€ 5".encode()
    output("decrypt --key key", model.encrypt(text), stdout=theirs)
    assert os.read(ours, 4096) == text


def test_progress_is_shown_on_a_terminal_and_erased(terminal):
    ours, theirs = terminal
    with open("plain", "wb") as sparse:
        sparse.truncate(1 << 30)
    shown = bytearray()

    def read_on_until_shown():
        process.stdout.read(1 << 16)
        shown.extend(pending(ours))
        return b"left" in shown

    with start("encrypt --key key plain", PLAIN_TOOL, stderr=theirs) as process:
        wait_until(read_on_until_shown)
        assert b" of 1024 MiB (" in shown
        os.truncate("plain", 0)
        process.stdout.read()
    while not shown.endswith(b"\n"):
        shown.extend(os.read(ours, 4096))
    assert b"left\r\x1b[Ksilver-cpfb-file: plain changed its size" in shown


@pytest.mark.parametrize("ending", ["; exit", "<&0 & wait $!"], ids=["foreground", "background"])
def test_only_a_foreground_job_draws_progress(terminal, ending):
    ours, theirs = terminal
    script = f"-c 'set -m; {PLAIN_TOOL} encrypt --key key -o /dev/null {ending}'"
    control = {"preexec_fn": lambda: fcntl.ioctl(theirs, termios.TIOCSCTTY, 0)}
    with start(script, "bash", stderr=theirs, start_new_session=True, **control) as process:
        for _ in range(2):
            process.stdin.write(bytes(8 << 20))
            time.sleep(0.3)
        process.stdin.close()
        assert process.wait() == 0
    # The line discipline passes output on a little later, but in order.
    os.write(theirs, b"end")
    shown = bytearray()
    wait_until(lambda: shown.extend(pending(ours)) or shown.endswith(b"end"))
    assert (b"\x1b[K" in shown) == ("&" not in ending)
