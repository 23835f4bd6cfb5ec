# SPDX-License-Identifier: GPL-2.0-only
"""The command line, and its documents."""

import re
import subprocess

from harness import HERE, PLAIN_TOOL, output, read, refused, run, write

ROOT = HERE.parents[1]


def test_mistakes_are_named():
    for arguments, phrase in {
        "": "give a command",
        "seal": "not 'seal'",
        "encrypt": "keygen -o",
        "encrypt --key": "--key needs a value",
        "encrypt --key key --fast": "no option '--fast'",
        "encrypt --key key --cipher aes": "silver, cpfb128 or cpfb256",
        "encrypt --key key a b": "only one input",
        "encrypt --key key --key key": "only one key file",
        "encrypt --key key -o ''": "output is empty",
        "encrypt --key key --range 0:": "only for decrypt",
        "decrypt --key key --new-key key": "only for rekey",
        "decrypt --key key --range 0: --range 1:": "only one --range",
        "verify --key key -o out": "takes no -o",
        "keygen name": "-o names",
    }.items():
        refused(arguments, phrase, status=2)
    for count in "0", "-1", "1025", "2x", "''", "4294967297":
        refused(f"encrypt --key key --threads {count}", "from 1 to 1024", status=2)
    refused("encrypt --key key missing", "cannot open missing: No such file")
    refused("encrypt --key key .", "tar")


def test_dashes_and_the_order_of_words():
    write("-x", b"hello")
    sealed = output("-o - --key=key encrypt -- -x")
    assert output("decrypt - -k key", sealed) == b"hello"


def test_verbose_counts_plaintext():
    sealed, err = run("encrypt --key key --verbose", bytes(300000))
    for line in err, run("decrypt --key key -v", sealed)[1]:
        assert re.fullmatch(r"300000 bytes in \d+\.\d+ s\n", line)


def test_the_man_page_has_every_option():
    page = read(ROOT / "docs/silver-cpfb-file.1").decode().replace("\\-", "-")
    options = set(re.findall(r"--[a-z-]+", output("--help").decode()))
    assert len(options) == 11 and all(option in page for option in options)
    assert output("--version").split()[1] == read(ROOT / "VERSION").strip()


def test_it_needs_neither_mpi_nor_opencl():
    libraries = subprocess.check_output(["ldd", PLAIN_TOOL], text=True)
    assert "libcrypto" in libraries and "libmpi" not in libraries and "OpenCL" not in libraries
