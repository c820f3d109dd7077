"""Distances with their intervals, on one scale with the margin and ε."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.analysis.sentences import verdict_word
from explorer.charts.chart import Axis, Chart, Mark, Ranges, Rule, Span, estimate_arrays
from explorer.common.words import number, shortened
from explorer.simulation import Estimate
from explorer.testers import Tester

LONGEST_NAME = 30  # characters; a longer one would take the plot's room


class Row(NamedTuple):
    name: str
    distance: Estimate
    label: str = "In the source, 95% interval"
    role: str = "here"


def judged_row(name: str, distance: Estimate, reject: bool | None) -> Row:
    return Row(name, distance, verdict_word(reject), {True: "far", False: "null", None: "here"}[reject])


def distance_chart(title: str, rows: Sequence[Row], tester: Tester, seed: int) -> Chart:
    """The first row is at the top."""
    farthest = max(tester.epsilon, *(row.distance.high for row in rows))
    x = Axis("Distance: the share that is out of place", 0, min(1.2 * farthest, 1.05))
    marks: list[Mark] = [Span("", "null", 0, tester.margin, "margin")] if tester.margin else []
    marks.append(Span("", "far", tester.epsilon, x.high, f"ε = {number(tester.epsilon)} or more"))
    if tester.statistic.stops_early:  # any other method's threshold is no distance
        threshold = tester.thresholds(seed)[0]
        marks.append(Rule(f"This seed's threshold: {number(threshold)}", "threshold", threshold))
    return Chart(title, x, rows_axis(rows, 0.6 + 0.1 * len(rows)), (*marks, *ranges(rows)))


def ranges(rows: Sequence[Row], scale: float = 1) -> list[Ranges]:
    marks = []
    for label, role in dict.fromkeys(row[2:] for row in rows):
        places = [index for index, row in enumerate(rows) if row[2:] == (label, role)]
        values = scale * np.array(estimate_arrays([rows[index].distance for index in places]))
        marks.append(Ranges(label, role, -np.array(places, float), *values))
    return marks


def rows_axis(rows: Sequence[Row], top: float) -> Axis:
    ticks = tuple((-float(index), shortened(row.name, LONGEST_NAME)) for index, row in enumerate(rows))
    return Axis("", 0.4 - len(rows), top, ticks=ticks)
