# SPDX-License-Identifier: GPL-2.0-only
"""The options, the statistics and the output formats, with --via native."""

import csv
import io
import json
import math
import os
import platform
import re
import statistics
import tempfile

import pytest
from harness import ROOT, close, cpbench, measure, read, shell, values, write

ONE = "--via native --alg silver-generic --direction encrypt"
MIX = {44: 0.05, 552: 0.15, 576: 0.2, 1500: 0.6}


def need_aes_ni():
    if platform.machine() != "x86_64" or " aes " not in read("/proc/cpuinfo"):
        pytest.skip("the CPU has no AES-NI")


def test_the_default_is_every_accelerated_driver_at_the_designers_sizes():
    need_aes_ni()
    run = measure("--via native")
    listed = re.findall(r"^(?:silver|cpfb\(aes\)) +(\S+)", cpbench("--via native --list")[0], re.M)
    assert {"silver-aesni", "cpfb-aes-aesni", "silver-generic"} <= set(listed)
    assert values(run, "driver", "direction", "size", "key_size") == {
        (driver, direction, size, 16)
        for driver in listed
        if "generic" not in driver
        for direction in ("encrypt", "decrypt")
        for size in (*MIX, 4096, 65536)
    }
    assert [missing["alg"] for missing in run["missing"]] == ["gcm(aes)"]


def test_the_avx2_body_is_timed_where_the_cpu_would_choose_another():
    run = measure("--via native --sizes 44 --direction encrypt")
    flags = set(run["machine"]["flags"])
    hidden = {"vaes", "avx512f", "avx512bw", "avx512vl"} <= flags
    for cipher in ("silver", "cpfb-aes"):
        assert (f"{cipher}-vaes256_avx2" in values(run, "driver")) == hidden


def test_the_library_runs_the_best_driver_with_any_key_and_ad():
    best = measure("--via native --alg silver --alg cpfb(aes) --sizes 16")
    for more in ("--ad 13", "--rekey"):
        run = measure(f"--via library --key-size 16,32 --sizes 16,mix {more}")
        assert values(run, "driver") == values(best, "driver")
        assert values(run, "key_size") == {16, 32}


def test_a_core_that_is_shared_for_most_of_the_run_is_reported():
    for percent, expected in ((0, False), (20, False), (95, True)):
        env = {"MOCK_SHARED_PERCENT": str(percent)}
        run = measure(f"{ONE} --sizes 16 --time 100", samples=200, env=env)
        emulated = any("is emulated" in warning for warning in run["warnings"])
        warned = any("shared the core" in warning for warning in run["warnings"])
        assert warned == (expected and not emulated)


def test_the_file_has_the_documented_fields():
    by_machine = ("throughput_cpb", "mitigations")

    def shape(value):
        if isinstance(value, dict):
            return {key: shape(v) for key, v in value.items() if key not in by_machine}
        return shape(value[0]) if value and isinstance(value, list) else None

    example = json.loads(read(f"{ROOT}/docs/results.md").split("```json")[1].split("```")[0])
    run = measure("--via native --sizes 44")
    assert shape(run) == shape(example)
    assert run["version"] == 1 and not run["interrupted"]


def test_figures_follow_from_the_samples():
    run = measure(f"{ONE} --sizes 44,552,576,1500,mix", samples=20)
    for result in run["results"]:
        ranked = sorted(result["samples"])
        assert len(ranked) == len(result["gbps_samples"]) == 20 and ranked[0] > 0
        assert close(result["cpb"], statistics.median(ranked))
        assert close(result["cpb_low"], statistics.quantiles(ranked, n=10, method="inclusive")[0])
        # The sign test's interval for 20 samples is from the 6th to the 15th.
        assert result["cpb_ci"] == [ranked[5], ranked[14]]
        assert close(result["gbps"], statistics.median(result["gbps_samples"]))
        assert close(result["bits_per_cycle"], 8 / result["cpb"])

    (summary,) = run["summaries"]
    cpb = {r["size"]: r["cpb"] for r in run["results"] if not r["shuffled"]}
    assert close(summary["mix_cpb"], sum(cpb[size] * share for size, share in MIX.items()))
    assert close(summary["mix_bits_per_cycle"], 8 / summary["mix_cpb"])
    assert values(run, "size", "shuffled") - {(size, False) for size in MIX} == {(468, True)}


