# SPDX-License-Identifier: GPL-2.0-only
"""The tables of measured figures."""

from collections.abc import Callable

from . import designers
from .document import ABSENT, TIMES, Table, number, per_byte, size_text
from .groups import KINDS, Group
from .look import Look
from .model import UNKNOWN, Fit, Result, ResultFile, chunks, unit

MAX_SIZE_COLUMNS = 9
MAX_THREAD_COLUMNS = 4
MAX_FILE_COLUMNS = 3
CLOCKS = {
    "pmu": "pmu: core cycles, counted",
    "imul": "imul: core cycles, calibrated",
    "tsc": "tsc: reference ticks",
    "ns": "ns: nanoseconds",
}


def extent(counts: set[int]) -> str:
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def facts(file: ResultFile) -> dict[str, str]:
    floors = file.floors.throughput.items()
    return {
        "Date": file.date,
        "CPU": file.cpu,
        "Machine": UNKNOWN if file.kind == UNKNOWN else KINDS.get(file.kind, file.kind),
        "Kernel": file.kernel,
        "Boost": file.boost,
        "Governor": file.governor,
        "Clock": CLOCKS.get(file.clock, file.clock),
        "Clock rate": number(file.ghz, " GHz"),
        **file.record,
        "Runs": extent({len(result.runs) for result in file.results}),
        "Samples per result": extent({len(result.samples) for result in file.results}),
        "Floor L": number(file.floors.latency, f" {unit(file.clock)} per block"),
        **{f"Floor T, {w}-bit": number(t, f" {unit(file.clock)} per byte") for w, t in floors},
    }


def machines(files: list[ResultFile], look: Look) -> list[Table]:
    tables = []
    for some in chunks(files, MAX_FILE_COLUMNS):
        columns = [facts(file) for file in some]
        names = dict.fromkeys(name for column in columns for name in column)
        rows = [[name, *(column.get(name, ABSENT) for column in columns)] for name in names]
        header = ["File", *(look.name(file.name) for file in some)]
        tables.append(
            Table(
                "machines", "Where the figures were measured.", header, rows, "l" + "p" * len(some)
            )
        )
    return tables


def costs(group: Group, direction: str, with_designers: bool) -> list[Table]:
    """A row for each candidate and a column for each size, then the mix."""
    lines = []
    for candidate in group.candidates:
        if cpb := {size: group.cost(r) for size, r in candidate.curve(direction).items()}:
            cells = {size: number(cost) for size, cost in cpb.items()}
            lines.append((candidate.label, cells, number(designers.mix(cpb))))
    sizes = sorted({size for _, cells, _ in lines for size in cells})
    for published in group.published() if with_designers else []:
        cells = {size: f"{cost:.2f}" for size, cost in published.cpb(direction).items()}
        lines.append((published.label, cells, f"{published.figures(direction)[-1]:.2f}"))
    statistic = "tenth percentile of the" if group.look.low else "median"
    tables = []
    for some in chunks(sizes, MAX_SIZE_COLUMNS):
        rows = [
            [
                label,
                *(cells.get(size, ABSENT) for size in some),
                mix if sizes[-1] in some else ABSENT,
            ]
            for label, cells, mix in lines
        ]
        table = Table(
            f"{group.title} {direction} costs",
            f"{group.title}, {direction}: {statistic} {group.unit} per byte. Lower is faster.",
            ["Driver", *map(size_text, some), "Mix"],
            rows,
            "l" + "r" * (len(some) + 1),
        ).pruned()
        if "Mix" in table.header:
            weights = ", ".join(f"{size} B by {w:.2f}" for size, w in designers.MIX.items())
            table.caption += f" The mix weights {weights}."
        tables.append(table)
    return tables


def by_size(
    group: Group, direction: str, name: str, text: str, figure: Callable[[Result], float | None]
) -> list[Table]:
    """Percentages laid out as the costs are, for the candidates and sizes that have them."""
    lines = {
        c.label: {size: x for size, r in c.curve(direction).items() if (x := figure(r)) is not None}
        for c in group.candidates
    }
    sizes = sorted({size for line in lines.values() for size in line})
    return [
        Table(
            f"{group.title} {direction} {name}",
            f"{group.title}, {direction}: {text}",
            ["Driver", *map(size_text, some)],
            [[label, *(share(line.get(s)) for s in some)] for label, line in lines.items() if line],
            "l" + "r" * len(some),
        )
        for some in chunks(sizes, MAX_SIZE_COLUMNS)
    ]


