# SPDX-License-Identifier: GPL-2.0-only
"""The library opens ESP packets that were captured between two kernel peers."""

import socket

import lab
import pytest
import silver_cpfb
from wire import Tap

UDP_HEADER_SIZE = 8


@pytest.mark.parametrize(
    "algorithm, kind, key_size, icv_size",
    [(lab.SILVER, silver_cpfb.Silver, 16, 16), (lab.CPFB, silver_cpfb.AESCPFB, 32, 12)],
)
def test_a_captured_packet_opens(algorithm, kind, key_size, icv_size):
    message = lab.rng.randbytes(1001)
    net = lab.Network()
    sa = net.sa(algorithm, key_size=key_size, icv_bits=8 * icv_size)
    try:
        net.protect(sa)
        with Tap(net) as tap, net.a.bound(sa.src) as sender, net.b.bound(sa.dst):
            sender.sendto(message, (sa.dst, lab.PORT))
            packet = tap.capture(sa)
    finally:
        net.a.flush()
        net.b.flush()
    key, salt = sa.keymat[:key_size], sa.keymat[key_size:]
    plain = kind(key, icv_size).decrypt(salt + packet[8:16], packet[16:], packet[:8])
    pad_size, next_header = plain[-2:]
    assert (plain[UDP_HEADER_SIZE : -2 - pad_size], next_header) == (message, socket.IPPROTO_UDP)
