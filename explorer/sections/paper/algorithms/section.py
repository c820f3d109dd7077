"""Runs one test while recording, and shows one step of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from explorer.charts.chart import Axis, Chart, Listing
from explorer.common.words import in_a_line, when
from explorer.sections import wording
from explorer.sections.paper.algorithms import algorithm_1, algorithm_2, algorithm_3, sums
from explorer.sections.paper.algorithms.pictures import Run, Step
from explorer.sections.view import View
from explorer.simulation import Truths
from explorer.simulation.real_labs import run_lab
from explorer.testers import randomness, trace
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import Inquiry

# By the name of a statistic: the walks through it, by their titles.
WALKS: dict[str, dict[str, Callable[[Run], list[Step]]]] = {
    "Algorithm 3": {"Algorithm 3": algorithm_3.steps},
    "Algorithm 2": {"Algorithm 2": algorithm_2.steps, "Algorithm 1": algorithm_1.steps},
}
SMALL: dict[str, Any] = {
    "n": 8,
    "n1": 3,
    "n2": 2,
    "epsilon": 0.4,
    "rho": 0.3,
    "distance": 0.25,
    "solve_for": "rows",
}
LARGE_SAMPLE = 5000
LISTING_COLUMNS = 5


def offered_walks(experiment: Experiment) -> list[str]:
    return list(WALKS.get(experiment.procedure.statistic.name, ()))


def recorded_run(experiment: Experiment, truths: Truths) -> Run:
    """Of lab A of the first pair in Two labs."""
    tester, seed = experiment.tester, experiment.seed
    counts, _ = run_lab(
        tester, truths.at(tester, experiment.true_distance), seed, randomness.sampling_stream(seed, 0)
    )
    with trace.recording() as notes:
        verdict = tester.test(*counts, seed=seed)
    return Run(tester, counts, verdict, notes)


def step_view(view: View, truths: Truths, inquiry: Inquiry) -> View:
    experiment = view.experiment
    key = "recorded", truths.key, experiment.tester, experiment.true_distance, experiment.seed
    run = truths.cache.get(key, lambda: recorded_run(experiment, truths))
    walks = WALKS.get(run.tester.statistic.name, {run.tester.statistic.name: sums.steps})
    title = inquiry.algorithm if inquiry.algorithm in walks else next(iter(walks))
    steps = walks[title](run)
    index = min(inquiry.step, len(steps) - 1)
    step, blank = steps[index], Axis("", 0, 1, ticks=())
    listing = Listing(tuple(each.entry for each in steps), index)
    height = 12 // len(step.charts)
    pictures = [
        replace(chart, cell=(i * height, LISTING_COLUMNS, height, 12 - LISTING_COLUMNS))
        for i, chart in enumerate(step.charts)
    ]
    is_large = run.tester.rows > LARGE_SAMPLE and not experiment.reference_file and not experiment.statistic
    return replace(
        view,
        headline=step.headline,
        charts=(Chart(title, blank, blank, (listing,), cell=(0, 0, 12, LISTING_COLUMNS)), *pictures),
        parameters=f"{in_a_line(wording.settings(experiment))}.",
        limits=view.limits | {"step": len(steps) - 1},
        offers=(("Use a small sample", SMALL | {"margin": 0.0}),) if is_large else (),
        status=f"Step {index + 1} of {len(steps)}"
        + when(any(each.entry.departure for each in steps), ".  † departs from the paper"),
    )
