# SPDX-License-Identifier: GPL-2.0-only
"""Read and check result files."""

import re
import sys
from itertools import accumulate
from pathlib import Path
from typing import Any

from . import ReportError
from .bulk import BulkFile, read_bulk
from .model import (
    DIRECTIONS,
    LAYOUTS,
    LINEAR,
    VIAS,
    Fit,
    Floors,
    Result,
    ResultFile,
    Run,
    Series,
    run_of,
    split,
)
from .value import REMEDY, Value, parse, printable

VERSION = 1


def read_series(value: Value) -> Series:
    return Series(
        alg=value["alg"].name(),
        driver=value["driver"].name(),
        via=value["via"].one_of(VIAS),
        direction=value["direction"].one_of(DIRECTIONS),
        key_size=value["key_size"].count(0),
        ad=value["ad"].optional(lambda ad: ad.count(0)) or 0,
        rekey=value["rekey"].flag(),
        threads=value["threads"].optional(Value.count) or 1,
        batch=value["batch"].optional(Value.count) or 1,
        layout=value["layout"].optional(lambda layout: layout.one_of(LAYOUTS)) or LINEAR,
        burst=value["burst"].flag(),
    )


def read_runs(value: Value, samples: tuple[float, ...]) -> list[Run]:
    """The runs of a result. Their samples lie end to end, and decide their figures."""
    entries = value.elements()
    if not samples:
        return [Run(e["cpb"].positive(), e["cpb_low"].optional(Value.number)) for e in entries]
    counts = [entry["samples"].count(0) for entry in entries] or [len(samples)]
    if sum(counts) != len(samples):
        value.refuse(f"runs with {len(samples)} samples in all")
    ends = zip(counts, accumulate(counts), strict=True)
    return [run_of(samples[end - count : end]) for count, end in ends if count]


def read_result(value: Value, file: ResultFile) -> Result:
    series, samples = read_series(value), value["samples"].numbers()
    cpb, low = value["cpb"].positive(), value["cpb_low"].optional(Value.number)
    if samples and not 0.99 * min(samples) <= cpb <= 1.01 * max(samples):
        value["cpb"].refuse("the median of its samples")
    if len(interval := value["cpb_ci"].numbers()) not in (0, 2):
        value["cpb_ci"].refuse("two numbers")
    return Result(
        file=file,
        series=series,
        size=value["size"].count(),
        shuffled=value["shuffled"].flag(),
        cpb=cpb,
        cpb_low=low,
        cpb_ci=interval,
        gbps=value["gbps"].optional(Value.positive),
        floor_cpb=value["floor_cpb"].optional(Value.positive),
        floor_cpb_low=value["floor_cpb_low"].optional(Value.positive),
        speedup=value["speedup"].optional(Value.number),
        efficiency=value["efficiency"].optional(Value.number),
        batch_gain=value["batch_gain"].optional(Value.number),
        batch_gain_low=value["batch_gain_low"].optional(Value.number),
        evp_share=value["evp_share"].optional(Value.number),
        samples=samples,
        runs=tuple(read_runs(value["runs"], samples) or [Run(cpb, low)]),
    )


def read_floors(value: Value) -> Floors:
    widths = value["throughput_cpb"]
    found = {printable(w): widths[w].optional(Value.positive) for w in sorted(widths.members())}
    return Floors(
        {width: floor for width, floor in found.items() if floor},
        value["latency_cycles"].optional(Value.positive),
    )


def read_mitigations(value: Value) -> str:
    """The flaws by their state, which is the start of the kernel's line: Mitigation, for one."""
    states = split(sorted(value.members()), lambda flaw: re.split("[:;,]", value[flaw].text())[0])
    unaffected = states.pop("Not affected", None)
    text = "; ".join(f"{state}: {', '.join(flaws)}" for state, flaws in states.items())
    return printable(text) or ("none needed" if unaffected else "")


