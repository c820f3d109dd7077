"""A chart as data. A mark's `role` picks its colour, which means the same on every page.

Roles: the methods "tuned", "paper" and "classical"; "threshold" (all that the seed decides); "null",
"here" and "far" (the truth at distance 0, the chosen one and ε); "ink" (promises and exact results);
"faint"; "group 1" to "group 5" (the data's groups after the first); and
"term 0" to "term 2" (a theorem's terms). A mark's label is written beside it, or else in the legend.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.common import Array, words
from explorer.simulation import Estimate

MOST_BINS = 24  # of a histogram
Symbol = Literal["dot", "big", "dash", "marker"]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None  # None: round numbers
    whole: bool = False  # it counts something, so a place on it reads as a whole number

    def share(self, values: Any) -> Any:
        """How far along the axis the values lie, from 0 to 1."""
        if self.log:
            return np.log(np.maximum(values, 1e-290) / self.low) / np.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def at(self, share: Any) -> Any:
        if self.log:
            return self.low * (self.high / self.low) ** share
        return self.low + share * (self.high - self.low)

    def centres(self, count: int) -> Array:
        """Of `count` cells that fill the axis."""
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, 2 * count + 1)[1::2]

    def part(self, start: float, end: float) -> "Axis":
        """What lies between two shares of it."""
        if (start, end) == (0, 1):
            return self
        low, high = self.at(start), self.at(end)
        ticks = self.ticks and tuple(tick for tick in self.ticks if low <= tick[0] <= high)
        return replace(self, low=low, high=high, ticks=ticks)

    def rounded(self, value: float) -> float:
        """To two digits, as a person would choose it, and within the axis."""
        value = min(max(float(f"{value:.2g}"), self.low), self.high)
        return round(value) if self.whole else value

    def text(self, value: float) -> str:
        if self.whole:
            return f"{round(value):,}"
        return words.percent(value) if self.percent else words.number(value, 4)


@dataclass(frozen=True, eq=False)
class Line:
    label: str
    role: str
    x: Array
    y: Array
    interval: tuple[Array, Array] | None = None
    dashed: bool = False
    ghost: int = 0  # the pin's number
    fades: bool = True  # a wide interval is drawn paler, as that of a few runs should be
    contour: bool = False  # of a Surface: thin, with its label on it and never in the legend


@dataclass(frozen=True, eq=False)
class Bars:
    label: str
    role: str
    edges: Array  # one more than the heights
    heights: Array
    style: Literal["area", "separate", "outline"] = "area"
    names: tuple[str, ...] = ()
    slot: tuple[int, int] = (0, 1)  # separate bars stand side by side: this one's place, of how many


@dataclass(frozen=True, eq=False)
class Dots:
    """With `to`, each dot is joined to a second one above or below it."""

    label: str
    role: str
    x: Array
    y: Array
    to: Array | None = None
    symbol: Symbol = "dot"


@dataclass(frozen=True, eq=False)
class Ranges:
    """Horizontal intervals at the heights `y`, each with a dot at its value."""

    label: str
    role: str
    y: Array
    value: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Span:
    """A vertical band. Its `text` is written in it."""

    label: str
    role: str
    low: float
    high: float
    text: str = ""


@dataclass(frozen=True)
class Rule:
    """A straight line across the chart. Dragging it sets the experiment's `field`, if it has one."""

    label: str
    role: str
    value: float
    horizontal: bool = False
    field: str = ""
    unit: tuple[float, float] = (0, 1)  # where on the axis the field is 0, and how far it is from there to 1


@dataclass(frozen=True, eq=False)
class Heat:
    """Fills the chart; the first row is at the bottom. With `kinds` (label, role), values index those."""

    label: str
    role: str
    values: Array
    ends: tuple[float, float] = (0, 1)  # the values of the palest and the fullest colour
    kinds: tuple[tuple[str, str], ...] = ()
    names: tuple[str, ...] = ()  # of its columns, where the ticks leave some out


