# SPDX-License-Identifier: GPL-2.0-only
"""The output appears whole or not at all, and harms no other file."""

import os
import resource
import signal
import stat

import model
import pytest
from harness import (
    PLAIN_TOOL,
    data,
    intercepted,
    output,
    read,
    refused,
    snapshot,
    start,
    write,
)

# A shell starts its background jobs with these ignored.
KEYBOARD = signal.SIGINT, signal.SIGQUIT


def mode(name):
    return stat.S_IMODE(os.stat(name).st_mode)


def interrupt(number, env):
    write("out", b"an earlier file")
    before = snapshot()
    default = {"preexec_fn": lambda: [signal.signal(n, signal.SIG_DFL) for n in KEYBOARD]}
    with start("encrypt --key key -o out", PLAIN_TOOL, env=env, **default) as process:
        # This is more than the pipe and the threads hold, so the tool is writing.
        process.stdin.write(bytes(8 << 20))
        process.stdin.flush()
        assert read("out") == b"an earlier file"
        names = len(os.listdir())
        process.send_signal(number)
        assert process.wait() == -number
    assert snapshot() == before
    return names - len(before)


def test_a_signal_leaves_the_earlier_file_and_no_draft():
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGABRT, signal.SIGRTMAX:
        assert interrupt(number, intercepted(LIKE_NFS="1")) == 1
        interrupt(number, None)


def test_sigkill_leaves_no_draft_either():
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no O_TMPFILE")
    assert interrupt(signal.SIGKILL, None) == 0


def test_a_full_disk_leaves_the_earlier_file():
    write("plain", data(1 << 20))
    write("out", b"an earlier file")
    command = "encrypt --key key -o out plain"
    for nfs in {}, {"LIKE_NFS": "1"}:
        for fault in {"DISK_SIZE": "500000"}, {"FSYNC_FAILS": "1"}:
            env = intercepted(**fault, **nfs)
            refused(command, "cannot write out: No space", "make room", tool=PLAIN_TOOL, env=env)
    limit = (resource.RLIMIT_FSIZE, (500000, 500000))
    refused(command, "File too large", preexec_fn=lambda: resource.setrlimit(*limit))
    refused("encrypt --key key -o /dev/full plain", "No space left")


def test_a_named_draft_takes_the_final_name():
    write("out", b"an earlier file")
    output("encrypt --key key -o out", b"hello", tool=PLAIN_TOOL, env=intercepted(LIKE_NFS="1"))
    model.check(read("out"), b"hello")
    assert sorted(os.listdir()) == ["key", "out"]


def test_it_does_not_overwrite_its_input():
    write("plain", b"hello")
    os.link("plain", "hard")
    os.symlink("plain", "soft")
    for name in "plain", "./hard", "soft":
        refused(f"encrypt --key key -o {name} plain", "is the input too")
    with open("plain", "rb") as source, open("plain", "ab") as sink:
        refused("encrypt --key key -o plain", "is the input too", stdin=source)
        refused("encrypt --key key plain", "is the input too", stdout=sink)


def test_it_does_not_overwrite_any_key():
    write("other", b"\xef\xbb\xbf" + b"AB" * 32 + b"\r\n")
    os.symlink("key", "soft")
    for name, says in ("key", "holds a key"), ("soft", "holds a key"), ("other", "key or a hash"):
        refused(f"encrypt --key key -o {name}", says, feed=b"hello")
        with open(name, "ab") as sink:
            refused("decrypt --key key", says, feed=model.encrypt(b"x"), stdout=sink)


def test_permissions():
    output("encrypt --key key -o sealed", b"hello")
    output("decrypt --key key -o plain sealed")
    assert (mode("sealed"), mode("plain")) == (0o644, 0o600)
    os.chmod("plain", 0o640)
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), os.getgid())
    os.chown("plain", *owner)
    output("decrypt --key key -o plain sealed")
    assert mode("plain") == 0o640 and (os.stat("plain").st_uid, os.stat("plain").st_gid) == owner


def test_links_and_pipes_are_written_through():
    write("target", b"old")
    os.symlink("target", "soft")
    output("encrypt --key key -o soft", b"hello")
    assert os.path.islink("soft")
    model.check(read("target"), b"hello")

    os.mkfifo("fifo")
    with start("decrypt --key key -o fifo target") as process:
        assert read("fifo") == b"hello"
    assert process.returncode == 0 and stat.S_ISFIFO(os.stat("fifo").st_mode)

    write("log", b"kept ")
    with open("log", "ab") as log:
        output("decrypt --key key -o /dev/stdout target", stdout=log)
    assert read("log") == b"kept hello"


def test_names_that_cannot_be_written():
    os.symlink("nowhere", "dangling")
    for name, phrase in (
        (".", "names a folder"),
        ("new/", "names a folder"),
        ("new/file", "cannot make a file in new"),
        ("key/file", "Not a directory"),
        ("dangling", "link to nothing"),
        ("x" * 256, "too long"),
    ):
        refused(f"encrypt --key key -o {name}", phrase, feed=b"")
    output(f"encrypt --key key -o {'x' * 255}", b"hello")
    model.check(read("x" * 255), b"hello")


def test_closed_standard_streams():
    write("plain", b"hello")
    refused("encrypt --key key -o out", "cannot read standard", preexec_fn=lambda: os.close(0))
    no_output = {"preexec_fn": lambda: os.close(1)}
    refused("encrypt --key key plain", "cannot write standard", **no_output)
    output("encrypt --key key -o /dev/null plain", **no_output)
