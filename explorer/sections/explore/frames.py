"""What the frames of all sections with simulated labs have in common."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from explorer.common.words import in_a_line, when
from explorer.sections import wording
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import is_shown_predicted
from explorer.sections.explore.truth import truth_charts
from explorer.sections.section import Button
from explorer.sections.truths import truths_of
from explorer.sections.view import Job, Simulated, View, paced, planned_values
from explorer.simulation import Cache, Point
from explorer.workspace.experiment import Experiment

QUICK_FRAME_SECONDS = 0.008  # so that a drag shows something at every position


def _worst_case(test: str, name: Callable[[Experiment], str]) -> Button:
    return Button(
        f"worst_{test}",
        lambda work, _: f"Worst for {name(work.experiment)}",
        "Go to the distance at which this test splits labs most often, and stay at it.",
        lambda *_: {"worst_for": test},
        is_enabled=lambda work, _: work.experiment.worst_for != test,
        in_scenes="worst",
    )


def _replicable_title(experiment: Experiment) -> str:
    return experiment.procedure.title if experiment.procedure.replicable else "Tuned"


WORST_BUTTONS = _worst_case("replicable", _replicable_title), _worst_case("classical", lambda _: "χ²")


def without_sweep(experiment: Experiment, cache: Cache) -> Generator[View, None, tuple[Exploration, View]]:
    """For a section that does runs of its own, with a view to fill. Its `parameters` lack their ending."""
    yield from before_slow_runs(experiment, cache)
    exploration = Exploration(experiment, cache, swept=False)
    return exploration, replace(_blank(exploration), beside=truth_charts(exploration))


def frames(exploration: Exploration, others: Iterable[Iterable[None]], frame: Callable[[], View]) -> Job:
    """One at once, and more while the exploration's runs and the `others` take turns."""
    beside = truth_charts(exploration)

    def with_truth() -> View:
        return replace(frame(), beside=beside)

    yield with_truth()
    yield from paced((None for _ in zip_longest(exploration.work, *others)), with_truth)


def before_slow_runs(experiment: Experiment, cache: Cache, can_predict: bool = True) -> Iterator[View]:
    """Shows the plan at once, where nothing else could be shown for a while."""
    tester = experiment.tester
    if not tester.statistic.is_slow or (can_predict and tester.statistic.is_predictable):
        return
    experiment = replace(experiment, worst_for="")  # which may be as slow to find
    if Point(truths_of(experiment, cache), tester, experiment.true_distance).count:
        return
    headline = f"Simulating {tester.statistic.name}, which is slow at this size…"
    view = View(experiment, headline, summaries.promise(tester), solved=_solved(experiment))
    yield replace(view, status="Simulating…", progress=0, predicted=True)


def _solved(experiment: Experiment) -> dict[str, float]:
    tester = experiment.tester
    threshold = tester.thresholds(experiment.seed)[-1]
    return planned_values(tester) | {"distance": experiment.true_distance, "threshold": threshold}


def _blank(exploration: Exploration) -> View:
    experiment, limits = exploration.experiment, {"distance": exploration.top}
    parameters = in_a_line(wording.settings(experiment))
    return View(experiment, "", parameters=parameters, solved=_solved(experiment), limits=limits)


def summary(
    exploration: Exploration, ghosts: Sequence[Exploration] = (), lines: Sequence[curves.Pair] = ()
) -> View:
    experiment, view, (own, rival) = exploration.experiment, _blank(exploration), exploration.here
    points = [point for each in (exploration, *ghosts) for point in each.points()]
    runs = sum(point.count for point in points)
    fewest = min(point.goal for point in points)
    each = f"{when(fewest < experiment.runs, f'{fewest:,} to ')}{experiment.runs:,}"
    parameters = f"{view.parameters}; {each} runs a point, 95% intervals."
    for name, ghost in zip(summaries.pin_names(experiment), ghosts, strict=False):
        differences = in_a_line(summaries.differences(experiment, ghost.experiment))
        parameters += f" {name}: {differences or 'the same'}."
    return replace(
        view,
        headline=summaries.headline(exploration),
        detail=summaries.detail(exploration, lines),
        parameters=parameters,
        status=f"{runs:,} runs",
        progress=runs / sum(point.goal for point in points),
        predicted=is_shown_predicted(exploration, own) or curves.is_curve_predicted(exploration),
        subject=_simulated(experiment, own, rival),
    )


def _simulated(experiment: Experiment, own: Point, rival: Point) -> Simulated:
    arguments = {name: getattr(rival.tester, name) for name in ("rows", "epsilon", "rho", "method")}
    arguments |= dict(rival.tester.options)
    calibrated = experiment.planned if own.tester.procedure.calibrated else None
    return Simulated(max(own.count, 2), max(rival.count, 2), arguments, calibrated)
