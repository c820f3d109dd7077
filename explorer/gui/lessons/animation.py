"""An animated GIF, of Two labs or of one slider's sweep."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from explorer.charts.chart import Chart
from explorer.charts.figure_options import FigureOptions
from explorer.common import InputError, checks, writing
from explorer.common.settings import settings_of
from explorer.common.words import number
from explorer.export.knobs import knob_for
from explorer.export.scene_frames import as_shown, final_view, ready, view_or_refusal
from explorer.gui.plots.figure import Figure
from explorer.sections.editing import edited
from explorer.sections.registry import SETTINGS, in_front
from explorer.sections.view import View
from explorer.simulation import Cache
from explorer.workspace.lessons import Scene
from explorer.workspace.work import Work

PAIRS = "pairs"
SLOW_PAIRS, QUICK_PAIRS, MOMENTS = 3, 27, 14  # the slow pairs are shown moment by moment
SLIDER_STOPS = 30
MOMENT_MS, STOP_MS, PAUSE_MS, END_MS = 110, 330, 1100, 3000
Shot = tuple[float, View, Sequence[Chart] | None, int]  # the share done, what to draw, and for how long


def movable(work: Work) -> dict[str, str]:
    """The titles of what can move, by name, with the likeliest first."""
    section = in_front(work)
    names = [name for name in section.controls(work) if name in SETTINGS and SETTINGS[name].slider]
    names.sort(key=lambda name: name != "distance")
    pairs = {PAIRS: "Pairs of labs, one after another"} if PAIRS in settings_of(section.settings) else {}
    if not (pairs or names):
        raise InputError("This section has no slider to move. Choose another.")
    return pairs | {name: SETTINGS[name].title for name in names}


def write_animation(
    scene: Scene, moving: str | None, options: FigureOptions, path: Path, cache: Cache
) -> Iterator[float]:
    """Yields the share that is done. Without `moving`, it takes the pairs, or the first slider."""
    from PIL import Image

    assert scene.work
    work = ready(scene.work)
    offered = movable(work)
    chosen = [name for name in offered if name == PAIRS or name in (scene.controls or ())]
    moving = checks.choice(moving or [*chosen, *offered][0], "animate", offered)
    images, times = [], []
    for share, whole, charts, milliseconds in (
        _pairs(work, cache) if moving == PAIRS else _sweep(work, moving, cache)
    ):
        view, shown = as_shown(scene, replace(whole, detail="", caption="", footnote=""), charts)
        figure = Figure.of_page(view, shown, options)
        images.append(Image.open(io.BytesIO(figure.png(sharpness=1))).convert("RGB"))
        times.append(milliseconds)
        yield share
    size = max(image.width for image in images), max(image.height for image in images)
    frames = [Image.new("RGB", size, "white") for _ in images]
    for frame, image in zip(frames, images, strict=True):  # so that the plots hold still as a headline wraps
        frame.paste(image, (0, size[1] - image.height))
    with writing.replacing(path) as scratch:
        frames[0].save(
            scratch, save_all=True, append_images=frames[1:], duration=[*times[:-1], END_MS], loop=0
        )


def _pairs(work: Work, cache: Cache) -> Iterator[Shot]:
    total = SLOW_PAIRS + QUICK_PAIRS
    for pair in range(total):
        view = final_view(edited(work, {PAIRS: pair + 1}), cache)
        assert view.film
        count = MOMENTS if pair < SLOW_PAIRS else 1
        for moment in range(1, count + 1):
            headline, charts = view.film(pair + moment / count)
            wait = STOP_MS if count == 1 else PAUSE_MS if moment == count else MOMENT_MS
            yield pair / total, replace(view, headline=headline), charts, wait


def _sweep(work: Work, name: str, cache: Cache) -> Iterator[Shot]:
    first = final_view(work, cache)
    knob = knob_for(name, work, first, SLIDER_STOPS)
    if knob is None or not first.charts:
        raise InputError(f"{SETTINGS[name].title} has no range here. Choose another slider.", "animate")
    tally = {PAIRS: first.moment} if first.film else {}
    for index, value in enumerate(knob.values):
        view = view_or_refusal(work, {name: value} | tally, cache)
        if view.charts:
            titled = replace(view.experiment, title=f"{knob.title}: {number(value, 4)}")
            yield index / len(knob.values), replace(view, experiment=titled), None, STOP_MS
