"""The Explore page."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from explorer.common.words import in_a_line
from explorer.sections import wording
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.statistics import is_shown_predicted, upper_charts
from explorer.sections.explore.stopping import Stopping
from explorer.sections.explore.truth import truth_charts
from explorer.sections.explore.two_labs import TwoLabs
from explorer.sections.explore.what_if import WhatIf
from explorer.sections.paper.algorithms.flattening import Flattening
from explorer.sections.paper.algorithms.section import step_view
from explorer.sections.truths import truths_of
from explorer.sections.view import Job, Simulated, View, paced, planned_values
from explorer.simulation import Cache, Point
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry
from explorer.workspace.settings import INSIDE, MANY_RUNS, STEP_BY_STEP, TWO_LABS, WHAT_IF

QUICK_FRAME_SECONDS = 0.008  # so that a drag shows something at every position
# By the titles that methods declare.
INSIDES: dict[str, Any] = {"Inside Algorithm 2": Flattening, "Stopping early": Stopping}


def explore(experiment: Experiment, cache: Cache, inquiry: Inquiry = USUAL, afresh: bool = False) -> Job:
    if afresh:
        cache.clear()
    statistic = experiment.tester.statistic
    is_inside = bool(experiment.procedure.inside) and experiment.section == INSIDE
    if statistic.is_slow and (is_inside or not statistic.is_predictable):
        yield from _before_slow_runs(experiment, cache)
    if experiment.section in (TWO_LABS, WHAT_IF, STEP_BY_STEP):
        yield from _asked(experiment, cache, inquiry)
        return
    inside, ghosts = None, []
    if is_inside:
        section = INSIDES[experiment.procedure.inside]
        exploration = Exploration(replace(experiment, sweep="distance"), cache, swept=section.is_swept)
        inside = section(exploration)
    else:
        exploration = Exploration(experiment, cache)
        pins = [replace(pin, sweep=experiment.sweep) for pin in experiment.pinned]
        ghosts = [Exploration(pin, cache, with_rival=False) for pin in pins]
    others, beside = (
        [inside.work()] if inside else [ghost.work for ghost in ghosts],
        truth_charts(exploration),
    )

    def frame() -> View:
        view = (
            inside.fill(_frame(exploration, ghosts=[], lines=[]))
            if inside
            else _swept_frame(exploration, ghosts)
        )
        return replace(view, beside=beside)

    yield frame()
    yield from paced((None for _ in zip_longest(exploration.work, *others)), frame)


def _asked(experiment: Experiment, cache: Cache, inquiry: Inquiry) -> Job:
    """The sections that do runs of their own."""
    exploration = Exploration(replace(experiment, sweep="distance"), cache, swept=False)
    limits = {
        "distance": exploration.top,
        "drift": exploration.tester.epsilon,
        "strict_margin": exploration.tester.epsilon,
    }
    blank = View(
        experiment,
        "",
        beside=truth_charts(exploration),
        sections=_sections(experiment),
        solved=_solved(experiment),
        limits=limits,
    )
    if experiment.section == STEP_BY_STEP:
        yield step_view(blank, exploration.truths, inquiry)
        return
    section = (TwoLabs if experiment.section == TWO_LABS else WhatIf)(exploration, inquiry)
    yield from paced(section.work(), lambda: section.fill(blank), first_within=QUICK_FRAME_SECONDS)


def section_of(experiment: Experiment) -> int:
    """The first, where the method has none of that number."""
    return experiment.section if experiment.section in _sections(experiment) else MANY_RUNS


def _sections(experiment: Experiment) -> dict[int, str]:
    inside = {INSIDE: experiment.procedure.inside} if experiment.procedure.inside else {}
    return {
        MANY_RUNS: "Many runs",
        TWO_LABS: "Two labs",
        WHAT_IF: "What if",
        STEP_BY_STEP: "Step by step",
    } | inside


def _before_slow_runs(experiment: Experiment, cache: Cache) -> Job:
    """Shows the plan at once."""
    tester, distance = experiment.tester, experiment.true_distance
    if Point(truths_of(experiment, cache), tester, distance).count:
        return
    yield View(
        experiment,
        f"Simulating {tester.statistic.name}, which is slow at this size…",
        summaries.promise(tester),
        sections=_sections(experiment),
        solved=_solved(experiment),
        status="Simulating…",
        progress=0,
        predicted=True,
    )


def _solved(experiment: Experiment) -> dict[str, float]:
    tester = experiment.tester
    threshold = tester.thresholds(experiment.seed)[-1]
    return planned_values(tester) | {"distance": experiment.true_distance, "threshold": threshold}


def _frame(exploration: Exploration, ghosts: list[Exploration], lines: list[curves.Pair]) -> View:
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
        sections=_sections(experiment),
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


def _swept_frame(exploration: Exploration, ghosts: list[Exploration]) -> View:
    lines, pinned = curves.lines(exploration), [curves.lines(ghost)[0] for ghost in ghosts]
    return replace(
        _frame(exploration, ghosts, lines),
        charts=(
            *upper_charts(exploration),
            *curves.sweep_charts(
                exploration,
                lines,
                dict(zip(summaries.pin_names(exploration.experiment), pinned, strict=True)),
            ),
        ),
        table=summaries.comparison([exploration, *ghosts], [lines[0], *pinned]) if ghosts else None,
    )