@dataclass(frozen=True, eq=False)
class Surface:
    """A positive estimate that varies smoothly over the whole chart, shaded by its logarithm.

    The values lie on an even grid from edge to edge, with the first row at the bottom. They are NaN where
    there is none, and `missing` says why.
    """

    label: str
    role: str
    values: Array
    missing: str

    def at(self, across: float, up: float) -> float:
        """At these shares of the axes."""
        rows, columns = (np.linspace(0, 1, size) for size in self.values.shape)
        column = [np.interp(across, columns, row) for row in np.log(self.values)]
        return float(np.exp(np.interp(up, rows, column)))


@dataclass(frozen=True)
class Words:
    """A text at a place in the chart. It stays within the frame."""

    text: str
    role: str
    x: float
    y: float
    anchor: Literal["left", "centre", "right"] = "centre"
    bold: bool = False
    covers: bool = False  # whatever runs behind it
    label: str = ""


class Entry(NamedTuple):
    """Of a listing. In a formula, _ and ^ lower and raise the next character, or what stands in braces."""

    place: str  # in the paper
    text: str
    formula: str = ""
    values: str = ""
    departure: str = ""  # from the paper's text


@dataclass(frozen=True)
class Listing:
    """An algorithm's steps, which fill the chart. Only the current one shows its values."""

    entries: Sequence[Entry]
    current: int | None = None  # None: they are no steps, and all stand alike
    label: str = ""
    role: str = "ink"


Mark = Listing | Words | Line | Bars | Dots | Ranges | Span | Rule | Heat | Surface
Zoom = tuple[tuple[float, float], tuple[float, float]]  # from and to which share of x, and of y
UNZOOMED: Zoom = ((0, 1), (0, 1))
_FIELD_NAMES = {"distance": "Distance", "n": "n =", "n1": "n₁ =", "epsilon": "ε =", "rho": "ρ ="}


@dataclass(frozen=True)
class Moves:
    """A click in the chart sets the experiment's fields `x` and `y`, and makes the changes in `also`."""

    x: str
    y: str
    also: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    # If its separate bars can be dragged: the bars of the other data sets.
    drawn_beside: tuple[tuple[float, ...], ...] | None = None
    draws: str = ""  # the field that takes those bars' heights, if they are not a truth's
    held: tuple[tuple[str, Any], ...] = ()  # the settings that it holds fixed, for its CSV
    cell: tuple[int, int, int, int] | None = None  # row, column and their spans, on a grid of 12 by 12
    moves: Moves | None = None
    # The changes that a click makes in the rows at 0, −1, −2 and so on.
    picks: tuple[dict[str, Any], ...] = ()
    picks_across: tuple[dict[str, Any], ...] = ()  # further ones, in the columns at 0, 1, 2 and so on
    # The reader's choices, which the window fills in.
    hidden: frozenset[str] = frozenset()  # labels
    zoom: Zoom = UNZOOMED

    @property
    def is_text(self) -> bool:
        return any(isinstance(mark, Listing) for mark in self.marks)

    @property
    def shown_marks(self) -> tuple[Mark, ...]:
        return tuple(mark for mark in self.marks if mark.label not in self.hidden)

    def name_of(self, mark: Mark) -> str:
        """Its label, except that the rule at the current setting reads as its value."""
        if not (isinstance(mark, Rule) and mark.label in ("Here", "These rows")):
            return mark.label
        axis = self.y if mark.horizontal else self.x
        if mark.field == "rows":
            return f"{mark.value:,.0f} rows"
        return f"{_FIELD_NAMES.get(mark.field, axis.title + ':')} {axis.text(mark.value)}"

    def move_to(self, x: float, y: float) -> dict[str, Any]:
        """The changes that a click there makes: none where a surface has no value."""
        if self.picks:
            across = self.picks_across or ({},)
            row = self.picks[min(max(round(-y), 0), len(self.picks) - 1)]
            return row | across[min(max(round(x), 0), len(across) - 1)]
        x, y = self.x.rounded(x), self.y.rounded(y)
        surfaces = (mark for mark in self.marks if isinstance(mark, Surface))
        if not self.moves or any(np.isnan(mark.at(self.x.share(x), self.y.share(y))) for mark in surfaces):
            return {}
        return dict(self.moves.also) | {self.moves.x: x, self.moves.y: y}


