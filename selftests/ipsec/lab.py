# SPDX-License-Identifier: GPL-2.0-only
"""Two hosts, each a network namespace, on one wire; and the SAs between them."""

import collections
import contextlib
import ctypes
import os
import random
import re
import socket
import subprocess
import time
from pathlib import Path

import netlink
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/selftests"
TOOL = str(ROOT / "tools/esp/silver-cpfb-esp")
Cipher = collections.namedtuple("Cipher", "refcrypt_name salt_size")
CIPHERS = {"esp(silver)": Cipher("silver", 8), "esp(cpfb(aes))": Cipher("cpfb", 4)}
SILVER, CPFB = CIPHERS
PORT = 5000
PATIENCE = 300  # seconds; loading modules under KASAN and emulation can take minutes
CLONE_NEWNET = 0x40000000

libc = ctypes.CDLL(None, use_errno=True)
rng = random.Random(1)
each_cipher = pytest.mark.parametrize("alg", CIPHERS)


def attempt(*argv, stdin=""):
    return subprocess.run(
        argv, input=stdin, capture_output=True, text=True, timeout=PATIENCE, check=False
    )


def must(*argv, stdin=""):
    done = attempt(*argv, stdin=stdin)
    assert done.returncode == 0, (done.stderr, done.stdout, argv, stdin)
    return done.stdout


def equal(got, expected):
    assert got == expected, f"got {got!r}, expected {expected!r}"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


@contextlib.contextmanager
def pinned(cpu=None):
    """Keeps this thread on one CPU.

    A veth device queues a packet on the CPU that sent it, and each CPU empties its queue in
    order.  Packets from a thread that moves between CPUs can overtake each other.
    """
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed) if cpu is None else cpu])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def need_modules(*names):
    if attempt("modprobe", "-a", *names).returncode:
        pytest.skip(f"this kernel lacks one of the modules {', '.join(names)}")


@contextlib.contextmanager
def changed(path, value):
    """Gives one of the whole machine's settings another value for a while."""
    old = Path(path).read_text()
    Path(path).write_text(f"{value}\n")
    try:
        yield
    finally:
        Path(path).write_text(old)


def users():
    """The references to silver_cpfb."""
    return int(Path("/sys/module/silver_cpfb/refcnt").read_text())


@contextlib.contextmanager
def ciphers_alone():
    """Unloads the modules that use the ciphers; afterwards, loads everything again."""
    holders = os.listdir("/sys/module/silver_cpfb/holders")
    try:
        if holders:
            must("rmmod", *holders)
        wait_for(lambda: users() == 0)  # xfrm frees deleted SAs in the background
        yield
    finally:
        must("modprobe", "-a", "silver_cpfb", "silver_cpfb_esp", *holders)


def family_of(address):
    return socket.AF_INET6 if ":" in address else socket.AF_INET


class Host:
    """Within `with host:`, new sockets and processes belong to its namespace."""

    home = os.open("/proc/self/ns/net", os.O_RDONLY)

    def __init__(self, number, name=None):
        """Makes a namespace, or takes the one that `ip netns` knows by `name`."""
        if not name:
            assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        self.fd = os.open(f"/run/netns/{name}" if name else "/proc/self/ns/net", os.O_RDONLY)
        self.__exit__()
        self.path = f"/proc/{os.getpid()}/fd/{self.fd}"
        self.mac = f"02:00:00:00:00:0{number}"
        self.outer = {4: f"192.0.2.{number}", 6: f"2001:db8::{number}"}
        self.inner = {4: f"198.51.100.{number}", 6: f"2001:db8:1::{number}"}

    def __enter__(self):
        assert libc.setns(self.fd, CLONE_NEWNET) == 0

    def __exit__(self, *_):
        assert libc.setns(self.home, CLONE_NEWNET) == 0

    def ip(self, *commands):
        """A `list` must come last: ip exits after it."""
        with self:
            return must("ip", "-s", "-batch", "-", stdin="\n".join(commands) + "\n")

    def flush(self):
        netlink.flush(self)

    def states(self):
        return self.ip("xfrm state list")

    def add(self, sa, options=""):
        with self:
            must(TOOL, "add", *sa.words("@-"), *options.split(), stdin=sa.keymat.hex())

    def sysctl(self, name, value):
        """Sets the namespace's own copy of a file under /proc/sys/net."""
        with self:
            Path("/proc/sys/net", name).write_text(str(value))

    def new_socket(self, *args):
        with self:
            sock = socket.socket(*args)
        sock.settimeout(PATIENCE)
        return sock

    def bound(self, address, kind=socket.SOCK_DGRAM, port=PORT):
        sock = self.new_socket(family_of(address), kind)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        sock.bind((address, port))
        return sock

    def counters(self, sa):
        """What `ip -s xfrm state` counts for the SA."""
        text = self.ip(f"xfrm state get {sa.id}")
        found = re.search(
            r"(?P<packets>\d+)\(packets\)\n\s+add .*stats:\s+replay-window (?P<too_old>\d+) "
            r"replay (?P<replayed>\d+) failed (?P<failed>\d+)",
            text,
            re.DOTALL,
        )
        return {name: int(value) for name, value in found.groupdict().items()}


