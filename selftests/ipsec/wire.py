# SPDX-License-Identifier: GPL-2.0-only
"""The wire format of docs/ipsec.md, in user space, on the reference ciphers."""

import contextlib
import itertools
import re
import socket
import struct
import subprocess

from lab import BUILD, CIPHERS, PATIENCE, PORT, ROOT, equal, pinned

ETH_P_IP, ETH_P_ARP, ETH_P_EXPERIMENTAL = 0x0800, 0x0806, 0x88B5
IP_HEADER_SIZE, IP_MORE_FRAGMENTS = 20, 0x2000
SO_SNDBUFFORCE, SO_RCVBUFFORCE, ROOMY = 32, 33, 16 << 20


def checksum(data):
    """The Internet checksum."""
    return -int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF


def associated_data(spi, seq, esn):
    return struct.pack(">IQ" if esn else ">II", spi, seq)


def crypt(direction, alg, keymat, iv, ad, data, icv_size=16):
    cipher, salt_size = CIPHERS[alg]
    key, salt = keymat[:-salt_size], keymat[-salt_size:]
    argv = [BUILD / "reference/refcrypt", direction, cipher]
    argv += [key.hex(), (salt + iv).hex(), ad.hex(), str(icv_size)]
    return subprocess.run(argv, input=data, stdout=subprocess.PIPE, check=True).stdout


def open_packet(sa, packet, seq_hi=None):
    """The payload and next header of an ESP packet.  seq_hi is None without ESN."""
    spi, seq, iv = struct.unpack_from(">II8s", packet)
    ad = associated_data(spi, (seq_hi or 0) << 32 | seq, seq_hi is not None)
    plain = crypt("decrypt", sa.alg, sa.keymat, iv, ad, packet[16:], sa.icv_bits // 8)
    pad_size, next_header = plain[-2:]
    assert len(plain) % 4 == 0 and pad_size < 4
    assert plain[-2 - pad_size : -2] == bytes(range(1, pad_size + 1))
    return plain[: -2 - pad_size], next_header


def seal_datagram(sa, seq, iv, message):
    """A transport-mode packet without ESN that holds a UDP datagram."""
    plain = struct.pack(">HHH2x", PORT, PORT, 8 + len(message)) + message
    pad_size = (-len(plain) - 2) % 4
    plain += bytes([*range(1, pad_size + 1), pad_size, socket.IPPROTO_UDP])
    header = associated_data(sa.spi, seq, esn=False)
    return header + iv + crypt("encrypt", sa.alg, sa.keymat, iv, header, plain)


def documented_vectors():
    """The test vectors of docs/ipsec.md.  A stanza inherits the fields of the first."""
    text = (ROOT / "docs/ipsec.md").read_text()
    block = text.split("### Test vectors")[1].split("```")[1]
    common, *stanzas = (
        dict(re.findall(r"^(\w+) += (.*(?:\n {2,}.*)*)", stanza, re.MULTILINE))
        for stanza in block.strip().split("\n\n")
    )
    return [
        {
            name: value if name in ("aead", "esn") else bytes.fromhex(value)
            for name, value in (common | stanza).items()
        }
        for stanza in stanzas
    ]


class Injector(contextlib.ExitStack):
    """Sends IPv4 ESP packets from host a, which must have no policy that would encrypt them.

    Within `with`, this thread stays on one CPU, so what it sends arrives in order.
    """

    fragment_ids = itertools.count(1)

    def __init__(self, net, cpu=None):
        super().__init__()
        self.net = net
        self.enter_context(pinned(cpu))
        self.marker_out = self.packet_socket(net.a, ETH_P_EXPERIMENTAL)
        self.marker_in = self.packet_socket(net.b, ETH_P_EXPERIMENTAL)
        self.mouth = self.enter_context(
            net.a.new_socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_RAW)
        )
        self.mouth.setsockopt(socket.SOL_SOCKET, SO_SNDBUFFORCE, ROOMY)

    def packet_socket(self, host, protocol):
        sock = self.enter_context(host.new_socket(socket.AF_PACKET, socket.SOCK_DGRAM))
        sock.bind(("wire", protocol))
        return sock

    def settle(self):
        """Returns once host b has counted or dropped all that this thread sent from host a."""
        # b may still be decrypting a burst when the first marker arrives, but not the second.
        for _ in range(2):
            self.marker_out.sendto(b"marker", ("wire", ETH_P_EXPERIMENTAL, 0, 0, mac(self.net.b)))
            self.marker_in.recv(100)

    def send(self, packet, next_hop, fragment_size=1480):
        ends = b"".join(socket.inet_aton(host.outer[4]) for host in (self.net.a, self.net.b))
        number = next(self.fragment_ids) % 0xFFFF + 1
        for at in range(0, len(packet) or 1, fragment_size):
            place = at // 8 | IP_MORE_FRAGMENTS * (at + fragment_size < len(packet))
            header = struct.pack(">B3xHHBB2x", 0x45, number, place, 64, socket.IPPROTO_ESP)
            self.mouth.sendto(header + ends + packet[at : at + fragment_size], (next_hop, 0))

    def inject(self, packet):
        """Returns once host b has accepted or dropped the packet."""
        self.send(packet, self.net.b.outer[4])
        self.settle()


