"""Explore › Many runs: the statistic, pairs of labs, and the rates by distance."""

from dataclasses import replace

from explorer.sections.controls import FOLDED, lab_controls
from explorer.sections.explore import curves, summaries
from explorer.sections.explore.exploration import Exploration
from explorer.sections.explore.frames import WORST_BUTTONS, before_slow_runs, frames, summary
from explorer.sections.explore.statistics import upper_charts
from explorer.sections.section import PAUSE, RESET, STEP, Button, Section, has_view
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.pins import with_every_method
from explorer.workspace.work import Work


def job(work: Work, cache: Cache) -> Job:
    experiment = work.experiment
    yield from before_slow_runs(experiment, cache)
    exploration = Exploration(experiment, cache)
    ghosts = [Exploration(pin, cache, with_rival=False) for pin in experiment.pinned]
    yield from frames(exploration, [ghost.work for ghost in ghosts], lambda: _frame(exploration, ghosts))


def _frame(exploration: Exploration, ghosts: list[Exploration]) -> View:
    lines, pinned = curves.lines(exploration), [curves.lines(ghost)[0] for ghost in ghosts]
    named = dict(zip(summaries.pin_names(exploration.experiment), pinned, strict=True))
    return replace(
        summary(exploration, ghosts, lines),
        charts=(*upper_charts(exploration), *curves.sweep_charts(exploration, lines, named)),
        table=summaries.comparison([exploration, *ghosts], [lines[0], *pinned]) if ghosts else None,
        stretched=1,
    )


def _every_method(work: Work, view: View | None) -> dict[str, object]:
    assert view
    return {"pinned": with_every_method(work.experiment, view.solved).pinned}


def _has_pins(work: Work, view: View | None) -> bool:
    return bool(work.experiment.pinned)


_COMPARING = "Pin the other methods, each with the rows that it needs for this ε and ρ."
_PINS = (
    Button("compare", "Compare methods", _COMPARING, _every_method, is_enabled=has_view),
    Button(
        "pin",
        "Pin",
        "Keep these curves to compare with.",
        lambda work, _: {"pinned": work.experiment.pin().pinned},
        is_enabled=has_view,
    ),
    Button("name_pin", "Name a pin…", "Choose what pinned curves are called.", is_shown=_has_pins),
    Button("unpin", "Unpin", "Remove the pinned curves.", lambda *_: {"pinned": ()}, _has_pins),
)
SECTION = Section(
    "many-runs",
    "Many runs",
    "explore",
    job,
    lambda work: [*lab_controls(work), "hold_seed", "runs"],
    buttons=(
        PAUSE,
        STEP,
        RESET,
        *WORST_BUTTONS,
        *(replace(each, in_scenes="pinned", is_on_top=True) for each in _PINS),
    ),
    favourite=2,
    folded=FOLDED,
)
