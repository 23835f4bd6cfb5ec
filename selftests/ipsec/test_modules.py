# SPDX-License-Identifier: GPL-2.0-only
"""Loading and unloading the modules around SAs."""

import contextlib
import errno
import os
import re
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import netlink
import pytest
from lab import (
    CPFB,
    PATIENCE,
    PORT,
    SILVER,
    TOOL,
    Host,
    attempt,
    changed,
    ciphers_alone,
    each_cipher,
    equal,
    must,
    users,
    wait_for,
)

CIPHERS, ESP = "silver_cpfb", "silver_cpfb_esp"
MODPROBE = Path("/proc/sys/kernel/modprobe")


def loaded(module):
    return Path("/sys/module", module).exists()


@each_cipher
def test_ciphers_stay_while_an_sa_lives_and_load_at_first_use(net, alg):
    sa = net.sa(alg)
    with ciphers_alone():
        must("rmmod", ESP, CIPHERS)
        net.protect(sa)
        assert "in use" in attempt("rmmod", CIPHERS).stderr
        net.passes(sa)
        net.a.ip("xfrm state flush")
        net.b.ip(f"xfrm state delete {sa.id}")
        wait_for(lambda: users() == 0)
        must("rmmod", CIPHERS)


def references():
    """The count of references to each driver."""
    found = re.findall(
        r"driver +: (.*)\n(?:.*\n)*?refcnt +: (\d+)", Path("/proc/crypto").read_text()
    )
    return {driver: int(count) for driver, count in found}


@pytest.mark.parametrize(
    "alg, slow", [(SILVER, "esp-silver-generic"), (CPFB, "esp-cpfb-aes-generic")]
)
def test_no_instance_takes_the_place_of_the_best_driver(net, alg, slow):
    ours = f"ctriv({alg})"
    with ciphers_alone():
        # seqiv comes last, as a new driver that outranks `slow` removes the instances over it.
        for name in f"pcrypt({slow})", f"pcrypt({ours})", f"ctriv({slow})", f"seqiv({slow})":
            sock = socket.socket(socket.AF_ALG, socket.SOCK_SEQPACKET)
            # It is as good if the kernel refuses to make the instance.
            with sock, contextlib.suppress(OSError):
                sock.bind(("aead", name))
        before = references()
        assert f"seqiv({slow})" in before
        net.a.add(net.sa(alg))
        after = references()
        equal([driver for driver in before if after[driver] > before[driver]], [ours])

        # The instances go with the module.
        net.a.flush()
        wait_for(lambda: users() == 0)
        must("rmmod", ESP, CIPHERS)


def test_sa_goes_with_its_namespace(net):
    with ciphers_alone():
        host = Host(3)
        host.add(net.sa())
        assert users() > 0
        os.close(host.fd)
        wait_for(lambda: users() == 0)


def test_sa_works_and_migrates_after_the_esp_module_is_gone(net):
    a, b = net.a, net.b
    sa = net.sa(options="mode tunnel replay-window 64 flag esn")
    ends = a.inner[4], b.inner[4]
    a.ip(net.require(sa, "tunnel", ends)[0], "address replace 192.0.2.11/24 dev wire")
    b.ip(f"xfrm policy add src {ends[0]} dst {ends[1]} dir in tmpl proto esp mode tunnel")
    a.add(sa)
    b.add(sa)
    must("rmmod", ESP)
    try:
        with a.bound(ends[0]) as sender, b.bound(ends[1]) as receiver:
            sender.sendto(b"before", (ends[1], PORT))
            equal(receiver.recv(100), b"before")
            error = netlink.migrate(a, sa, ends, "192.0.2.11")
            if error == errno.ENOPROTOOPT:
                pytest.skip("this kernel has no CONFIG_XFRM_MIGRATE")
            equal(error, 0)
            assert a.states().startswith("src 192.0.2.11 ")
            sender.sendto(b"after", (ends[1], PORT))
            equal(receiver.recv(100), b"after")
        assert not loaded(ESP)
    finally:
        must("modprobe", ESP)


def test_missing_modules_are_named(net):
    with ciphers_alone(), net.a, changed(MODPROBE, "/bin/false"):
        for module, message in (CIPHERS, "modprobe silver_cpfb works"), (ESP, "is not loaded"):
            must("rmmod", module)
            done = attempt(TOOL, "add", *net.sa().words())
            assert done.returncode == 1 and message in done.stderr, done


def test_add_can_be_killed_and_shows_no_key_while_it_waits_for_modprobe(net):
    sa = net.sa()
    with tempfile.TemporaryDirectory() as folder, ciphers_alone():
        slow, waiting = Path(folder, "modprobe"), Path(folder, "waiting")
        slow.write_text(
            f"#!/bin/sh\n: >{waiting}\nwhile [ -e {waiting} ]; do sleep 0.1; done\nexit 1\n"
        )
        slow.chmod(0o755)
        must("rmmod", CIPHERS)
        with net.a, changed(MODPROBE, slow):
            tool = subprocess.Popen([TOOL, "add", *sa.words()])
            wait_for(waiting.exists)
        try:
            command_line = Path(f"/proc/{tool.pid}/cmdline").read_text()
            assert sa.alg in command_line and sa.keymat[:4].hex() not in command_line
            tool.kill()
            equal(tool.wait(PATIENCE), -signal.SIGKILL)
        finally:
            waiting.unlink()
    equal(net.a.states(), "")
