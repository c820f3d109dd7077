"""Curves of rows that follow a slider. Planning them takes half a second, so a prediction comes first."""

import math
from collections.abc import Callable
from dataclasses import replace

from explorer.lower_bounds import row_estimates
from explorer.sections.plan.rows import (
    LARGEST_ORDINARY_ERROR,
    Goal,
    RowCurves,
    planned_sweep,
    unplanned_sweep,
)
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.experiment import Experiment


def frames(view: View, experiment: Experiment, cache: Cache, drawn: Callable[[RowCurves], View]) -> Job:
    """`view` is shown while there is nothing to draw."""
    axis = experiment.plan_axis
    wanted = unplanned_sweep(experiment, axis)
    key = "last sweep", experiment.property, axis, len(wanted.places), wanted.settings[0].options
    last: list[RowCurves] = cache.get(key, list)
    if not last or last[0].settings != wanted.settings:
        is_predictable = last and not experiment.tester.margin  # the theorems know no margin
        first = drawn(_predicted(wanted, last[0])) if is_predictable else view
        yield replace(first, progress=0, predicted=True, status="Planning…")
    swept = yield from planned_sweep(wanted, cache)
    last[:] = [swept]
    yield drawn(swept)


def _predicted(wanted: RowCurves, known: RowCurves) -> RowCurves:
    pairs = list(zip(known.settings, wanted.settings, strict=True))
    rows = {
        curve: heights * [growth(curve, *pair) for pair in pairs] for curve, heights in known.rows.items()
    }
    return replace(wanted, rows=rows, is_predicted=True)


def growth(curve: str, old: Goal, new: Goal) -> float:
    """Roughly the factor by which a method's rows grow from one setting to the other."""
    return _rate(curve, new) / _rate(curve, old)


def _rate(curve: str, at: Goal) -> float:
    if curve == "sequential":  # its most rows cover the distance's bias, √n, and its noise ÷ ρ
        return ((math.sqrt(math.prod(at.shape)) + 1 / at.rho) / at.epsilon) ** 2
    rho = at.rho
    if curve == "ordinary":
        rho = row_estimates.ordinary_rho(rho) if rho <= LARGEST_ORDINARY_ERROR else math.nan
    return row_estimates.theorem_rate(at.property, at.shape, at.epsilon, rho)
