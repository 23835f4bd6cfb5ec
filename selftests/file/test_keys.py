# SPDX-License-Identifier: GPL-2.0-only
"""Key files: how they are made, and the ways in which people save them."""

import os
import re

import model
from harness import PLAIN_TOOL, SECRET, intercepted, output, read, refused, run, write

DIGITS = SECRET.hex()


def test_keygen_makes_a_private_random_key_that_works():
    output("keygen -o first")
    output("keygen --key second")
    output("keygen -o third", tool=PLAIN_TOOL, env=intercepted(LIKE_NFS="1"))
    output("keygen -o on-fat", tool=PLAIN_TOOL, env=intercepted(LIKE_NFS="1", LIKE_FAT="1"))
    assert sorted(os.listdir()) == ["first", "key", "on-fat", "second", "third"]
    keys = {read("first"), read("second"), read("third"), output("keygen")}
    assert len(keys) == 4 and all(re.fullmatch(rb"[0-9a-f]{64}\n", key) for key in keys)
    assert len(set(b"".join(keys))) >= 15
    assert os.stat("first").st_mode & 0o777 == os.stat("third").st_mode & 0o777 == 0o600
    assert output("decrypt --key first", output("encrypt --key first", b"hello")) == b"hello"


def test_keygen_replaces_no_file():
    write("notes", b"not a key")
    refused("keygen -o key", "key exists")
    refused("keygen -o notes", "notes exists")
    with open("key", "ab") as key:
        refused("keygen", "may already hold a key", stdout=key)


def test_keygen_makes_a_redirected_key_private():
    with open("new", "wb") as new:
        output("keygen", stdout=new)
    assert os.stat("new").st_mode & 0o777 == 0o600 and len(read("new")) == 65


def test_a_key_works_as_people_save_it():
    sealed = model.encrypt(b"hello")
    for text, encoding in (
        (DIGITS, "ascii"),
        (f"0x{DIGITS}\n", "ascii"),
        (DIGITS.upper() + "\r\n", "ascii"),
        (f"\n\r\n \t{DIGITS[:20].upper()}{DIGITS[20:]}  \r\n\r\n", "ascii"),
        (f"\ufeff\r\n{DIGITS}\r\n", "utf-8"),
        (f"\ufeff{DIGITS}\r\n", "utf-16-le"),
        (f"\ufeff{DIGITS}\r", "utf-16-be"),
    ):
        write("saved", text.encode(encoding))
        assert output("decrypt --key saved", sealed) == b"hello", (text, encoding)


def test_a_key_can_come_through_a_pipe():
    write("sealed", model.encrypt(b"hello"))
    assert output("decrypt --key - sealed", read("key")) == b"hello"
    refused("encrypt --key -", "both the key and the data", status=2)
    refused("encrypt --key /dev/stdin", "both the key and the data", feed=read("key"))


def test_what_is_not_a_key_is_explained_and_not_shown():
    for text, phrase in (
        (" \n", "it is empty"),
        (DIGITS[:-1], "it has 63 digits"),
        (DIGITS + "00", "it has 66 digits"),
        (f"\n\n{DIGITS[:9]}O{DIGITS[10:]}", "character 10 in line 3"),
        (f"{DIGITS}\n{DIGITS}\n", "more text follows 64 digits"),
        (DIGITS + "\0", "character 65"),
        ("\0".join(DIGITS), "save it as UTF-8"),
        (f"{DIGITS}\u200b", "an invisible one"),
        (DIGITS * 100, "far too long"),
    ):
        write("bad", text.encode())
        _, err = run("encrypt --key bad", b"", status=1)
        assert phrase in err and "64 hexadecimal digits" in err and DIGITS[:8] not in err, err
    refused("encrypt --key missing", "cannot open the key file missing: No such file")
    refused("encrypt --key .", "Is a directory")
    refused("encrypt --key /dev/zero", "far too long")


def test_a_key_in_the_place_of_any_word_is_not_shown():
    write("sealed", model.encrypt(b"hello"))
    for word in DIGITS, f"0x{DIGITS.upper()}", f"'{DIGITS[:40]}O{DIGITS[41:]}\r'":
        for arguments, status in (
            ("encrypt --key {}", 1),
            ("encrypt --key key {}", 1),
            ("verify --key key {}", 1),
            ("rekey --key key --new-key {} sealed", 1),
            ("{}", 2),
            ("encrypt --key key sealed {}", 2),
            ("encrypt --key key --key {}", 2),
            ("encrypt --secret={}", 2),
            ("encrypt --cipher {}", 2),
            ("encrypt --threads {}", 2),
            ("decrypt --range {}", 2),
        ):
            _, err = run(arguments.format(word), b"", status, tool=PLAIN_TOOL)
            assert "may be a key" in err and DIGITS[4:12] not in err.lower(), err


def test_a_file_that_is_named_after_a_hash_keeps_its_name():
    write("ab" * 32, b"no key")
    refused(f"encrypt --key {'ab' * 32}", f"{'ab' * 32} is not a key file")
