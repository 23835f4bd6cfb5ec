# SPDX-License-Identifier: GPL-2.0-only
"""Traffic in both directions between the two hosts."""

import hashlib
import itertools
import socket
import struct
import threading

import pytest
from lab import CIPHERS, CPFB, SA, SILVER, equal, family_of, pinned, rng
from wire import checksum

# Every tail of both ciphers' blocks, then around the MTU, a page, and many fragments.
PING_SIZES = [*range(52), 127, 128, 191, 192, 576, *range(1370, 1480, 9), 4096, 9000, 60000]
TCP_SIZE = 128 << 10
IP_MTU_DISCOVER = 10


def ping(net, src, dst):
    v6 = family_of(src) == socket.AF_INET6
    protocol, request, reply = (58, 128, 129) if v6 else (1, 8, 0)
    # The fragments of a long ping outnumber the replay window, so they must stay in order.
    with pinned(), net.a.new_socket(family_of(src), socket.SOCK_RAW, protocol) as sock:
        sock.bind((src, 0))
        if not v6:
            sock.setsockopt(socket.IPPROTO_IP, IP_MTU_DISCOVER, 0)
        for size in PING_SIZES:
            body = struct.pack(">I", size) + rng.randbytes(size)
            header = struct.pack(">BxH", request, checksum(bytes([request, 0, 0, 0]) + body))
            sock.sendto(header + body, (dst, 0))
            while (answer := sock.recv(65536)[0 if v6 else 20 :])[0] != reply:
                pass  # Other ICMP messages may come at any time.
            assert answer[4:] == body, size


def transfer(net, src, dst):
    data = rng.randbytes(TCP_SIZE)
    with net.b.bound(dst, socket.SOCK_STREAM, 0) as server:
        server.listen()
        with net.a.bound(src, socket.SOCK_STREAM, 0) as client:
            client.connect(server.getsockname())
            sender = threading.Thread(target=client.sendall, args=(data,))
            sender.start()
            with server.accept()[0] as peer:
                peer.settimeout(server.gettimeout())
                received = peer.makefile("rb").read(TCP_SIZE)
                # Both ends reset at the close, so that neither sends again in a later test.
                for end in peer, client:
                    end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            sender.join()
    equal(hashlib.sha256(received).digest(), hashlib.sha256(data).digest())


def exercise(net, alg, mode, ip, options, **sizes):
    a, b = net.a, net.b
    version = int(ip[-1])
    ends = [(host.inner if mode == "tunnel" else host.outer)[version] for host in (a, b)]
    options += f" mode {mode}"
    there = SA(a.outer[version], b.outer[version], alg, options, **sizes)
    back = SA(b.outer[version], a.outer[version], alg, options, **sizes)
    a_out, b_in = net.require(there, mode, ends)
    b_out, a_in = net.require(back, mode, ends[::-1])
    for host, policies in (a, (a_out, a_in)), (b, (b_out, b_in)):
        host.add(there)
        host.add(back)
        host.ip(*policies)

    ping(net, *ends)
    transfer(net, *ends)
    counted = b.counters(there)
    assert counted["packets"] >= len(PING_SIZES) + TCP_SIZE // 1500, counted
    equal(counted["failed"], 0)


@pytest.mark.parametrize(
    "alg, mode, ip", list(itertools.product(CIPHERS, ("transport", "tunnel"), ("IPv4", "IPv6")))
)
def test_ping_and_tcp(net, alg, mode, ip):
    exercise(net, alg, mode, ip, "replay-window 32")


@pytest.mark.parametrize(
    "alg, mode, ip, key_size, icv_bits",
    [
        (SILVER, "transport", "IPv6", 16, 96),
        (SILVER, "tunnel", "IPv4", 16, 128),
        (CPFB, "transport", "IPv4", 32, 128),
        (CPFB, "tunnel", "IPv6", 32, 64),
    ],
)
def test_ping_and_tcp_across_2_to_the_32_with_esn(net, alg, mode, ip, key_size, icv_bits):
    # With ESN, a packet that falls behind the window counts as failed.  None can fall this far.
    options = "replay-window 1024 flag esn replay-seq 0xffffffe0 replay-oseq 0xffffffe0"
    exercise(net, alg, mode, ip, options, key_size=key_size, icv_bits=icv_bits)
    assert "seq-hi 0x1," in net.b.states()
