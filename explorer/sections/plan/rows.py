"""The rows that each method needs, as one parameter varies."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.analysis.plan_wording import promised
from explorer.charts.chart import Axis, Line, Rule, spanning
from explorer.common import Floats, InputError, Shape
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import when
from explorer.lower_bounds import row_estimates
from explorer.simulation import Cache
from explorer.testers import MAX_RHO, PROPERTIES, Domain, Method, Search
from explorer.testers.properties.base import Property
from explorer.workspace.experiment import PLAN_AXES, Experiment

POINTS = 13
LARGEST_ORDINARY_ERROR = 0.3  # nearer to a half, a coin flip would do


@dataclass(frozen=True)
class Goal:
    """What a plan is asked for."""

    property: str
    shape: Shape
    epsilon: float
    rho: float
    options: tuple[tuple[str, float], ...]

    @classmethod
    def of(cls, experiment: Experiment) -> "Goal":
        tester, options = experiment.tester, tuple(experiment.options().items())
        rho = max(promised(tester) or tester.rho, tester.procedure.least)
        return cls(tester.property, experiment.shape, tester.epsilon, rho, options)

    def held(self, *varied: str) -> tuple[tuple[str, Any], ...]:
        """For a chart along these axes."""
        sizes = zip(("n", "n2"), self.shape, strict=False)
        settings = {"property": self.property, **dict(sizes), "epsilon": self.epsilon, "rho": self.rho}
        return tuple(each for each in (*settings.items(), *self.options) if each[0] not in varied)

    def along(self, axis: str) -> float:
        return self.shape[0] if axis == "n" else getattr(self, axis)

    def at(self, axis: str, value: float) -> "Goal":
        if axis == "n":
            return replace(self, shape=(round(value), *self.shape[1:]))
        return replace(self, epsilon=value) if axis == "epsilon" else replace(self, rho=value)


@dataclass(frozen=True, eq=False)
class RowCurves:
    """`rows` is by method, and has the "reference" and an "ordinary" test too. NaN where there is no plan."""

    x: Axis
    here: Rule
    places: Floats
    settings: list[Goal]
    rows: dict[str, Floats]
    is_predicted: bool = False

    def titled(self, title: str) -> str:
        return title + when(self.is_predicted, ", predicted")


def planned_sweep(swept: RowCurves, cache: Cache) -> Generator[None, None, RowCurves]:
    rows = []
    for setting in swept.settings:
        rows.append(cache.get(setting, partial(rows_at, setting)))
        yield None
    return replace(swept, rows={name: np.array([at[name] for at in rows]) for name in rows[0]})


def unplanned_sweep(experiment: Experiment, axis: str) -> RowCurves:
    now, kind, least = Goal.of(experiment), experiment.kind, experiment.procedure.least
    tolerances = experiment.tester.search().least_epsilon, kind.largest_distance(experiment.tester.domain)
    ends = {"n": (2, MAX_CATEGORIES), "epsilon": tolerances, "rho": (least, MAX_RHO)}
    places = np.geomspace(*ends[axis], POINTS)
    if axis == "n":
        places = places.round()
    elif places[0] < Method.least < places[-1]:  # where the other methods begin
        places = np.union1d(places, Method.least)
    field = kind.size_names[0] if axis == "n" else axis
    x = spanning(PLAN_AXES[axis] + when(field == "n1", "₁"), places, log=True, pad=0.02)
    here = Rule("Here", "here", now.along(axis), field=field)
    settings = [now.at(axis, float(place)) for place in places]
    return RowCurves(replace(x, whole=axis == "n"), here, places, settings, {})


def planned_rows(method: Method, setting: Goal) -> float:
    """NaN where they are more than any plan may have."""
    try:
        search = Search(method, setting.shape, method.checked_options(dict(setting.options)))
        return search.rows(setting.epsilon, setting.rho)
    except InputError:
        return math.nan


def rows_at(setting: Goal) -> dict[str, float]:
    kind, shape, epsilon, rho = PROPERTIES[setting.property], setting.shape, setting.epsilon, setting.rho
    rows = dict.fromkeys([*kind.methods, "reference", "ordinary"], math.nan)
    if epsilon > kind.largest_distance(Domain(shape)) + 1e-12 and not kind.has_reference:
        return rows
    for name, method in kind.methods.items():
        if method.replicable and min(epsilon, rho) >= method.least:
            rows[name] = planned_rows(method, setting)
    if not math.isnan(rows["tuned"]):
        rows["reference"] = row_estimates.information_reference(kind, shape, epsilon, rho)
        if rho <= LARGEST_ORDINARY_ERROR:
            rows["ordinary"] = row_estimates.ordinary_rows(kind, shape, epsilon, rho)
    return rows


def method_lines(kind: Property, swept: RowCurves) -> list[Line]:
    lines = []
    for name, method in kind.methods.items():
        if method.replicable:
            label = method.title + when(method.statistic.stops_early, ", at most")
            lines.append(Line(label, name, swept.places, swept.rows[name]))
    return lines
