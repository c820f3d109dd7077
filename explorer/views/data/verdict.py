"""The Your data page: a verdict and its reasons."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.analysis.contributions import Contributions, contributions
from explorer.analysis.plan_wording import plan_settings
from explorer.common import words
from explorer.common.words import in_a_line, when
from explorer.testers.results import Stage
from explorer.views.charts import Axis, Bars, Chart, Dots, Line, Rule, Span, from_zero, spanning
from explorer.views.thresholds import law_ends, law_marks
from explorer.views.view import Table, View
from explorer.workspace.experiment import Experiment

SHOWN_BARS = 6
SHOWN_WARNINGS = 2
FARTHEST = 5  # in widths of the threshold's band; a statistic beyond would squeeze the band to a line


def verdict_view(analysis: Analysis, experiment: Experiment) -> View:
    headline, tester, parts = analysis.sentence(), analysis.protocol.tester, contributions(analysis)
    columns: dict[str, Any] = dict(zip(tester.kind.count_titles, parts.counts, strict=True))
    columns |= {"Expected": parts.expected, "Residual (σ)": parts.residual, "% of χ²": 100 * parts.share}
    rows = zip(parts.labels, *(column.tolist() for column in columns.values()), strict=True)
    stages = (
        [_stage_chart(analysis, *each) for each in enumerate(analysis.verdict.stages)]
        if analysis.verdict
        else []
    )
    if tester.statistic.stops_early:
        stages = [_look_chart(analysis)]
    return View(
        experiment,
        headline,
        f"{analysis.reason()} {analysis.promise()} The data's own distance is "
        f"{words.number(parts.distance, 2)}, noise included. {analysis.chi_square_sentence()}",
        (*stages, _largest(parts, tester.kind.count_titles[0])),
        caption=" ".join(note.text for note in analysis.warnings()[:SHOWN_WARNINGS]),
        table=Table(("Category", *columns), tuple(rows)),
        parameters=f"{in_a_line(plan_settings(tester))}; seed: {analysis.protocol.seed}.",
        solved={"rows": tester.rows} | tester.statistic.constants(),
        subject=analysis,
    )


def _look_chart(analysis: Analysis) -> Chart:
    tester, look = analysis.protocol.tester, analysis.look
    low, high = max(look.low, 0), min(look.high, 1)
    x = Axis("Distance from the null", 0, 1.15 * max(high, tester.epsilon))
    marks = (
        Span("", "null", 0, tester.margin, when(tester.margin, "margin")),
        Span("", "far", tester.epsilon, x.high, "ε or more"),
        Line("Where it would end", tester.method, np.array([low, high]), np.full(2, 0.5)),
        Dots("Now", tester.method, np.array([look.statistic]), np.array([0.5]), symbol="big"),
        Rule(f"This seed's threshold: {words.number(look.threshold)}", "threshold", look.threshold),
    )
    return Chart("The distance against its threshold", x, Axis("", 0, 1, ticks=()), marks)


def _stage_chart(analysis: Analysis, index: int, stage: Stage) -> Chart:
    law = analysis.protocol.tester.laws[index]
    low, high = law_ends(law, stage.threshold)
    low = min(low, 0)
    fits = stage.statistic <= low + FARTHEST * (high - low)
    farthest = stage.statistic if fits else 1.5 * high
    x = spanning(f"Statistic: {words.subscripted(stage.name)}", low, high, farthest, pad=0.14)
    shown = stage.statistic if fits else x.high
    marks, height = law_marks(law)
    label = f"Your data: {words.number(stage.statistic, 4)}" + when(not fits, ", off the scale")
    sides = Span("", "", x.low, stage.threshold, "accept"), Span("", "", stage.threshold, x.high, "reject")
    threshold = Rule(f"This seed: {words.number(stage.threshold, 4)}", "threshold", stage.threshold)
    y = Axis("Density of thresholds", 0, 1.35 * height or 1, ticks=())
    data = Dots(label, "here", np.array([shown]), np.array([0.6 * y.high]), np.zeros(1), "big")
    is_alone = len(analysis.protocol.tester.laws) == 1
    title = "The statistic against its threshold" if is_alone else f"Stage {index + 1}"
    return Chart(title, x, y, (*marks, *sides, threshold, data))


def _largest(parts: Contributions, title: str) -> Chart:
    shown = slice(SHOWN_BARS)
    labels, observed, expected = parts.labels[shown], parts.counts[0][shown], parts.expected[shown]
    edges = np.arange(len(labels) + 1) - 0.5
    bars = Bars(title, "here", edges, observed, "separate", labels)
    ticks = tuple(enumerate(label.replace(" × ", "\n", 1) for label in labels))
    x = Axis("Category", edges[0], edges[-1], ticks=ticks)
    marks = bars, replace(bars, label="Expected", role="null", heights=expected, style="outline")
    return Chart("The categories that contribute most", x, from_zero("Rows", observed, expected), marks)
