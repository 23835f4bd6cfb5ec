# SPDX-License-Identifier: GPL-2.0-only
"""A cipher's colour depends on its name alone, so that it is the same in every report."""

import re
import zlib
from collections import Counter
from typing import Any

from .groups import Group
from .sheet import COLOURS, line_style

# The first pattern that an algorithm's name has decides, so a wrapper such as ESP's does not.
CIPHERS = {
    "silver": COLOURS[0],
    "cpfb": COLOURS[1],
    "gcm.?siv": "#999933",
    "gcm": COLOURS[2],
    "aegis.*x2": "#882255",
    "aegis.*x4": "#332288",
    "aegis": COLOURS[3],
    "chacha": COLOURS[4],
    "ocb": COLOURS[5],
    "xts": COLOURS[6],
}
OTHERS = ("#8c564b", "#7f7f7f", "#aa4499", "#117733", "#b8860b", "#44aa99", "#661100")
# These tell the drivers of one cipher apart. None is the designers' dash or the floors' dot.
DASHES = ("solid", (0, (6, 1.5, 1.5, 1.5)), (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)))


def colour(alg: str) -> str:
    known = (found for pattern, found in CIPHERS.items() if re.search(pattern, alg.lower()))
    return next(known, OTHERS[zlib.crc32(alg.encode(errors="replace")) % len(OTHERS)])


def line_styles(group: Group) -> list[dict[str, Any]]:
    """One style for each candidate."""
    styles = []
    uses: Counter[str] = Counter()
    for i, candidate in enumerate(group.candidates):
        own = colour(candidate.series.alg)
        styles.append(line_style(i) | {"color": own, "linestyle": DASHES[uses[own] % len(DASHES)]})
        uses[own] += 1
    return styles
