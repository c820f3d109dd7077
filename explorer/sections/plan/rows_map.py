"""The map: the rows that the method needs over two of n, ε and ρ."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.charts.chart import Axis, Chart, Dots, Line, Mark, Moves, Surface, spot
from explorer.common import Floats
from explorer.common.settings import Part, setting
from explorer.common.words import capitalised, number, percent, when, written
from explorer.sections.controls import plan_controls
from explorer.sections.plan.rows import Goal, planned_rows
from explorer.sections.plan.sentences import wordless_plan
from explorer.sections.plan.terrain import GRIDS, Terrain
from explorer.sections.section import SAVE_PLAN, Section, own_settings
from explorer.sections.view import Job, View, paced
from explorer.simulation import Cache
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

WITHOUT_N = "epsilon-rho"
MOST_CONTOURS = 13
CAPTION = "Each line joins settings that need the same rows. The dot is this setting."
SYMBOLS = {"n": "n", "epsilon": "ε", "rho": "ρ"}
MAPS = {"n-rho": "n and ρ", "n-epsilon": "n and ε", "epsilon-rho": "ε and ρ"}
# A change that each parameter's sentence tries: its words, and its factor.
_TRIED = {"n": ("ten times the categories", 10), "epsilon": ("half the ε", 0.5), "rho": ("half the ρ", 0.5)}


def offered_maps(experiment: Experiment) -> dict[str, str]:
    return {WITHOUT_N: MAPS[WITHOUT_N]} if experiment.reference_from_file else MAPS


@dataclass(frozen=True)
class Settings(Part):
    map_axes: str = setting(
        "n-rho", "Map over", "What the map varies.", choices=MAPS, offered=offered_maps, heading="The plots"
    )


def job(work: Work, cache: Cache) -> Job:
    view, inquiry = wordless_plan(work.experiment), own_settings(Settings, work)
    experiment, offered = view.experiment, offered_maps(view.experiment)
    is_own = experiment.procedure.calibrated
    experiment = experiment.without_code()
    across, up = (inquiry.map_axes if inquiry.map_axes in offered else WITHOUT_N).split("-")
    terrain, now = Terrain.of(experiment, across, up, cache), Goal.of(experiment)
    is_solved = experiment.solve_for == "rows"
    rows = experiment.tester.rows if is_solved else planned_rows(experiment.procedure, now)
    caption = CAPTION + when(len(offered) == 1, " The reference's file fixes n.")
    caption += when(is_own, " This is Tuned's map: your statistic would need a calibration at every place.")
    view = replace(view, headline=_headline(experiment, now, rows), caption=caption)

    def frame() -> View:
        chart = _chart(terrain, now)
        detail, status = _detail(chart, terrain), f"{len(terrain.plans):,} plans"
        return replace(view, charts=(chart,), detail=detail, status=status, progress=terrain.progress)

    key = "last map", experiment.property, experiment.method, now.options, terrain.x, terrain.y
    last: list[Terrain] = cache.get(key, list)
    if last and not terrain.plans and not experiment.tester.margin:  # the theorems know no margin
        chart = _chart(terrain.predicted_from(last[0]), now)
        charts, detail = (replace(chart, title=f"{chart.title}, predicted"),), _detail(chart, terrain)
        yield replace(view, charts=charts, detail=detail, status="Planning…", progress=0, predicted=True)
    survey = terrain.survey()
    while len(terrain.plans) < GRIDS[0] ** 2:
        yield next(survey)
    last[:] = [terrain]
    yield frame()
    if terrain.progress < 1:
        yield from paced(survey, frame)


def _headline(experiment: Experiment, now: Goal, rows: float) -> str:
    domain = f"a table of {written(now.shape)}" if len(now.shape) > 1 else f"{written(now.shape)} categories"
    needs = f"{when(experiment.tester.statistic.stops_early, 'at most ')}{rows:,} rows"
    needs = "more rows than any plan may have" if math.isnan(rows) else needs
    needs += when(experiment.property == "closeness" and not math.isnan(rows), " from each source")
    verb = "needs" if experiment.procedure.replicable else "is given"
    return f"For {domain}, ε = {number(now.epsilon)} and ρ = {percent(now.rho)}, each lab {verb} {needs}."


def _detail(chart: Chart, terrain: Terrain) -> str:
    surface, marker = chart.marks[0], chart.marks[-1]
    assert isinstance(surface, Surface) and isinstance(marker, Dots)
    here, sentences = np.append(marker.x, marker.y), []
    for index, name in enumerate(terrain.names):
        (words, factor), there = _TRIED[name], here.copy()
        there[index] *= factor
        old, new = ((chart.x.share(x), chart.y.share(y)) for x, y in (here, there))
        ratio = surface.at(*new) / surface.at(*old)
        if -1e-9 <= new[index] <= 1 + 1e-9 and math.isfinite(ratio):
            sentences.append(f"{capitalised(words)} would take about {number(ratio, 2)} times the rows.")
    if not terrain.experiment.procedure.replicable:
        sentences.append(
            "χ² promises nothing: these are the rows of Tuned, which it is given for comparison."
        )
    return " ".join(sentences)


def _chart(terrain: Terrain, now: Goal) -> Chart:
    experiment, rows = terrain.experiment, terrain.rows()
    across, up = terrain.names
    label = "Most rows" if experiment.tester.statistic.stops_early else "Rows"
    surface = Surface(label, experiment.method, rows, "Cannot be planned")
    marker = spot("", "here", now.along(across), now.along(up))
    # The third parameter may have been solved for, and must stay as it is when the rows are.
    also = tuple((name, now.along(name)) for name in ("epsilon", "rho") if name not in terrain.names)
    size_name = experiment.kind.size_names[0]
    moves = Moves(size_name if across == "n" else across, up, (*also, ("solve_for", "rows")))
    held = {"n": written(now.shape), "epsilon": number(now.epsilon), "rho": percent(now.rho)}
    at = [f"{SYMBOLS[name]} = {text}" for name, text in held.items() if name not in terrain.names]
    at += [f"n₂ = {size:,}" for size in now.shape[1:] if across == "n"]
    title = (
        f"{experiment.procedure.title}: {label.lower()} {experiment.kind.rows_unit}, at {' and '.join(at)}"
    )
    marks: tuple[Mark, ...] = (surface, *_contours(rows, terrain.x, terrain.y), marker)
    return Chart(title, terrain.x, terrain.y, marks, moves=moves, held=now.held(across, up))


def _contours(rows: Floats, x: Axis, y: Axis) -> list[Line]:
    """The rows fall as ε or ρ rises, so a contour crosses each column once."""
    logs, is_known = np.log(rows), np.isfinite(rows)
    if not is_known.any():
        return []
    levels = _levels(rows[is_known].min(), rows[is_known].max())
    heights, shares = np.full((len(levels), rows.shape[1]), np.nan), np.linspace(0, 1, len(rows))
    for column in np.flatnonzero(is_known.any(axis=0)):
        known = is_known[:, column]
        rising = np.maximum.accumulate(-logs[known, column])
        heights[:, column] = np.interp(-np.log(levels), rising, shares[known], np.nan, np.nan)
    places = np.geomspace(x.low, x.high, rows.shape[1])
    return [
        Line(_in_words(level), "ink", places, y.at(height), contour=True)
        for level, height in zip(levels, heights, strict=True)
    ]


def _levels(least: float, most: float) -> list[int]:
    for factors in ((1, 2, 5), (1, 3), (1,)):
        levels = [factor * 10**power for power in range(12) for factor in factors]
        levels = [level for level in levels if least < level < most]
        if len(levels) <= MOST_CONTOURS:
            break
    return levels


def _in_words(level: int) -> str:
    for size, name in ((10**9, "billion"), (10**6, "million")):
        if level >= size:
            return f"{level // size} {name}"
    return f"{level:,}"


SECTION = Section(
    "map",
    "Map",
    "plan",
    job,
    lambda work: [*plan_controls(work), "map_axes"],
    Settings,
    (SAVE_PLAN,),
    favourite=0,
)
