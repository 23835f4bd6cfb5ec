# SPDX-License-Identifier: GPL-2.0-only
import gzip
import json
import random
from pathlib import Path

import pytest
from made_up import promised_only, result, run

from cpbench_report import ReportError
from cpbench_report.load import load, read_file

GOOD = json.dumps(run(cpu="Xeon®"), indent=1, ensure_ascii=False)
BAD = {
    "empty": (b" \n", "it is empty"),
    "cut short": (GOOD[:400].encode(), "cut short"),
    "joined": (2 * GOOD.encode(), "more follows the JSON"),
    "stray comma": (b'{"version": 1,,}', "damaged JSON at line 1, column 15"),
    "csv": (b"alg,driver,via\r\n", "this is CSV"),
    "html": (b"<!DOCTYPE html>", "not JSON: it starts with '<!DOCTYPE html>'"),
    "binary": (b"\x89PNG\r\n\x1a\n", "not UTF-8 text"),
    "gzip": (gzip.compress(GOOD.encode()), "compressed"),
    "deep": (b"[" * 200000, "nested too deeply"),
    "a list": (b"[1]", "not cpbench's"),
    "hyperfine": ({"results": [{"command": "true"}]}, "not cpbench's"),
    "newer": (run(version=2), "version 2"),
    "no results": (run(results=[]), "holds no results"),
    "results not a list": (run(results={"a": 1}), "results is {"),
    "result not an object": (run(7), "results[0] is 7, but must be an object"),
    "field missing": (run(result(), result(alg=None)), "results[1].alg is missing"),
    "direction": (run(result(direction="up")), 'results[0].direction is "up"'),
    "via": (run(result(via="Kernel")), '"Kernel", but must be kernel or afalg or native'),
    "layout": (run(result(layout="Disk")), "must be linear or disk or esp or frags"),
    "runs": (run(result(runs=[{"samples": 20}])), "must be runs with 21 samples in all"),
    "model": (run(machine={"model": "six"}), 'machine.model is "six"'),
    "no name": (run(result(" ")), "must be a name"),
    "size 0": (run(result(size=0)), "results[0].size is 0"),
    "size 1.5": (run(result(size=1.5)), "results[0].size is 1.5"),
    "size true": (run(result(size=True)), "results[0].size is true"),
    "cpb text": (run(result() | {"cpb": "1,0"}), 'results[0].cpb is "1,0"'),
    "cpb negative": (run(result(cpb=-1)), "results[0].cpb is -1"),
    "cpb nan": (run(result() | {"cpb": float("nan")}), "results[0].cpb is NaN"),
    "cpb edited": (run(result() | {"cpb": 2}), "must be the median of its samples"),
    "sample": (run(result(samples=[1, 1, 1e999])), "results[0].samples[2] is Infinity"),
    "interval": (run(result(cpb_ci=[1])), "must be two numbers"),
    "floor": (run(floors={"throughput_cpb": {"128": 0}}), "floors.throughput_cpb.128 is 0"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_named_with_its_fault(report, case):
    content, cause = BAD[case]
    Path("out.html").write_text("earlier")
    shown = report(run(), content, "-o", "out.html", status=2)
    assert shown.err.startswith("cpbench-report: b.json: ")
    assert cause in shown.err
    assert Path("out.html").read_text() == "earlier"


def test_paths_that_are_not_files(report):
    assert "nowhere.json: No such file" in report("nowhere.json", status=2).err
    assert "Is a directory" in report(".", status=2).err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_crlf(report, encoding):
    assert ["CPU", "Xeon®"] in report(GOOD.replace("\n", "\r\n").encode(encoding)).rows


def test_unknown_fields_are_ignored(report):
    assert report(run(result(later=[1]), later={})).out == report(run()).out


def test_the_machine_and_the_build_are_shown(report):
    content = run(build={"version": "1.1.0", "commit": "abc1234", "compiler": "gcc 12.2.0"})
    content["machine"] |= {"vendor": "AuthenticAMD", "family": 25, "model": 1, "stepping": 0}
    content["machine"] |= {"microcode": "0xa0011d1", "flags": ["aes", "vaes"]}
    content["machine"]["mitigations"] = {
        "mds": "Not affected",
        "spectre_v1": "Mitigation: barriers",
        "spectre_v2": "Mitigation: Retpolines; BHI: Not affected",
        "tsa": "Vulnerable: no microcode",
    }
    rows = report(content).rows
    assert ["CPU model", "AuthenticAMD, family 25, model 1, stepping 0"] in rows
    assert ["CPU flaws", "Mitigation: spectre_v1, spectre_v2; Vulnerable: tsa"] in rows
    assert {"0xa0011d1", "aes vaes", "1.1.0", "abc1234", "gcc 12.2.0"} <= {row[1] for row in rows}


def test_a_repeated_result_is_reported(report):
    shown = report(run(result(cpb=1), result(cpb=2)))
    assert "repeats an earlier result" in shown.out
    assert ["silver-aesni", "1.00"] in shown.rows


def test_only_the_promised_fields(report):
    content = promised_only(run(result(cpb=0.7), result("gcm-x", cpb=0.9)))
    shown = report(content)
    assert ["silver-aesni", "0.700"] in shown.rows
    assert "no raw samples, so distributions and statistical tests cannot be" in shown.out
    report(content, "-o", "a.html")
    assert Path("a.html").read_text().count("<img") == 2
    refusal = report(content, "--plot", "distributions", "-o", "a.svg", status=2)
    assert "no raw samples" in refusal.err


def test_files_of_one_name_are_told_apart():
    for folder in ("old", "new"):
        Path(folder).mkdir()
        Path(folder, "bench.json").write_text(json.dumps(run()))
    paths = [str(Path(folder, "bench.json").resolve()) for folder in ("old", "new")]
    assert [r.name for r in load(paths)] == ["old/bench.json", "new/bench.json"]


def slots(node):
    for key in node.keys() if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


def test_any_value_anywhere_is_read_or_refused():
    rng = random.Random(1)
    refused = 0
    for _ in range(1000):
        content = run(result(count=3, cpb_ci=[1, 1]), summaries=[result(count=1)], missing=[{}])
        content["results"][0] |= {"layout": "esp", "runs": [{"cpb": 1, "samples": 3}]}
        content["machine"] |= {"model": 1, "flags": ["aes"], "mitigations": {"mds": "Vulnerable"}}
        node, key = rng.choice(list(slots(content)))
        node[key] = rng.choice([None, True, -1, 0, 0.5, 10**400, "", "x", [], [[]], {}, {"a": 1}])
        try:
            read_file(content, "a.json")
        except ReportError:
            refused += 1
    assert 0 < refused < 1000
