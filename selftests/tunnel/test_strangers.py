# SPDX-License-Identifier: GPL-2.0-only
"""Strangers get nothing, and disturb nothing."""

import contextlib
import random
import re
import select
import socket
import subprocess
import time
from pathlib import Path

from ends import PORT, End, Tunnel, both_ways, nothing_lost, sas
from internet import wait_for

MAX_SESSIONS, SETUP_SECONDS = 32, 8

# The start of a ClientHello that announces the greatest length that libssl accepts.
HUGE_HELLO = bytes.fromhex("160301010001020000") + bytes(252)


def call(net, data=b"", source=None):
    sock = net.router.bound(source or net.server.gateway[4], kind=socket.SOCK_STREAM)
    sock.connect((net.server.outer[4], PORT))
    with contextlib.suppress(ConnectionError):
        sock.sendall(data)
    return sock


def wait_until_closed(sock):
    with contextlib.suppress(ConnectionError):
        while sock.recv(4096):
            pass


def resident_kib(end):
    return int(
        re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{end.process.pid}/status").read_text())[1]
    )


def test_wrong_key_junk_and_replays(net, key, tmp_path):
    tunnel, rng = Tunnel(net, key).up(), random.Random(2)
    listener, before = tunnel.listener, sas(net.server)
    recording = net.tcp_payloads(net.client)
    assert recording[0].startswith(b"\x16\x03") and len(recording) > 1
    wrong = tmp_path / "wrong"
    wrong.write_text(rng.randbytes(32).hex())

    with nothing_lost(both_ways(net)):
        nets = "10.8.0.0/24", "10.9.0.0/24"
        stranger = End(net.router, "connect", net.server.outer[4], wrong, *nets).start()
        for end in listener, stranger:
            end.wait("it has another key; give both ends the same key file")

        for data in b"".join(recording), b"GET / HTTP/1.0\r\n\r\n", rng.randbytes(20000):
            wait_until_closed(call(net, data))

        # Old probes come from the peer's own address, and from another port.
        probes = [packet for packet in net.udp_payloads(net.server) if packet[:4] == bytes(4)]
        sock = net.router.bound(net.client.outer[4])
        for data in probes[0], b"", bytes(4), bytes(36), rng.randbytes(36), rng.randbytes(1400):
            sock.sendto(data, (net.server.outer[4], PORT))
        wait_for(lambda: int(listener.status()["connections refused"]) >= 6)

    assert sas(net.server) == before and not net.router.ip("xfrm state list")
    assert listener.states() == ["blocked", "listening", "up", "refused"]
    assert stranger.states() == ["blocked", "connecting", "no keys"]


def test_silent_connections_are_bounded_and_do_not_crowd_out_the_peer(net, key):
    tunnel = Tunnel(net, key, connect="--rekey 1").up()
    listener, hello = tunnel.listener, net.tcp_payloads(net.client)[0]
    before = resident_kib(listener)
    with nothing_lost(both_ways(net)):
        crowd = [call(net, data) for data in (b"", HUGE_HELLO, HUGE_HELLO, hello) * MAX_SESSIONS]
        tunnel.wait("new keys: ", listener.log.count("new keys: ") + 2)
        assert len(list(Path(f"/proc/{listener.process.pid}/fd").iterdir())) < MAX_SESSIONS + 16
        assert resident_kib(listener) - before < 10 * 1024
    for sock in crowd:
        wait_until_closed(sock)
    assert set(listener.states()[2:]) == {"up", "new keys"}


def test_flood_pushes_out_only_itself(net, key):
    """A peer whose first packet is slow to come keeps its place, though it is the oldest."""
    listener = Tunnel(net, key).listener.start()
    listener.wait("listening: ")
    start = time.monotonic()
    slow = call(net, source=net.client.gateway[4])
    crowd = [call(net) for _ in range(MAX_SESSIONS + 4)]
    wait_until_closed(crowd[0])
    # In a slow kernel, the flood may take longer than any handshake is given.
    assert not select.select([slow], [], [], 0)[0] or time.monotonic() - start > SETUP_SECONDS - 1


def relay(one, other):
    with contextlib.suppress(OSError, ValueError):
        while True:
            for sock in select.select([one, other], [], [])[0]:
                if not (data := sock.recv(4096)):
                    return
                (other if sock is one else one).sendall(data)


def test_reflected_handshakes(net, key):
    """The router answers in the listener's place, and sends the connector its own words."""
    mirror = net.router.bound(net.client.gateway[4], PORT, socket.SOCK_STREAM)
    mirror.listen()
    nets = net.client.net[4], net.server.net[4]
    connector = End(net.client, "connect", net.client.gateway[4], key, *nets).start()
    with mirror.accept()[0] as sock:
        sock.sendall(sock.recv(4096))
        connector.wait("TLS failed (unexpected message)")

    # Now it passes them to a listener that has the connector's own key and settings.
    twin = End(net.server, "listen", net.server.outer[4], key, *nets).start()
    twin.wait("listening: ")
    while "swap the networks" not in twin.log:
        with mirror.accept()[0] as sock, call(net) as onward:
            relay(sock, onward)
    connector.wait("swap the networks")
    assert not sas(net.client) + sas(net.server)


def test_server_with_a_certificate_in_place_of_the_key(net, key, tmp_path):
    pem = tmp_path / "pem"
    request = f"-x509 -newkey ed25519 -nodes -subj /CN=tunnel -keyout {pem} -out {pem}"
    net.server.run("openssl", "req", *request.split())
    words = f"s_server -quiet -accept {net.server.outer[4]}:{PORT} -cert {pem}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    net.server.start("openssl", *words.split(), stdin=subprocess.PIPE, **quiet)
    Tunnel(net, key).connector.start().wait("TLS failed (certificate verify failed)")
    assert not sas(net.client)
