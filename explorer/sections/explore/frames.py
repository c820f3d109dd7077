"""What the frames of all sections with simulated labs have in common."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from explorer.common.words import in_a_line
from explorer.sections import wording
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import is_shown_predicted
from explorer.sections.explore.truth import truth_charts
from explorer.sections.truths import truths_of
from explorer.sections.view import Job, Simulated, View, paced, planned_values
from explorer.simulation import Cache, Point
from explorer.workspace.experiment import Experiment

QUICK_FRAME_SECONDS = 0.008  # so that a drag shows something at every position


def without_sweep(experiment: Experiment, cache: Cache) -> tuple[Exploration, View]:
    """For a section that does runs of its own, with a view to fill."""
    exploration = Exploration(replace(experiment, sweep="distance"), cache, swept=False)
    limits = {"distance": exploration.top}
    beside = truth_charts(exploration)
    return exploration, View(experiment, "", beside=beside, solved=_solved(experiment), limits=limits)


def frames(exploration: Exploration, others: Iterable[Iterable[None]], frame: Callable[[], View]) -> Job:
    """One at once, and more while the exploration's runs and the `others` take turns."""
    beside = truth_charts(exploration)

    def with_truth() -> View:
        return replace(frame(), beside=beside)

    yield with_truth()
    yield from paced((None for _ in zip_longest(exploration.work, *others)), with_truth)


def inside(experiment: Experiment, cache: Cache, kind: Any) -> Job:
    """Of a `kind` that shows how one method works. It has `is_swept`, `work()` and `fill(view)`."""
    yield from before_slow_runs(experiment, cache, can_predict=False)
    exploration = Exploration(replace(experiment, sweep="distance"), cache, swept=kind.is_swept)
    shown = kind(exploration)
    yield from frames(exploration, [shown.work()], lambda: shown.fill(summary(exploration, [], [])))


def before_slow_runs(experiment: Experiment, cache: Cache, can_predict: bool = True) -> Job:
    """Shows the plan at once, where nothing else could be shown for a while."""
    tester, distance = experiment.tester, experiment.true_distance
    if not tester.statistic.is_slow or (can_predict and tester.statistic.is_predictable):
        return
    if Point(truths_of(experiment, cache), tester, distance).count:
        return
    yield View(
        experiment,
        f"Simulating {tester.statistic.name}, which is slow at this size…",
        summaries.promise(tester),
        solved=_solved(experiment),
        status="Simulating…",
        progress=0,
        predicted=True,
    )


def _solved(experiment: Experiment) -> dict[str, float]:
    tester = experiment.tester
    threshold = tester.thresholds(experiment.seed)[-1]
    return planned_values(tester) | {"distance": experiment.true_distance, "threshold": threshold}


def summary(exploration: Exploration, ghosts: list[Exploration], lines: list[curves.Pair]) -> View:
    experiment = exploration.experiment
    points = [point for each in (exploration, *ghosts) for point in each.points()]
    runs, settings = sum(point.count for point in points), wording.settings(experiment)
    parameters = f"{in_a_line(settings)}; {experiment.runs:,} runs a point, 95% intervals."
    for name, ghost in zip(summaries.pin_names(experiment), ghosts, strict=False):
        parameters += f" {name}: {summaries.differences(settings, ghost.experiment)}."
    return View(
        experiment,
        summaries.headline(exploration),
        summaries.detail(exploration, lines),
        parameters=parameters,
        solved=_solved(experiment),
        limits={"distance": exploration.top},
        status=f"{runs:,} runs",
        progress=runs / sum(point.truths.runs for point in points),
        predicted=is_shown_predicted(exploration, exploration.here[0])
        or curves.is_curve_predicted(exploration),
        subject=_simulated(*exploration.here),
    )


def _simulated(own: Point, rival: Point) -> Simulated:
    arguments = {name: getattr(rival.tester, name) for name in ("rows", "epsilon", "rho", "method")}
    calibrated = own.tester if own.tester.procedure.calibrated else None
    return Simulated(
        max(own.count, 2), max(rival.count, 2), arguments | dict(rival.tester.options), calibrated
    )
