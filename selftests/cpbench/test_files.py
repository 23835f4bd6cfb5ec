# SPDX-License-Identifier: GPL-2.0-only
"""Result files and standard streams: no run is lost, and no earlier file."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import tempfile

import pytest
from harness import QUICK, cpbench, finish, measuring, read, refused, write


@contextlib.contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as file:
        yield file


def test_files_that_cannot_be_written():
    with tempfile.TemporaryDirectory() as folder:
        refused(f"{QUICK} --json {folder}/no/file", f"{folder}/no", "No such file")
        refused(f"{QUICK} --csv {folder}", "names a folder")
    out, err = cpbench(f"{QUICK} --json /dev/full", status=1)
    assert "No space left" in err and "silver-" in out


def test_a_failed_run_leaves_an_earlier_file_alone():
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/old", "earlier")
        refused(f"--via native --alg none --json {folder}/old --csv {folder}/new")
        assert os.listdir(folder) == ["old"] and read(f"{folder}/old") == "earlier"


def test_a_failed_write_leaves_an_earlier_file_whole():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    for names in (["old"], ["link", "old"]):
        with tempfile.TemporaryDirectory() as folder:
            write(f"{folder}/old", "earlier")
            if "link" in names:
                os.link(f"{folder}/old", f"{folder}/link")
            for option in ("--json", "--csv"):
                refused(f"{QUICK} {option} {folder}/old", "File too large", preexec_fn=limit)
                assert sorted(os.listdir(folder)) == names and read(f"{folder}/old") == "earlier"


def test_a_file_keeps_its_symbolic_link_and_its_mode():
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/target", "earlier" * 10000)
        os.chmod(f"{folder}/target", 0o604)
        os.symlink("target", f"{folder}/soft")
        cpbench(f"{QUICK} --json soft --json new", cwd=folder, umask=0o027)
        for name in ("target", "new"):
            assert json.loads(read(f"{folder}/{name}"))["results"]
        modes = [os.stat(f"{folder}/{name}").st_mode & 0o777 for name in ("target", "new")]
        assert modes == [0o604, 0o640] and os.path.islink(f"{folder}/soft")


def test_a_file_that_could_only_be_written_in_place_is_refused():
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/file", "earlier")
        os.chmod(f"{folder}/file", 0o666)
        os.chmod(folder, 0o555)
        refused(f"{QUICK} --json {folder}/file", "cannot make a file in", root=False)
        assert read(f"{folder}/file") == "earlier"


def test_another_users_file_stays_whole_if_the_write_fails():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    if os.getuid():
        pytest.skip("only root can act as another user")
    with tempfile.TemporaryDirectory() as folder:
        write(f"{folder}/file", "earlier" * 1000)
        os.chmod(f"{folder}/file", 0o666)
        os.chmod(folder, 0o777)
        refused(f"{QUICK} --json {folder}/file", "File too large", root=False, preexec_fn=limit)
        assert read(f"{folder}/file") == "earlier" * 1000


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd"])
def test_a_name_for_a_descriptor_writes_to_that_descriptor(tmp_path, folder):
    write(tmp_path / "log", "earlier")
    with open(tmp_path / "log", "a") as log:
        cpbench(f"{QUICK} --json {folder}/{log.fileno()}", pass_fds=[log.fileno()])
    earlier, results = read(tmp_path / "log").splitlines()
    assert earlier == "earlier" and json.loads(results)["results"]


def test_one_file_for_both_formats_is_refused():
    with tempfile.TemporaryDirectory() as folder:
        os.symlink("f", f"{folder}/link")
        # First there is no such file, and then there is.
        for others in (("f", "./f"), ("f", "./f", "link")):
            for other in others:
                refused(f"{QUICK} --json f --csv {other}", "both name", status=2, cwd=folder)
            write(f"{folder}/f", "earlier")
    refused(f"{QUICK} --json - --csv /dev/stdout", "only one", status=2)
    cpbench(f"{QUICK} --json /dev/null --csv /dev/null", stdout=subprocess.DEVNULL)


def test_every_error_on_standard_output_is_a_failure():
    for args in ("--help", "--version", "--via native --list", QUICK, f"{QUICK} --json -"):
        with open("/dev/full", "w") as full:
            refused(args, "standard output: No space left", stdout=full)
        refused(args, "cannot write", "standard output: ", preexec_fn=lambda: os.close(1))


def test_closed_pipes_do_not_lose_the_run():
    with tempfile.TemporaryDirectory() as folder, closed_pipe() as pipe:
        cpbench(f"{QUICK} --json - --csv {folder}/f", status=1, stdout=pipe, stderr=pipe)
        assert len(read(f"{folder}/f").splitlines()) == 3


def test_ctrl_c_that_also_ends_the_reader_keeps_the_results():
    with tempfile.TemporaryDirectory() as folder, closed_pipe() as pipe:
        with measuring(f"{QUICK} --runs 3 --json {folder}/f", stdout=pipe) as (process, wait):
            wait()
            process.send_signal(signal.SIGINT)
            finish(process, -signal.SIGINT)
        run = json.loads(read(f"{folder}/f"))
    assert run["interrupted"] and {len(result["runs"]) for result in run["results"]} == {1}