def test_two_sizes_give_the_line_through_both():
    run = measure(f"{ONE} --sizes 16,4k")
    (summary,) = run["summaries"]
    for result in run["results"]:
        fixed, marginal = summary["fixed_cycles"], summary["marginal_cpb"] * result["size"]
        error = fixed + marginal - result["cpb"] * result["size"]
        assert abs(error) < 1e-4 * (abs(fixed) + abs(marginal))
    assert summary["mix_cpb"] is None
    assert values(run, "cpb_ci") == {None}


def test_each_result_has_the_floor_of_its_cipher_and_width():
    need_aes_ni()
    run = measure("--via native --all-drivers --sizes 64 --key-size 16,32", samples=5)
    for result in run["results"]:
        impl = result["driver"].rsplit("-", 1)[1]
        if impl == "generic":
            assert result["floor_cpb"] is None
            continue
        for field, floors in (
            ("floor_cpb", run["floors"]),
            ("floor_cpb_low", run["floors"]["low"]),
        ):
            t = floors["throughput_cpb"][impl[4:7] if "vaes" in impl else "128"]
            floor = {
                ("silver", "encrypt"): t,
                ("silver", "decrypt"): 1.2 * t,
                ("cpfb(aes)", "encrypt"): t * 4 / 3,
                ("cpfb(aes)", "decrypt"): max(floors["latency_cycles"] / 12, t * 4 / 3),
            }[result["alg"], result["direction"]]
            assert close(result[field], floor * {16: 1, 32: 1.4}[result["key_size"]])
    assert values(run, "alg", "key_size") == {("silver", 16), ("cpfb(aes)", 16), ("cpfb(aes)", 32)}


def test_sizes_are_lists_and_ranges():
    run = measure(f"{ONE} --sizes 1500,16..100,4k,16 --sizes 1M")
    assert [result["size"] for result in run["results"]] == [16, 32, 64, 100, 1500, 4096, 2**20]


def test_spaces_in_a_list_do_not_count():
    args = [*ONE.split(), "--samples=1", "--json=-", "--sizes", "16, 4K , 32 .. 64"]
    assert values(json.loads(cpbench(args)[0]), "size") == {16, 32, 64, 4096}


def test_runs_are_pooled_and_also_given_one_by_one():
    run = measure(f"{ONE} --sizes 16 --runs 3", samples=5)
    (result,) = run["results"]
    assert run["runs"] == 3 and [part["samples"] for part in result["runs"]] == [5, 5, 5]
    medians = [statistics.median(result["samples"][i : i + 5]) for i in (0, 5, 10)]
    assert [part["cpb"] for part in result["runs"]] == medians
    assert result["cpb"] == statistics.median(result["samples"])
    assert abs(result["cpb_spread"] - (max(medians) - min(medians)) / result["cpb"]) < 1e-4
    assert values(measure(f"{ONE} --sizes 16"), "cpb_spread") == {None}


def test_the_record_agrees_with_the_kernel_and_the_sources():
    need_aes_ni()
    with tempfile.TemporaryDirectory() as root:
        write(f"{root}/devices/system/cpu/vulnerabilities/spectre_v2", "Mitigation: Retpolines")
        run = measure(f"{ONE} --sizes 16", env={"CPBENCH_SYSFS": root})
    machine, build = run["machine"], run["build"]
    info = dict(re.findall(r"^(.*?)\s*: (.*)", read("/proc/cpuinfo").split("\n\n")[0], re.M))
    fields = {
        "vendor": "vendor_id",
        "family": "cpu family",
        "model": "model",
        "stepping": "stepping",
    }
    assert {key: str(machine[key]) for key in fields} == {k: info[v] for k, v in fields.items()}
    assert machine["microcode"] == info.get("microcode")
    for flag in ("aes", "avx2", "vaes", "avx512vl", "vpclmulqdq"):
        assert (flag in machine["flags"]) == (flag in info["flags"].split())
    assert machine["mitigations"] == {"spectre_v2": "Mitigation: Retpolines"}
    assert machine["kernel_build"] == read("/proc/version")
    assert build["version"] == read(f"{ROOT}/VERSION")
    assert re.match(r"(gcc|clang) .*\d", build["compiler"])
    if os.path.exists(f"{ROOT}/.git"):
        assert shell(f"git -C '{ROOT}' rev-parse HEAD").startswith(build["commit"].split("-")[0])


