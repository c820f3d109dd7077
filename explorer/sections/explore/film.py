"""Two labs, moment by moment: counts fill in and become statistics, a threshold drops, verdicts follow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from explorer.charts.chart import (
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Ranges,
    Rule,
    Span,
    Words,
    evenly_spaced,
    rate_axis,
    side_by_side,
)
from explorer.common import Array, Floats, Ints
from explorer.common.words import counted, when
from explorer.sections.wording import statistic_title, tester_title
from explorer.testers import Look, RandomThreshold, Tester

FILMED = 10  # the last pairs, which can be played
# Where each act of one pair ends.
COUNTED, MEASURED, DROPPED, JUDGED = 0.4, 0.6, 0.8, 0.92
FILLING_STEPS = 24
TALLY_COLUMNS, TALLY_ROWS = 9, 5  # more pairs than these hold are drawn as a curve
LANES = np.array([0.62, 0.2])
# For one tester and for two: the places of both labs' counts, and of each tester's verdicts and tally.
CELLS = {
    1: ((0, 0, 6, 6), (0, 6, 6, 6), (6, 0, 6, 8), (6, 8, 6, 4)),
    2: ((0, 0, 6, 3), (6, 0, 6, 3), (0, 3, 6, 6), (0, 9, 6, 3), (6, 3, 6, 6), (6, 9, 6, 3)),
}


class Judged(NamedTuple):
    """Of one tester's last stage, on one lab's counts."""

    statistic: float
    threshold: float
    low: float
    high: float
    reject: bool
    word: str

    @classmethod
    def of(cls, look: Look) -> "Judged":
        assert look.verdict
        verdict, last = look.verdict, look.verdict.stages[-1]
        word = "Reject" + when(not last.reject, " at stage 1") if verdict.reject else "Accept"
        ends = (look.low, look.high) if look.low < look.high else (last.statistic,) * 2
        return cls(last.statistic, last.threshold, *ends, verdict.reject, word)


class Lab(NamedTuple):
    rows: int
    counts: Ints  # data sets × the categories shown
    null: Floats  # their shares if the property held
    results: tuple[Judged, ...]  # for each tester


class Scale(NamedTuple):
    """One tester's part of the picture."""

    name: str
    role: str
    axis: Axis
    band: tuple[float, float] | None  # where a random threshold can fall
    usual: float  # where a fixed one stands before there is any data
    planned_rows: int

    @classmethod
    def of(cls, tester: Tester, axis: Axis) -> "Scale":
        law, usual = tester.laws[-1], tester.thresholds(0)[-1]
        band = (law.knots[0], law.knots[-1]) if isinstance(law, RandomThreshold) else None
        title = statistic_title(tester) + when(tester.statistic.stops_early, ", with its interval")
        return cls(tester_title(tester), tester.method, replace(axis, title=title), band, usual, tester.rows)


@dataclass(frozen=True, eq=False)
class Film:
    """Called with a position in pairs: 2.5 is halfway through the third."""

    scales: tuple[Scale, ...]
    splits: Array  # pairs × testers
    pairs: dict[int, tuple[Lab, Lab]]
    blank: Lab  # before the first pair
    categories: Axis
    tallest: float  # share of the rows
    promise: Sequence[Mark]  # for the first tally

    def __call__(self, position: float) -> tuple[str, tuple[Chart, ...]]:
        pair = math.ceil(position) - 1
        labs, moment = (self.pairs[pair], position - pair) if pair >= 0 else ((self.blank,) * 2, 0)
        splits = self.splits[: max(pair + (moment >= JUDGED), 0)]
        charts = [self._counts(i, lab, moment) for i, lab in enumerate(labs)]
        for i, scale in enumerate(self.scales):
            results = [lab.results[i] for lab in labs if lab.results]
            charts.append(_verdicts(scale, results, moment, when(i, " on the same samples")))
            charts.append(_tally(scale, splits[:, i], () if i else self.promise))
        placed = zip(charts, CELLS[len(self.scales)], strict=True)
        return self._headline(splits), tuple(replace(chart, cell=cell) for chart, cell in placed)

    def _headline(self, splits: Array) -> str:
        if not len(splits):
            return "Two labs test one source, each on a sample of its own. Will they reach the same verdict?"
        own, *others = splits.sum(axis=0)
        rival = "".join(f", and in {split:,} with χ²" for split in others)
        pairs = counted(len(splits), "pair")
        return f"Labs disagreed in {own:,} of {pairs} with {self.scales[0].name}{rival}."

    def _counts(self, index: int, lab: Lab, moment: float) -> Chart:
        step, counts = round(FILLING_STEPS * min(moment / COUNTED, 1)), lab.counts
        if 0 < step < FILLING_STEPS:  # the rows arrive in a random order
            arrivals = np.random.default_rng(index).multinomial(counts, [1 / FILLING_STEPS] * FILLING_STEPS)
            counts = arrivals[..., :step].sum(axis=-1)
        counts, rows = counts * bool(step), lab.rows or self.scales[0].planned_rows
        if len(counts) == 2:
            marks = side_by_side(("First data set", "here", counts[0]), ("Second", "group 1", counts[1]))
        else:
            marks = side_by_side(("", "here", counts[0]), ("Expected", "null", lab.null * rows))
        tallest = self.tallest * rows
        title = f"Lab {'AB'[index]}: {counted(round(lab.rows * step / FILLING_STEPS), 'row')}"
        title += when(len(counts) == 2, " each")
        y = Axis("Count", 0, tallest + 3.5 * math.sqrt(tallest) + 1)
        return Chart(title, self.categories, y, tuple(marks))


