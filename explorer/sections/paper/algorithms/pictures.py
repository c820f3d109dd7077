"""What every walk through a test is made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.charts.chart import (
    Axis,
    Chart,
    Dots,
    Entry,
    Heat,
    Line,
    Mark,
    Rule,
    Words,
    evenly_spaced,
    from_zero,
    side_by_side,
    spanning,
    spot,
)
from explorer.charts.thresholds import law_ends, law_marks
from explorer.common import Array, Ints
from explorer.common.words import number, subscripted
from explorer.testers import Tester, Verdict, trace

MOST_BARS = 24
MOST_LABELS = 10  # of each variable, in a table's picture
HEADROOM = 2  # the fullest cell gets half the colour, so that its number can be read in either theme


@dataclass(frozen=True, eq=False)
class Run:
    """One call of `tester.test`, with what its statistic noted on the way."""

    tester: Tester
    counts: list[Ints]
    verdict: Verdict
    notes: trace.Notes


class Step(NamedTuple):
    entry: Entry
    headline: str
    charts: Sequence[Chart]


def shown_places(count: int) -> Ints:
    return evenly_spaced(count, MOST_BARS)


def bars(
    title: str, *series: tuple[str, str, Array], y_title: str = "Count", noun: str = "Category"
) -> Chart:
    """Side by side, each by its label, role and heights."""
    count = len(series[0][2])
    marks = side_by_side(*((label, role, heights[shown_places(count)]) for label, role, heights in series))
    y = from_zero(y_title, *(mark.heights for mark in marks))
    return Chart(title, _places_axis(noun, count), y, tuple(marks))


def stems(title: str, role: str, terms: Array, noun: str = "Category", y_title: str = "Its term") -> Chart:
    """For terms of either sign. A few are written out."""
    shown = np.nan_to_num(terms[shown_places(len(terms))], posinf=0)
    x, y = 1.0 + np.arange(len(shown)), spanning(y_title, 0, shown, pad=0.18)
    y = replace(y, whole=terms.dtype.kind == "i")
    marks: list[Mark] = [Rule("", "faint", 0, horizontal=True), Dots("", role, x, 0 * x, shown, "big")]
    if len(shown) <= MOST_BARS // 2:
        lift = (y.high - y.low) / 14 * np.where(shown < 0, -1, 1)
        for value, place, height in zip(shown, x, shown + lift, strict=True):
            marks.append(Words(number(value, 2), "ink", place, height))
    return Chart(title, _places_axis(noun, len(terms)), y, tuple(marks))


def running_sum(title: str, role: str, terms: Array, noun: str = "Categories") -> Chart:
    sums = np.append(0, np.cumsum(np.nan_to_num(terms, posinf=0)))
    added = evenly_spaced(len(sums), 300)
    marks = Line("", role, added, sums[added]), spot("", role, len(terms), sums[-1])
    x = Axis(f"{noun} added so far", 0, max(len(terms), 1) * 1.03, whole=True)
    return Chart(title, x, spanning("Sum", sums, pad=0.1), marks)


def table(title: str, counts: Array, role: str = "here", most: float = 0) -> Chart:
    """Its first rows and columns, with the first row on top."""
    shown = counts[:MOST_LABELS, :MOST_LABELS]
    heat = Heat("", role, shown[::-1], (min(shown.min(), 0), HEADROOM * max(most, shown.max()) or 1))
    numbers = [
        Words(number(value, 2) if value % 1 else f"{value:,.0f}", "ink", j + 0.5, len(shown) - i - 0.5)
        for (i, j), value in np.ndenumerate(shown)
    ]
    return Chart(title, *table_axes(counts.shape), (heat, *numbers))


def table_axes(shape: Sequence[int]) -> tuple[Axis, Axis]:
    height, width = (min(size, MOST_LABELS) for size in shape)
    rows, columns = (
        name if size <= MOST_LABELS else f"{name}s 1 to {MOST_LABELS} of {size:,}"
        for name, size in zip(("Row", "Column"), shape, strict=True)
    )
    return (
        Axis(columns, 0, width, ticks=tuple((j + 0.5, str(j + 1)) for j in range(width))),
        Axis(rows, 0, height, ticks=tuple((height - i - 0.5, str(i + 1)) for i in range(height))),
    )


def threshold_chart(run: Run, stage: int, with_statistic: bool) -> Chart:
    outcome, law = run.verdict.stages[stage], run.tester.laws[stage]
    marks, height = law_marks(law)
    name = f"Statistic: {subscripted(outcome.name)}"
    x = spanning(name, 0, law_ends(law, outcome.threshold), outcome.statistic, pad=0.08)
    y, title = Axis("Density of thresholds" if marks else "", 0, 1.6 * height or 1, ticks=()), "The threshold"
    marks.append(Rule(f"Threshold {number(outcome.threshold)}", "threshold", outcome.threshold))
    if with_statistic:
        place = min(outcome.statistic, x.high)
        marks.append(spot("", run.tester.method, place, 0.75 * y.high))
        marks.append(Words(f"Statistic {number(outcome.statistic)}", "ink", place, 0.86 * y.high, bold=True))
        title = "Above the threshold" if outcome.reject else "Not above the threshold"
    return Chart(title, x, y, tuple(marks))


def comparison(run: Run, stage: int) -> str:
    outcome = run.verdict.stages[stage]
    return f"{number(outcome.statistic, 4)} {'>' if outcome.reject else '≤'} {number(outcome.threshold, 4)}"


def verdict_step(run: Run, place: str, formula: str) -> Step:
    verdict, word = run.verdict, "Reject" if run.verdict.reject else "Accept"
    stage = [outcome.name for outcome in verdict.stages].index(verdict.stage)
    where = "above" if verdict.reject else "not above"
    headline = (
        f"{word}: the statistic, {number(verdict.statistic, 4)}, is {where} the threshold, "
        f"{number(verdict.threshold, 4)}."
    )
    text = "Reject if the statistic is above the threshold."
    entry = Entry(place, text, formula, f"{comparison(run, stage)}: {word}")
    return Step(entry, headline, (threshold_chart(run, stage, True),))


def threshold_step(run: Run, place: str, formula: str = "", departure: str = "") -> Step:
    threshold, seed = run.verdict.stages[-1].threshold, run.verdict.seed
    low, high = law_ends(run.tester.laws[-1], threshold)
    if math.isclose(low, high):
        text = "Take the fixed threshold."
        headline = f"The threshold is {number(threshold, 4)}, whatever the seed."
        formula = departure = ""
    else:
        text = "Draw the threshold from the shared seed."
        headline = (
            f"Seed {seed} puts the threshold at {number(threshold, 4)}, within {number(low)} to "
            f"{number(high)}."
        )
    entry = Entry(place, text, formula, f"threshold = {number(threshold, 4)}", departure)
    return Step(entry, headline, (threshold_chart(run, -1, False),))


def _places_axis(noun: str, count: int) -> Axis:
    places = shown_places(count)
    title = noun if len(places) == count else f"{noun}: {len(places)} of {count:,}"
    ticks = tuple(enumerate(map(str, places + 1), 1)) if count <= MOST_BARS // 2 else ()
    return Axis(title, 0.5, len(places) + 0.5, ticks=ticks)
