"""A scene's controls, each with the few values that an exported lesson can hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from explorer.common.sliders import even_stops, stops
from explorer.common.words import number
from explorer.sections.registry import SETTINGS, in_front, value_of
from explorer.sections.view import View
from explorer.workspace.plan_settings import OTHER_SOURCES
from explorer.workspace.work import Work

SLIDER_STOPS = 16, 8, 4  # the most that fit are taken
REACH = 10  # a logarithmic slider runs this far to either side, since its far ends can take minutes
SINGLE_PAIRS, MANY_PAIRS = 10, 1000
Button = tuple[str, list[int | None]]  # its text, and where it leads from each value


@dataclass(frozen=True)
class Knob:
    name: str  # of its setting
    kind: Literal["slider", "choice", "tick", "buttons"]
    values: tuple[Any, ...]
    texts: tuple[str, ...]
    start: int
    buttons: tuple[Button, ...] = ()

    @property
    def title(self) -> str:
        return SETTINGS[self.name].title


def knobs_of(work: Work, view: View, wanted: Sequence[str] | None, most: int) -> tuple[list[Knob], list[str]]:
    """Those that give at most `most` combinations, and the titles of the controls that are left fixed."""
    section = in_front(work)
    names = [name for name in dict.fromkeys(section.controls(work)) if name in SETTINGS]
    if wanted is not None:
        names = [name for name in wanted if name in names]
    else:
        names.sort(key=lambda name: (name != "distance", name in section.folded, not SETTINGS[name].slider))
    for count in SLIDER_STOPS:
        offered = [_stepping(work, view, 3 if names else SINGLE_PAIRS + 1)]
        offered += [knob_for(name, work, view, count) for name in names]
        knobs = [knob for knob in offered if knob]
        if math.prod(len(knob.values) for knob in knobs) <= most:
            break
    kept: list[Knob] = []
    for knob in knobs:
        if math.prod(len(each.values) for each in (*kept, knob)) <= most:
            kept.append(knob)
    live = {knob.name for knob in kept}
    return kept, [SETTINGS[name].title for name in names if name not in live]


def knob_for(name: str, work: Work, view: View, count: int) -> Knob | None:
    """None for what is typed, or has nothing to choose from."""
    declared, experiment, now = SETTINGS[name], work.experiment, value_of(name, work)
    if declared.slider:
        is_open = now is None or name == experiment.solve_for or (name == "distance" and experiment.worst_for)
        now = view.solved.get(name, now) if is_open else now
        low, high = declared.slider(experiment) if callable(declared.slider) else declared.slider
        high = view.limits.get(name) or high
        return None if now is None else _slider(name, low, high, now, count)
    if isinstance(declared.default, bool):
        return Knob(name, "tick", (False, True), ("no", "yes"), int(now))
    titles = {
        value: title for value, title in declared.titles(experiment).items() if value not in OTHER_SOURCES
    }
    if now not in titles or len(titles) < 2:
        return None
    return Knob(name, "choice", tuple(titles), tuple(titles.values()), list(titles).index(now))


def _slider(name: str, low: float, high: float, now: float, count: int) -> Knob | None:
    """With the present value, and about `count` round ones."""
    if low == 0:
        places = even_stops(high, count)
    else:
        leading = (
            ("10", "15", "20", "30", "50", "70")
            if count > 16
            else ("10", "20", "50")
            if count > 4
            else ("10",)
        )
        near = (each for each in stops(low, high) if now / REACH <= each <= now * REACH)
        places = [each for each in near if f"{each:.1e}"[:3].replace(".", "") in leading]
    values = sorted({*places, now})
    if len(values) < 2:
        return None
    return Knob(name, "slider", tuple(values), tuple(number(each, 4) for each in values), values.index(now))


def _stepping(work: Work, view: View, singles: int) -> Knob | None:
    """Through an algorithm's steps, or from one pair of labs to the next."""
    if "step" in view.limits:
        steps = tuple(range(int(view.limits["step"]) + 1))
        buttons = ("◂ Step back", [None, *steps[:-1]]), ("Step on ▸", [*steps[1:], None])
        texts = tuple(f"{step + 1} of {len(steps)}" for step in steps)
        return Knob("step", "buttons", steps, texts, min(value_of("step", work), steps[-1]), buttons)
    if not view.film:
        return None
    first, most = value_of("pairs", work), (SETTINGS["pairs"].limits or (0, 0))[1]
    if first + MANY_PAIRS > most:
        return None
    pairs = (*range(first, first + singles), first + MANY_PAIRS)
    drawing: tuple[Button, ...] = (
        ("Draw one pair", [*range(1, singles), None, None]),
        ("Draw many", [*[singles] * singles, None]),
        ("Reset", [None, *[0] * singles]),
    )
    return Knob("pairs", "buttons", pairs, tuple(f"{each:,}" for each in pairs), 0, drawing)
