# SPDX-License-Identifier: GPL-2.0-only
"""Checks the ratios to GCM against the figures that they come from."""

import re

from harness import close

CONDITIONS = ("layout", "direction", "size", "threads", "burst")
IN_USER_SPACE = ("library", "openssl", "plugin")


def fastest_gcm(run, result):
    vias = IN_USER_SPACE if result["via"] in IN_USER_SPACE else [result["via"]]
    rivals = [
        other
        for other in run["results"]
        if "gcm(aes)" in other["alg"]
        and other["via"] in vias
        and all(other[field] == result[field] for field in CONDITIONS)
    ]
    return min(rivals, key=lambda other: other["cpb_low"])


def check_ratios(table, run, via, expected):
    """EXPECTED has a label, an algorithm and a layout for each pair of rows of ratios."""
    key = dict(re.findall(r"(\w): ([^\s;]+)", re.search(r"^Against .*", table, re.M)[0]))
    lines = table[table.index("Ratio to") : table.index("Against")].splitlines()[1:]
    rows = [(*row, direction) for row in expected for direction in ("encrypt", "decrypt")]
    for line, (label, *series) in zip(lines, rows, strict=True):
        assert line.startswith(label) and series[-1] in line, line
        results = [
            r
            for r in run["results"]
            if [r["alg"], r["layout"], r["direction"]] == series
            and r["via"] == via
            and r["driver"] in table.split()
        ]
        cells = re.findall(r"(\d+\.\d+)([a-z])", line)[: len(results)]
        assert results, line
        for (figure, letter), result in zip(cells, results, strict=True):
            gcm = fastest_gcm(run, result)
            ratio = result["cpb_low"] / gcm["cpb_low"]
            assert close(result["gcm_ratio"], ratio), line
            assert abs(float(figure) - ratio) < 0.0051 + ratio / 1e4, line
            assert key[letter] == result["gcm_driver"] == gcm["driver"], line
