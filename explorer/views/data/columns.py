"""The All columns section: two tables' columns ranked by distance, and one of them in full."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.common.words import in_a_line, named, number
from explorer.simulation import Cache
from explorer.tables import preview
from explorer.tables.columns.reading import read_columns
from explorer.views.charts import Chart, Dots, Rule, Words
from explorer.views.data.background import BackgroundReader
from explorer.views.data.distances import Row, distance_chart
from explorer.views.data.verdict import shares_chart
from explorer.views.view import Job, View
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry

MOST_RANKED = 12  # in the picture; the table has all
FARTHEST = 3  # times ε; a greater distance is written out, or it would squeeze the rest
ROLES = {"changed": "far", "steady": "null", "undecided": "here"}
INVITATION = "Which columns changed? Open two tables, or one and choose the column that splits it."


def all_columns(experiment: Experiment, cache: Cache, inquiry: Inquiry = USUAL, *, data: DataSettings) -> Job:
    protocol, sources = data.table_protocol, data.sources
    options = replace(data.options, columns=(), shape=None, count_column=None)
    options = options if len(sources) == 1 else replace(options, group_column=None, groups=())
    options = protocol.reading(options, len(sources)) if protocol else options
    names = preview(sources[0], options).columns if len(sources) == 1 else ()
    yield (waiting := View(experiment, INVITATION, splitters=names, predicted=True))
    if not sources or (len(sources) == 1 and not options.group_column):
        return
    asked = experiment.epsilon, experiment.rho, experiment.margin
    if not protocol:
        sequential(2, *asked)
    reader, codings = cache.get("columns", BackgroundReader), protocol.codings if protocol else None
    for fraction in reader.progress(
        sources,
        (options, codings, inquiry.bins),
        partial(read_columns, sources, options, codings, inquiry.bins),
    ):
        yield replace(waiting, headline="Reading every column…", status="Reading…", progress=fraction)
    counted = reader.future.result()
    protocol = protocol or TableProtocol.planned(counted.codings, counted.options, *asked, data.seed)
    report = cache.get(("comparison", counted, protocol), lambda: comparison(counted, protocol))
    yield replace(comparison_view(report, experiment, inquiry.column), splitters=names)


def comparison_view(report: Comparison, experiment: Experiment, chosen: str = "") -> View:
    results = {name: column.result for name, column in report.columns.items() if column.result}
    chosen, protocol = chosen if chosen in results else next(iter(results)), report.protocol
    headline, *detail = report.summary()
    settings = {
        "ε": number(protocol.epsilon),
        "margin": number(protocol.margin),
        "ρ": number(protocol.rho),
        "seed": str(protocol.seed),
    }
    return View(
        experiment,
        headline,
        " ".join(detail),
        (
            replace(ranking_chart(report, chosen), cell=(0, 0, 12, 5)),
            replace(shares_chart(results[chosen].crosstab), cell=(0, 5, 12, 7)),
        ),
        caption=" ".join([note.text for note in report.notes if note.severity != "routine"][:2]),
        table=report.table(),
        footnote=f"{named(chosen)}. {' '.join(results[chosen].summary()[:4])}",
        parameters=f"{in_a_line(settings)}.",
        status=f"Protocol {protocol.fingerprint()}",
        subject=report,
    )


def ranking_chart(report: Comparison, chosen: str = "") -> Chart:
    judged = [(name, column) for name, column in report.columns.items() if column.distance]
    shown = judged[:MOST_RANKED]
    rows = [
        Row(
            f"▸ {name}" if name == chosen else name,
            column.distance,
            column.status.title(),
            ROLES[column.status],
        )
        for name, column in shown
        if column.distance
    ]
    title = (
        "Columns by distance"
        if shown == judged
        else f"The {len(shown)} greatest distances of {len(judged):,}"
    )
    chart = distance_chart(title, rows, report.protocol.testers[0], report.protocol.seed)
    x = replace(chart.x, high=min(chart.x.high, FARTHEST * report.protocol.epsilon))
    places = -np.arange(len(shown), dtype=float)
    # Each column has its own, since a threshold's range depends on the number of categories.
    thresholds = np.array([column.result.look.threshold for _, column in shown if column.result])
    marks = [mark for mark in chart.marks if not isinstance(mark, Rule)]
    marks.append(Dots("Threshold", "threshold", thresholds, places - 0.35, places + 0.35))
    for place, row in zip(places, rows, strict=True):
        if row.distance.value > x.high:
            marks.append(Words(f"{number(row.distance.value, 2)} →", "ink", x.high, place, "right"))
    return replace(chart, x=x, marks=tuple(marks), picks=tuple({"column": name} for name, _ in shown))
