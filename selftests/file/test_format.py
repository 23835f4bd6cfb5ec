# SPDX-License-Identifier: GPL-2.0-only
"""The tool reads and writes exactly the format, from files and pipes, on any threads."""

import os
import subprocess

import model
from harness import CHUNK, HERE, PLAIN_TOOL, data, output, read, run, start, write

# Around one chunk, and around the runs of 4 and 16 chunks that a thread takes.
SIZES = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 4 * CHUNK, 4 * CHUNK + 1, 16 * CHUNK, 17 * CHUNK + 5]


def test_it_writes_what_the_reference_does_and_reads_it_back():
    for cipher in model.CIPHERS:
        for size in SIZES:
            plain = data(size)
            write("plain", plain)
            output(f"encrypt --key key --cipher {cipher} -o sealed plain")
            model.check(read("sealed"), plain, cipher)
            piped = output(f"encrypt --key key --cipher {cipher}", plain)
            assert output("decrypt --key key", read("sealed")) == plain
            write("sealed", piped)
            assert output("decrypt --key key sealed") == plain
            os.remove("sealed")


def test_it_reads_other_chunk_sizes():
    for cipher in model.CIPHERS:
        for shift, size in (12, 4096), (12, 70 * 4096 + 9), (19, (1 << 19) + 1), (24, 100):
            write("sealed", model.encrypt(data(size), cipher, shift))
            assert output("decrypt --key key sealed") == data(size)
            assert output("decrypt --key key", read("sealed")) == data(size)


def test_files_of_earlier_releases_open():
    """Never remake these: add files instead."""
    stored = sorted((HERE / "stored").glob("*.scf"))
    assert {read(path)[9] for path in stored} == set(model.CIPHERS.values())
    lines = "".join(f"{number}\n" for number in range(1, 13001)).encode()
    for path in stored:
        assert output(f"decrypt --key {HERE}/stored/key {path}") == lines


def test_each_file_gets_a_new_salt():
    assert len({output("encrypt --key key", b"same")[16:48] for _ in range(3)}) == 3


def test_any_number_of_threads_gives_the_same_bytes():
    plain = data(100 * CHUNK + 7)
    write("plain", plain)
    for cipher in "silver", "cpfb128":
        for threads in 1, 2, 7:
            options = f"--key key --cipher {cipher} --threads {threads}"
            for sealed in output(f"encrypt {options} plain"), output(f"encrypt {options}", plain):
                assert output("decrypt --key key --threads 1", sealed) == plain
            write("sealed", sealed)
            assert output(f"decrypt {options} sealed") == plain
            assert output(f"decrypt {options}", sealed) == plain


def test_threads_starts_that_many():
    with start("encrypt --key key --threads 5 -o /dev/null", PLAIN_TOOL) as process:
        process.stdin.write(bytes(8 << 20))
        assert len(os.listdir(f"/proc/{process.pid}/task")) == 5
    assert process.returncode == 0


def test_standard_input_is_read_from_where_it_stands():
    plain = data(5 * CHUNK)
    write("plain", plain)
    with open("plain", "rb", buffering=0) as file:
        file.seek(1000)
        model.check(output("encrypt --key key", stdin=file), plain[1000:])


def test_files_with_a_false_size_are_read_whole():
    for path in "/proc/version", "/sys/devices/system/cpu/online":
        model.check(output(f"encrypt --key key {path}"), read(path))


def test_pipes_that_do_not_block():
    plain = data(40 * CHUNK)
    sealed = output(
        "encrypt --key key", plain, preexec_fn=lambda: [os.set_blocking(fd, False) for fd in (0, 1)]
    )
    assert output("decrypt --key key", sealed) == plain


def peak_mib(name):
    return int(read(name)) / 1024


def test_over_4_gib_pass_through_little_memory():
    size = (1 << 32) + 12345
    with open("plain", "wb") as sparse:
        sparse.seek(size - 3)
        sparse.write(b"end")
    script = """
        /usr/bin/time -f %M -o sealing "$0" encrypt --key key --threads 1 plain |
        /usr/bin/time -f %M -o opening "$0" decrypt --key key --threads 1 | cmp - plain"""
    subprocess.run(["bash", "-o", "pipefail", "-c", script, PLAIN_TOOL], check=True)
    assert peak_mib("sealing") < 32 and peak_mib("opening") < 32


def test_the_largest_chunks_fit_in_32_mib():
    for cipher, shift in ("silver", 24), ("cpfb128", 23):
        plain = bytes((1 << shift) + 1)
        command = f"-f %M -o peak {PLAIN_TOOL} decrypt --key key --threads 1"
        assert run(command, model.encrypt(plain, cipher, shift), tool="/usr/bin/time")[0] == plain
        assert peak_mib("peak") < 32