class Burster(Injector):
    """Makes packets reach host b in one network poll, however slow or busy the machine is.

    Host a holds packets back while it waits for the answer to an ARP request.  When that comes,
    it passes them all to the wire within one softirq, before b can take the first.
    """

    def __init__(self, net, cpu=None):
        super().__init__(net, cpu)
        self.arp = self.packet_socket(net.b, ETH_P_ARP)
        net.a.sysctl("ipv4/neigh/wire/unres_qlen_bytes", ROOMY)
        net.a.sysctl("ipv4/neigh/wire/retrans_time_ms", 1000 * PATIENCE)
        # Each burst needs a next hop that host a has not heard from.
        self.next_hops = (f"192.0.2.{number}" for number in range(100, 255))
        self.callback(net.a.ip, "neighbour flush dev wire")

    def hold(self, packets, **options):
        self.next_hop = next(self.next_hops)
        for packet in packets:
            self.send(packet, self.next_hop, **options)

    def release(self):
        a, b = self.net.a, self.net.b
        reply = struct.pack(">HHBBH", 1, ETH_P_IP, 6, 4, 2)
        reply += mac(b) + socket.inet_aton(self.next_hop) + mac(a) + socket.inet_aton(a.outer[4])
        self.arp.sendto(reply, ("wire", ETH_P_ARP, 0, 0, mac(a)))

    def burst(self, packets, **options):
        """Returns once host b has accepted or dropped all the packets."""
        self.hold(packets, **options)
        self.release()
        self.settle()


class Tap(Injector):
    """Also sees the IPv4 ESP packets that reach host b."""

    def __init__(self, net):
        super().__init__(net)
        self.ear = self.packet_socket(net.b, ETH_P_IP)

    def capture(self, sa):
        """Returns the next packet of `sa`, and passes over all others."""
        wanted = socket.IPPROTO_ESP, struct.pack(">I", sa.spi)
        while True:
            packet = self.ear.recv(2000)
            if (packet[9], packet[IP_HEADER_SIZE:][:4]) == wanted:
                return packet[IP_HEADER_SIZE:]


def mac(host):
    return bytes.fromhex(host.mac.replace(":", ""))


def record(net, sa, messages, ends=None):
    """The packets that host a makes of `messages`.  Host b has no SA yet, and drops them.

    With `ends`, the SA is a tunnel between those inner addresses.
    """
    src, dst = ends or (sa.src, sa.dst)
    out, back = net.require(sa, "tunnel" if ends else "transport", ends)
    net.a.ip(out)
    net.b.ip(back)
    net.a.add(sa)
    packets = []
    with Tap(net) as tap, net.a.bound(src) as sender:
        for message in messages:
            sender.sendto(message, (dst, PORT))
            packets.append(tap.capture(sa))
        tap.settle()
    net.a.flush()
    return packets


def expect_counters(host, sa, **expected):
    nothing = {"packets": 0, "too_old": 0, "replayed": 0, "failed": 0}
    equal(host.counters(sa), nothing | expected)
