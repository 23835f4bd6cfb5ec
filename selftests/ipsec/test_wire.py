# SPDX-License-Identifier: GPL-2.0-only
"""Single packets: captured, made by hand, changed and replayed."""

import errno
import socket
import struct

import pytest
from lab import CPFB, SILVER, each_cipher, equal, rng
from wire import Tap, documented_vectors, expect_counters, open_packet, record, seal_datagram

UDP_HEADER_SIZE = 8


def accepted(net, sa, receiver):
    """Returns, sorted, all the messages that the SA at host b has accepted.

    xfrm counts a packet at once, but leaves its delivery to a work queue.
    """
    return sorted(receiver.recv(100) for _ in range(net.b.counters(sa)["packets"]))


@pytest.mark.parametrize(
    "alg, key_size, icv_bits, esn",
    [
        (SILVER, 16, 128, "without ESN"),
        (SILVER, 16, 72, "with ESN"),
        (CPFB, 16, 96, "without ESN"),
        (CPFB, 32, 128, "with ESN"),
    ],
)
def test_captured_packet_decrypts_in_user_space(net, alg, key_size, icv_bits, esn):
    seq_hi = 7 if esn == "with ESN" else None
    options = "replay-window 64 flag esn replay-oseq-hi 7" if seq_hi else ""
    sa = net.sa(alg, options, key_size, icv_bits)
    message = rng.randbytes(1001)
    (packet,) = record(net, sa, [message])
    equal(struct.unpack_from(">II", packet), (sa.spi, 1))
    payload, next_header = open_packet(sa, packet, seq_hi)
    equal((payload[UDP_HEADER_SIZE:], next_header), (message, socket.IPPROTO_UDP))


@each_cipher
def test_peer_may_choose_any_iv(net, alg):
    sa = net.sa(alg)
    mask = rng.getrandbits(64)
    # The first two are what seqiv makes.
    ivs = [mask ^ 1, mask ^ 2, 0, 2**64 - 1]
    net.b.add(sa)
    with Tap(net) as tap, net.b.bound(sa.dst) as receiver:
        for seq, iv in enumerate(ivs, 1):
            tap.inject(seal_datagram(sa, seq, iv.to_bytes(8, "big"), b"%d" % seq))
        equal(accepted(net, sa, receiver), [b"1", b"2", b"3", b"4"])


def test_kernel_accepts_the_documented_vectors(net):
    for vector in documented_vectors():
        sa = net.sa(vector["aead"])
        sa.keymat, sa.spi = vector["keymat"], int.from_bytes(vector["spi"], "big")
        if vector["esn"] == "yes":
            seq_hi = int.from_bytes(vector["seq"][:4], "big")
            sa.options = f"replay-window 64 flag esn replay-seq-hi {seq_hi} replay-seq 64"
        net.b.add(sa)
        with Tap(net) as tap, net.b.bound(sa.dst) as receiver:
            tap.inject(vector["packet"])
            equal(accepted(net, sa, receiver), [b"Hello, world!"])
        net.b.flush()


@pytest.mark.parametrize(
    "alg, options", [(SILVER, "replay-window 32"), (CPFB, "replay-window 32 flag esn")]
)
def test_changed_packets_are_dropped_and_counted(net, alg, options):
    sa = net.sa(alg, options)
    first, second = record(net, sa, [b"the first message", b"the second"])
    net.b.add(sa)
    # One bit of each byte after the SPI: sequence number, IV, ciphertext and ICV.
    forgeries = [first[:i] + bytes([first[i] ^ 2]) + first[i + 1 :] for i in range(4, len(first))]
    forgeries += [first[:-4], first + bytes(4)]
    with Tap(net) as tap, net.b.bound(sa.dst) as receiver:
        for packet in [*forgeries, second]:
            tap.inject(packet)
        equal(accepted(net, sa, receiver), [b"the second"])
    expect_counters(net.b, sa, packets=1, failed=len(forgeries))


@each_cipher
def test_packets_cut_short_are_dropped(net, alg):
    sa = net.sa(alg)
    first, second = record(net, sa, [b"the first message", b"the second"])
    net.b.add(sa)
    with Tap(net) as tap, net.b.bound(sa.dst) as receiver:
        for size in range(len(first)):
            tap.inject(first[:size])
        tap.inject(second)
        equal(accepted(net, sa, receiver), [b"the second"])


@each_cipher
def test_high_half_of_esn_is_authenticated(net, alg):
    sa = net.sa(alg, "replay-window 32 flag esn replay-oseq-hi 1 replay-oseq 100")
    (packet,) = record(net, sa, [b"message"])
    net.b.add(sa, "replay-seq-hi 2 replay-seq 100")
    with Tap(net) as tap:
        tap.inject(packet)
    expect_counters(net.b, sa, failed=1)


# ESN takes a packet from before the window for one from 2^32 later, whose ICV is wrong.
@pytest.mark.parametrize(
    "alg, window, flag, counter",
    [(SILVER, 32, "", "too_old"), (CPFB, 64, "", "too_old"), (SILVER, 64, "flag esn", "failed")],
)
def test_replays_are_dropped_and_counted_with_window(net, alg, window, flag, counter):
    sa = net.sa(alg, f"replay-window {window} {flag}")
    packets = record(net, sa, [b"%d" % i for i in range(window + 2)])
    net.b.add(sa)
    with Tap(net) as tap, net.b.bound(sa.dst) as receiver:
        for i in window, window, 1, 1, 0, window + 1:
            tap.inject(packets[i])
        equal(sorted(map(int, accepted(net, sa, receiver))), [1, window, window + 1])
    expect_counters(net.b, sa, packets=3, replayed=2, **{counter: 1})


# xfrm would accept the first packet twice with a window of 100, or of 20 with ESN.
@pytest.mark.parametrize(
    "options, window", [("", 128), ("replay-window 100", 128), ("replay-window 20 flag esn", 32)]
)
def test_window_is_safe_by_default(net, options, window):
    sa = net.sa(options=options)
    (packet,) = record(net, sa, [b"once"])
    net.b.add(sa)
    with Tap(net) as tap:
        tap.inject(packet)
        tap.inject(packet)
    expect_counters(net.b, sa, packets=1, replayed=1)
    assert f"replay_window {window}," in net.b.states()


def test_sender_stops_before_the_sequence_number_wraps(net):
    sa = net.sa(options="replay-oseq 0xfffffffe")
    net.protect(sa)
    net.passes(sa)
    try:
        net.passes(sa)
    except OSError as error:
        equal(error.errno, errno.EOVERFLOW)
    else:
        raise AssertionError("sent a packet past 2^32 - 1")
