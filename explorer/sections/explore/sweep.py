"""Explore › Sweep: any setting along x, and another as curves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.common import InputError
from explorer.common.settings import Part, setting, settings_of
from explorer.common.words import counted, in_a_line, number, percent, when
from explorer.sections import wording
from explorer.sections.controls import FOLDED, PICTURE, lab_controls
from explorer.sections.explore.summaries import at_most_half
from explorer.sections.explore.sweep_chart import CURVE_ROLES, HEIGHTS, height_of, sweep_chart
from explorer.sections.section import Button, Section, is_working, own_settings, saving
from explorer.sections.view import Job, View, paced, planned_values
from explorer.simulation import Cache
from explorer.workspace.experiment import SWEPT, Experiment
from explorer.workspace.plan_settings import OTHER_SOURCES
from explorer.workspace.sweep_grid import (
    AT_EPSILON,
    WORST,
    Combination,
    Row,
    combinations,
    measured,
    typed_values,
)
from explorer.workspace.work import Work

MOST_CURVES = len(CURVE_ROLES)
USUAL_ENDS = {"epsilon": (0.02, 0.4), "rho": (0.02, 0.4), "n": (2, 10_000), "alpha": (0.001, 0.2)}
DISTANCES: dict[str, float | str] = {"worst": WORST, "false-rejection": 0.0, "false-acceptance": AT_EPSILON}
_EMPTY = "Type numbers such as 10, 100, 1000, or names such as tuned, paper."


@dataclass(frozen=True)
class Settings(Part):
    sweep_values: str = setting("", "Its values", f"The places along x. {_EMPTY}", example="a usual choice")
    sweep_curves: str = setting(
        "method",
        "A curve for each",
        "The setting that tells the curves apart.",
        choices={"": "", **SWEPT},
        offered=lambda experiment: {"": "Just one curve"} | experiment.sweepable(),
        clears="curve_values",
    )
    curve_values: str = setting("", "Its values", f"One for each curve. {_EMPTY}", example="a usual choice")
    sweep_height: str = setting("disagreement", "Along y", "What is measured.", choices=HEIGHTS)


class Swept(NamedTuple):
    """What a sweep's numbers are of."""

    axes: dict[str, list[Any]]  # any curves' first, and then x
    distance: float | str | None  # unless it is an axis
    rows: list[Row]  # those that are finished


def job(work: Work, cache: Cache) -> Job:
    experiment, asked = replace(work.experiment, pinned=()), own_settings(Settings, work)
    axes = _axes(experiment, asked)
    distance = _distance(experiment, asked.sweep_height, axes)
    places = combinations(axes)
    base = replace(experiment, distance=0.0, worst_for="")
    grid = [Combination(_at(base, each), each.get("distance", distance)) for each in places]
    known: list[Row] = [cache.get(("sweep", each), dict) for each in grid]
    missing = [index for index, row in enumerate(known) if not row]

    varied = _varied(axes)
    fixed = {name: text for name, text in wording.settings(experiment).items() if name not in varied}

    def working() -> Iterator[None]:
        for found in measured([grid[index] for index in missing]):
            if found:
                known[missing[found[0]]].update(found[1])
            yield

    def frame() -> View:
        done = [row for row in known if row]
        chart = sweep_chart(experiment, asked.sweep_height, axes, list(zip(places, known, strict=True)))
        problems = [row["problem"] for row in done if row["problem"]]
        return View(
            work.experiment,
            _headline(asked.sweep_height, done),
            _detail(experiment, asked.sweep_height, distance, axes),
            (chart,),
            caption=f"{counted(len(problems), 'point')} left out. {problems[0]}" if problems else "",
            parameters=f"{in_a_line(fixed)}.",
            solved=planned_values(experiment.tester) | {"distance": experiment.true_distance},
            status=f"{len(done):,} of {counted(len(grid), 'point')}",
            progress=len(done) / len(grid),
            predicted=not done,
            subject=Swept(axes, distance, done),
        )

    yield frame()
    yield from paced(working(), frame)


def _at(experiment: Experiment, place: dict[str, Any]) -> Experiment:
    """Choosing a reference in the panel may bring its usual n, but a sweep varies nothing else."""
    held = {"n": experiment.shape[0]} if "reference" in place else {}
    return experiment.edited(**held | {name: value for name, value in place.items() if name != "distance"})


def _varied(axes: dict[str, list[Any]]) -> set[str]:
    """As `wording.settings` names them. Rows and the distance follow from the others."""
    names = {"epsilon": "ε", "rho": "ρ", "n1": "n", "n2": "n", "family": "truth"}
    return {names.get(name, name) for name in axes} | {"rows", "distance"}


