"""The Plan page: what replicability costs."""

from dataclasses import replace

import numpy as np

from explorer.analysis.plan_wording import borrowed_rows, in_rates, plan_settings, promised, rows_needed
from explorer.charts.chart import Axis, Chart, Dots, Heat, Line, Words, spanning
from explorer.common import Array
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import capitalised, in_a_line, number, percent, when
from explorer.lower_bounds import row_estimates
from explorer.sections.plan import guarantee
from explorer.sections.plan.rows import LARGEST_ORDINARY_ERROR, Setting, Sweep, method_lines, sweep
from explorer.sections.plan.rows_map import rows_map
from explorer.sections.plan.typical import typical
from explorer.sections.view import Job, View, planned_values
from explorer.simulation import Cache
from explorer.simulation.calibration import OWN_METHOD
from explorer.testers import MAX_RHO, Method
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry
from explorer.workspace.settings import CHECK, COSTS, MAP, PLAN_AXES

SECTIONS = {COSTS: "What it costs", MAP: "Map", CHECK: "Check by simulation"}
REFERENCE = (
    "The information reference estimates the fewest rows that any replicable test of fixed size needs."
)
ONLY_A_DOT = "Your statistic is calibrated at this setting alone, so it is a dot among the built-in methods."
MAP_CELLS = 120
CLEARANCE = MAP_CELLS // 6  # between a term's name and the dot
LEAST_NAMED = 0.02  # share of the map that a term needs, to have its name written there


def planning(experiment: Experiment, cache: Cache, inquiry: Inquiry = USUAL) -> Job:
    view = _sentences(experiment)
    if experiment.section == CHECK:
        yield from guarantee.checking(view, cache)
    elif experiment.section == MAP:
        yield from rows_map(view, inquiry, cache)
    elif experiment.tester.statistic.stops_early:
        yield from typical(view, cache)
    else:
        view = replace(view, detail=f"{view.detail} {REFERENCE}".strip())
        yield replace(view, progress=0, predicted=True, status="Planning…")
        swept = yield from sweep(experiment, experiment.plan_axis, cache)
        caption = when(experiment.method == OWN_METHOD, ONLY_A_DOT)
        yield replace(view, charts=_charts(experiment, swept), caption=caption, status="")


def _sentences(experiment: Experiment) -> View:
    tester, rho, now = experiment.tester, promised(experiment.tester), Setting.of(experiment)
    rows, epsilon = rows_needed(tester), f"ε = {number(tester.epsilon)}"
    if rho is None:
        headline = f"With {rows}, this test promises no replicability."
    elif experiment.solve_for == "rows":
        headline = (
            f"{rows} detect {epsilon}. Over all seeds, at most {percent(rho)} of pairs of labs disagree."
        )
    elif experiment.solve_for == "epsilon":
        headline = f"{rows} afford a tolerance of {epsilon} at ρ = {percent(rho)}."
    else:
        headline = f"{rows} afford a replicability of ρ = {percent(now.rho)} at {epsilon}."
    detail = ""
    if not tester.procedure.replicable:
        detail = f"{borrowed_rows(tester)} "
    elif now.rho <= LARGEST_ORDINARY_ERROR and not tester.statistic.stops_early:
        ordinary = row_estimates.ordinary_rows(tester.kind, now.shape, now.epsilon, now.rho)
        detail = f"A test with the same error rates that need not replicate takes about {ordinary:,}"
        detail += (
            f", so replicability costs {number(tester.rows / ordinary, 2)} times the rows. " if rho else ". "
        )
    return View(
        experiment,
        capitalised(headline),
        detail + in_rates(tester),
        sections=SECTIONS,
        parameters=f"{in_a_line(plan_settings(tester))}.",
        solved=planned_values(tester),
        subject=tester,
    )


def _charts(experiment: Experiment, swept: Sweep) -> tuple[Chart, ...]:
    kind, x, here, places = experiment.kind, swept.x, swept.here, swept.places
    methods, ordinary = method_lines(kind, swept), swept.rows["ordinary"]
    own: list[Dots] = []
    if experiment.method == OWN_METHOD:
        place = np.array([here.value]), np.array([experiment.tester.rows])
        own.append(Dots("Your statistic", OWN_METHOD, *place, symbol="marker"))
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
    return (
        Chart("Rows needed", x, rows_axis, (*methods, reference, cheapest, here, *own)),
        Chart("The price of replicability", x, price_axis, (*prices, here)),
        Chart(f"{theorem}, up to constants and logs", x, terms_axis, (*slopes, methods[0], here)),
        _largest_term(Setting.of(experiment), terms),
    )


def _largest_term(now: Setting, terms: tuple[row_estimates.Term, ...]) -> Chart:
    x = Axis("Categories n" + when(len(now.shape) > 1, "₁"), 2, MAX_CATEGORIES, log=True)
    y = Axis(PLAN_AXES["rho"], Method.least, MAX_RHO, log=True)
    sizes, rhos = x.centres(MAP_CELLS), y.centres(MAP_CELLS)
    values = np.array([[term(now.at("n", n).shape, now.epsilon, rhos) for n in sizes] for term in terms])
    kinds = tuple((term.formula, f"term {i}") for i, term in enumerate(terms))
    largest = Heat("Largest", "", values.argmax(axis=0).T, kinds=kinds)
    place = np.array(now.shape[:1]), np.array([now.rho])
    here = Dots("This setting", "here", *place, symbol="big")
    names, dot = [], MAP_CELLS * np.array([y.share(now.rho), x.share(now.shape[0])])
    for index, term in enumerate(terms):
        region = np.argwhere(largest.values == index)
        if len(region) > LEAST_NAMED * MAP_CELLS**2:
            row, column = map(int, _middle(region, dot))
            names.append(Words(term.formula, "ink", sizes[column], rhos[row], bold=True))
    return Chart("The largest term, with all constants set to 1", x, y, (largest, *names, here))


def _middle(region: Array, dot: Array) -> Array:
    """Of these rows and columns, or of those above or below the dot if it is in the way."""
    rise = region[:, 0] - dot[0]
    clear = max(region[rise > CLEARANCE], region[rise < -CLEARANCE], key=len)
    is_in_the_way = (abs(region.mean(axis=0) - dot) < CLEARANCE).all()
    return np.mean(clear if is_in_the_way and len(clear) else region, axis=0)
