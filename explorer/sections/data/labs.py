"""Your data › Labs: other labs' results beside one's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis import sentences
from explorer.analysis.labs import LabResult
from explorer.analysis.result import Result
from explorer.analysis.sites import Sites
from explorer.charts.chart import Axis, Chart, Ranges, Rule, estimate_arrays, spanning
from explorer.common.words import shortened, when
from explorer.sections.data import answer, shared
from explorer.sections.data.distances import LONGEST_NAME, distance_chart, judged_row
from explorer.sections.section import Button
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.work import Work


def job(work: Work, cache: Cache) -> Job:
    view = yield from answer.answered(work, cache)
    others = [lab for lab in view.outcome.labs if isinstance(lab, LabResult)]
    yield labs_view(view, view.subject, others) if view.subject else view


def labs_view(verdict: View, own: Result, others: Sequence[LabResult]) -> View:
    sites = Sites([own.for_other_labs("Your data"), *others], own.crosstab.categories[own.found.category])
    rows = [judged_row(lab.name, lab.distance, lab.reject) for lab in sites.labs]
    charts = [distance_chart("Each lab's distance and verdict", rows, own.tester, own.protocol.seed)]
    if any(sites.effects):
        charts.insert(0, _forest(sites))
    detail = "Add another lab's saved result or its data, or save yours for them."
    if others:
        judged = f"All were judged under protocol {own.protocol.fingerprint()}. {sentences.promise(own)}"
        detail = f"{sites.pooled_in_words()}\n{judged}".strip()
    exploring = [lab.name for lab in others if lab.settings_tried > 1]
    caution = when(exploring, f"Exploratory, so the promise may not apply: {', '.join(exploring)}.")
    return replace(
        verdict,
        headline=sites.headline(),
        detail=detail,
        caption=f"{verdict.caption} {caution}".strip(),
        charts=tuple(charts),
        table=sites.table(),
        second_table=None,
        footnote="",
        offers=(),
    )


def _forest(sites: Sites) -> Chart:
    named = [(lab.name, effect) for lab, effect in zip(sites.labs, sites.effects, strict=True) if effect]
    places = -np.arange(len(named) + 1.0)
    marks = [
        Ranges(
            "",
            "here",
            places[:-1],
            *(100 * each for each in estimate_arrays([effect for _, effect in named])),
        )
    ]
    if sites.pooled:
        named.append(("Pooled", sites.pooled[0]))
        marks.append(
            Ranges("", "ink", places[-1:], *(100 * each for each in estimate_arrays([sites.pooled[0]])))
        )
    x = spanning(
        "Difference in points, with its 95% interval",
        0,
        *(end for mark in marks for end in (mark.low, mark.high)),
        pad=0.08,
    )
    ticks = tuple((-float(index), shortened(name, LONGEST_NAME)) for index, (name, _) in enumerate(named))
    y = Axis("", 0.4 - len(named), 0.6, ticks=ticks)
    return Chart(sites.direction, x, y, (Rule("", "null", 0), *marks))


_SAVING = "Write your protocol, verdict and effects for other labs; it holds no rows of data."
SECTION = replace(
    answer.SECTION,
    name="labs",
    title="Labs",
    job=job,
    buttons=(
        shared.SAVE_PROTOCOL,
        Button("add_lab", "Add a lab…", "Open another lab's saved result, or its data."),
        shared.saving("save_result", "Save result…", _SAVING),
        shared.saving("save_labs_report", "Save report…", "Write one HTML file with all the labs' results."),
        *shared.WHILE_READING,
    ),
)
