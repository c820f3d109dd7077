"""Plan › Guarantee: a plan on every hard family, measured against what it promises."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.analysis.plan_wording import promised
from explorer.charts.chart import Axis, Chart, estimated_line, from_zero
from explorer.charts.thresholds import promise_marks
from explorer.common.table import Table
from explorer.common.words import percent, when
from explorer.sections import wording
from explorer.sections.controls import plan_controls
from explorer.sections.plan.sentences import plan_in_words
from explorer.sections.section import PAUSE, SAVE_PLAN, Section
from explorer.sections.truths import truths_of
from explorer.sections.view import Job, View, paced
from explorer.simulation import SCOUTING_RUNS, Cache, Curve, Estimate, Point
from explorer.simulation.truths import families
from explorer.testers import RandomThreshold
from explorer.workspace.work import Work

DISTANCES = 9


def job(work: Work, cache: Cache) -> Job:
    experiment, tester, view = work.experiment, work.experiment.tester, plan_in_words(work.experiment)
    curves = {}
    for name, marginals, title in families.every_truth(tester.property):
        truths = truths_of(replace(experiment, family=name, marginals=marginals, saved_tester=tester), cache)
        farthest = min(tester.epsilon, truths.path.reach)
        places = np.union1d(np.linspace(0, farthest, DISTANCES), min(tester.margin, farthest)).tolist()
        curves[title] = Curve(places, partial(Point, truths, tester))

    def simulating() -> Iterator[None]:
        for runs in (8, SCOUTING_RUNS, 500, experiment.runs):
            for curve in curves.values():
                for point in list(curve.points.values()):
                    yield from point.fill(runs)
                if runs == SCOUTING_RUNS and not isinstance(tester.laws[-1], RandomThreshold):
                    yield from curve.refine()

    yield replace(view, progress=0, predicted=True, status="Simulating…")
    yield from paced(simulating(), lambda: _frame(view, curves))


def _frame(view: View, curves: dict[str, Curve]) -> View:
    tester, rho = view.experiment.tester, promised(view.experiment.tester)
    worst, lines = {}, {}
    for label, curve in curves.items():
        if measured := curve.measured():
            places, rates = [x for x, _ in measured], [point.rates()[0] for _, point in measured]
            splits = [rate.disagreement for rate in rates]
            missed = rates[-1].rejection.complement() if places[-1] == tester.epsilon else None
            false_alarms = rates[bisect_right(places, tester.margin) - 1].rejection
            worst[label] = max(splits, key=lambda split: split.value), false_alarms, missed
            lines[label] = estimated_line(label, tester.method, places, splits)
    if not worst:
        return replace(view, progress=0, predicted=True)
    hardest = max(worst, key=lambda label: worst[label][0].value)
    leader = replace(lines.pop(hardest), label=f"{wording.tester_title(tester)}, worst family")
    others = [
        replace(line, label=when(i == 0, "Other families"), role="faint", interval=None)
        for i, line in enumerate(lines.values())
    ]
    promise = promise_marks(tester)
    x = Axis("True distance from the null", 0, tester.epsilon)
    y = from_zero("Two labs disagree", 1.2 * (rho or 0), leader.y, percent=True)
    points = [point for curve in curves.values() for point in curve.points.values()]
    runs = sum(point.count for point in points)
    null = "the margin" if tester.margin else "distance 0"
    columns = "Family", "Worst disagreement", f"Rejects at {null}", "Accepts at ε"
    errors = max(each.value for row in worst.values() for each in row[1:] if each)
    return replace(
        view,
        caption=f"Measured: disagreement at most {_shown(worst[hardest][0])}, and error rates at most "
        f"{percent(errors)}. Promised: {f'at most {percent(rho)} for each' if rho else 'nothing'}"
        f"{when(tester.procedure.calibrated, ', on these families only')}. Brackets "
        "hold 95% intervals; the greatest of many estimates tends to lie a little above its true value.",
        charts=(Chart("Disagreement on every family", x, y, (*others, leader, *promise)),),
        table=Table(columns, tuple((label, *map(_shown, row)) for label, row in worst.items())),
        table_rows=7,
        stretched=0,
        status=f"{runs:,} runs",
        progress=runs / (len(points) * view.experiment.runs),
    )


def _shown(estimate: Estimate | None) -> str:
    return f"{percent(estimate.value)} ({wording.interval(estimate)})" if estimate else "–"


SECTION = Section(
    "guarantee",
    "Guarantee",
    "plan",
    job,
    lambda work: [*plan_controls(work), "seed", "runs"],
    buttons=(PAUSE, SAVE_PLAN),
    favourite=0,
)
