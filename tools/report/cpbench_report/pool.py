# SPDX-License-Identifier: GPL-2.0-only
"""Make one set of results from several files that are runs of the same measurement."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import median
from typing import Any

from . import ReportError
from .model import Fit, Floors, Result, ResultFile, run_of, split

MEDIANS = (
    "gbps",
    "floor_cpb",
    "floor_cpb_low",
    "speedup",
    "efficiency",
    "batch_gain",
    "batch_gain_low",
    "evp_share",
)


def middle(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return median(known) if known else None


def conditions(file: ResultFile) -> dict[str, str]:
    """Whatever can change a figure and is on record."""
    names = ("clock", "cpu", "kind", "kernel", "boost", "governor")
    return {name: getattr(file, name) for name in names} | file.record


def pool_floors(floors: list[Floors]) -> Floors:
    widths = split((item for f in floors for item in f.throughput.items()), lambda item: item[0])
    return Floors(
        {width: median(floor for _, floor in items) for width, items in widths.items()},
        middle(f.latency for f in floors),
    )


def pool_results(results: list[Result], file: ResultFile) -> Result:
    if len(results) == 1:
        return replace(results[0], file=file)
    samples = tuple(sample for result in results for sample in result.samples)
    if all(result.samples for result in results):
        cpb, low, _ = run_of(samples)
    else:
        cpb, low = median(r.cpb for r in results), middle(r.cpb_low for r in results)
    medians: dict[str, Any] = {name: middle(getattr(r, name) for r in results) for name in MEDIANS}
    runs = tuple(run for result in results for run in result.runs)
    return replace(
        results[0],
        file=file,
        cpb=cpb,
        cpb_low=low,
        cpb_ci=(),
        samples=samples,
        runs=runs,
        **medians,
    )


def check(files: list[ResultFile]) -> list[str]:
    """Refuse files that cannot be runs of one thing, and return warnings about the doubtful."""
    first, warnings = conditions(files[0]), []
    for file in files[1:]:
        for name, fact in conditions(file).items():
            if first.get(name, fact) != fact:
                text = f"{files[0].name} and {file.name} differ in {name} ({first[name]}, {fact})"
                if name in ("clock", "cpu", "kind"):
                    raise ReportError(f"{text}; pool only runs from one machine and one clock")
                warnings.append(f"the pooled files {text}")
    # A copy would agree with its original exactly, and so hide the spread between runs.
    for same in split(files, lambda file: tuple((r.cpb, r.samples) for r in file.results)).values():
        if len(same) > 1:
            raise ReportError(f"{same[0].name} and {same[1].name} hold the same run; give it once")
    return warnings


def pool(files: list[ResultFile]) -> ResultFile:
    if len(files) == 1:
        return files[0]
    warnings = check(files) + [warning for file in files for warning in file.warnings]
    pooled = replace(
        files[0],
        name=f"{files[0].name} and {len(files) - 1} more",
        ghz=middle(file.ghz for file in files),
        floors=pool_floors([file.floors for file in files]),
        low_floors=pool_floors([file.low_floors for file in files]),
        warnings=list(dict.fromkeys(warnings)),
        gcm_caveats=list(dict.fromkeys(caveat for file in files for caveat in file.gcm_caveats)),
    )
    twins = split((r for file in files for r in file.results), lambda r: r.identity)
    pooled.results = [pool_results(results, pooled) for results in twins.values()]
    fits = split((item for file in files for item in file.fits.items()), lambda item: item[0])
    pooled.fits = {
        series: Fit(*map(middle, zip(*(fit for _, fit in items), strict=True)))
        for series, items in fits.items()
    }
    return pooled
