# SPDX-License-Identifier: GPL-2.0-only
"""IPsec tunnels between two new network namespaces, and iperf3 through them.

The namespaces have no names. They end with their processes, and take their link, their SAs and
their policies with them.
"""

import json
import re
import secrets
import subprocess
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from . import CPFB, GCM, NONE, OURS, SILVER, BenchError
from .processes import TIED, keep, one_line, run
from .rounds import Plan, Sample, Trial, sample

# The AEAD, and the bytes of its key and salt.
CIPHERS = {
    NONE: None,
    GCM: ("rfc4106(gcm(aes))", 20),
    SILVER: ("esp(silver)", 24),
    CPFB: ("esp(cpfb(aes))", 20),
}
NAMESPACE = """exec unshare --net bash -c 'echo "ready $$"; read -r'"""


class End(NamedTuple):
    """One end of one tunnel."""

    pid: str  # of the process that keeps its namespace
    address: str

    def inside(self, command: str) -> list[str]:
        return ["nsenter", "--target", self.pid, "--net", *command.split()]


def protect(source: End, target: End, name: str, aead: str, key_size: int) -> None:
    """One direction of a tunnel. The key protects nothing, so it may be seen on a command line."""
    ends = f"src {source.address} dst {target.address}"
    add = "silver-cpfb-esp add" if name in OURS else "ip xfrm state add"
    state = f"{ends} proto esp spi 0x100 aead {aead} 0x{secrets.token_hex(key_size)} 128"
    for end, direction in ((source, "out"), (target, "in")):
        run(*end.inside(f"{add} {state} mode tunnel replay-window 128 flag esn"))
        policy = f"{ends} dir {direction} tmpl {ends} proto esp mode tunnel"
        run(*end.inside(f"ip xfrm policy add {policy}"))


def decrypted(source: End, target: End) -> int:
    """The bytes that the receiver's SA has counted."""
    state = f"src {source.address} dst {target.address} proto esp spi 0x100"
    text = run(*target.inside(f"ip -s xfrm state get {state}"))
    found = re.search(r"lifetime current:\s*(\d+)\(bytes\)", text)
    return int(found[1]) if found else 0


def iperf3(plan: Plan, source: End, target: End, protected: bool) -> Sample:
    def work() -> tuple[int, float]:
        client = f"iperf3 --client {target.address} --bind {source.address} --json"
        text = run(*source.inside(f"{client} --time {plan.seconds}"), seconds=plan.seconds)
        if "error" in (report := json.loads(text)):
            raise BenchError(f"iperf3: {report['error']}")
        return report["end"]["sum_received"]["bytes"], report["end"]["sum_received"]["seconds"]

    before = decrypted(source, target) if protected else 0
    listen = f"iperf3 --server --one-off --bind {target.address} --interval 0 --forceflush"
    with subprocess.Popen(
        [*TIED, *target.inside(listen)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            assert server.stdout
            said = ""
            while "Server listening" not in said:
                if not (line := server.stdout.readline()):
                    raise BenchError(one_line(said))
                said += line
            taken = sample(work)
        finally:
            server.kill()
    if protected and decrypted(source, target) - before < taken.moved:
        raise BenchError("the traffic did not go through its SA")
    return taken


def poll_like_a_card(end: End) -> None:
    """Plain veth hands packets over one by one, where a busy network card delivers bursts."""
    run(*end.inside("ethtool -K wire tso off gro on"))
    script = "mount -t sysfs sysfs /sys && echo 1 >/sys/class/net/wire/threaded"
    run(*end.inside("unshare --mount sh -c"), script)


def prepare(stack: ExitStack, plan: Plan) -> tuple[list[Trial], dict[str, str]]:
    """The trials, and for each cipher that has none, the reason."""
    left, right = keep(stack, NAMESPACE), keep(stack, NAMESPACE)
    # Made from the inside, so that the user's namespace never sees the link.
    run(*End(left, "").inside(f"ip link add wire up type veth peer name wire netns {right}"))
    run(*End(right, "").inside("ip link set wire up"))
    for pid in left, right:
        poll_like_a_card(End(pid, ""))
    trials, missing = [], {}
    for i, (name, cipher) in enumerate(CIPHERS.items()):
        source, target = End(left, f"192.0.2.{4 * i + 1}"), End(right, f"192.0.2.{4 * i + 2}")
        try:
            for near, far in ((source, target), (target, source)):
                run(*near.inside(f"ip address add {near.address}/30 dev wire"))
                if cipher:
                    protect(near, far, name, *cipher)
        except BenchError as error:
            missing[name] = str(error)
        else:
            take = partial(iperf3, plan, source, target, cipher is not None)
            trials.append(Trial("Tunnel: one TCP stream, MTU 1500", name, take))
    return trials, missing
