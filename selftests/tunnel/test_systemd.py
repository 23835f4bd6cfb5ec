# SPDX-License-Identifier: GPL-2.0-only
"""The commands that open docs/ipsec.md, and the unit, under a real systemd on each machine."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from ends import both_ways, carries
from internet import ROOT, wait_for

UNIT = "silver-cpfb-tunnel@office"


class System:
    def __init__(self, site, disk, cgroups):
        self.site, self.disk, self.cgroups = site, disk, cgroups
        disk.mkdir()
        site.stack.callback(lambda: print((disk / "console").read_text(), file=sys.stderr))

    def boot(self):
        cgroup = tempfile.mkdtemp(dir=self.cgroups)
        script = f"echo 0 >{cgroup}/cgroup.procs; exec unshare -Cmp --mount-proc --kill-child $@"
        note = self.disk / "policies-at-boot"
        note.unlink(missing_ok=True)
        with (self.disk / "console").open("a") as console:
            self.process = self.site.start(
                *("sh", "-c", script, "sh", ROOT / "selftests/tunnel/systemd-machine", self.disk),
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
            )

    def wait_for_boot(self):
        wait_for(lambda: (self.disk / "policies-at-boot").exists() or self.process.poll())
        pid = self.process.pid
        self.init = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())

    def shell(self, script, check=True):
        argv = (
            "nsenter",
            "-a",
            "-t",
            str(self.init),
            "bash",
            "-ec",
            f"PATH=/usr/sbin:/usr/bin\n{script}",
        )
        return self.site.run(*argv, check=check)

    def power_off(self):
        os.kill(self.init, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def cgroups(tmp_path):
    path = tmp_path / "cgroups"
    path.mkdir()
    subprocess.run(["mount", "-t", "cgroup2", "cgroup", path], check=True)
    yield path
    for folder, _, _ in os.walk(path, topdown=False):
        with contextlib.suppress(OSError):
            Path(folder).rmdir()
    subprocess.run(["umount", path], check=True)


def documented_commands(machine):
    section = (ROOT / "docs/ipsec.md").read_text().split("## A tunnel that runs unattended")[1]
    lines = section.split("```")[1].splitlines()[1:]
    assert len(lines) < 10
    return "\n".join(line for line in lines if re.search(f"# (both|{machine})$", line))


def test_documented_commands_give_a_tunnel_that_survives_a_reboot(cgroups, net, tmp_path):
    server = System(net.server, tmp_path / "server", cgroups)
    client = System(net.client, tmp_path / "client", cgroups)
    for system in server, client:
        system.boot()
    for system in server, client:
        system.wait_for_boot()
    scp = f'scp() {{ cp "$1" "{server.disk}${{2#root@{net.server.outer[4]}:}}"; }}\n'
    client.shell(scp + documented_commands("client"))
    server.shell(documented_commands("server"))
    carries(both_ways(net))

    server.shell(f"systemctl kill --signal=KILL {UNIT}")
    carries(both_ways(net))

    net.client.replace_kernel()
    client.power_off()
    client.boot()
    client.wait_for_boot()
    wait_for(lambda: "dst 10.1.0.0/24" in (client.disk / "policies-at-boot").read_text())
    net.client.bring_up()
    carries(both_ways(net))

    assert "state: up" in client.shell("silver-cpfb-tunnel status").stdout
    client.shell("silver-cpfb-tunnel down --local 10.2.0.0/24 --remote 10.1.0.0/24")
    wait_for(
        lambda: client.shell(f"systemctl is-active {UNIT}", check=False).stdout == "inactive\n"
    )
    assert not net.client.ip("xfrm policy list")
    for system in server, client:
        system.power_off()
