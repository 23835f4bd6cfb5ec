# SPDX-License-Identifier: GPL-2.0-only
"""What a result file holds; docs/results.md defines the fields."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple, TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

DIRECTIONS = ("encrypt", "decrypt")
# Ways with one title are shown together.
VIAS = {
    "kernel": "In the kernel",
    "afalg": "Through AF_ALG",
    "native": "In user space",
    "library": "In user space",
    "openssl": "In user space",
    "plugin": "In user space",
}
LINEAR = "linear"
LAYOUTS = {
    LINEAR: "",
    "disk": "dm-crypt's layout",
    "esp": "ESP's layout",
    "frags": "ESP's layout in fragments",
}
UNKNOWN = "unknown"


class Series(NamedTuple):
    alg: str
    driver: str
    via: str
    direction: str
    key_size: int
    ad: int = 0
    rekey: bool = False
    threads: int = 1
    batch: int = 1
    layout: str = LINEAR
    burst: bool = False  # the batch went through the driver's own queue


class Fit(NamedTuple):
    fixed_cycles: float | None = None
    marginal_cpb: float | None = None


class Floors(NamedTuple):
    throughput: dict[str, float]  # by vector width
    latency: float | None


class Run(NamedTuple):
    """What one run measured for one result."""

    cpb: float
    cpb_low: float | None
    samples: tuple[float, ...] = ()


@dataclass(eq=False)
class ResultFile:
    """One result file, or several that were pooled."""

    name: str
    date: str
    cpu: str
    kind: str
    kernel: str
    boost: str
    governor: str
    record: dict[str, str]  # whatever else is known of the machine and the build, by heading
    clock: str
    ghz: float | None
    floors: Floors
    low_floors: Floors
    warnings: list[str]
    gcm_caveats: list[str]  # why the GCM of user space is slower than GCM can be here
    results: list["Result"] = field(default_factory=list, repr=False)
    fits: dict[Series, Fit] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, eq=False)
class Result:
    file: ResultFile
    series: Series
    size: int
    shuffled: bool
    cpb: float
    cpb_low: float | None
    cpb_ci: tuple[float, ...]
    gbps: float | None
    floor_cpb: float | None
    floor_cpb_low: float | None
    speedup: float | None
    efficiency: float | None
    batch_gain: float | None
    batch_gain_low: float | None
    evp_share: float | None
    samples: tuple[float, ...]
    runs: tuple[Run, ...]  # at least one

    @property
    def identity(self) -> tuple[Series, int, bool]:
        return self.series, self.size, self.shuffled

    def cost(self, low: bool) -> float:
        """The low figure or the median. A request for low figures is refused if one is absent."""
        return self.cpb_low if low and self.cpb_low is not None else self.cpb

    def run_range(self, low: bool) -> tuple[float, ...]:
        """The least and the greatest of the runs' own figures; empty for a single run."""
        costs = [run.cpb_low if low and run.cpb_low is not None else run.cpb for run in self.runs]
        return (min(costs), max(costs)) if len(costs) > 1 else ()

    def spread(self, low: bool) -> float | None:
        """The width of that range, as a share of the figure."""
        ends = self.run_range(low)
        return (ends[1] - ends[0]) / self.cost(low) if ends else None


def run_of(samples: tuple[float, ...]) -> Run:
    """The median and the tenth percentile, worked out as cpbench does."""
    ordered = sorted(samples)
    below, tenths = divmod(len(ordered) - 1, 10)
    step = ordered[below + bool(tenths)] - ordered[below]
    return Run(median(ordered), ordered[below] + step * tenths / 10, samples)


def unit(clock: str) -> str:
    """What the file's "cycles" are."""
    return {"tsc": "TSC ticks", "ns": "nanoseconds"}.get(clock, "cycles")


def split(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Group items by key, in the order in which they come."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def chunks(items: list[T], limit: int) -> list[list[T]]:
    """Cut items into the fewest lists of at most limit, of about equal length."""
    count = -(-len(items) // limit)
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]
