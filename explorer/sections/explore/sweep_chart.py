"""A sweep as a chart."""

from typing import Any

import numpy as np

from explorer.charts.chart import Chart, Dots, Line, Mark, from_zero, named_axis, spanning
from explorer.common.settings import settings_of
from explorer.common.words import number
from explorer.workspace.experiment import SWEPT, Experiment
from explorer.workspace.sweep_grid import Row

CURVE_ROLES = "term 1", "group 4", "term 0", "group 2", "group 5", "group 1"
HEIGHTS = {
    "disagreement": "Disagreement",
    "worst": "Worst disagreement",
    "false-rejection": "False rejection",
    "false-acceptance": "False acceptance",
    "rows": "Rows",
}


def height_of(height: str, row: Row) -> list[float]:
    """With its interval."""
    if not row or row["problem"]:
        return [np.nan] * 3
    if height == "rows":
        return [row["rows"]] * 3
    name = "rejection" if height.startswith("false") else "disagreement"
    value, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
    return [1 - value, 1 - high, 1 - low] if height == "false-acceptance" else [value, low, high]


def sweep_chart(
    experiment: Experiment, height: str, axes: dict[str, list[Any]], points: list[tuple[dict[str, Any], Row]]
) -> Chart:
    *others, along = axes
    values, titles = axes[along], settings_of(Experiment)[along].titles(experiment)
    if titles:
        places = np.arange(len(values), dtype=float)
        x = named_axis(SWEPT[along], [titles[each] for each in values])
    else:
        places = np.array(values, float)
        x = spanning(SWEPT[along], places, log=bool(places.min() > 0 and places.max() >= 10 * places.min()))
    heights = np.array([height_of(height, row) for _, row in points]).reshape(-1, len(values), 3)
    marks: list[Mark] = []
    for index, (value, low, high) in enumerate(heights.transpose(0, 2, 1)):
        label, role = "", experiment.method
        if others:
            label, role = _curve(experiment, others[0], axes[others[0]][index], index)
        known = np.isfinite(value)
        if not titles:
            marks.append(Line(label, role, places[known], value[known], (low[known], high[known])))
            marks.append(Dots("", role, places[known], value[known]))
        else:
            marks.append(Dots(label, role, places[known], value[known], symbol="marker"))
    if height == "rows":
        y = spanning(f"Rows {experiment.kind.rows_unit}", heights, log=True)
    else:
        y = from_zero(HEIGHTS[height], heights[..., 0], 0.01, percent=True)
    title = f"{HEIGHTS[height]} by {_lower(SWEPT[along])}"
    if others:
        title += f", for each {_lower(SWEPT[others[0]])}"
    return Chart(title, x, y, tuple(marks))


def _lower(title: str) -> str:
    return title[0].lower() + title[1:]


def _curve(experiment: Experiment, name: str, value: Any, index: int) -> tuple[str, str]:
    """Its label and its role."""
    if titles := settings_of(Experiment)[name].titles(experiment):
        return titles[value], value if name == "method" else CURVE_ROLES[index]
    written = f"{value:,}" if isinstance(value, int) else number(value)
    return f"{SWEPT[name].split()[-1]} = {written}", CURVE_ROLES[index]
