"""Plan › What it costs: the rows of each method, and the terms of the theorems."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Heat, Line, Words, spanning, spot
from explorer.common import Array
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.settings import Part, setting
from explorer.common.words import when
from explorer.lower_bounds import row_estimates
from explorer.sections.controls import plan_controls
from explorer.sections.plan.rows import Setting, Sweep, method_lines, sweep
from explorer.sections.plan.sentences import plan_in_words
from explorer.sections.plan.typical import takes_baseline, typical
from explorer.sections.section import SAVE_PLAN, Section, own_settings
from explorer.sections.view import Job
from explorer.simulation import Cache
from explorer.simulation.calibration import OWN_METHOD
from explorer.testers import MAX_RHO, Method
from explorer.workspace.experiment import PLAN_AXES, Experiment
from explorer.workspace.work import Work

REFERENCE = (
    "The information reference estimates the fewest rows that any replicable test of fixed size needs."
)
ONLY_A_DOT = "Your statistic is calibrated at this setting alone, so it is a dot among the built-in methods."
MAP_CELLS = 120
CLEARANCE = MAP_CELLS // 6  # between a term's name and the dot
LEAST_NAMED = 0.02  # share of the map that a term needs, to have its name written there


@dataclass(frozen=True)
class Settings(Part):
    baseline: float | None = setting(
        None,
        "Baseline rate",
        "The outcome's usual rate, such as 4%. A rare one needs fewer rows on average.",
        limits=(1e-6, 1 - 1e-6),
        heading="The plots",
    )


def job(work: Work, cache: Cache) -> Job:
    experiment = work.experiment
    view = plan_in_words(experiment)
    if experiment.tester.statistic.stops_early:
        yield from typical(view, own_settings(Settings, work).baseline, cache)
    else:
        view = replace(view, detail=f"{view.detail} {REFERENCE}".strip())
        yield replace(view, progress=0, predicted=True, status="Planning…")
        swept = yield from sweep(experiment, experiment.plan_axis, cache)
        caption = when(experiment.method == OWN_METHOD, ONLY_A_DOT)
        yield replace(view, charts=_charts(experiment, swept), caption=caption, status="")


def _charts(experiment: Experiment, swept: Sweep) -> tuple[Chart, ...]:
    kind, x, here, places = experiment.kind, swept.x, swept.here, swept.places
    methods, ordinary = method_lines(kind, swept), swept.rows["ordinary"]
    own: list[Dots] = []
    if experiment.method == OWN_METHOD:
        own.append(spot("Your statistic", OWN_METHOD, here.value, experiment.tester.rows))
    reference = Line("Information reference", "ink", places, swept.rows["reference"], dashed=True)
    cheapest = Line("Not replicable", "classical", places, ordinary, dashed=True)
    prices = [replace(line, y=line.y / ordinary) for line in methods]
    theorem, terms = row_estimates.THEOREMS[kind.name]
    sizes = np.array([[term(at.shape, at.epsilon, at.rho) for at in swept.settings] for term in terms])
    slopes = [Line(term.formula, f"term {i}", places, sizes[i], dashed=True) for i, term in enumerate(terms)]
    heights = [line.y for line in methods] + [dots.y for dots in own]
    rows_axis = spanning(f"Rows {kind.rows_unit}", *heights, ordinary, log=True)
    price_axis = spanning("× the ordinary rows", 1, *(line.y for line in prices), log=True)
    terms_axis = spanning(rows_axis.title, methods[0].y, sizes, log=True)
    charts = (
        Chart("Rows needed", x, rows_axis, (*methods, reference, cheapest, here, *own)),
        Chart("The price of replicability", x, price_axis, (*prices, here)),
        Chart(f"{theorem}, up to constants and logs", x, terms_axis, (*slopes, methods[0], here)),
    )
    now = Setting.of(experiment)
    return *(replace(chart, held=now.held(experiment.plan_axis)) for chart in charts), _largest_term(
        now, terms
    )


def _largest_term(now: Setting, terms: tuple[row_estimates.Term, ...]) -> Chart:
    x = Axis("Categories n" + when(len(now.shape) > 1, "₁"), 2, MAX_CATEGORIES, log=True)
    y = Axis(PLAN_AXES["rho"], Method.least, MAX_RHO, log=True)
    sizes, rhos = x.centres(MAP_CELLS), y.centres(MAP_CELLS)
    values = np.array([[term(now.at("n", n).shape, now.epsilon, rhos) for n in sizes] for term in terms])
    kinds = tuple((term.formula, f"term {i}") for i, term in enumerate(terms))
    largest = Heat("Largest", "", values.argmax(axis=0).T, kinds=kinds)
    here = spot("This setting", "here", now.shape[0], now.rho, "big")
    names, dot = [], MAP_CELLS * np.array([y.share(now.rho), x.share(now.shape[0])])
    for index, term in enumerate(terms):
        region = np.argwhere(largest.values == index)
        if len(region) > LEAST_NAMED * MAP_CELLS**2:
            row, column = map(int, _middle(region, dot))
            names.append(Words(term.formula, "ink", sizes[column], rhos[row], bold=True))
    return Chart(
        "The largest term, with all constants set to 1",
        x,
        y,
        (largest, *names, here),
        held=now.held("n", "rho"),
    )


def _middle(region: Array, dot: Array) -> Array:
    """Of these rows and columns, or of those above or below the dot if it is in the way."""
    rise = region[:, 0] - dot[0]
    clear = max(region[rise > CLEARANCE], region[rise < -CLEARANCE], key=len)
    is_in_the_way = (abs(region.mean(axis=0) - dot) < CLEARANCE).all()
    return np.mean(clear if is_in_the_way and len(clear) else region, axis=0)


def _controls(work: Work) -> list[str]:
    experiment = work.experiment
    has_rate = experiment.procedure.statistic.stops_early and takes_baseline(
        experiment.property, experiment.shape
    )
    return [*plan_controls(work), *["baseline"] * has_rate, "plan_axis", "seed"]


SECTION = Section(
    "costs",
    "What it costs",
    "plan",
    job,
    _controls,
    Settings,
    buttons=(SAVE_PLAN,),
    favourite=0,
)
