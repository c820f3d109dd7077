"""Plan › What it costs: the rows of each method."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.charts.chart import Chart, Dots, Line, spanning, spot
from explorer.common.settings import Part, setting
from explorer.common.words import percent, when
from explorer.sections.controls import plan_controls
from explorer.sections.plan import moving_rows
from explorer.sections.plan.rows import LARGEST_ORDINARY_ERROR, Goal, RowCurves, method_lines
from explorer.sections.plan.sentences import plan_in_words
from explorer.sections.plan.typical import takes_baseline, typical
from explorer.sections.section import SAVE_PLAN, Section, own_settings
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.simulation.calibration import OWN_METHOD
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

REFERENCE = (
    "The information reference estimates the fewest rows that any replicable test of fixed size needs."
)
NO_ORDINARY_TEST = (
    f"Above ρ = {percent(LARGEST_ORDINARY_ERROR)} there is no ordinary test to compare with: "
    "one that may err so often is little better than a coin flip."
)
ONLY_A_DOT = "Your statistic is calibrated at this setting alone, so it is a dot among the built-in methods."


@dataclass(frozen=True)
class Settings(Part):
    baseline: float | None = setting(
        None,
        "Baseline rate",
        "The outcome's usual rate, such as 4%. A rare one needs fewer rows on average.",
        limits=(1e-6, 1 - 1e-6),
        heading="The plots",
    )


def job(work: Work, cache: Cache) -> Job:
    experiment = work.experiment
    view = plan_in_words(experiment)
    if experiment.tester.statistic.stops_early:
        yield from typical(view, own_settings(Settings, work).baseline, cache)
    else:
        view = replace(view, detail=f"{view.detail} {REFERENCE}".strip())
        caption = when(experiment.method == OWN_METHOD, ONLY_A_DOT)
        if experiment.plan_axis != "rho" and Goal.of(experiment).rho > LARGEST_ORDINARY_ERROR:
            caption = f"{NO_ORDINARY_TEST} {caption}".strip()

        def drawn(swept: RowCurves) -> View:
            return replace(view, charts=_charts(experiment, swept), caption=caption, status="")

        yield from moving_rows.frames(view, experiment, cache, drawn)


def _charts(experiment: Experiment, swept: RowCurves) -> tuple[Chart, ...]:
    kind, x, here, places = experiment.kind, swept.x, swept.here, swept.places
    methods, ordinary = method_lines(kind, swept), swept.rows["ordinary"]
    own: list[Dots] = []
    if experiment.method == OWN_METHOD:
        own.append(spot("Your statistic", OWN_METHOD, here.value, experiment.tester.rows))
    reference = Line("Information reference", "ink", places, swept.rows["reference"], dashed=True)
    heights = [line.y for line in methods] + [dots.y for dots in own]
    y = spanning(f"Rows {kind.rows_unit}", *heights, ordinary, log=True)
    has_ordinary = np.isfinite(ordinary).any()
    cheapest = [Line("Not replicable", "classical", places, ordinary, dashed=True)] if has_ordinary else []
    charts = [Chart(swept.titled("Rows needed"), x, y, (*methods, reference, *cheapest, here, *own))]
    if has_ordinary:
        prices = [replace(line, y=line.y / ordinary) for line in methods]
        y = spanning("× the ordinary rows", 1, *(line.y for line in prices), log=True)
        charts.append(Chart(swept.titled("Against a test that need not replicate"), x, y, (*prices, here)))
    return tuple(replace(chart, held=Goal.of(experiment).held(experiment.plan_axis)) for chart in charts)


def _controls(work: Work) -> list[str]:
    experiment = work.experiment
    has_rate = takes_baseline(experiment.property, experiment.shape)
    if has_rate and experiment.procedure.statistic.stops_early:
        return [*plan_controls(work), "baseline", "plan_axis", "seed"]
    return [*plan_controls(work), "plan_axis", "seed"]


SECTION = Section("costs", "What it costs", "plan", job, _controls, Settings, (SAVE_PLAN,), favourite=0)
