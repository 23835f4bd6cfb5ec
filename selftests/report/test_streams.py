# SPDX-License-Identifier: GPL-2.0-only
"""Full disks and closed streams, met by the command that a clone has."""

import json
import os
import resource
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import result, run

from cpbench_report import cli

COMMAND = Path(__file__).resolve().parents[2] / "tools/report/cpbench-report"


@pytest.fixture(autouse=True)
def result_file():
    Path("a.json").write_text(json.dumps(run()))


def shell(line, **options):
    command = ["bash", "-c", f'exec "$0" {line}', COMMAND]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.json >/dev/full", "standard output: No space left"),
        ("compare a.json a.json >/dev/full", "standard output: No space left"),
        ("compare a.json a.json >&-", "standard output is closed"),
        ("--help >/dev/full", "standard output: No space left"),
        ("--version >&-", "standard output is closed"),
        ("- <&-", "standard input is closed"),
        ("absent.json 2>/dev/full", None),
        ("absent.json 2>&-", None),
        ("--no-such-option 2>/dev/full", None),
    ],
)
def test_a_stream_that_fails_is_status_2(line, message):
    done = shell(line, stdout=subprocess.PIPE)
    assert (done.returncode, done.stdout) == (2, "")
    if message:
        (said,) = done.stderr.splitlines()
        assert message in said


def test_a_pipe_with_no_reader_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = shell("--help", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


def test_a_write_that_fails_part_way_keeps_the_earlier_file(report):
    Path("a.csv").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        shown = report("a.json", "-o", "a.csv", status=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot write a.csv: File too large" in shown.err
    assert Path("a.csv").read_text() == "earlier"
    assert sorted(os.listdir()) == ["a.csv", "a.json"]


def test_an_output_keeps_its_link_and_its_mode(report):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    report("a.json", "-o", "link.csv")
    assert Path("real.csv").read_text().startswith("file,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


def test_a_replaced_file_keeps_its_acl(report):
    # The owner and user 1234 may read and write, and the group may not, though the mask is rw.
    entries = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    Path("a.csv").touch()
    try:
        os.setxattr("a.csv", "system.posix_acl_access", acl)
    except OSError as error:
        pytest.skip(f"this file system takes no ACL: {error.strerror}")
    report("a.json", "-o", "a.csv")
    assert os.getxattr("a.csv", "system.posix_acl_access") == acl


def test_a_pipe_is_written_and_not_replaced(report):
    os.mkfifo("pipe.csv")
    reader = os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK)
    report("a.json", "-o", "pipe.csv")
    assert os.read(reader, 5) == b"file,"
    os.close(reader)


def test_a_fault_in_the_program_does_not_mean_slower(report, monkeypatch):
    monkeypatch.setattr(cli, "select", None)
    assert "TypeError" in report("compare", run(), run(result(cpb=2)), status=2).err


def test_a_python_without_the_libraries_is_named():
    command = [sys.executable, "-S", "-m", "cpbench_report", "a.json"]
    environment = os.environ | {"PYTHONPATH": str(COMMAND.parent)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2
    assert f"{sys.executable} has no module" in done.stderr
