# SPDX-License-Identifier: GPL-2.0-only
"""The recipes of docs/ipsec.md work, and put no cleartext on the wire when they are broken."""

import contextlib
import os
import re
import socket
import subprocess
import threading
import time

import netlink
import pytest
from lab import CPFB, PATIENCE, PORT, ROOT, SILVER, TOOL, Host, equal, must, need_modules, pinned

ETH_P_ALL, ETH_P_EXPERIMENTAL = 0x0003, 0x88B5
SECRET = b"not for the wire"

# Runs an example, and waits for a line of input after each ping or deletion, and at the end.
PAUSING = """
pause() { echo "pause $*"; read -r; }
ip() { command ip "$@" && if [[ $* =~ ping|state\\ delete ]]; then pause "$@"; fi; }
. "$0"
unset -f ip
pause end
"""


class Example(contextlib.ExitStack):
    """Within `with`, the example's machines exist."""

    def __init__(self, script):
        super().__init__()
        self.callback(lambda: equal(must("ip", "netns", "list"), ""))
        env = os.environ | {"PATH": f"{os.path.dirname(TOOL)}:{os.environ['PATH']}"}
        argv = "bash", "-c", PAUSING, ROOT / "examples" / script
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.shell = self.enter_context(subprocess.Popen(argv, env=env, text=True, **pipes))
        watchdog = threading.Timer(PATIENCE, self.shell.kill)
        watchdog.start()
        self.callback(watchdog.cancel)
        # A process that the script left running would keep its output open.
        self.callback(self.shell.communicate)
        self.enter_context(pinned())
        self.output = ""

    def pauses(self):
        """Gives each command after which the example waits, up to its end."""
        for line in self.shell.stdout:
            self.output += line
            if line == "pause end\n":
                return
            if line.startswith("pause "):
                yield line
                print(file=self.shell.stdin, flush=True)
        pytest.fail(f"the example ended early: {self.output}")

    def finish(self, alg, sas=2):
        """The script ends with a list of SAs, each of which must have carried one ping."""
        assert list(self.pauses())
        equal(self.output.count(f"aead {alg} <<Keys hidden>>"), sas)
        equal(re.findall(r"\(bytes\), (\d+)\(packets\)", self.output), ["1"] * sas)

    def machine(self, name):
        host = Host(0, f"{name}-{self.shell.pid}")
        self.callback(os.close, host.fd)
        return host


def frames_sent(host, src, dst, link="wire"):
    """Sends SECRET from `src` to `dst`, and returns all that then crosses the host's link."""
    marker = b"the end of the capture"
    with host.new_socket(socket.AF_PACKET, socket.SOCK_DGRAM) as ear, host.bound(src) as sender:
        ear.bind((link, ETH_P_ALL))
        # A blackhole route or a firewall tells the sender that it has dropped the packet.
        with contextlib.suppress(OSError):
            sender.sendto(SECRET, (dst, PORT))
        with host.new_socket(socket.AF_PACKET, socket.SOCK_DGRAM) as mouth:
            mouth.sendto(marker, (link, ETH_P_EXPERIMENTAL, 0, 0, bytes(6)))
        return b"".join(iter(lambda: ear.recv(2000), marker))


def expect_closed(host, src, dst, remove_guard, link="wire"):
    """Nothing leaks, though it does as soon as `remove_guard` has run."""
    assert SECRET not in frames_sent(host, src, dst, link)
    with host:
        must("sh", "-ec", remove_guard)
    assert SECRET in frames_sent(host, src, dst, link)


def arrives(sender, src, receiver, dst):
    """Whether SECRET arrives, in clear, before a datagram that the receiver sends to itself."""
    with receiver.bound(dst) as sock:
        assert SECRET in frames_sent(sender, src, dst)
        with receiver.bound(dst, port=0) as local:
            local.sendto(b"nothing came", (dst, PORT))
        return sock.recv(100) == SECRET


