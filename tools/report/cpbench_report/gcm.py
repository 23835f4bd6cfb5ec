# SPDX-License-Identifier: GPL-2.0-only
"""Set each result beside the fastest AES-GCM of its file, by the rules that cpbench follows."""

from functools import cache
from typing import NamedTuple

from . import designers
from .groups import Candidate, Group
from .model import VIAS, Result, ResultFile, Series, split

GCM = ("gcm(aes)", "rfc4106(gcm(aes))", "seqiv(rfc4106(gcm(aes)))")


class Ratio(NamedTuple):
    value: float  # of the result's time to GCM's
    gcm: Series


def is_ours(series: Series) -> bool:
    return "silver" in series.alg or "cpfb" in series.alg


def is_for_esp(series: Series) -> bool:
    return "esp(" in series.alg or "rfc4106(" in series.alg


def cipher_key_size(series: Series) -> int:
    """The size of the key without ESP's salt."""
    salt = (8 if "silver" in series.alg else 4) if is_for_esp(series) else 0
    return series.key_size - salt


def conditions(series: Series) -> tuple[object, ...]:
    """What a result must share with GCM's. In dm-crypt's layout, each cipher has its own AD."""
    ad = None if series.layout == "disk" else series.ad
    # GCM has no batch call, so a batch is set beside single messages, and a burst beside a burst.
    burst = series.batch if series.burst else 0
    shared = (series.layout, series.direction, series.threads, series.rekey)
    return VIAS[series.via], is_for_esp(series), ad, burst, *shared


@cache
def gcm_curves(file: ResultFile) -> dict[tuple[object, ...], dict[Series, dict[int, Result]]]:
    """They come from the whole file, so that --alg cannot leave only a slow driver to beat."""
    found = [r for r in file.results if r.series.alg in GCM and not r.shuffled]
    curves = split(found, lambda r: r.series)
    return {
        shared: {series: {r.size: r for r in curves[series]} for series in rivals}
        for shared, rivals in split(curves, conditions).items()
    }


def rivals(result: Result) -> dict[Series, dict[int, Result]]:
    series = result.series
    # A native call checks no tag, so a ratio to a whole library's GCM would flatter it.
    if series.via == "native" or result.shuffled:
        return {}
    found = gcm_curves(result.file).get(conditions(series), {})
    equals = {s: c for s, c in found.items() if cipher_key_size(s) == cipher_key_size(series)}
    # A rival such as ChaCha20 has no key of the size that GCM was timed with.
    return equals if equals or is_ours(series) else found


def to_fastest(cost: float | None, costs: dict[Series, float | None]) -> Ratio | None:
    found = [Ratio(cost / gcm, series) for series, gcm in costs.items() if cost and gcm]
    return max(found, key=lambda ratio: ratio.value, default=None)


def ratio(result: Result, low: bool) -> Ratio | None:
    size = result.size
    costs = {
        series: c[size].cost(low) if size in c else None for series, c in rivals(result).items()
    }
    return to_fastest(result.cost(low), costs)


def ratios(group: Group, candidate: Candidate, direction: str) -> dict[int, Ratio]:
    curve = candidate.curve(direction)
    return {size: found for size, r in curve.items() if (found := ratio(r, group.look.low))}


def mix_ratio(group: Group, candidate: Candidate, direction: str) -> Ratio | None:
    def mix(curve: dict[int, Result]) -> float | None:
        return designers.mix({size: group.cost(r) for size, r in curve.items()})

    if not (own := candidate.curve(direction)):
        return None
    return to_fastest(mix(own), {s: mix(c) for s, c in rivals(next(iter(own.values()))).items()})


def challengers(group: Group) -> list[Candidate]:
    """The candidates that are not GCM themselves, and have a ratio to it."""
    return [
        c
        for c in group.candidates
        if c.series.alg not in GCM and any(ratios(group, c, d) for d in group.directions)
    ]


def opponents(group: Group) -> dict[Series, list[ResultFile]]:
    """Each GCM that a ratio of the group is against, and the files in which it is."""
    found = dict.fromkeys(
        (ratio.gcm, c.file)
        for c in challengers(group)
        for d in group.directions
        for ratio in ratios(group, c, d).values()
    )
    return {gcm: [f for _, f in pairs] for gcm, pairs in split(found, lambda p: p[0]).items()}


def notes(group: Group) -> list[str]:
    """What a reader must know of the GCM in user space, whose speed depends on its release."""
    found = []
    for gcm, files in opponents(group).items():
        for file in files:
            if gcm.via == "openssl":
                version = file.record.get("OpenSSL", "an unknown release").removeprefix("OpenSSL ")
                found.append(f"OpenSSL is {version}.")
            if gcm.via in ("openssl", "plugin"):
                found += [f"{caveat.rstrip('.')}." for caveat in file.gcm_caveats]
    return list(dict.fromkeys(found))


def name(group: Group, gcm: Series) -> str:
    """A ratio names its driver even if --label has renamed the whole algorithm."""
    return group.look.name(gcm.driver)
