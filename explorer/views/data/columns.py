"""The All columns section: two tables' columns ranked by distance, and one of them in full."""

from dataclasses import replace

import numpy as np

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.common import Note
from explorer.common.words import in_a_line, named, number
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables import ReadOptions, Source
from explorer.tables.columns.reading import CountedColumns, read_columns
from explorer.views.charts import Chart, Dots, Rule, Words
from explorer.views.data.background import BackgroundReader, Report, hashes, previews
from explorer.views.data.distances import Row, distance_chart
from explorer.views.data.verdict import shares_chart
from explorer.views.view import Job, View
from explorer.workspace.data_settings import Attempt, DataSettings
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
    waiting = View(experiment, INVITATION, predicted=True)
    reading = replace(waiting, headline="Reading every column…", status="Reading…", progress=0)
    names = (yield from previews(sources, options, cache, reading))[0].columns if len(sources) == 1 else ()
    if not sources or (len(sources) == 1 and not options.group_column):
        yield replace(waiting, splitters=names)
        return
    asked = experiment.epsilon, experiment.rho, experiment.margin
    if not protocol:
        sequential(2, *asked)  # refuses bad settings before a long read
    reader, codings = cache.get("columns", BackgroundReader), protocol.codings if protocol else None

    def read(report: Report) -> tuple[CountedColumns, str]:
        return read_columns(sources, options, codings, inquiry.bins, report), _identity(sources, options)

    for fraction in reader.progress(sources, (options, codings, inquiry.bins), read):
        yield replace(reading, splitters=names, progress=fraction)
    counted, identity = reader.future.result()
    protocol = protocol or TableProtocol.planned(counted.codings, counted.options, *asked, data.seed)
    report = cache.get(("comparison", counted, protocol), lambda: comparison(counted, protocol))
    attempt = Attempt(identity, protocol.fingerprint(), data.table_protocol is not None)
    report = _marked(report, len({shown.settings for shown in data.with_attempt(attempt)}))
    yield replace(comparison_view(report, experiment, inquiry.column), splitters=names, attempt=attempt)


def _identity(sources: tuple[Source, ...], options: ReadOptions) -> str:
    """Of what is compared. The counts would not do, since other bins give other counts."""
    contents = sorted(source.text or own for source, own in zip(sources, hashes(sources), strict=True))
    return digest(repr((contents, options.group_column, sorted(options.groups))).encode()).hex()[:16]


def _marked(report: Comparison, settings_tried: int) -> Comparison:
    """As a note, so that the saved report says it too."""
    if settings_tried == 1:
        return report
    result = next(column.result for column in report.columns.values() if column.result)
    note = Note(sentences.standing(replace(result, settings_tried=settings_tried)))
    return replace(report, notes=(note, *report.notes))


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
        footnote=f"{named(chosen)}. {' '.join(results[chosen].summary()[:3])}",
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
