# SPDX-License-Identifier: GPL-2.0-only
"""Results as one CSV table."""

import csv
import io

from . import gcm
from .model import Result

# These columns came later, so they are at the end, where they move no other.
LATER = ("layout", "burst")


def fields(r: Result) -> dict[str, object]:
    low, high = r.cpb_ci or (None, None)
    ratio = gcm.ratio(r, low=True)
    return {
        "file": r.file.name,
        **{name: value for name, value in r.series._asdict().items() if name not in LATER},
        "size": r.size,
        "shuffled": r.shuffled,
        "cpb": r.cpb,
        "cpb_low": r.cpb_low,
        "cpb_ci_low": low,
        "cpb_ci_high": high,
        "gbps": r.gbps,
        "floor_cpb": r.floor_cpb,
        "speedup": r.speedup,
        "efficiency": r.efficiency,
        "batch_gain": r.batch_gain,
        "samples": len(r.samples),
        "cpu": r.file.cpu,
        "machine": r.file.kind,
        "kernel": r.file.kernel,
        "clock": r.file.clock,
        "layout": r.series.layout,
        "runs": len(r.runs),
        "cpb_spread": r.spread(low=False),
        "evp_share": r.evp_share,
        "burst": r.series.burst,
        "gcm_ratio": ratio.value if ratio else None,
        "gcm_driver": ratio.gcm.driver if ratio else None,
    }


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it
    return value


def render(records: list[dict[str, object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(records[0])
    writer.writerows(map(cell, record.values()) for record in records)
    return out.getvalue()
