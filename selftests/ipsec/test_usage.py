# SPDX-License-Identifier: GPL-2.0-only
"""Mistakes that silver-cpfb-esp catches before it speaks to the kernel."""

import re

import pytest
from lab import ROOT, TOOL, attempt, equal, must

KEY = "00112233445566778899aabbccddeeff0123456789abcdef"
ID = "src 192.0.2.1 dst 192.0.2.2 proto esp spi 1"
GOOD = f"add {ID} aead esp(silver) 0xKEY 128"


def refused(words, cause, stdin="", status=2):
    done = attempt(TOOL, *words.replace("KEY", KEY).split(), stdin=stdin)
    equal((done.returncode, done.stdout), (status, ""))
    assert cause in done.stderr and KEY[:12] not in done.stderr, done.stderr


@pytest.mark.parametrize(
    "words, cause",
    [
        ("", "Usage:"),
        ("update", "the commands are 'add' and 'listen'"),
        (f"add {ID}", "choose the cipher with"),
        ("add src 192.0.2.1 proto esp spi 1", "identify the SA with"),
        ("add dst 192.0.2.2 proto esp spi 0", "identify the SA with"),
        ("add src 192.0.2.1 dst ::1", "both be IPv4 or both be IPv6"),
        ("add src 192.0.2.1/24", "src needs an IPv4 or IPv6 address"),
        ("add proto ah", "proto needs one of: esp"),
        ("add spi", "spi needs a number"),
        ("add spi -1", "from 0 to 4294967295"),
        ("add spi 0x100000000", "from 0 to 4294967295"),
        ("add spi 12z", "not '12z'"),
        ("add replay-window 4097", "from 0 to 4096"),
        ("add limit byte-hard 18446744073709551616", "limit needs a number"),
        ("add limit 5", "needs one of: time-soft"),
        ("add mode ro", "needs one of: transport tunnel beet"),
        ("add flag ESN", "flag needs one of:"),
        ("add sel src 10.0.0.0/33", "from 0 to 32"),
        ("add sel dev no-such-device", "no device 'no-such-device'"),
        ("add sel proto no-such", "no protocol 'no-such'"),
        ("add sel proto icmp sport 1", "unexpected word 'sport'"),
        ("add encap espinudp 65536", "from 0 to 65535"),
        ("add dir fwd", "dir needs one of: in out"),
        ("listen", "listen needs an address"),
        ("listen 192.0.2.1 0", "from 1 to 65535"),
        ("listen 192.0.2.1 4500 20", "unexpected word '20'"),
        ("listen 192.0.2.1 4500 keepalive ::1 4500 20", "both be IPv4 or both be IPv6"),
        ("listen 192.0.2.1 4500 keepalive 192.0.2.2 4500 0", "from 1 to 3600"),
        ("add offload dev eth0", "offload is not available"),
        (f"{GOOD} replay-seq-hi 1", "need flag esn"),
        (f"{GOOD} aead", "only once"),
        ("add aead esp(silver)", "aead needs a name, keying material"),
        ("add aead esp(silver) 0xKEY", "ICV length of aead needs a number"),
        ("add aead esp(silver) KEY 128", "must be @FILE"),
        ("add aead esp(silver) 0xKEY0 128", "must be @FILE"),
        ("add aead esp(silver) 0xKEYKEYKEYKEYKEYKEY 128", "must be @FILE"),
        ("add aead 0xKEY 128", "must be @FILE"),
        ("add aead esp(silver) @/dev/zero 128", "one line of hexadecimal"),
        ("add aead esp(silver) @/dev/null 128", "one line of hexadecimal"),
        (f"add aead esp(silver) 0x{'00' * 24} 128", "all zeros"),
        (f"add aead esp(silver) 0x{'00' * 16}0123456789abcdef 128", "all zeros"),
        (f"add aead esp(cpfb(aes)) 0x{'00' * 32}01234567 128", "all zeros"),
        (f"add aead esp(cpfb(aes)) 0x{'00' * 31}0100000000 128", "identify the SA"),
        (f"{GOOD} 0xKEY", "it may be a key"),
        (f"{GOOD} reqid 0xKEY", "it may be a key"),
    ],
)
def test_refuses(words, cause):
    refused(words, cause)


def test_unreadable_key_files():
    refused("add aead esp(silver) @/no/such/file 128", "/no/such/file: No such file", status=1)
    refused("add aead esp(silver) @/ 128", "Is a directory", status=1)
    for name in "0xKEY", "KEY":
        refused(f"add aead esp(silver) @{name} 128", "it may be a key", status=1)


def test_only_hexadecimal_digits_make_a_key():
    for char in map(chr, range(1, 128)):
        good = char in "0123456789abcdefABCDEF"
        for text in f"0x0{char}00\n", f"00{char}0":
            cause = "identify the SA" if good else "one line of hexadecimal"
            refused("add aead esp(silver) @- 128", cause, stdin=text)


def test_help_and_manual_name_every_option():
    source = "".join((ROOT / "tools/esp" / name).read_text() for name in ("parse.c", "listen.c"))
    manual = (ROOT / "docs/silver-cpfb-esp.8").read_text().replace("\\-", "-")
    usage = must(TOOL, "--help")
    for word in set(re.findall(r'take\(w, "([\w-]+)"\)', source)) - {"mask"}:
        assert word in usage and word in manual, word
