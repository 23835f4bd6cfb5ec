# SPDX-License-Identifier: GPL-2.0-only
"""The SAs are ordinary ones to ip-xfrm(8) and the kernel's other interfaces."""

import re
import socket
import struct
import subprocess
import threading

import pytest
from lab import CPFB, PATIENCE, SA, TOOL, each_cipher, equal, must, wait_for
from netlink import NETLINK_XFRM

GCM = "rfc4106(gcm(aes))"
PF_KEY, PF_KEY_V2, SADB_DUMP = 15, 2, 10

# What silver-cpfb-esp adds by itself.  For ip too, a later word overrides these.
DEFAULTS = f"replay-window 128 limit byte-hard {2**50} limit packet-hard {2**44}"

OPTIONS = [
    "",
    "replay-window 0 limit byte-hard 0xffffffffffffffff limit packet-hard 0xffffffffffffffff",
    "replay-window 20",
    "mode beet reqid 7 seq 9 replay-window 32 replay-seq 5 replay-oseq 6 mark 3",
    "replay-window 4096 replay-seq 5 replay-oseq 6 mark 0x10 mask 0xf0 output-mark 1 if_id 42",
    "replay-window 64 flag esn replay-seq 1 replay-seq-hi 2 replay-oseq 3 replay-oseq-hi 4",
    "mode tunnel flag noecn decap-dscp nopmtudisc wildrecv icmp af-unspec align4 tfcpad 1400 "
    "extra-flag dont-encap-dscp output-mark 0x100 mask 0xff00",
    "limit time-soft 1001 limit time-hard 1002 limit time-use-soft 1003 limit time-use-hard 1004 "
    "limit byte-soft 1005 limit byte-hard 0x10000000000 limit packet-soft 7 limit packet-hard 8",
    "sel src 10.1.0.0/16 dst 10.2.3.4 dev wire proto tcp sport 1 dport 2 "
    "encap espinudp 4500 4501 10.0.0.9",
    "mode tunnel sel src 2001:db8:a::/48 dst 2001:db8:b::1 proto ipv6-icmp type 128 code 1",
    "sel proto gre key 1.2.3.4",
]


def gcm_words(sa):
    return " ".join([DEFAULTS, *sa.words()]).replace(sa.alg, GCM)


def test_each_word_means_what_it_does_to_ip(net):
    sas = [net.sa(CPFB, options) for options in OPTIONS]
    sas.append(SA(net.a.outer[6], net.b.outer[6], CPFB, "mode tunnel", 32, 96))
    with net.a:
        for sa in sas:
            must(TOOL, "add", *sa.words())
    ours = net.a.states()
    net.a.flush()
    theirs = net.a.ip(*(f"xfrm state add {gcm_words(sa)}" for sa in sas), "xfrm state list")

    ours, theirs = (re.sub(r"add \d.*", "", text).splitlines() for text in (ours, theirs))
    equal(sum(CPFB in line for line in ours), len(sas))
    for our_line, their_line in zip(ours, theirs, strict=True):
        equal(our_line.replace(CPFB, GCM), their_line)


@each_cipher
def test_listed_in_one_namespace_and_deleted(net, alg):
    sa = net.sa(alg)
    net.a.add(sa)
    assert f"aead {alg} 0x{sa.keymat.hex()}" in net.a.ip(f"xfrm state get {sa.id}")
    equal(net.b.states(), "")
    assert f"{sa.spi:#010x}" not in must("ip", "xfrm", "state")
    equal(net.a.ip(f"xfrm state delete {sa.id}", "xfrm state list"), "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_key_file_from_a_windows_editor_gives_the_same_key(net, tmp_path, encoding):
    sa = net.sa()
    (tmp_path / "key").write_bytes(f"{sa.keymat.hex().upper()}\r\n".encode(encoding))
    with net.a:
        must(TOOL, "add", *sa.words(f"@{tmp_path}/key"))
    assert f" 0x{sa.keymat.hex()} " in net.a.states()


def test_update_changes_the_limits_and_keeps_the_cipher(net):
    sa = net.sa()
    net.protect(sa)
    other = net.sa(CPFB, "limit packet-hard 2")
    other.spi = sa.spi
    listing = net.a.ip(f"xfrm state update {gcm_words(other)}", "xfrm state list")
    assert f"aead {sa.alg} 0x{sa.keymat.hex()}" in listing and "hard 2(packets)" in listing
    net.passes(sa)


def test_hard_limit_removes_the_sa(net):
    sa = net.sa(options="limit time-hard 1")
    net.a.add(sa)
    wait_for(lambda: net.a.states() == "")


def xfrm_listeners(host):
    with host, open("/proc/thread-self/net/netlink") as table:
        rows = [line.split() for line in table][1:]
    return [row for row in rows if int(row[1]) == NETLINK_XFRM and int(row[3], 16)]


def test_monitor_sees_add_and_delete(net):
    sa = net.sa()
    with net.a:
        monitor = subprocess.Popen(["ip", "xfrm", "monitor"], stdout=subprocess.PIPE, text=True)
    watchdog = threading.Timer(PATIENCE, monitor.kill)
    watchdog.start()
    with monitor:
        try:
            wait_for(lambda: xfrm_listeners(net.a))
            net.a.add(sa)
            net.a.ip(f"xfrm state delete {sa.id}")
            for start in "src", f"\taead {sa.alg}", "Deleted src", f"\taead {sa.alg}":
                assert any(line.startswith(start) for line in monitor.stdout), start
        finally:
            watchdog.cancel()
            monitor.kill()


def test_pf_key_sees_add_and_dump(net):
    sa = net.sa()
    spi = struct.pack(">I", sa.spi)
    with net.a.new_socket(PF_KEY, socket.SOCK_RAW, PF_KEY_V2) as sock:
        net.a.add(sa)
        assert spi in sock.recv(4096)
        sock.send(struct.pack("BB2xH10x", PF_KEY_V2, SADB_DUMP, 2))
        assert spi in sock.recv(4096)
