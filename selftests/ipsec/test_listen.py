# SPDX-License-Identifier: GPL-2.0-only
"""ESP in UDP, with `silver-cpfb-esp listen` holding the socket."""

import contextlib
import subprocess
import threading

import pytest
from lab import PATIENCE, SA, TOOL, attempt, equal, pinned


@contextlib.contextmanager
def listener(host, address, *words):
    """Gives the output of a listener on port 4500, once the listener is ready."""
    with host:
        argv = [TOOL, "listen", address, "4500", *words]
        process = subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)
    watchdog = threading.Timer(PATIENCE, process.kill)
    watchdog.start()
    with process:
        try:
            equal(process.stdout.readline(), f"listening on {address} port 4500\n")
            yield process.stdout
            equal(process.poll(), None)
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.parametrize("version, anywhere", [(4, "0.0.0.0"), (6, "::")])
def test_packets_and_keepalives_pass_a_policy_that_demands_esp_over_ip(net, version, anywhere):
    src, dst = net.a.outer[version], net.b.outer[version]
    sa = SA(src, dst, options=f"encap espinudp 4500 4500 {anywhere}")
    net.protect(sa)
    with listener(net.b, anywhere) as output:
        with listener(net.a, src, "keepalive", dst, "4500", "3600"):
            equal(output.readline(), f"keepalive from {src} port 4500\n")
        net.passes(sa)
    equal(net.b.counters(sa)["packets"], 1)


def test_keepalives_repeat(net):
    src, dst = net.a.outer[4], net.b.outer[4]
    with net.b.bound(dst, port=4500) as peer, listener(net.a, src, "keepalive", dst, "4500", "1"):
        equal([peer.recv(100), peer.recv(100)], [bytes(4)] * 2)


def test_only_a_new_source_of_keepalives_is_reported(net):
    src, dst = net.a.outer[4], net.b.outer[4]
    with listener(net.b, dst) as output, pinned():
        for port, data in (1, b"\0"), (2, b"abcd"), (3, bytes(4)), (3, bytes(4)), (4, bytes(4)):
            with net.a.bound(src, port=port) as sender:
                sender.sendto(data, (dst, 4500))
        for port in 3, 4:
            equal(output.readline(), f"keepalive from {src} port {port}\n")


def test_refusals_name_the_cause(net):
    address = net.b.outer[4]
    with listener(net.b, address), net.b:
        for command, cause in [
            (f"{TOOL} listen {address} 4500", "is in use"),
            (f"{TOOL} listen {net.a.outer[4]} 4500", "cannot listen on"),
            (f"unshare -Ur {TOOL} listen {address} 4501", "CAP_NET_ADMIN"),
        ]:
            done = attempt(*command.split())
            assert done.returncode == 1 and cause in done.stderr, done
