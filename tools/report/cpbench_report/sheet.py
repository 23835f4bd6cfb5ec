# SPDX-License-Identifier: GPL-2.0-only
"""Draw strips of plots one above the other, in one style."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from . import ReportError
from .look import Look
from .progress import track

# Lengths are in inches.
EDGE = 0.08
TEXT_LINE = 0.16
CHARACTER = 0.062
AXIS_LABELS = 0.5
GAP = 0.2
NARROWEST = 0.5
MAX_LABEL = 56

GREY = "#555555"
# Okabe and Ito's colours suit the colour-blind, and the markers survive a grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#882255")
MARKERS = "os^DvPX*"
DOTTED: dict[str, Any] = {"linestyle": ":", "linewidth": 0.7}
STYLE: Any = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 8,
    "axes.titlepad": 4,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ececec",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a result file is a $
    "svg.fonttype": "none",
    "svg.hashsalt": "cpbench",  # equal input, equal bytes
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
NO_DATE = {"svg": "Date", "pdf": "CreationDate"}


class Subject(Protocol):
    """What a strip shows results of."""

    @property
    def title(self) -> str: ...

    @property
    def setting(self) -> str: ...

    @property
    def caveat(self) -> str: ...


@dataclass
class Strip:
    """Plots side by side, with a legend below."""

    subject: Subject
    titles: list[str]  # one for each plot
    height: float  # of the plots alone
    draw: Callable[[list[Axes]], None]
    legend: dict[str, dict[str, Any]]  # label: line style
    left: float = 0.55
    right: float = EDGE
    share_y: bool = True
    note: str = ""  # without which the plots would mislead, so it is printed above them


@dataclass
class Frame:
    """The room that a strip takes on a sheet."""

    strip: Strip
    look: Look
    alone: bool

    @cached_property
    def heading(self) -> list[tuple[str, dict[str, Any]]]:
        """A paper's caption does the work of a title. A caveat stays with the plot regardless."""
        subject = self.strip.subject
        title = subject.title if self.look.title or not self.alone else ""
        note = subject.setting if self.look.title else subject.caveat.capitalize()
        small: dict[str, Any] = {"color": GREY, "size": 7}
        return [
            (line, style)
            for text, style in (
                (title, {"weight": "bold"}),
                (note, small),
                (self.strip.note, small),
            )
            for line in textwrap.wrap(text, int(15 * self.look.width))
        ]

    @property
    def legend_columns(self) -> int:
        widest = max((len(shorten(label)) for label in self.strip.legend), default=0)
        room = int(self.look.width / (widest * CHARACTER + 0.65))
        return max(1, min(len(self.strip.legend), room))

    @property
    def above(self) -> float:
        return EDGE + TEXT_LINE * (len(self.heading) + 1.3)

    @property
    def height(self) -> float:
        legend = TEXT_LINE * math.ceil(len(self.strip.legend) / self.legend_columns)
        return self.above + self.strip.height + AXIS_LABELS + legend + EDGE


def shorten(label: str) -> str:
    """Cut from the middle, since labels tend to differ at their ends."""
    half = MAX_LABEL // 2
    return label if len(label) <= MAX_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def line_style(index: int) -> dict[str, Any]:
    """Later lines are finer, so that one which lies on another leaves it in sight."""
    return {
        "color": COLOURS[index],
        "marker": MARKERS[index],
        "markersize": max(3, 5.2 - 0.6 * index),
        "markeredgewidth": 0.6,
        "linewidth": max(0.8, 1.6 - 0.2 * index),
    }


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis 0.5, 1, 2 rather than with powers of ten."""
    low, high = axis.get_view_interval()
    if high / low < 10:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 2000 else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def place(figure: Figure, frame: Frame, top: float) -> None:
    strip, (width, height) = frame.strip, figure.get_size_inches()
    for i, (line, style) in enumerate(frame.heading):
        figure.text(EDGE / width, (top - EDGE - i * TEXT_LINE) / height, line, va="top", **style)

    bottom = top - frame.above - strip.height
    gap = GAP if strip.share_y else GAP + strip.left
    step = (width - strip.left - strip.right + gap) / len(strip.titles)
    if step - gap < NARROWEST:
        raise ReportError(
            f"the plots do not fit in {width:g} inches; raise --width, or shorten with --label"
        )
    axes: list[Axes] = []
    for i, title in enumerate(strip.titles):
        x = strip.left + i * step
        box = (x / width, bottom / height, (step - gap) / width, strip.height / height)
        shared = axes[0] if axes and strip.share_y else None
        axes.append(figure.add_axes(box, title=title, sharey=shared))
        axes[-1].tick_params(labelleft=shared is None)
    strip.draw(axes)

    if strip.legend:
        legend = figure.legend(
            [axes[0].plot([], [], **style)[0] for style in strip.legend.values()],
            ["-"] * len(strip.legend),
            loc="upper center",
            bbox_to_anchor=(0.5, (bottom - AXIS_LABELS) / height),
            ncols=frame.legend_columns,
            borderaxespad=0,
            borderpad=0,
            handlelength=3,
        )
        # Set afterwards: Matplotlib drops a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), strip.legend, strict=True):
            text.set_text(shorten(label))


def render(strips: list[Strip], look: Look, file_format: str) -> bytes:
    """The strips as one SVG or PDF file, whose metadata says where they were measured."""
    frames = [Frame(strip, look, alone=len(strips) == 1) for strip in strips]
    settings = "; ".join(dict.fromkeys(strip.subject.setting for strip in strips))
    about = "Description" if file_format == "svg" else "Subject"
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        top = sum(frame.height for frame in frames)
        figure = Figure(figsize=(look.width, top))
        for frame in track(frames, "plots"):
            place(figure, frame, top)
            top -= frame.height
        out = io.BytesIO()
        metadata = {NO_DATE[file_format]: None, about: settings}
        figure.savefig(out, format=file_format, metadata=metadata)
    return out.getvalue()
