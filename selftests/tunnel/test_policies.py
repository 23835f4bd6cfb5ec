# SPDX-License-Identifier: GPL-2.0-only
"""The tunnel fails closed, and leaves alone what is not its own."""

import random
import socket
import threading

import pytest
from ends import TOOL, Flow, Tunnel, both_ways, carries, nothing_lost, sas
from internet import SECRET

FOREIGN = (
    "xfrm state add src 203.0.113.1 dst 203.0.113.2 proto esp spi 0x100 mode tunnel reqid 1 "
    f"aead rfc4106(gcm(aes)) 0x{'12' * 20} 128 sel src 10.1.0.0/24 dst 10.2.0.0/24",
    "xfrm policy add src 10.1.0.0/24 dst 10.9.0.0/24 dir out priority 418 action block",
)


def tables(machine):
    return machine.ip("xfrm state list") + machine.ip("xfrm policy list")


def assert_forgeries_are_dropped(net, version, receivers):
    """The router sends cleartext to the server's side, in the name of the client's network."""
    for receiver in receivers:
        target = receiver.inner[version]
        forged, honest = (
            Flow(net.router, receiver, addresses=(source, target), text=b"forged")
            for source in (net.client.inner[version], net.server.gateway[version])
        )
        # Until the neighbours have been found, a packet could be lost for that reason.
        honest.wait()
        forged.send()
        honest.wait()
        assert any(forged.sent[0] in packet for packet in net.packets())
        assert not forged.received()


def assert_nothing_leaves(net, version, senders):
    for sender in senders:
        Flow(sender, net.client, version).send()
        # Once this later packet has reached the router, the secret would have too.
        addresses = sender.inner[version], net.server.gateway[version]
        Flow(sender, net.router, addresses=addresses, text=b"public").wait()
    assert not net.cleartext()


@pytest.mark.parametrize("version", [4, 6])
def test_closed_in_every_state(offline_net, key, version):
    net = offline_net
    tunnel = Tunnel(net, key, inner=version)
    listener, connector = tunnel.ends
    listener.command("block")
    net.bring_up()
    machines = [net.server, net.server.add_host()] if version == 4 else [net.server]

    def check():
        assert_nothing_leaves(net, version, machines)
        assert_forgeries_are_dropped(net, version, machines)

    check()
    tunnel.up()
    check()
    connector.kill()
    listener.wait("down: ")
    check()
    connector.start()
    listener.wait(": up: ", 2)
    listener.kill()
    check()
    listener.start().wait(": up: ", 3)
    listener.process.terminate()
    assert listener.process.wait() == 0 and not sas(net.server)
    check()

    # Without the policies, the same checks see cleartext.
    listener.command("down")
    for assertion in assert_forgeries_are_dropped, assert_nothing_leaves:
        with pytest.raises(AssertionError):
            assertion(net, version, machines)
    assert net.cleartext()
    net.seen.clear()


def test_closed_for_addresses_outside_the_local_network(net, key):
    Tunnel(net, key).up()
    stray = Flow(net.server, net.client, addresses=(net.server.outer[4], net.client.inner[4]))
    stray.send()
    net.server.inner = net.server.outer
    assert_forgeries_are_dropped(net, 4, [net.server])
    assert not stray.received()


def test_starts_before_the_network(offline_net, key):
    offline_net.server.ip("link set lo up")
    tunnel = Tunnel(offline_net, key).start()
    tunnel.listener.wait("once this machine has that address")
    tunnel.connector.wait("Network is unreachable; check this machine's addresses and routes")
    offline_net.bring_up()
    carries(both_ways(offline_net))


def test_closed_without_a_key_file(net, key):
    key.unlink()
    listener = Tunnel(net, key).listener.start()
    assert listener.process.wait() == 1 and str(key) in listener.log
    assert_nothing_leaves(net, 4, [net.server])


def test_gateways_forward_full_sized_packets(net, key):
    sender, receiver = net.client.add_host(), net.server.add_host()
    Tunnel(net, key).up()
    carries([Flow(sender, receiver), Flow(receiver, sender)])
    server = receiver.bound(receiver.inner[4], kind=socket.SOCK_STREAM)
    server.listen()
    client = sender.bound(sender.inner[4], kind=socket.SOCK_STREAM)
    client.connect(server.getsockname())
    data = (SECRET + random.Random(1).randbytes(990)) * 200
    threading.Thread(target=client.sendall, args=[data]).start()
    with server.accept()[0] as connection, connection.makefile("rb") as stream:
        connection.settimeout(server.gettimeout())
        assert stream.read(len(data)) == data


@pytest.mark.parametrize(("version", "everything"), [(4, "0.0.0.0/0"), (6, "::/0")])
def test_remote_network_can_hold_every_address(net, key, version, everything):
    """It then holds the peer, the router and the local network."""
    Tunnel(net, key, version, nets=(everything, net.client.net[version])).up()
    carries(both_ways(net, version))
    carries([Flow(net.client, net.client, version)])
    if version == 4:
        host = net.client.add_host()
        carries([Flow(host, net.client), Flow(net.client, host), Flow(net.server, host)])


def test_several_tunnels_and_foreign_entries(net, key):
    net.server.ip(*FOREIGN, "address add 10.3.0.1 dev lo")
    foreign = tables(net.server)
    first = Tunnel(net, key).up()
    second = Tunnel(net, key, both="--port 4511", nets=("10.3.0.0/24", net.client.net[4])).up()
    there, back = ("10.3.0.1", net.client.inner[4]), (net.client.inner[4], "10.3.0.1")
    flows = Flow(net.server, net.client, addresses=there), Flow(net.client, net.server, 4, back)
    assert net.server.run(TOOL, "status").stdout.count("state: up") == 2

    with nothing_lost(flows):
        twin = net.server.run(*second.listener.argv, check=False)
        assert twin.returncode == 1 and "is already running" in twin.stderr
        first.listener.kill()
        first.listener.start().wait(": up: ", 2)
        first.listener.command("down")
    # The second tunnel has the same remote network, which therefore stays closed.
    assert_nothing_leaves(net, 4, [net.server])
    assert second.listener.states() == ["blocked", "listening", "up"]

    second.listener.kill()
    second.listener.command("down")
    assert tables(net.server) == foreign
    again = second.listener.command("down", check=False)
    assert again.returncode == 1 and "there is no tunnel from 10.3.0.0/24" in again.stderr


def test_foreign_policy_for_the_same_networks_is_kept(net, key):
    net.server.ip("xfrm policy add src 10.2.0.0/24 dst 10.1.0.0/24 dir fwd priority 418")
    before = tables(net.server)
    listener = Tunnel(net, key).listener.start()
    assert listener.process.wait() == 1
    assert "'src 10.2.0.0/24 dst 10.1.0.0/24 dir fwd' exists and is not this" in listener.log
    listener.command("down", check=False)
    assert tables(net.server) == before
