# SPDX-License-Identifier: GPL-2.0-only
"""SAs for one direction, and for one CPU."""

import os
import re
from pathlib import Path

import netlink
import pytest
from lab import PORT, TOOL, attempt, equal, pinned, wait_for


def need_option(net, options, attribute, refusal):
    """Skips the case if xfrm itself does not know the attribute.

    The module must then refuse the option with a message, and must accept it otherwise.
    """
    sa = net.sa(options=options)
    with net.a:
        done = attempt(TOOL, "add", *sa.words())
    net.a.flush()
    if netlink.xfrm_knows(net.a, attribute):
        equal(done.returncode, 0)
    else:
        assert done.returncode == 1 and refusal in done.stderr, done
        pytest.skip(f"this kernel has no '{options}', and the module says so")


def dropped(host, counter):
    with host:
        statistics = Path("/proc/thread-self/net/xfrm_stat").read_text()
    return int(re.search(rf"{counter}\s+(\d+)", statistics)[1])


def test_sa_works_in_its_direction_alone(net):
    need_option(net, "dir out", netlink.XFRMA_SA_DIR, "leave out dir")
    sa = net.sa()
    net.protect(sa, sender=False, receiver=False)
    net.a.add(sa, "dir out flag esn replay-oseq 0xffffffff")
    net.b.add(sa, "dir in flag esn replay-window 64 replay-seq 0xffffffff")
    net.passes(sa)

    net.b.ip(f"xfrm state delete {sa.id}")
    net.b.add(sa, "dir out flag esn")
    before = dropped(net.b, "XfrmInStateDirError")
    with net.a.bound(sa.src) as sender:
        sender.sendto(b"the wrong way", (sa.dst, PORT))
    wait_for(lambda: dropped(net.b, "XfrmInStateDirError") > before)


def test_each_cpu_sends_with_its_own_sa(net):
    need_option(net, "dir out pcpu-num 0", netlink.XFRMA_SA_PCPU, "leave out pcpu-num")
    sas = {cpu: net.sa() for cpu in sorted(os.sched_getaffinity(0))[:4]}
    if len(sas) < 2:
        pytest.skip("there is only one CPU")
    for cpu, sa in sas.items():
        net.a.add(sa, f"dir out pcpu-num {cpu}")
        net.b.add(sa, "dir in")
    net.protect(sa, sender=False, receiver=False)
    for count, (cpu, sa) in enumerate(sas.items(), 1):
        with pinned(cpu):
            for _ in range(count):
                net.passes(sa)
    equal([net.b.counters(sa)["packets"] for sa in sas.values()], list(range(1, len(sas) + 1)))
