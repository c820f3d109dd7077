"""What a scene shows, at its own settings and at others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from explorer.charts.chart import Chart
from explorer.common import InputError
from explorer.export.knobs import Knob
from explorer.sections import registry
from explorer.sections.editing import edited
from explorer.sections.view import FIRST_STEP, View, finished
from explorer.simulation import Cache
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.lessons import Scene
from explorer.workspace.work import Work


def ready(work: Work) -> Work:
    return registry.checked(replace(work, data=work.data or DataSettings()))


def final_view(work: Work, cache: Cache) -> View:
    view = finished(registry.in_front(work).job(ready(work), cache))
    if view.outcome.error:
        raise view.outcome.error
    return view


def view_or_refusal(work: Work, changes: dict[str, object], cache: Cache) -> View:
    """A setting that is refused shows why, as the window would."""
    try:
        return final_view(edited(work, changes), cache)
    except InputError as error:
        return View(work.experiment, str(error))


def as_shown(scene: Scene, view: View, charts: Sequence[Chart] | None = None) -> tuple[View, list[Chart]]:
    """With the scene's choice of plots and of their curves. A choice of controls hides the detail."""
    shown = list(view.still(FIRST_STEP) if charts is None else charts)
    for index, look in enumerate(scene.looks[: len(shown)]):
        shown[index] = replace(shown[index], hidden=frozenset(look.hidden), zoom=look.zoom)
    if scene.plot is not None and scene.plot < len(shown):
        shown = [replace(shown[scene.plot], cell=None)]
    if scene.work and scene.controls is not None and not registry.in_front(scene.work).data:
        view = replace(view, detail="")
    return view, shown


def combinations(work: Work, knobs: Sequence[Knob]) -> Iterator[tuple[dict[str, object], list[int]]]:
    """With the last knob turning fastest: the changes, and the knobs that have no effect there."""
    for places in product(*(range(len(knob.values)) for knob in knobs)):
        changes = {
            knob.name: knob.values[place]
            for knob, place in zip(knobs, places, strict=True)
            if place != knob.start or knob.kind == "buttons"  # any other edit would begin a new tally
        }
        try:
            there = edited(work, changes)
            acting = registry.in_front(there).controls(there)
        except InputError:
            yield changes, []
            continue
        idle = [i for i, knob in enumerate(knobs) if knob.kind != "buttons" and knob.name not in acting]
        yield {name: changes[name] for name in changes.keys() - {knobs[i].name for i in idle}}, idle