def spreads(group: Group, direction: str) -> list[Table]:
    text = (
        f"the spread between runs. It is the highest {group.look.statistic} of any run less the "
        "lowest, as a share of that of all runs together."
    )
    return by_size(group, direction, "spread", text, lambda r: r.spread(group.look.low))


def evp_shares(group: Group, direction: str) -> list[Table]:
    text = "the share of the cost that is OpenSSL's EVP interface, and not the cipher."
    return by_size(group, direction, "evp", text, lambda r: r.evp_share)


def share(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.1%}"


def interval(group: Group, result: Result) -> str:
    return " to ".join(map(number, group.interval(result))) or ABSENT


def interval_heading(group: Group) -> str:
    return "Range of runs" if group.pooled else "95% interval"


def details(group: Group, direction: str, size: int) -> list[Table]:
    low, rows = group.look.low, []
    for candidate in group.candidates:
        if r := candidate.curve(direction).get(size):
            # The fit and the throughput are of medians, and would not agree with low figures.
            fit = Fit() if low else r.file.fits.get(r.series, Fit())
            floor = r.floor_cpb_low if low else r.floor_cpb
            rows.append(
                [
                    candidate.label,
                    str(8 * r.series.key_size),
                    number(group.cost(r)),
                    interval(group, r),
                    number(r.cpb if low else r.cpb_low),
                    number(group.cost(r) / floor if floor else None, TIMES),
                    number(None if low else r.gbps),
                    number(8 / group.cost(r) if group.unit == "cycles" else None),
                    number(fit.fixed_cycles),
                    number(fit.marginal_cpb),
                ]
            )
    shown, other = ("P10", "Median") if low else ("Median", "P10")
    salted = group.candidates[0].series.layout in ("esp", "frags")
    header = ["Driver", "Key and salt bits" if salted else "Key bits"]
    header += [shown, interval_heading(group), other, "Over floor", "GB/s"]
    header += ["Bits/cycle", "Per call", "Per byte"]
    caption = f"{group.title}, {direction}, {size_text(size)}, in {group.unit} per byte."
    table = Table(
        f"{group.title} {direction} {size}", caption, header, rows, "l" + "r" * 9
    ).pruned()
    if "P10" in table.header:
        table.caption += " P10 is the tenth percentile."
    if "Per call" in table.header:
        table.caption += f" The {group.unit} per call and per byte are a fit over all sizes."
    return [table] if rows else []


def throughput(result: Result | None) -> str:
    if result is None:
        return ABSENT
    if result.series.threads == 1 or result.speedup is None or result.efficiency is None:
        return number(result.gbps)
    return f"{number(result.gbps)} ({result.speedup:.2f}{TIMES}, {result.efficiency:.0%})"


def scaling(group: Group, size: int) -> list[Table]:
    lines = [
        (candidate.label, direction, {r.series.threads: r for r in results})
        for direction in group.directions
        for candidate in group.candidates
        if (results := candidate.scaling(direction, size))
    ]
    counts = sorted({threads for _, _, results in lines for threads in results})
    return [
        Table(
            f"{group.title} scaling {size}",
            f"{group.title}, {size_text(size)}: GB/s of all threads together. In brackets, "
            "the speed-up over one thread, and the efficiency, which is speed-up per thread.",
            ["Driver", "Direction", *(f"{n} thread{'s' * (n > 1)}" for n in some)],
            [[*names, *(throughput(results.get(n)) for n in some)] for *names, results in lines],
            "ll" + "r" * len(some),
        )
        for some in chunks(counts, MAX_THREAD_COLUMNS)
    ]


def batches(group: Group) -> list[Table]:
    rows = [
        [
            candidate.label,
            r.series.direction,
            "shuffled mix" if r.shuffled else size_text(r.size),
            number(group.cost(r)),
            interval(group, r),
            number(r.batch_gain_low if group.look.low else r.batch_gain, TIMES),
        ]
        for direction in group.directions
        for candidate in group.candidates
        for r in candidate.results
        if (r.series.direction, r.series.threads) == (direction, candidate.series.threads)
        and (r.shuffled or r.series.batch > 1 or r.series.burst)
    ]
    caption = f"{group.title}: batches, by the {group.look.statistic}. "
    caption += "The gain is over one message at a time."
    if any(c.series.burst for c in group.candidates):
        caption += " A burst goes through the driver's own queue, whose cost is included."
    header = [
        "Driver",
        "Direction",
        "Messages",
        per_byte(group.unit),
        interval_heading(group),
        "Gain",
    ]
    return (
        [Table(f"{group.title} batches", caption, header, rows, "lllrrr").pruned()] if rows else []
    )