def is_cursor(mark: Mark) -> bool:
    """Whether it only shows where the present setting lies."""
    is_spot = isinstance(mark, Dots) and len(mark.x) == 1 and mark.symbol in ("big", "marker")
    return mark.role == "here" and (is_spot or isinstance(mark, Rule))


def spanning(title: str, *values: Any, log: bool = False, pad: float = 0.04, percent: bool = False) -> Axis:
    """An axis that shows all the finite values."""
    found = np.concatenate([np.ravel(each) for each in values]).astype(float)
    found = found[np.isfinite(found) & ((found > 0) | (not log))]
    found = np.log10(found) if log else found
    low, high = (found.min(), found.max()) if len(found) else (0, 1)
    margin = pad * (high - low) if high - low > 1e-9 * abs(high) else max(abs(high) / 2, 0.5)
    ends = np.array([low - margin, high + margin])
    ends = 10**ends if log else ends
    return Axis(title, float(ends[0]), float(ends[1]), log, percent)


def from_zero(title: str, *values: Any, percent: bool = False, numbered: bool = True) -> Axis:
    top = spanning(title, 0, *values, pad=0.1).high
    return Axis(title, 0, top, percent=percent, ticks=None if numbered else ())


def named_axis(title: str, names: Sequence[str]) -> Axis:
    """With the names at 0, 1, 2 and so on."""
    return Axis(title, -0.5, len(names) - 0.5, ticks=tuple(enumerate(names)))


def rate_axis(title: str, top: float = 1.03) -> Axis:
    """With room for a curve that runs along 0% or 100%."""
    return Axis(title, -0.02, top, percent=True)


def spot(label: str, role: str, x: float, y: float, symbol: Symbol = "marker") -> Dots:
    return Dots(label, role, np.array([x]), np.array([y]), symbol=symbol)


def side_by_side(*series: tuple[str, str, Array], first: int = 1, names: tuple[str, ...] = ()) -> list[Bars]:
    """Each by its label, role and heights, at the places from `first` on. The role "null" is an outline."""
    solid = [each for each in series if each[1] != "null"]
    edges = first - 0.5 + np.arange(len(series[0][2]) + 1)
    bars = [
        Bars(label, role, edges, heights, "separate", names, (place, len(solid)))
        for place, (label, role, heights) in enumerate(solid)
    ]
    outlines = [each for each in series if each[1] == "null"]
    return bars + [Bars(label, role, edges, heights, "outline", names) for label, role, heights in outlines]


def histogram(label: str, role: str, values: Array) -> Bars:
    """A density. Where the values lie on a coarse lattice, so do the bins, or they would form a comb."""
    values = values[np.isfinite(values)]
    if not len(values):
        return Bars(label, role, np.zeros(1), np.zeros(0))
    low, high = np.quantile(values, [0.001, 0.999], method="nearest")
    width = (high - low) / min(MOST_BINS, 2 + np.sqrt(len(values))) or 1.0
    steps = np.diff(np.unique(values.round(6)))
    if len(steps) and steps.min() > width / 6:
        width = steps.min() * np.ceil(width / steps.min())
        low -= steps.min() / 2
    edges = low + width * np.arange(int((high - low) / width) + 2)
    return Bars(label, role, edges, np.histogram(values, edges)[0] / (len(values) * width))


def estimate_arrays(estimates: Sequence[Estimate]) -> list[Array]:
    """Their values, their low ends and their high ends."""
    return [np.array([getattr(rate, name) for rate in estimates]) for name in ("value", "low", "high")]


def estimated_line(label: str, role: str, x: Sequence[float] | Array, estimates: Sequence[Estimate]) -> Line:
    value, low, high = estimate_arrays(estimates)
    return Line(label, role, np.array(x), value, (low, high))


def evenly_spaced(count: int, most: int) -> Array:
    """The indices to show of `count` things, with the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
