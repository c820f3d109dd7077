"""Your data › Labs: other labs' results beside one's own."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.analysis import sentences
from explorer.analysis.labs import LabResult
from explorer.analysis.result import Result
from explorer.analysis.sites import Sites
from explorer.charts.chart import Chart, Rule, spanning
from explorer.common.words import when
from explorer.sections.data import answer, shared
from explorer.sections.data.distances import Row, distance_chart, judged_row, ranges, rows_axis
from explorer.sections.section import Button, saving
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
    rows = [Row(lab.name, each, "") for lab, each in zip(sites.labs, sites.effects, strict=True) if each]
    if sites.pooled:
        rows.append(Row("Pooled", sites.pooled[0], "", "ink"))
    marks = ranges(rows, scale=100)
    ends = [end for mark in marks for end in (mark.low, mark.high)]
    x = spanning("Difference in points, with its 95% interval", 0, *ends, pad=0.08)
    return Chart(sites.direction, x, rows_axis(rows, 0.6), (Rule("", "null", 0), *marks))


_SAVING = "Write your protocol, verdict and effects for other labs; it holds no rows of data."
SECTION = replace(
    answer.SECTION,
    name="labs",
    title="Labs",
    job=job,
    has_question=False,
    buttons=(
        shared.SAVE_PROTOCOL,
        Button("add_lab", "Add a lab…", "Open another lab's saved result, or its data."),
        saving("save_result", "Save result…", _SAVING),
        saving("save_labs_report", "Save report…", "Write one HTML file with all the labs' results."),
        *shared.WHILE_READING,
    ),
)
