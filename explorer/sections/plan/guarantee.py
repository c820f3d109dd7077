"""Plan › Guarantee: a plan's proof, where it has one, and its check on every hard family."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.analysis.plan_wording import promised, proved_errors, rows_needed, upwards
from explorer.charts.chart import Axis, Chart, Line, estimated_line, from_zero
from explorer.charts.thresholds import promise_marks
from explorer.common import InputError
from explorer.common.table import Table
from explorer.common.words import number, percent, when
from explorer.sections import wording
from explorer.sections.controls import plan_controls
from explorer.sections.plan.proof_charts import Measured, proof_charts
from explorer.sections.plan.sentences import plan_in_words
from explorer.sections.section import PAUSE, SAVE_PLAN, Section
from explorer.sections.truths import truths_of
from explorer.sections.view import Job, View, paced
from explorer.simulation import SCOUTING_RUNS, Cache, Curve, Estimate, Point
from explorer.simulation.truths import families
from explorer.testers import Proof, RandomThreshold, Tester
from explorer.workspace.work import Work

DISTANCES = 9
STEADY_RUNS = 500  # with fewer, chance would scatter the dots far outside the region


def job(work: Work, cache: Cache) -> Job:
    experiment, tester, view = work.experiment, work.experiment.tester, plan_in_words(work.experiment)
    curves = {}
    for name, marginals, title in families.every_truth(tester.property):
        on_family = replace(experiment, family=name, marginals=marginals, saved_tester=experiment.planned)
        truths = truths_of(on_family, cache)
        farthest = min(tester.epsilon, truths.path.reach)
        places = np.union1d(np.linspace(0, farthest, DISTANCES), min(tester.margin, farthest)).tolist()
        curves[title] = Curve(places, partial(Point, truths, tester))

    def simulating(*rounds: int) -> Iterator[None]:
        for runs in rounds:
            for curve in curves.values():
                for point in list(curve.points.values()):
                    yield from point.fill(runs)
                if runs == SCOUTING_RUNS and not isinstance(tester.laws[-1], RandomThreshold):
                    yield from curve.refine()

    yield replace(view, progress=0, predicted=True, status="Proving…" if tester.has_proof else "Simulating…")
    proof, unproved = None, "This method has no proof."
    if tester.has_proof:
        yield from simulating(8)  # a proof cannot be interrupted, so this gives a slider time to move on
        try:
            proof = tester.proof()
        except InputError as error:
            unproved = str(error)
    view = _proved(view, proof) if proof else replace(view, detail=unproved)
    yield from paced(simulating(8, SCOUTING_RUNS, 500, experiment.runs), lambda: _frame(view, proof, curves))


def _proved(view: View, proof: Proof) -> View:
    tester = view.experiment.tester
    split = percent(upwards(proof.disagreement))
    headline = (
        f"Proved: with {rows_needed(tester)}, two labs disagree at most {split} "
        "of the time, over all seeds, whatever the distribution."
    )
    detail = f"{proved_errors(proof)} at distance ε = {number(tester.epsilon)} or more."
    can_mend = view.experiment.can_be_proved and view.experiment.solve_for in ("rows", "epsilon")
    offer = f"Plan for a proved {percent(tester.rho)}", {"proved": True}
    offers = (offer,) if can_mend and proof.greatest > tester.rho else ()
    return replace(view, headline=headline, detail=detail, offers=offers)


class Worst(NamedTuple):
    """A family's rates."""

    disagreement: Estimate
    false_rejection: Estimate
    false_acceptance: Estimate | None  # None if the family does not reach ε

    @classmethod
    def of(cls, curve: Curve, tester: Tester) -> "Worst":
        places, points = zip(*curve.measured(), strict=True)
        rates = [point.rates() for point in points]
        return cls(
            max((rate.disagreement for rate in rates), key=lambda split: split.value),
            rates[bisect_right(places, tester.margin) - 1].rejection,
            rates[-1].rejection.complement() if places[-1] == tester.epsilon else None,
        )


def _frame(view: View, proof: Proof | None, curves: dict[str, Curve]) -> View:
    tester = view.experiment.tester
    worst = {label: Worst.of(curve, tester) for label, curve in curves.items() if curve.measured()}
    if not worst:
        return replace(view, progress=0, predicted=True)
    hardest = max(worst, key=lambda label: worst[label].disagreement.value)
    errors = max(each.value for row in worst.values() for each in row[1:] if each)
    caption = (
        f"Simulated, with 95% intervals: disagreement up to {_shown(worst[hardest].disagreement)}, "
        f"and errors up to {percent(errors)}. Chance can lift an estimate past a limit."
    )
    rows = [(label, *map(_shown, row)) for label, row in worst.items()]
    points = [point for curve in curves.values() for point in curve.points.values()]
    charts: tuple[Chart, ...]
    if proof:
        charts = proof_charts(tester, proof, _measured(points, min(STEADY_RUNS, view.experiment.runs)))
        bounds = (f"at most {percent(upwards(each))}" for each in astuple(proof.bounds))
        rows.insert(0, ("Every distribution (proved)", *bounds))
    else:
        charts = (_by_distance(tester, curves, hardest),)
    null = "the margin" if tester.margin else "distance 0"
    runs = sum(point.count for point in points)
    return replace(
        view,
        caption=caption,
        charts=charts,
        table=Table(("Family", "Worst disagreement", f"Rejects at {null}", "Accepts at ε"), tuple(rows)),
        table_rows=4 if proof else 7,
        stretched=0,
        status=f"{runs:,} runs",
        progress=runs / (len(points) * view.experiment.runs),
    )


def _measured(points: Sequence[Point], fewest_runs: int) -> Measured:
    steady = [point for point in points if point.count >= fewest_runs]
    statistics = [point.runs().statistics for point in steady]
    return Measured(
        np.array([each.mean() for each in statistics]),
        np.array([each.std(ddof=1) for each in statistics]),
        np.array([point.rates().disagreement.value for point in steady]),
    )


def _by_distance(tester: Tester, curves: dict[str, Curve], hardest: str) -> Chart:
    def line(label: str, curve: Curve) -> Line:
        places, points = zip(*curve.measured(), strict=True)
        return estimated_line(label, tester.method, places, [point.rates().disagreement for point in points])

    leader = line(f"{wording.tester_title(tester)}, worst family", curves[hardest])
    rest = [curve for label, curve in curves.items() if label != hardest and curve.measured()]
    others = [
        replace(line(when(i == 0, "Other families"), curve), role="faint", interval=None)
        for i, curve in enumerate(rest)
    ]
    x = Axis("True distance from the null", 0, tester.epsilon)
    y = from_zero("Two labs disagree", 1.2 * (promised(tester) or 0), leader.y, percent=True)
    return Chart("Disagreement on every family", x, y, (*others, leader, *promise_marks(tester)))


def _shown(estimate: Estimate | None) -> str:
    return wording.with_interval(estimate) if estimate else "–"


SECTION = Section(
    "guarantee",
    "Guarantee",
    "plan",
    job,
    lambda work: [*plan_controls(work), "seed", "runs"],
    buttons=(PAUSE, SAVE_PLAN),
    favourite=0,
)