def _axes(experiment: Experiment, asked: Settings) -> dict[str, list[Any]]:
    if experiment.sweep not in experiment.sweepable():
        raise InputError(f"{SWEPT[experiment.sweep]} does not apply here. Choose another setting.", "sweep")
    along, curves, axes = experiment.sweep, asked.sweep_curves, {}
    if curves in experiment.sweepable() and curves != along:
        axes[curves] = _values(experiment, curves, asked.curve_values, "curve_values")
        if len(axes[curves]) > MOST_CURVES:
            cause = f"At most {MOST_CURVES} curves can be told apart."
            raise InputError(f"{cause} Give fewer values.", "curve_values")
    return axes | {along: _values(experiment, along, asked.sweep_values, "sweep_values")}


def _values(experiment: Experiment, name: str, text: str, control: str) -> list[Any]:
    declared, is_curves = settings_of(Experiment)[name], control == "curve_values"
    offered = [each for each in declared.titles(experiment) if each not in OTHER_SOURCES]
    if not text.strip():
        values = offered[:MOST_CURVES] if is_curves else offered
        values = values or _usual(experiment, name, 3 if is_curves else 13)
        return [each for each in values if name != "method" or not _is_slow(experiment, each)]
    try:
        values = list(dict.fromkeys(typed_values(text, declared)))
    except InputError as error:
        raise InputError(str(error), control) from error
    if offered and (unknown := [each for each in values if each not in offered]):
        raise InputError(f"There is no “{unknown[0]}”. Choose from: {', '.join(offered)}.", control)
    return values if offered or is_curves else sorted(values)


def _is_slow(experiment: Experiment, method: str) -> bool:
    """Algorithm 2 and a loaded statistic join a sweep only if they are chosen."""
    other = experiment.methods[method]
    return method != experiment.method and (other.calibrated or len(other.statistic.stages) > 1)


def _usual(experiment: Experiment, name: str, count: int) -> list[Any]:
    tester = experiment.tester
    if name in ("distance", "margin"):
        top = min(1.25 * tester.epsilon, experiment.path.reach) if name == "distance" else tester.epsilon / 2
        values = top * np.linspace(0, 1, 2 * count - 1 if count > 3 else count) ** 1.5
    else:
        ends = USUAL_ENDS | {"rows": (tester.rows / 16, 4 * tester.rows)}
        low, high = ends.get(name, (2, 32))
        values = np.geomspace(low, high, count)
    limits = settings_of(Experiment)[name].limits
    assert limits
    rounded = [max(float(f"{value:.2g}"), limits[0]) for value in values]
    return list(dict.fromkeys(map(round, rounded) if isinstance(limits[0], int) else rounded))


def _distance(experiment: Experiment, height: str, axes: dict[str, list[Any]]) -> float | str | None:
    if height != "disagreement" and "distance" in axes:
        cause = f"{HEIGHTS[height]} does not vary with the distance."
        raise InputError(f"{cause} Sweep another setting, or choose Disagreement.", "sweep_height")
    if height == "disagreement":
        return None if "distance" in axes else experiment.true_distance
    return DISTANCES.get(height)


def _headline(height: str, done: list[Row]) -> str:
    values = [height_of(height, row)[0] for row in done if not row["problem"]]
    if not values:
        return "No point has a result." if done else "Sweeping…"
    if height == "rows":
        return f"Over these settings, a lab needs from {min(values):,} to {max(values):,} rows."
    shown = percent if height.startswith("false") else at_most_half
    low, high = shown(min(values)), shown(max(values))
    return f"Over these settings, {HEIGHTS[height].lower()} runs from {low} to {high}."


def _detail(
    experiment: Experiment, height: str, distance: float | str | None, axes: dict[str, list[Any]]
) -> str:
    words = "Each point is planned anew"
    if experiment.solve_for not in ("nothing", *axes):
        words += ", and has its own " + {"rows": "rows", "epsilon": "ε", "rho": "ρ"}[experiment.solve_for]
    if height == "rows":
        return f"{words}. For Sequential they are the most that a lab can need, and χ² is given Tuned's."
    where = {WORST: "at its family's worst distance", AT_EPSILON: "at distance ε", None: "at its distance"}
    place = f"at distance {number(distance)}" if isinstance(distance, float) else where[distance]
    simulated = f"It is simulated {experiment.runs:,} times {place}, over all seeds"
    return f"{words}. {simulated}. Bands are 95% intervals."


def _controls(work: Work) -> list[str]:
    asked = own_settings(Settings, work)
    own = ["sweep", "sweep_values", "sweep_curves", when(asked.sweep_curves, "curve_values"), "sweep_height"]
    unused = {PICTURE, work.experiment.sweep, asked.sweep_curves}
    if asked.sweep_height != "disagreement":
        unused.add("distance")
    return [*filter(None, own), *(name for name in (*lab_controls(work), "runs") if name not in unused)]


_BUTTONS = (
    Button("stop", "Cancel", "Stop, and keep the points so far.", is_enabled=is_working),
    saving("save_sweep", "Save CSV…", "Write every point, with all its settings."),
)
SECTION = Section("sweep", "Sweep", "explore", job, _controls, Settings, _BUTTONS, folded=FOLDED - {"method"})
