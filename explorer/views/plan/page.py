"""The Plan page: what replicability costs."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.analysis.plan_wording import plan_settings, promised, rows_needed
from explorer.common import Floats, InputError, Shape
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import in_a_line, number, percent, when
from explorer.lower_bounds import row_estimates
from explorer.simulation import Cache
from explorer.testers import MAX_RHO, PROPERTIES, Domain, Method, Property, Search
from explorer.views.charts import Axis, Chart, Dots, Heat, Line, Rule, spanning
from explorer.views.plan import checking
from explorer.views.view import Job, View, planned_values
from explorer.workspace.experiment import Experiment
from explorer.workspace.settings import PLAN_AXES

SECTIONS = ("What it costs", "Check by simulation")
CAPTION = "The information reference estimates the fewest rows that any random threshold could need."
POINTS = 13
MAP_CELLS = 120
LARGEST_ORDINARY_ERROR = 0.3  # nearer to a half, a coin flip would do


@dataclass(frozen=True)
class Setting:
    property: str
    shape: Shape
    epsilon: float
    rho: float
    options: tuple[tuple[str, float], ...]

    def at(self, axis: str, value: float) -> "Setting":
        if axis == "n":
            return replace(self, shape=(round(value), *self.shape[1:]))
        return replace(self, epsilon=value) if axis == "epsilon" else replace(self, rho=value)


def planning(experiment: Experiment, cache: Cache) -> Job:
    tester, axis = experiment.tester, experiment.plan_axis
    options = tuple(experiment.options().items())
    now = Setting(tester.property, experiment.shape, tester.epsilon, promised(tester) or tester.rho, options)
    view = _sentences(experiment, now)
    if experiment.section:
        yield from checking.checking(view, cache)
        return
    largest = tester.kind.largest_distance(tester.domain)
    ends = {"n": (2, MAX_CATEGORIES), "epsilon": (Method.least, largest), "rho": (Method.least, MAX_RHO)}[
        axis
    ]
    places = np.geomspace(*ends, POINTS)
    places = places.round() if axis == "n" else places
    yield replace(view, progress=0, predicted=True, status="Planning…")
    settings = [now.at(axis, float(place)) for place in places]
    rows = []
    for setting in settings:
        rows.append(cache.get(setting, partial(_rows, setting)))
        yield None
    yield replace(view, charts=_charts(experiment, now, places, settings, rows), caption=CAPTION, status="")


def _replicable(kind: Property) -> list[Method]:
    return [method for method in kind.methods.values() if method.replicable]


def _rows(setting: Setting) -> list[float]:
    """For each replicable method; then the information reference, and a test that need not replicate."""
    kind, shape, epsilon, rho = PROPERTIES[setting.property], setting.shape, setting.epsilon, setting.rho
    rows = [math.nan] * (len(_replicable(kind)) + 2)
    if epsilon <= kind.largest_distance(Domain(shape)) + 1e-12 or kind.has_reference:
        for i, method in enumerate(_replicable(kind)):
            with suppress(InputError):  # more rows than any plan may have
                search = Search(method, shape, method.checked_options(dict(setting.options)))
                rows[i] = search.rows(epsilon, rho)
        rows[-2] = row_estimates.information_reference(kind, shape, epsilon, rho)
        if rho <= LARGEST_ORDINARY_ERROR:
            rows[-1] = row_estimates.ordinary_rows(kind, shape, epsilon, rho)
    return rows


def _sentences(experiment: Experiment, now: Setting) -> View:
    tester, rho = experiment.tester, promised(experiment.tester)
    rows, tolerance = rows_needed(tester), f"a distance of ε = {number(tester.epsilon)}"
    if rho is None:
        headline = f"With {rows}, this test promises no replicability."
    elif experiment.solve_for == "rows":
        headline = f"{rows} detect {tolerance}, and two labs disagree at most {percent(rho)} of the time."
    elif experiment.solve_for == "epsilon":
        headline = f"{rows} afford a tolerance of ε = {number(tester.epsilon)} at ρ = {percent(rho)}."
    else:
        afforded = percent(max(rho, Method.least))
        headline = f"{rows} afford a replicability of ρ = {afforded} at ε = {number(tester.epsilon)}."
    ordinary = row_estimates.ordinary_rows(tester.kind, now.shape, now.epsilon, max(now.rho, Method.least))
    detail = f"A test with the same error rates that need not replicate takes about {ordinary:,}"
    detail += f", so replicability costs {number(tester.rows / ordinary, 2)} times the rows." if rho else "."
    return View(
        experiment,
        headline,
        when(now.rho <= LARGEST_ORDINARY_ERROR, detail),
        sections=SECTIONS,
        parameters=f"{in_a_line(plan_settings(tester))}.",
        solved=planned_values(tester),
        subject=tester,
    )


def _charts(
    experiment: Experiment, now: Setting, places: Floats, settings: list[Setting], rows: list[list[float]]
) -> tuple[Chart, ...]:
    axis, kind = experiment.plan_axis, experiment.kind
    field = kind.size_names[0] if axis == "n" else axis
    x = Axis(PLAN_AXES[axis] + when(field == "n1", "₁"), places[0], places[-1], log=True)
    here = Rule("Here", "here", now.shape[0] if axis == "n" else getattr(now, axis), field=field)
    *planned, reference, ordinary = np.array(rows).T
    methods = [
        Line(method.title, method.name, places, y)
        for method, y in zip(_replicable(kind), planned, strict=True)
    ]
    yardstick = Line("Information reference", "ink", places, reference, dashed=True)
    cheapest = Line("Not replicable", "classical", places, ordinary, dashed=True)
    prices = [replace(line, y=line.y / ordinary) for line in methods]
    theorem, terms = row_estimates.THEOREMS[kind.name]
    sizes = np.array([[term(at.shape, at.epsilon, at.rho) for at in settings] for term in terms])
    slopes = [Line(term.formula, f"term {i}", places, sizes[i], dashed=True) for i, term in enumerate(terms)]
    rows_axis = spanning(f"Rows {kind.rows_unit}", *planned, ordinary, log=True)
    price_axis = spanning("× the ordinary rows", 1, *(line.y for line in prices), log=True)
    terms_axis = spanning(rows_axis.title, methods[0].y, sizes, log=True)
    return (
        Chart("Rows needed", x, rows_axis, (*methods, yardstick, cheapest, replace(here, label=""))),
        Chart("The price of replicability", x, price_axis, (*prices, here)),
        Chart(f"{theorem}, up to constants and logs", x, terms_axis, (*slopes, methods[0], here)),
        _largest_term(now, terms),
    )


def _largest_term(now: Setting, terms: tuple[row_estimates.Term, ...]) -> Chart:
    x = Axis("Categories n" + when(len(now.shape) > 1, "₁"), 2, MAX_CATEGORIES, log=True)
    y = Axis(PLAN_AXES["rho"], Method.least, MAX_RHO, log=True)
    sizes, rhos = x.centres(MAP_CELLS), y.centres(MAP_CELLS)
    values = np.array([[term(now.at("n", n).shape, now.epsilon, rhos) for n in sizes] for term in terms])
    kinds = tuple((term.formula, f"term {i}") for i, term in enumerate(terms))
    largest = Heat("Largest", "", values.argmax(axis=0).T, kinds=kinds)
    place = np.array(now.shape[:1]), np.array([max(now.rho, Method.least)])
    here = Dots("This setting", "here", *place, symbol="big")
    return Chart("The largest term, with all constants set to 1", x, y, (largest, here))