def read_record(machine: Value, build: Value) -> dict[str, str]:
    """What a reader needs to repeat the measurement. Earlier files have none of it."""

    def text(value: Value) -> str:
        return value.optional(Value.text) or ""

    model = [text(machine["arch"]), text(machine["vendor"])]
    for name in ("family", "model", "stepping"):
        if machine[name].raw is not None:
            model.append(f"{name} {machine[name].count(0)}")
    record = {
        "CPU model": ", ".join(filter(None, model)),
        "Microcode": text(machine["microcode"]),
        "CPU flags": " ".join(flag.text() for flag in machine["flags"].elements()),
        "CPU flaws": read_mitigations(machine["mitigations"]),
        "Kernel build": text(machine["kernel_build"]),
        "Version": text(build["version"]),
        "Commit": text(build["commit"]),
        "Compiler": text(build["compiler"]),
        "OpenSSL": text(build["openssl"]),
    }
    return {heading: fact for heading, fact in record.items() if fact}


def read_warnings(top: Value) -> list[str]:
    warnings = [warning.text() for warning in top["warnings"].elements()]
    if top["interrupted"].flag():
        warnings.append("the run was interrupted, so it has fewer samples and may lack results")
    for gap in top["missing"].elements():
        alg, via, reason = (gap[name].text_or_unknown() for name in ("alg", "via", "reason"))
        warnings.append(f"{alg} was not measured via {via}: {reason}")
    return warnings


def read_file(raw: Any, name: str) -> ResultFile | BulkFile:
    if not isinstance(raw, dict) or not {"version", "results"} <= raw.keys():
        raise ReportError(f'JSON, but not cpbench\'s: it lacks "version" or "results"; {REMEDY}')
    top = Value(raw)
    if top["version"].count() != VERSION:
        raise ReportError(
            f"the format is version {top['version'].count()}, and this cpbench-report reads "
            f"version {VERSION}; install a newer one"
        )
    if top["benchmark"].raw == "bulk":
        return read_bulk(top, name)
    machine = top["machine"]
    file = ResultFile(
        name=name,
        date=top["date"].text_or_unknown(),
        cpu=machine["cpu"].text_or_unknown(),
        kind=machine["kind"].text_or_unknown(),
        kernel=machine["kernel"].text_or_unknown(),
        boost=machine["boost"].text_or_unknown(),
        governor=machine["governor"].text_or_unknown(),
        record=read_record(machine, top["build"]),
        clock=top["clock"]["source"].text_or_unknown(),
        ghz=top["clock"]["ghz"].optional(Value.number),
        floors=read_floors(top["floors"]),
        low_floors=read_floors(top["floors"]["low"]),
        warnings=read_warnings(top),
        gcm_caveats=[caveat.text() for caveat in top["gcm_caveats"].elements()],
    )
    seen = set()
    for value in top["results"].elements():
        result = read_result(value, file)
        if result.identity in seen:
            file.warnings.append(f"{value.place} repeats an earlier result and is left out")
        else:
            seen.add(result.identity)
            file.results.append(result)
    if not file.results:
        why = "".join(f" ({warning})" for warning in file.warnings)
        raise ReportError(f"it holds no results{why}; run cpbench again")
    for value in top["summaries"].elements():
        file.fits[read_series(value)] = Fit(*(value[f].optional(Value.number) for f in Fit._fields))
    return file


def short_names(paths: list[str]) -> list[str]:
    """The shortest form of name that tells the files apart."""
    files = [Path("stdin" if path == "-" else path) for path in paths]
    for names in ([f.name for f in files], [str(Path(*f.parts[-2:])) for f in files], paths):
        if len(set(names)) == len(names):
            return names
    return [f"{file.name} ({i})" for i, file in enumerate(files, 1)]


def load(paths: list[str]) -> list[ResultFile | BulkFile]:
    files = []
    for path, name in zip(paths, short_names(paths), strict=True):
        try:
            if path == "-" and sys.stdin is None:
                raise ReportError(f"standard input is closed; {REMEDY}")
            data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
            files.append(read_file(parse(data), printable(name)))
        except OSError as error:
            raise ReportError(f"{path}: {error.strerror}; {REMEDY}") from None
        except ReportError as error:
            raise ReportError(f"{path}: {error}") from None
    return files