def test_ad_rekey_and_direction_reach_the_results():
    run = measure("--via native --alg cpfb --sizes 33 --ad 0,13 --rekey --direction decrypt")
    assert values(run, "alg", "ad", "rekey", "direction") == {
        ("cpfb", ad, True, "decrypt") for ad in (0, 13)
    }


def test_threads_give_speed_up_and_efficiency():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("there is one CPU")
    run = measure(f"{ONE} --sizes 1k --threads 2", samples=3)
    one, two = run["results"]
    assert (one["threads"], two["threads"], one["speedup"]) == (1, 2, 1)
    assert close(two["speedup"], two["gbps"] / one["gbps"])
    assert close(two["efficiency"], two["speedup"] / 2)
    assert len(set(run["machine"]["pinned"])) == 2


def test_the_affinity_mask_is_honoured():
    for cpu in sorted(os.sched_getaffinity(0))[:2]:
        run = measure(
            f"{ONE} --sizes 16 --threads 1,2",
            preexec_fn=lambda cpu=cpu: os.sched_setaffinity(0, {cpu}),
        )
        assert run["machine"]["pinned"] == [cpu] and values(run, "threads") == {1}
        assert "leaving out --threads above 1" in run["warnings"][0]
        assert measure(f"{ONE} --sizes 16 --cpu {cpu}")["machine"]["pinned"] == [cpu]


def test_a_cycle_counter_is_used_if_it_counts():
    args = f"{ONE} --sizes 1k"
    run = measure(args, samples=51, env={"MOCK_PMU_GHZ": "50"})
    assert run["clock"]["source"] == "pmu" and math.isclose(run["clock"]["ghz"], 50, rel_tol=0.2)
    assert measure(args, env={"MOCK_PMU_GHZ": "0"})["clock"]["source"] != "pmu"


def test_cycles_and_bytes_per_second_agree():
    run = measure(f"{ONE} --sizes 1k --clock ns")
    (result,) = run["results"]
    assert run["clock"] == {"source": "ns", "ghz": 1}
    assert close(result["cpb"], 1 / result["gbps"])


def test_the_table_json_and_csv_say_the_same():
    with tempfile.TemporaryDirectory() as folder:
        table = cpbench(f"{ONE} --samples 7 --sizes 44,1k --json {folder}/j --csv {folder}/c")[0]
        run = json.loads(read(f"{folder}/j"))
        text = read(f"{folder}/c")
    assert text.splitlines()[0] in read(f"{ROOT}/docs/results.md").splitlines()
    for row, result in zip(csv.DictReader(io.StringIO(text)), run["results"], strict=True):
        assert (row["driver"], int(row["size"])) == (result["driver"], result["size"])
        assert (float(row["cpb"]), float(row["cpb_ci_high"])) == (
            result["cpb"],
            result["cpb_ci"][1],
        )
        assert (row["samples"], row["rekey"], row["speedup"]) == ("7", "false", "")
        assert (row["cpu"], row["clock"]) == (run["machine"]["cpu"], run["clock"]["source"])
    for word in (run["machine"]["cpu"], run["machine"]["kind"], run["clock"]["source"]):
        assert word in table
    shown = re.search(r"^silver-generic +encrypt +16 +(\S+) +(\S+)", table, re.M).groups()
    for figure, result in zip(shown, run["results"], strict=True):
        assert math.isclose(float(figure), result["cpb"], rel_tol=0.01)


def test_the_manual_has_every_option_of_the_help():
    manual = read(f"{ROOT}/docs/cpbench.1").replace("\\-", "-")
    options = r"--[a-z][a-z-]+"
    assert set(re.findall(options, cpbench("--help")[0])) == set(re.findall(options, manual))
