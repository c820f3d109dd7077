"""What the sequential method costs: the most rows, and the far fewer that labs use on average."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.analysis.plan_wording import basis, in_rates, promised, rows_needed
from explorer.charts.chart import Chart, Line, spanning
from explorer.common import InputError, Shape
from explorer.common.arrays import Floats
from explorer.common.words import number, percent, roughly, when
from explorer.sections.plan.rows import Goal, RowCurves, method_lines, planned_sweep, rows_at, unplanned_sweep
from explorer.sections.view import Job, View
from explorer.simulation import Cache, simulate
from explorer.simulation.cache import digest
from explorer.simulation.truths import families
from explorer.testers import Tester
from explorer.workspace.experiment import Experiment

MOST_CELLS = 3000  # beyond, simulating takes long and stopping early gains little
SIMULATED_CELLS = 4000  # in all runs at one distance; a run's mean over all seeds varies little
WORST_SHARES = (0.4, 0.6)  # of the way from the margin to ε; the mean rows have a flat top there
TRUTHS = {"at the worst distance": "here", "at distance 0": "null", "at 2ε": "far"}


def typical(view: View, baseline: float | None, cache: Cache) -> Job:
    experiment, tester, now = view.experiment, view.experiment.tester, Goal.of(view.experiment)
    rho, tuned = promised(tester), cache.get(now, partial(rows_at, now))["tuned"]
    typically = typical_rows(tester) or "With this many categories, stopping early gains little."
    if baseline and takes_baseline(tester.property, tester.domain.shape):
        typically = rows_at_baseline(tester, baseline)
    headline = f"A lab needs {rows_needed(tester)}. {typically}"
    detail = "These settings promise no replicability."
    if rho:
        detail = f"At ε = {number(tester.epsilon)}, labs disagree at most {percent(rho)} of the time,"
        detail += f" over all seeds ({basis(tester)})."
    if not math.isnan(tuned):
        detail += f" Tuned always needs {tuned:,.0f}{when(tester.margin, ', and has no margin')}."
    view = replace(view, headline=headline, detail=f"{detail} {in_rates(tester)}".strip())
    yield replace(view, progress=0, predicted=True, status="Simulating…")
    charts = []
    for axis in ("rho", "n" if experiment.plan_axis == "rho" else experiment.plan_axis):
        swept, means = (yield from planned_sweep(unplanned_sweep(experiment, axis), cache)), []
        for setting, rows in zip(swept.settings, swept.rows[tester.method], strict=True):
            key = "typical", setting, experiment.reference, digest(tester.domain.reference_bytes)
            means.append(cache.get(key, partial(_means_at, experiment, setting, rows)))
            yield None
        charts.append(replace(_chart(tester, swept, np.transpose(means), axis), held=now.held(axis)))
    family = next(iter(families.FAMILIES[tester.property].values()))
    caption = (
        "At a small ρ, a fixed size grows as 1/ρ² and the mean rows only about as 1/ρ. The means are over "
        f"all seeds, simulated on the family “{family.title}”."
    )
    yield replace(view, charts=tuple(charts), caption=caption, status="")


def typical_rows(tester: Tester) -> str:
    worst, null, far = _mean_rows(tester)
    if math.isnan(worst):
        return ""
    farther = when(not math.isnan(far), f", and {roughly(far)} at 2ε")
    return f"On average it uses {roughly(worst)} at the worst distance, {roughly(null)} at 0{farther}."


def takes_baseline(property: str, shape: Shape) -> bool:
    """Whether it compares two groups' rates of one outcome."""
    return (property, shape) in (("closeness", (2,)), ("independence", (2, 2)))


def rows_at_baseline(tester: Tester, baseline: float) -> str:
    """Rare outcomes are settled sooner. For independence, the two groups are taken as equally large."""
    if not (tester.statistic.stops_early and takes_baseline(tester.property, tester.domain.shape)):
        cause = "A baseline rate is for the sequential method, on two groups and two outcomes."
        raise InputError(f"{cause} Choose those, or leave it out.", "baseline")
    is_table = tester.kind.variables == 2
    step = tester.epsilon * (2 if is_table else 1)
    other = baseline + step if baseline + step <= 1 else max(baseline - step, 0)

    def mean_rows(rate: float) -> str:
        rates = np.array([[baseline, 1 - baseline], [rate, 1 - rate]])
        truth = [rates / 2] if is_table else list(rates)
        return roughly(simulate(tester, *truth, runs=200, workers=1).rows.value)

    return (
        f"From a rate of {percent(baseline)}, it uses {mean_rows(baseline)} on average if nothing differs, "
        f"and {mean_rows(other)} against {percent(other)}."
    )


def _means_at(experiment: Experiment, setting: Goal, rows: float) -> list[float]:
    has_no_reference = experiment.reference_from_file and setting.shape != experiment.shape
    if math.isnan(rows) or math.prod(setting.shape) > MOST_CELLS or has_no_reference:
        return [math.nan] * len(TRUTHS)
    sizes: dict[str, Any] = dict(zip(experiment.kind.size_names, setting.shape, strict=True))
    other = replace(
        experiment, **sizes, epsilon=setting.epsilon, rho=setting.rho, solve_for="rows", saved_tester=None
    )
    try:
        return _mean_rows(other.unfixed)
    except InputError:  # no distribution of this size lies as far as ε
        return [math.nan] * len(TRUTHS)


def _mean_rows(tester: Tester) -> list[float]:
    """At each of `TRUTHS`."""
    cells = math.prod(tester.domain.shape)
    path = families.path(next(iter(families.FAMILIES[tester.property])), tester)

    def at(distance: float) -> float:
        if cells > MOST_CELLS or distance > path.reach:
            return math.nan
        runs = int(np.clip(SIMULATED_CELLS // cells, 8, 200))
        return simulate(tester, *path.at(distance), runs=runs, workers=1).rows.value

    middles = [tester.margin + share * (tester.epsilon - tester.margin) for share in WORST_SHARES]
    null = at(0)
    return [max(null, *(at(min(distance, path.reach)) for distance in middles)), null, at(2 * tester.epsilon)]


def _chart(tester: Tester, swept: RowCurves, means: Floats, axis: str) -> Chart:
    lines = method_lines(tester.kind, swept)
    for (name, role), rows in zip(TRUTHS.items(), means, strict=True):
        lines.append(Line(f"Mean {name}", role, swept.places, rows, dashed=True))
    y = spanning(f"Rows {tester.kind.rows_unit}", *(line.y for line in lines), log=True)
    title = {"rho": "Slope −1 against −2: rows by ρ", "n": "Rows by n", "epsilon": "Rows by ε"}[axis]
    return Chart(title, swept.x, y, (*lines, replace(swept.here, label="")))
