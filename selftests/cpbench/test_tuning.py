# SPDX-License-Identifier: GPL-2.0-only
"""Boost and the governor, in a fake sysfs: set for the run, and put back on every exit."""

import contextlib
import json
import os
import signal
import tempfile

from harness import cpbench, finish, measure, measuring, read, write

CPU = min(os.sched_getaffinity(0))
ARGS = f"--via native --alg silver --sizes 64 --cpu {CPU}"
POLICY, OTHER = f"cpu{CPU}/cpufreq", f"cpu{CPU + 1}/cpufreq"
GOVERNOR = f"{POLICY}/scaling_governor"
# Each file's value before the run, and during it.  mock.c makes the kernel's side effects.
MACHINES = {
    "acpi-cpufreq": {"cpufreq/boost": ("1", "0")},
    "intel_pstate": {
        "intel_pstate/no_turbo": ("0", "1"),
        "intel_pstate/min_perf_pct": ("90", "10"),
    },
    "amd-pstate": {
        "cpufreq/boost": ("1", "0"),
        f"{POLICY}/boost": ("1", "0"),
        f"{OTHER}/boost": ("0", "0"),
        f"{POLICY}/energy_performance_preference": ("balance_power", "performance"),
    },
    "per-policy boost": {f"{POLICY}/boost": ("1", "0"), f"{OTHER}/boost": ("1", "1")},
    "no boost switch": {
        f"{POLICY}/scaling_max_freq": ("4800000", "3400000"),
        f"cpu{CPU}/acpi_cppc/nominal_freq": ("3400", "3400"),
    },
}


@contextlib.contextmanager
def sysfs(machine, mode=0o644):
    """Yields the environment, and a check that the files are set.  They must end as they began."""
    files = {**MACHINES[machine], GOVERNOR: ("powersave", "performance")}

    def check(moment):
        now = {name: read(f"{root}/devices/system/cpu/{name}") for name in files}
        assert now == {name: pair[moment] for name, pair in files.items()}, (machine, now)

    with tempfile.TemporaryDirectory() as root:
        os.chmod(root, 0o755)
        for name, (before, _) in files.items():
            write(f"{root}/devices/system/cpu/{name}", before)
            os.chmod(f"{root}/devices/system/cpu/{name}", mode)
        yield {"CPBENCH_SYSFS": root}, lambda: check(1)
        check(0)


def stop(process, signum=signal.SIGINT):
    """Signals the process group, as a terminal does.  Returns what was printed."""
    os.killpg(process.pid, signum)
    return finish(process, -signum)[0]


def stop_with(signum, machine):
    with sysfs(machine) as (env, check), measuring(f"{ARGS} --json -", env=env) as (process, wait):
        wait()
        check()
        return stop(process, signum)


def test_a_run_sets_both_and_says_so():
    for machine in MACHINES:
        with sysfs(machine) as (env, _):
            run = measure(ARGS, env=env)
        boost = "capped" if machine == "no boost switch" else "off"
        assert (run["machine"]["boost"], run["machine"]["governor"]) == (boost, "performance")
        assert not any("cannot" in warning for warning in run["warnings"])


def test_ctrl_c_restores_both_and_keeps_the_results():
    for machine in MACHINES:
        run = json.loads(stop_with(signal.SIGINT, machine))
        assert run["interrupted"] and run["results"]
        assert all(0 < len(result["samples"]) < 100000 for result in run["results"])


def test_so_do_sigterm_and_a_hang_up():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    for signum in (signal.SIGTERM, signal.SIGHUP):
        assert json.loads(stop_with(signum, "acpi-cpufreq"))["interrupted"]


def test_even_sigkill_restores_both():
    assert stop_with(signal.SIGKILL, "amd-pstate") == ""


def test_a_failure_restores_both():
    with sysfs("amd-pstate") as (env, _):
        cpbench(f"{ARGS} --samples 1 --json /dev/full", status=1, env=env)


def test_it_says_when_it_has_no_permission():
    with sysfs("intel_pstate", mode=0o444) as (env, _):
        run = measure(ARGS, env=env, root=False)
    assert (run["machine"]["boost"], run["machine"]["governor"]) == ("on", "powersave")
    for warning, what in zip(run["warnings"], ("boost", "governor"), strict=False):
        assert what in warning and "run as root" in warning
    assert len(run["warnings"]) >= 2


def test_it_says_when_there_is_no_control():
    run = measure(ARGS)
    assert (run["machine"]["boost"], run["machine"]["governor"]) == ("unknown", "unknown")
    assert "cannot turn boost off or set the governor" in run["warnings"][0]


def test_overlapping_runs_take_turns():
    args = f"{ARGS} --json -"
    with sysfs("amd-pstate") as (env, check), measuring(args, env=env) as (first, wait_for_first):
        wait_for_first()
        with measuring(args, env=env) as (impatient, wait):
            wait("waiting for another cpbench")
            assert stop(impatient) == ""
        with measuring(args, env=env) as (second, wait):
            wait("waiting for another cpbench")
            check()
            stop(first)
            wait()
            check()
            assert json.loads(stop(second))["machine"]["boost"] == "off"


def test_a_setting_that_did_not_hold_is_not_recorded():
    with sysfs("acpi-cpufreq") as (env, _), measuring(f"{ARGS} --json -", env=env) as (run, wait):
        wait()
        write(f"{env['CPBENCH_SYSFS']}/devices/system/cpu/cpufreq/boost", "1")
        result = json.loads(stop(run))
    assert result["machine"]["boost"] == "unknown" and "changed" in result["warnings"][0]


def test_the_core_of_cpu_0_is_the_last_to_be_used():
    for siblings, expected in (
        (["0-1", "0-1", "2-3", "2-3"], [2, 1, 3, 0]),
        (["0,2", "1,3", "0,2", "1,3"], [1, 2, 3, 0]),
    ):
        with tempfile.TemporaryDirectory() as root:
            for cpu, text in enumerate(siblings):
                write(f"{root}/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list", text)
            env = {"CPBENCH_SYSFS": root, "MOCK_CPUS": "4"}
            run = measure("--via native --alg silver --sizes 64 --threads 4", env=env)
        assert run["machine"]["pinned"] == expected