def test_transport():
    with Example("ipsec-transport.sh") as example:
        example.finish(SILVER)
        left, right = map(example.machine, ("left", "right"))
        left.flush()
        right.flush()
        expect_closed(left, "192.0.2.1", "192.0.2.2", "nft flush ruleset")
        assert not arrives(left, "192.0.2.1", right, "192.0.2.2")
        with right:
            must("nft", "flush ruleset")
        assert arrives(left, "192.0.2.1", right, "192.0.2.2")


def step_clock(seconds):
    time.clock_settime(time.CLOCK_REALTIME, time.time() + seconds)


def test_changing_keys_loses_nothing_after_the_clock_has_gone_back():
    with Example("ipsec-transport.sh") as example:
        pauses = example.pauses()
        assert "ping" in next(pauses)
        step_clock(-3600)
        example.callback(step_clock, 3600)
        ends = [
            example.enter_context(example.machine(name).bound(address))
            for name, address in [("left", "192.0.2.1"), ("right", "192.0.2.2")]
        ]
        for command in pauses:
            for sender, receiver in ends, ends[::-1]:
                sender.sendto(command.encode(), receiver.getsockname())
                equal(receiver.recv(200).decode(), command)
        equal(example.output.count("state delete"), 4)


def test_tunnel_with_policies():
    ends = "2001:db8:a::1", "2001:db8:b::1"
    with Example("ipsec-tunnel.sh") as example:
        example.finish(CPFB)
        left = example.machine("left")
        # Without ARP, a packet leaves at once, whoever the next hop may be.
        left.ip("link set wire arp off", "route add ::/0 dev wire", "xfrm policy flush")
        assert SECRET not in frames_sent(left, *ends)
        left.ip("link delete sink")
        expect_closed(left, *ends, "ip route delete blackhole 2001:db8:b::/64")


def test_tunnel_on_an_xfrm_interface():
    ends = "10.1.0.1", "10.2.0.1"
    with Example("ipsec-interface.sh") as example:
        example.finish(SILVER)
        equal(example.output.count("if_id 0x7"), 2)
        left, right = map(example.machine, ("left", "right"))
        right.ip("link add behind up type dummy", "route add 10.2.0.0/16 dev behind")
        right.sysctl("ipv4/ip_forward", 1)
        left.ip("route add default via 192.0.2.2", "link set ipsec0 down")
        expect_closed(left, *ends, "ip route delete blackhole 10.2.0.0/16")

        # The left now sends in clear.  The right neither takes that nor forwards it.
        for is_open in False, True:
            equal(arrives(left, ends[0], right, ends[1]), is_open)
            with right.new_socket(socket.AF_PACKET, socket.SOCK_DGRAM) as ear:
                ear.bind(("behind", ETH_P_ALL))
                assert SECRET in frames_sent(left, ends[0], "10.2.0.99")
                with right.bound(ends[1], port=0) as local:
                    local.sendto(b"nothing came", ("10.2.0.99", PORT))
                while not (frame := ear.recv(2000)).endswith((SECRET, b"nothing came")):
                    pass
                equal(frame.endswith(SECRET), is_open)
            right.flush()


def test_tunnel_through_a_nat():
    need_modules("nft_chain_nat", "nft_masq")
    with Example("ipsec-nat.sh") as example:
        example.finish(SILVER)
        # The server saw neither the laptop's address nor its port.
        assert "10.0.0.2" not in example.output
        assert re.search(r"sport 4\d{4} dport 4500 ", example.output)
        laptop = example.machine("laptop")
        laptop.flush()
        remove_guard = "ip link delete sink; ip route delete blackhole 198.51.100.2"
        expect_closed(laptop, "198.51.100.1", "198.51.100.2", remove_guard, "lan")


def test_per_cpu_sas(net):
    if not netlink.xfrm_knows(net.a, netlink.XFRMA_SA_PCPU):
        pytest.skip("this kernel has no per-CPU SAs")
    with Example("ipsec-per-cpu.sh") as example:
        example.finish(SILVER, os.cpu_count())
        left = example.machine("left")
        left.flush()
        expect_closed(left, "192.0.2.1", "192.0.2.2", "nft flush ruleset")
