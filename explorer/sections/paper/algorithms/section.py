"""Paper › Algorithms: runs one test while recording, and shows one step of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from explorer.charts.chart import Listing
from explorer.common.settings import Part, setting
from explorer.common.words import when
from explorer.sections.controls import lab_controls
from explorer.sections.explore.frames import without_sweep
from explorer.sections.paper.algorithms import algorithm_1, algorithm_2, algorithm_3, flattening, sums
from explorer.sections.paper.algorithms.pictures import Run, Step
from explorer.sections.paper.statements import outside_range, stated
from explorer.sections.section import PAUSE, Button, Section, own_settings
from explorer.sections.view import Job, View
from explorer.simulation import Cache, Truths
from explorer.simulation.real_labs import run_lab
from explorer.testers import randomness, trace
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

# By the name of a statistic: the walks through it, by their titles.
WALKS: dict[str, dict[str, Callable[[Run], Iterable[Step]]]] = {
    "Algorithm 3": {"Algorithm 3": algorithm_3.steps},
    "Algorithm 2": {"Algorithm 2": algorithm_2.steps, "Algorithm 1": algorithm_1.steps},
}
SMALL = {"n": 8, "n1": 3, "n2": 2, "epsilon": 0.4, "rho": 0.3, "distance": 0.25, "solve_for": "rows"}
INSIDE = "Inside Algorithm 2"
LARGE_SAMPLE = 5000


def _parts(experiment: Experiment) -> dict[str, str]:
    walks = list(WALKS.get(experiment.procedure.statistic.name, ()))
    return {title: title for title in ([*walks, INSIDE] if "Algorithm 2" in walks else walks)}


@dataclass(frozen=True)
class Settings(Part):
    step: int = setting(0, "Step", "From 0. Past the end, it means the last.", limits=(0, 20))
    algorithm: str = setting("Algorithm 2", "Algorithm", "The one to follow.", offered=_parts)


def _is_stepping(work: Work, view: View | None = None) -> bool:
    return own_settings(Settings, work).algorithm != INSIDE or INSIDE not in _parts(work.experiment)


def job(work: Work, cache: Cache) -> Job:
    if _is_stepping(work):
        exploration, blank = yield from without_sweep(work.experiment, cache)
        yield step_view(blank, exploration.truths, own_settings(Settings, work))
    else:
        yield from flattening.job(work.experiment, cache)


def recorded_run(experiment: Experiment, truths: Truths) -> Run:
    """Of lab A of the first pair in Two labs."""
    tester, seed = experiment.tester, experiment.seed
    truth = truths.at(tester, experiment.true_distance)
    counts, _ = run_lab(tester, truth, seed, randomness.sampling_stream(seed, 0))
    with trace.recording() as notes:
        verdict = tester.test(*counts, seed=seed)
    return Run(tester, counts, verdict, notes)


def step_view(view: View, truths: Truths, inquiry: Settings) -> View:
    experiment = view.experiment
    key = "recorded", truths.key, experiment.tester, experiment.true_distance, experiment.seed
    run = truths.cache.get(key, lambda: recorded_run(experiment, truths))
    walks = WALKS.get(run.tester.statistic.name, {run.tester.statistic.name: sums.steps})
    title = inquiry.algorithm if inquiry.algorithm in walks else next(iter(walks))
    steps = list(walks[title](run))
    index = min(inquiry.step, len(steps) - 1)
    listing = Listing([each.entry for each in steps], index)
    is_large = run.tester.rows > LARGE_SAMPLE and not experiment.reference_file and not experiment.statistic
    return replace(
        view,
        headline=steps[index].headline,
        footnote=when(run.tester.method == "paper", outside_range(run.tester)),
        charts=stated(title, listing, *steps[index].charts),
        parameters=f"{view.parameters}.",
        limits=view.limits | {"step": len(steps) - 1},
        offers=(("Use a small sample", SMALL | {"margin": 0.0}),) if is_large else (),
        status=f"Step {index + 1} of {len(steps)}"
        + when(any(each.entry.departure for each in steps), ".  † departs from the paper"),
    )


def _stepping(name: str, text: str, tip: str, change: int) -> Button:
    def target(work: Work, view: View | None) -> int | None:
        last = int(view.limits.get("step", 0)) if view else 0
        step = min(own_settings(Settings, work).step, last) + change
        return step if 0 <= step <= last else None

    def is_enabled(work: Work, view: View | None) -> bool:
        return target(work, view) is not None

    return Button(name, text, tip, lambda work, view: {"step": target(work, view)}, _is_stepping, is_enabled)


SECTION = Section(
    "algorithms",
    "Algorithms",
    "paper",
    job,
    lambda work: lab_controls(work) if _is_stepping(work) else [*lab_controls(work), "runs"],
    Settings,
    (
        _stepping("earlier", "◂ Step back", "The step before.", -1),
        _stepping("later", "Step on ▸", "The next step of the algorithm.", 1),
        replace(PAUSE, is_shown=lambda work, _: not _is_stepping(work)),
    ),
    tabs="algorithm",
)