class SA:
    def __init__(self, src, dst, alg=SILVER, options="", key_size=16, icv_bits=128):
        self.src, self.dst, self.alg, self.icv_bits = src, dst, alg, icv_bits
        self.options = options
        self.spi = rng.randrange(256, 1 << 32)
        self.keymat = rng.randbytes(key_size + CIPHERS[alg].salt_size)

    @property
    def id(self):
        return f"src {self.src} dst {self.dst} proto esp spi {self.spi:#010x}"

    def words(self, keymat=None):
        keymat = keymat or "0x" + self.keymat.hex()
        return f"{self.id} aead {self.alg} {keymat} {self.icv_bits} {self.options}".split()


class Network:
    def __init__(self):
        self.a, self.b = a, b = Host(1), Host(2)
        a.ip(
            f"link add wire address {a.mac} type veth peer name wire address {b.mac} netns {b.path}"
        )
        for host, peer in (a, b), (b, a):
            commands = ["link set lo up", "link set wire up"]
            for version, prefix, flag in (4, 24, ""), (6, 64, "nodad"):
                commands += [
                    f"address add {host.outer[version]}/{prefix} dev wire {flag}",
                    f"address add {host.inner[version]} dev lo {flag}",
                    f"neighbour add {peer.outer[version]} lladdr {peer.mac} dev wire",
                    f"route add {peer.inner[version]} via {peer.outer[version]}",
                ]
            host.ip(*commands)
            # A stalled guest must not give up on a packet whose fragments are still coming.
            for name in "ipv4/ipfrag_time", "ipv6/ip6frag_time":
                host.sysctl(name, PATIENCE)
        # A link drops packets until the kernel has noticed its carrier, which it does later.
        wait_for(lambda: all("state UP" in host.ip("link show wire") for host in (a, b)))

    def sa(self, *args, **kwargs):
        """An SA from a to b over IPv4, not yet added."""
        return SA(self.a.outer[4], self.b.outer[4], *args, **kwargs)

    def require(self, sa, mode="transport", ends=None):
        """Policies that send the traffic between `ends` through `sa`, and admit no other."""
        src, dst = ends or (sa.src, sa.dst)
        return [
            f"xfrm policy add src {src} dst {dst} dir {direction} "
            f"tmpl src {sa.src} dst {sa.dst} proto esp mode {mode}"
            for direction in ("out", "in")
        ]

    def protect(self, sa, sender=True, receiver=True):
        """Adds the transport-mode policies for `sa`, and `sa` itself where asked."""
        hosts = zip((self.a, self.b), self.require(sa), (sender, receiver), strict=True)
        for host, policy, wanted in hosts:
            host.ip(policy)
            if wanted:
                host.add(sa)

    def passes(self, sa):
        """Sends a datagram from sa.src on a, and waits for it at sa.dst on b."""
        message = rng.randbytes(100)
        with self.a.bound(sa.src) as sender, self.b.bound(sa.dst) as receiver:
            sender.sendto(message, (sa.dst, PORT))
            equal(receiver.recv(200), message)
