"""The overview of a comparison: two tables' columns ranked by distance, or a grid of columns by table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.column_result import titles
from explorer.analysis.comparison import Comparison
from explorer.charts.chart import Axis, Chart, Dots, Heat, Line, Mark, Rule, Words
from explorer.common.words import number, shortened, when
from explorer.sections.data.distances import LONGEST_NAME, Row, distance_chart
from explorer.tables.counting.series import are_numbers, telling_parts

MOST_RANKED = 10  # in the picture; the table has all
MOST_WRITTEN = 12  # later tables; the cells of more are too narrow for their distances
AXIS_CHARACTERS, LONGEST_TICK = 55, 10  # of the grid on a small screen
FARTHEST = 3  # times ε; a greater distance is written out, or it would squeeze the rest
ROLES = {"changed": "far", "steady": "null", "undecided": "here", "skipped": "faint"}


def overview(report: Comparison, chosen: str = "", against: str = "") -> Chart:
    """`chosen` is the column to mark, and `against` the later table."""
    judged = list(report.measured)
    shown = judged[:MOST_RANKED]
    if chosen in judged[MOST_RANKED:]:
        shown[-1] = chosen
    chart = _grid(report, shown, chosen, against) if report.pairs else _ranking(report, shown, chosen)
    title = chart.title + when(len(shown) < len(judged), f": {len(shown)} of {len(judged):,}")
    return replace(chart, title=title, picks=tuple({"column": name} for name in shown))


def _ranking(report: Comparison, shown: list[str], chosen: str) -> Chart:
    rows, columns = [], [report.columns[name] for name in shown]
    for name, column in zip(shown, columns, strict=True):
        assert column.distance
        status = report.words.status(column.status).title()
        rows.append(Row(when(name == chosen, "▸ ") + name, column.distance, status, ROLES[column.status]))
    chart = distance_chart("Columns by distance", rows, report.protocol.testers[0], report.protocol.seed)
    x = replace(chart.x, high=min(chart.x.high, FARTHEST * report.protocol.epsilon))
    places = -np.arange(len(shown), dtype=float)
    # Each column has its own, since a threshold's range depends on the number of categories.
    thresholds = np.array([column.result.look.threshold for column in columns if column.result])
    marks = [mark for mark in chart.marks if not isinstance(mark, Rule)]
    marks.append(Dots("Threshold", "threshold", thresholds, places - 0.35, places + 0.35))
    for place, row in zip(places, rows, strict=True):
        if row.distance.value > x.high:
            marks.append(
                Words(f"{number(row.distance.value, 2)} →", "ink", x.high, place, "right", covers=True)
            )
    return replace(chart, x=x, marks=tuple(marks))


def _grid(report: Comparison, shown: list[str], chosen: str, against: str) -> Chart:
    later = list(report.against)
    cells = [[pair.columns[name] for pair in report.pairs] for name in shown]
    statuses = [status for status in ROLES if any(cell.status == status for row in cells for cell in row)]
    kinds = tuple((report.words.status(status).title(), ROLES[status]) for status in statuses)
    values = np.array([[statuses.index(cell.status) for cell in row] for row in reversed(cells)])
    marks: list[Mark] = [Heat("Status", "ink", values, kinds=kinds, names=tuple(later))]
    for down, row in enumerate(cells if len(later) <= MOST_WRITTEN else ()):
        for across, cell in enumerate(row):
            text = f"{cell.distance.value:.2f}".removeprefix("0") if cell.distance else "–"
            marks.append(Words(text, "ink", across, -down, bold=cell.status == "changed"))
    if chosen in shown and against in later:
        corners = 0.47 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
        marks.append(Line("", "ink", later.index(against) + corners[0], corners[1] - shown.index(chosen)))
    ticks = _ticks(later if are_numbers(report.tables.names) else telling_parts(report.tables.names)[1:])
    x = Axis(report.tables.options.group_column or "Table", -0.5, len(later) - 0.5, ticks=ticks)
    rows = tuple((-float(place), shortened(name, LONGEST_NAME)) for place, name in enumerate(shown))
    y = Axis("", 0.5 - len(shown), 0.5, ticks=rows)
    title = f"Columns' distances from {shortened(titles(report.tables)[0], LONGEST_NAME)}"
    return Chart(title, x, y, tuple(marks), picks_across=tuple({"against": name} for name in later))


def _ticks(names: Sequence[str]) -> tuple[tuple[float, str], ...]:
    """Every name, or every second or third, so that each has room to be read."""
    width = min(max(map(len, names)), LONGEST_TICK) + 2
    step = math.ceil(len(names) * width / AXIS_CHARACTERS)
    return tuple((float(place), names[place]) for place in range(step // 2, len(names), step))