def _verdicts(scale: Scale, results: list[Judged], moment: float, note: str) -> Chart:
    axis, marks = scale.axis, list[Mark]()
    title = scale.name + (note or f", with a {'shared random' if scale.band else 'fixed'} threshold")
    if scale.band:
        marks.append(Span("Where a seed can put the threshold", "threshold", *scale.band))
    if results and moment > COUNTED:
        statistics, thresholds, low, high = np.clip([result[:4] for result in results], axis.low, axis.high).T
        places = axis.low + (statistics - axis.low) * _eased(moment, COUNTED, MEASURED)
        if moment > MEASURED or not scale.band:
            marks += _threshold(scale, thresholds, _eased(moment, MEASURED, DROPPED) if scale.band else 1)
        if moment >= MEASURED and (low < high).any():
            marks.append(Ranges("", scale.role, LANES, places, low, high))
        marks.append(Dots("", scale.role, places, LANES, symbol="marker"))
        if moment >= DROPPED:
            marks += map(partial(_word, axis), results, low, high, LANES)
            outcome = "✓ They agree" if results[0].reject == results[1].reject else "✗ They disagree"
            title = f"{outcome}:  {title}"
    elif not scale.band:
        marks += _threshold(scale, np.full(2, results[0].threshold if results else scale.usual), 1)
    lanes = Axis("", 0, 1, ticks=tuple(zip(LANES, ("Lab A", "Lab B"), strict=True)))
    return Chart(title, axis, lanes, tuple(marks))


def _threshold(scale: Scale, thresholds: Floats, fallen: float) -> list[Mark]:
    axis, role = scale.axis, "threshold" if scale.band else "ink"  # pink is for what the seed decides
    if fallen < 1:
        return [Dots("", role, thresholds, np.ones(2), np.full(2, 1 - fallen), "big")]
    gap = (axis.high - axis.low) / 100  # χ²'s two differ where the labs saw different numbers of labels
    side: Literal["left", "right"] = "right" if axis.share(thresholds[0]) > 0.8 else "left"
    name = Words("threshold", role, thresholds[0] + (gap if side == "left" else -gap), 1, side)
    if thresholds[0] == thresholds[1]:
        return [Rule("", role, thresholds[0]), name]
    return [Dots("", role, thresholds, LANES - 0.2, LANES + 0.2), name]


def _word(axis: Axis, result: Judged, low: float, high: float, lane: float) -> Words:
    """On the side away from the threshold, where there is room."""
    if axis.share(high) < 0.8 and (result.statistic > result.threshold or axis.share(low) < 0.2):
        return Words(f"   {result.word}", "ink", high, lane, "left", bold=True, covers=True)
    return Words(f"{result.word}   ", "ink", low, lane, "right", bold=True)


def _tally(scale: Scale, splits: Array, promise: Sequence[Mark]) -> Chart:
    count = len(splits)
    title = f"{splits.sum():,} of {count:,} disagree" if count else "No pairs yet"
    if count > TALLY_COLUMNS * TALLY_ROWS:
        pairs = evenly_spaced(count, 200) + 1
        line = Line("", scale.role, pairs, np.cumsum(splits)[pairs - 1] / pairs)
        x = Axis("Pairs so far", 0, count, whole=True)
        return Chart(title, x, rate_axis("Disagree", 0.7), (line, *promise))
    signs = []
    for pair, split in enumerate(splits):
        row, column = divmod(pair, TALLY_COLUMNS)
        signs.append(Words("✗" if split else "✓", "ink" if split else "faint", column, -row, bold=True))
    across = Axis("✓ agree   ✗ disagree", -0.7, TALLY_COLUMNS - 0.3, ticks=())
    return Chart(title, across, Axis("", 0.4 - TALLY_ROWS, 0.6, ticks=()), tuple(signs))


def _eased(moment: float, start: float, end: float) -> float:
    return 1 - (1 - min((moment - start) / (end - start), 1)) ** 3
