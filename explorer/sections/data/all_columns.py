"""The All columns section: two tables' columns ranked by distance, and one of them in full."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.charts.chart import Chart, Dots, Rule, Words
from explorer.common import InputError, Note
from explorer.common.words import in_a_line, named, number
from explorer.sections.data.background import BackgroundReader, Report, changes_since, hashes, previews
from explorer.sections.data.distances import Row, distance_chart
from explorer.sections.data.verdict import shares_chart
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables.columns.reading import read_columns
from explorer.workspace.attempts import on_same_data, settings_tried
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.inquiry import USUAL, Inquiry

MOST_RANKED = 12  # in the picture; the table has all
FARTHEST = 3  # times ε; a greater distance is written out, or it would squeeze the rest
ROLES = {"changed": "far", "steady": "null", "undecided": "here"}
INVITATION = "Which columns changed? Open two tables, or one and choose the column that splits it."


def all_columns(experiment: Experiment, cache: Cache, inquiry: Inquiry = USUAL, *, data: DataSettings) -> Job:
    protocol, sources = data.table_protocol, data.sources
    options, saved = data.options_for_columns(), data.saved_columns(inquiry.bins)
    codings, bins = (protocol.codings, None) if protocol else (None, inquiry.bins)
    waiting = View(experiment, INVITATION, predicted=True)
    reading = replace(waiting, headline="Reading every column…", status="Reading…", progress=0)
    names: tuple[str, ...] = (options.group_column,) if options.group_column else ()
    try:
        if len(sources) == 1:
            names = (yield from previews(sources, options, cache, reading))[0].columns
    except InputError:
        if not saved:
            raise
    if not sources or (len(sources) == 1 and not options.group_column):
        yield replace(waiting, splitters=names)
        return
    asked = experiment.epsilon, experiment.rho, experiment.margin
    if not protocol:
        sequential(2, *asked)  # refuses bad settings before a long read

    def read(report: Report) -> tuple[ColumnsSnapshot, list[Note]]:
        if saved:
            return saved, changes_since(saved)
        tables = read_columns(sources, options, codings, inquiry.bins, report)
        return ColumnsSnapshot(sources, options, hashes(sources), tables, bins), []

    reader = cache.get("columns", BackgroundReader)
    for fraction in reader.progress(sources, (options, codings, bins, saved and saved.hashes), read):
        yield replace(reading, splitters=names, progress=fraction)
    snapshot, changes = reader.future.result()
    protocol = protocol or TableProtocol.planned(snapshot.tables, *asked, data.seed)
    in_force = data.applied_to_columns(experiment)
    attempt = data.attempt(_identity(snapshot), protocol.fingerprint(), snapshot.hashes, in_force)
    tried = settings_tried(on_same_data(data.attempts, attempt))
    tables = replace(snapshot.tables, notes=(*changes, *snapshot.tables.notes))
    judge = partial(comparison, tables, protocol, data.table_protocol is None, tried)
    report = cache.get(("comparison", snapshot, protocol, tried), judge)
    can_read_again = bool(changes) and all(source.path and source.path.is_file() for source in sources)
    view = comparison_view(report, experiment, inquiry.column)
    yield replace(view, splitters=names, attempt=attempt, snapshot=snapshot, is_stale=can_read_again)


def _identity(snapshot: ColumnsSnapshot) -> str:
    """Of what is compared. The counts would not do, since other bins give other counts."""
    compared = sorted(snapshot.hashes), snapshot.options.group_column, sorted(snapshot.options.groups)
    return digest(repr(compared).encode()).hex()[:16]


def comparison_view(report: Comparison, experiment: Experiment, chosen: str = "") -> View:
    results = {name: column.result for name, column in report.columns.items() if column.result}
    chosen, protocol = chosen if chosen in results else next(iter(results)), report.protocol
    headline, *detail = report.summary()
    cautions = [note.text for note in report.warnings()[:2]]
    if report.settings_tried > 1:  # the summary's last sentence then says so
        cautions.insert(0, detail.pop())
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
        caption=" ".join(cautions),
        table=report.table(),
        footnote=f"{named(chosen)}. {' '.join(results[chosen].summary()[:3])}",
        parameters=f"{in_a_line(settings)}.",
        solved={"seed": protocol.seed},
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
