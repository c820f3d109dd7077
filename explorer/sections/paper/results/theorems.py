"""Theorems 1.3 to 1.6 and their kin for high confidence, each beside its rate."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.analysis.plan_wording import promised, rows_needed
from explorer.charts.chart import Axis, Chart, Entry, Heat, Line, Listing, Rule, Words, spanning, spot
from explorer.common import Array
from explorer.common.checks import MAX_CATEGORIES
from explorer.common.words import SUPERSCRIPTS, percent, when
from explorer.lower_bounds.row_estimates import THEOREMS, Term, theorem_rate
from explorer.sections.paper.statements import range_in_words, stated
from explorer.sections.plan import moving_rows
from explorer.sections.plan.rows import Goal, RowCurves, method_lines
from explorer.sections.plan.sentences import wordless_plan
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.testers import MAX_RHO, Method
from explorer.workspace.experiment import PLAN_AXES, Experiment
from explorer.workspace.law_settings import AS_PLANNED

MAP_CELLS = 120
CLEARANCE = MAP_CELLS // 6  # between a term's name and the dot
LEAST_NAMED = 0.02  # share of the map that a term needs, to have its name written there
NO_HEIGHT = (
    "A theorem gives slopes and no heights: the terms are drawn with constants of 1, and no logarithms."
)
_TWO = "√n/(ε^2ρ) + 1/(ε^2ρ^2)"
_THREE = f"n^{{2/3}}/(ε^{{4/3}}ρ^{{2/3}}) + {_TWO}"


class Theorem(NamedTuple):
    title: str
    property: str
    says: str
    rate: str
    source: str


STATEMENTS = {
    "1.3": Theorem(
        "Theorem 1.3: uniformity",
        "uniformity",
        "Replicable uniformity testing takes this many samples, no more and no fewer, up to constants "
        "and logarithms.",
        _TWO,
        "Liu and Ye gave the tester, and a lower bound for symmetric testers. The paper's holds for all, "
        "and it has no uniformity tester of its own: the method Paper here follows theirs.",
    ),
    "1.4": Theorem(
        "Theorem 1.4: closeness, from below",
        "closeness",
        "Every replicable closeness tester needs at least this many samples, up to constants and logarithms.",
        _THREE,
        "Appendix F proves the first term. The other two come from uniformity and from a biased coin.",
    ),
    "1.5": Theorem(
        "Theorem 1.5: closeness, from above",
        "closeness",
        "This many samples are enough for replicable closeness testing, up to constants and logarithms.",
        _THREE,
        "Algorithm 3, the method Paper here, gives a random threshold to an earlier tester of high "
        "confidence. With Theorem 1.4 the rate is settled.",
    ),
    "1.6": Theorem(
        "Theorem 1.6: independence, from above",
        "independence",
        "For n₁ ≥ n₂, this many samples are enough for replicable independence testing, up to constants "
        "and logarithms.",
        "n_1^{2/3}n_2^{1/3}/(ε^{4/3}ρ^{2/3}) + √(n_1n_2)/(ε^2ρ) + 1/(ε^2ρ^2)",
        "Algorithm 2, the method Paper here, averages Algorithm 1, which is from earlier work. Whether fewer "
        "samples would do is open.",
    ),
}


def planned_for(experiment: Experiment, property: str, method: str = "") -> Experiment:
    """The same ε and ρ, solved for the rows. Without a replicable built-in method it takes Tuned."""
    if not method:
        is_fit = experiment.procedure.replicable and not experiment.procedure.calibrated
        method = experiment.method if is_fit else "tuned"
    least = experiment.kind.methods[method].least
    goal = experiment.planned if experiment.solve_for in ("epsilon", "rho") else experiment
    changes = {"epsilon": max(goal.epsilon, least), "rho": max(goal.rho, least)} | AS_PLANNED
    return experiment.edited(**changes, property=property, method=method, solve_for="rows", proved=False)


def blank(asked: Experiment, experiment: Experiment) -> View:
    return replace(wordless_plan(experiment), experiment=asked, subject=None)


def theorem(name: str, asked: Experiment, cache: Cache) -> Job:
    stating = STATEMENTS[name]
    experiment = planned_for(asked, stating.property)
    tester, now, terms = experiment.tester, Goal.of(experiment), THEOREMS[stating.property][1]
    largest = max(terms, key=lambda term: term(now.shape, now.epsilon, now.rho))
    headline = f"{tester.procedure.title} takes {rows_needed(tester)}."
    if len(terms) > 2:
        headline += f" With constants of 1, the largest term here is {largest.formula}."
    view = replace(blank(asked, experiment), headline=headline, detail=NO_HEIGHT)
    yield from moving_rows.frames(view, experiment, cache, partial(_with_pictures, view, stating, experiment))


def _with_pictures(view: View, stating: Theorem, experiment: Experiment, swept: RowCurves) -> View:
    tester, now, terms = experiment.tester, Goal.of(experiment), THEOREMS[stating.property][1]
    (own,) = (line for line in method_lines(tester.kind, swept) if line.role == tester.method)
    slopes = []
    for index, term in enumerate(terms):
        sizes = np.array([term(at.shape, at.epsilon, at.rho) for at in swept.settings])
        slopes.append(Line(term.formula, f"term {index}", swept.places, sizes, dashed=True))
    y = spanning(f"Rows {tester.kind.rows_unit}", own.y, *(line.y for line in slopes), log=True)
    title, held = swept.titled("The terms, beside our plans"), now.held(experiment.plan_axis)
    pictures = [Chart(title, swept.x, y, (*slopes, own, swept.here), held=held)]
    if len(terms) > 2:
        pictures.append(_largest_term(now, terms))
    order = when(now.shape[0] < now.shape[-1], " The larger size takes the place of n₁.")
    entries = (
        Entry("Says", stating.says, stating.rate),
        Entry("From", stating.source),
        Entry("Here", range_in_words(tester) + order),
    )
    return replace(view, charts=stated(stating.title, Listing(entries), *pictures))


def high_confidence(asked: Experiment, cache: Cache) -> Job:
    experiment = planned_for(asked, "uniformity" if asked.kind.has_reference else asked.property)
    tester = experiment.tester
    rho = promised(tester) or tester.rho
    rate = partial(theorem_rate, experiment.property, tester.domain.shape, tester.epsilon)
    chances = np.geomspace(min(rho, 0.01) / 10, 0.25, 60)
    lines = (
        Line("Replicable, at ρ", "term 1", chances, rate(chances)),
        Line("Wrong with chance δ", "term 0", chances, rate(1 / np.sqrt(np.log(1 / chances)))),
    )
    x = spanning("ρ, or δ", chances, rho, log=True, pad=0)
    y = spanning("The rate, with constants of 1", *(line.y for line in lines), log=True)
    here = Rule("Here", "here", tester.rho, field="rho")
    picture = Chart(f"Two kinds of confidence, for {experiment.property}", x, y, (*lines, here))
    entries = (
        Entry(
            "Says",
            "A test that need not replicate, but errs with a chance of at most δ, has the same rates as the "
            "paper's upper bounds, after one change.",
            "1/ρ  →  √log(1/δ)",
        ),
        Entry(
            "From",
            "Section 1.1 notes this, from earlier work on testing with high probability. It is no reduction.",
        ),
        Entry("Here", "The two rates are equal where", "δ = exp(−1/ρ^2)"),
    )
    power = str(-round(1 / rho**2 / math.log(10))).translate(SUPERSCRIPTS)
    yield replace(
        blank(asked, experiment),
        headline=f"By the rates alone, the rows for ρ = {percent(rho)} would buy an error chance "
        f"δ near 10{power}.",
        detail="That takes the two rates' unknown constants as equal and drops their logarithms, so the "
        "power is only a guide.",
        charts=stated("Replicability and high confidence", Listing(entries), picture),
    )


def _largest_term(now: Goal, terms: tuple[Term, ...]) -> Chart:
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
    title = "The largest term, with all constants set to 1"
    return Chart(title, x, y, (largest, *names, here), held=now.held("n", "rho"))


def _middle(region: Array, dot: Array) -> Array:
    """Of these rows and columns, or of those above or below the dot if it is in the way."""
    rise = region[:, 0] - dot[0]
    clear = max(region[rise > CLEARANCE], region[rise < -CLEARANCE], key=len)
    is_in_the_way = (abs(region.mean(axis=0) - dot) < CLEARANCE).all()
    return np.mean(clear if is_in_the_way and len(clear) else region, axis=0)
