"""Explore › Threshold: the threshold's law in the user's hands, on the runs that are already there."""

from dataclasses import astuple, replace

import numpy as np

from explorer.analysis.plan_wording import upwards
from explorer.charts.chart import Line, Rule
from explorer.common import InputError
from explorer.common.words import percent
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

YOURS, PLANNED = "Your band", "Planned band"
LESSON = (
    "Labs disagree only if the threshold falls between their statistics, and a wide band makes that rare. "
    "But a band that reaches into the grey or the blue pile gives wrong verdicts, and only more rows move "
    "those apart. Drag the pink handles."
)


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
    if not tester.promised_rho:
        asked = Rule(f"Asked for: {percent(tester.rho)}", "ink", tester.rho, horizontal=True)
        splits = replace(splits, marks=(*splits.marks, asked))
    is_random = isinstance(tester.laws[-1], RandomThreshold)
    headline = "With a shared threshold from this band" if is_random else "With one fixed threshold"
    headline += f", two labs disagree up to {summaries.worst(exploration, 0, own)} of the time."
    return replace(
        summary(exploration),
        headline=headline + _errors(exploration, own[1]),
        detail=LESSON,
        charts=(pile, splits, overlap, rejections),
    )


def _named(pair: curves.Pair, label: str, **look: object) -> curves.Pair:
    splits, rejections = (replace(line, label=label, **look) for line in pair)  # type: ignore[arg-type]
    return splits, rejections


def _errors(exploration: Exploration, rejections: Line) -> str:
    """On this family, if it reaches ε."""
    tester = exploration.tester
    if not len(rejections.x) or rejections.x[-1] < tester.epsilon:
        return " That is as far as this family reaches."
    false_alarms, found = np.interp([tester.margin, tester.epsilon], rejections.x, rejections.y)
    return f" Of single labs, {percent(false_alarms)} falsely reject and {percent(1 - found)} falsely accept."


def _proved(tester: Tester) -> str:
    try:
        proof = tester.proof()
    except InputError as error:
        return str(error)
    assert proof
    split, rejects, misses = (percent(upwards(each)) for each in astuple(proof.bounds))
    proved = f"at most {split} disagree, {rejects} falsely reject and {misses} falsely accept"
    return f"That is one family. Proved for every distribution: {proved}."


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
