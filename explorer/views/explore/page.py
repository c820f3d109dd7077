"""The Explore page."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import zip_longest
from typing import Any

from explorer.export import scripts
from explorer.simulation import sweeps
from explorer.testers.properties.algorithm_2.two_stage import TwoStage
from explorer.views import wording
from explorer.views.charts import Chart
from explorer.views.explore import curves, summaries
from explorer.views.explore.exploration import Exploration
from explorer.views.explore.flattening import Inside
from explorer.views.explore.statistics import is_shown_predicted, stage_pairs, upper_charts
from explorer.views.explore.truth import truth_charts
from explorer.views.view import Job, View, paced, planned_values
from explorer.workspace.experiment import MOST_PINS, Experiment

SETTLING_MS = 200
SECTIONS = ("Runs and rates", "Inside Algorithm 2")
# Far more cells than samples, and so far fewer rows than the promise needs.
FIRST_STAGE_FIRES: dict[str, Any] = {
    "n1": 600,
    "n2": 600,
    "epsilon": 0.8,
    "rows": 24_000,
    "solve_for": "nothing",
    "family": "diagonal",
    "marginals": "uniform",
    "distance": 0.75,
    "runs": 80,
    "question": "",
    "watch": "",
}


def explore(experiment: Experiment, afresh: bool = False) -> Job:
    if afresh:
        sweeps.forget()
        _pinned.cache_clear()
    statistic = experiment.tester.statistic
    if isinstance(statistic, TwoStage) and statistic.is_slow:
        yield from _before_slow_runs(experiment)
    if isinstance(statistic, TwoStage) and experiment.section:
        found = Exploration(experiment, swept=False)
        inside = Inside(found, statistic)
        others, frame = [inside.work()], partial(_inside_frame, found, truth_charts(found), inside)
    else:
        found = Exploration(experiment)
        ghosts = [_pinned(replace(each, sweep=experiment.sweep)) for each in experiment.pinned]
        others, frame = [*map(_resumed, ghosts)], partial(_swept_frame, found, truth_charts(found), ghosts)
    yield frame()
    yield from paced((None for _ in zip_longest(found.work, *others)), frame)


def _before_slow_runs(experiment: Experiment) -> Job:
    """Shows the plan at once, and waits a moment: a run would hold up a drag's next position."""
    tester, distance = experiment.tester, experiment.true_distance
    if sweeps.Point(sweeps.Truths(experiment), tester, distance).count:
        return
    yield View(
        experiment,
        "Simulating Algorithm 2, which is slow on a table this large…",
        summaries.promise(tester),
        sections=SECTIONS,
        solved=_solved(experiment),
        status="Simulating…",
        progress=0,
        predicted=True,
    )
    for _ in range(SETTLING_MS // 10):
        time.sleep(0.01)
        yield None


def _solved(experiment: Experiment) -> dict[str, float]:
    tester = experiment.tester
    threshold = tester.thresholds(experiment.seed)[-1]
    return planned_values(tester) | {"distance": experiment.true_distance, "threshold": threshold}


@lru_cache(maxsize=2 * MOST_PINS)
def _pinned(experiment: Experiment) -> Exploration:
    return Exploration(experiment, with_rival=False)


def _resumed(found: Exploration) -> Iterator[None]:
    """Abandoning this leaves the work itself open, for the next job to go on with."""
    while next(found.work, True) is None:
        yield


def _frame(
    found: Exploration, beside: tuple[Chart, ...], ghosts: list[Exploration], lines: list[curves.Pair]
) -> View:
    experiment, tester = found.experiment, found.tester
    points = [point for each in (found, *ghosts) for point in each.points()]
    runs, settings = sum(point.count for point in points), wording.settings(experiment)
    pins = [
        f"Pin {i}: {summaries.differences(settings, each.experiment)}." for i, each in enumerate(ghosts, 1)
    ]
    return View(
        experiment,
        summaries.headline(found),
        summaries.detail(found, lines),
        beside=beside,
        sections=SECTIONS * (len(tester.laws) > 1),
        parameters=" ".join(
            [f"{wording.in_a_line(settings)}; {experiment.runs:,} runs a point, 95% intervals.", *pins]
        ),
        solved=_solved(experiment),
        limits={"distance": found.top},
        status=f"{runs:,} runs",
        progress=runs / sum(point.truths.runs for point in points),
        predicted=is_shown_predicted(found, found.here[0]) or curves.is_curve_predicted(found),
        script=partial(
            scripts.for_simulation, experiment, {p.tester.method: max(p.count, 2) for p in found.here}
        ),
    )


def _swept_frame(found: Exploration, beside: tuple[Chart, ...], ghosts: list[Exploration]) -> View:
    lines, pinned = curves.lines(found), [curves.lines(ghost)[0] for ghost in ghosts]
    return replace(
        _frame(found, beside, ghosts, lines),
        charts=(*upper_charts(found), *curves.sweep_charts(found, lines, pinned)),
        table=summaries.comparison([found, *ghosts], [lines[0], *pinned]) if ghosts else None,
    )


def _inside_frame(found: Exploration, beside: tuple[Chart, ...], inside: Inside) -> View:
    return replace(
        _frame(found, beside, ghosts=[], lines=[]),
        charts=(*stage_pairs(found), *inside.charts()),
        caption=inside.caption(),
        offers=() if inside.can_fire() else (("Show a setting where stage 1 fires", FIRST_STAGE_FIRES),),
    )
