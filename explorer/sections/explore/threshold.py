"""Explore › Threshold: the threshold's law in the user's hands, on the runs that are already there."""

from dataclasses import replace

import numpy as np

from explorer.analysis.plan_wording import proved_errors, upwards
from explorer.charts.chart import Chart, Line
from explorer.common import InputError
from explorer.common.words import percent, when
from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import WORST_BUTTONS, before_slow_runs, frames, summary
from explorer.sections.explore.overlap import overlap_charts
from explorer.sections.section import PAUSE, Button, Section
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.testers import RandomThreshold, Tester
from explorer.workspace.law_settings import AS_PLANNED
from explorer.workspace.work import Work

YOURS, PLANNED = "Your law", "Planned law"


def job(work: Work, cache: Cache) -> Job:
    yield from before_slow_runs(work.experiment, cache)
    exploration = Exploration(work.experiment, cache, rival=work.experiment.unfixed)
    tester, last = exploration.tester, None
    for view in frames(exploration, [], lambda: _frame(exploration)):
        if view and tester.has_proof:
            last = view
            view = replace(
                view, progress=min(view.progress, 0.99), predicted=True, caption="Proving its worst case…"
            )
        yield view
    if last:
        yield replace(last, caption=_proved(tester))


def _frame(exploration: Exploration) -> View:
    tester, planned = exploration.testers
    is_own = tester.laws != planned.laws
    own, before = curves.lines(exploration)[:2]
    lines = [_named(own, YOURS if is_own else PLANNED)]
    if is_own:
        lines.append(_named(before, PLANNED, role="faint", dashed=True, interval=None))
    pile, overlap = overlap_charts(exploration)
    splits, rejections = curves.sweep_charts(exploration, lines, {})
    worst = summaries.worst(exploration, 0, own)
    here = summaries.at_most_half(summaries.here(exploration, 0).disagreement.value)
    kind = (
        "a shared threshold from this band"
        if isinstance(tester.laws[-1], RandomThreshold)
        else "one fixed threshold"
    )
    headline = f"With {kind}, two labs disagree {here} of the time here, and {worst} at the worst distance."
    charts: tuple[Chart, ...] = pile, splits, overlap, rejections
    return replace(
        summary(exploration), headline=headline, detail=_lesson(exploration, own[1], before), charts=charts
    )


def _named(pair: curves.Pair, label: str, **look: object) -> curves.Pair:
    splits, rejections = (replace(line, label=label, **look) for line in pair)  # type: ignore[arg-type]
    return splits, rejections


def _lesson(exploration: Exploration, rejections: Line, planned: curves.Pair) -> str:
    """What the law does, in words that hold for any law."""
    tester, far = exploration.tester, exploration.far
    if tester.laws == exploration.testers[1].laws:
        return (
            "Labs disagree only if the threshold falls between their statistics, and a wide band makes that "
            "rare. Its price is rows: the band must fit between distance 0 and ε. Drag its ends."
        )
    words = f"The planned law's worst is {summaries.worst(exploration, 1, planned)}."
    if len(rejections.x):
        false_alarms, found = np.interp([tester.margin, far], rejections.x, rejections.y)
        where = "at the margin" if tester.margin else "at distance 0"
        words += f" On this family, {percent(false_alarms)} of labs reject {where}"
        words += when(far == tester.epsilon, f", and {percent(1 - found)} accept at ε") + "."
    return words


def _proved(tester: Tester) -> str:
    try:
        proof = tester.proof()
    except InputError as error:
        return str(error)
    assert proof
    split = percent(upwards(proof.disagreement))
    return f"Proved for every distribution: at most {split} disagree. {proved_errors(proof)}."


_LAW = ["law", "band_low", "band_high"]
SECTION = Section(
    "threshold",
    "Threshold",
    "explore",
    job,
    lambda work: [*lab_controls(work), *_LAW, "runs"],
    buttons=(
        PAUSE,
        *WORST_BUTTONS[:1],
        Button(
            "as_planned",
            "Back to the plan",
            "Give the threshold its planned law again.",
            lambda *_: AS_PLANNED,
            is_enabled=lambda work, _: work.experiment.has_own_law or work.experiment.threshold is not None,
        ),
    ),
    is_offered=lambda experiment: experiment.procedure.replicable,
    favourite=2,
    folded=(FOLDED - {"rows"}) | {"property", "n", "n1", "n2", "reference", "rho", "family"},
)
