"""Your data › All columns: two tables' columns ranked by distance, and one of them in full."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.charts.chart import Chart, Dots, Rule, Words
from explorer.common import InputError, Note
from explorer.common.settings import Part, setting
from explorer.common.words import named, number, when
from explorer.sections.data import shared
from explorer.sections.data.background import BackgroundReader, Report, changes_since, hashes
from explorer.sections.data.distances import Row, distance_chart
from explorer.sections.data.verdict import shares_chart
from explorer.sections.outcome import Outcome
from explorer.sections.section import DataUse, Section, own_settings
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables.coding.bins import MOST_BINS, USUAL_BINS
from explorer.tables.counting.all_columns import read_columns
from explorer.workspace.attempts import Attempt, on_same_data, settings_tried
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

MOST_RANKED = 12  # in the picture; the table has all
FARTHEST = 3  # times ε; a greater distance is written out, or it would squeeze the rest
ROLES = {"changed": "far", "steady": "null", "undecided": "here"}


@dataclass(frozen=True)
class Settings(Part):
    bins: int | None = setting(
        None,
        "Bins",
        "About how many bins a column of numbers, dates or times gets. Left open, whole numbers get none.",
        limits=(2, MOST_BINS),
        left_open="as needed",
        heading="The test",
    )
    column: str = setting("", "Column", "The one that is shown in full.")


def job(work: Work, cache: Cache) -> Job:
    assert work.data
    if not work.data.sources:
        yield View(work.experiment, "Which columns changed? Open two tables, or one that a column splits.")
        return
    outcome = Outcome()
    try:
        options, saved = work.data.options_for_columns(), _saved_counts(work)
        outcome = Outcome((yield from shared.previews(work, options, cache, bool(saved))))
        yield from _compared(work, work.data, outcome, cache)
    except InputError as error:
        yield shared.refusal(work, outcome, error)


def _compared(work: Work, data: DataSettings, outcome: Outcome, cache: Cache) -> Job:
    experiment, inquiry, protocol = _in_force(work, None), own_settings(Settings, work), data.table_protocol
    sources, options, saved = data.sources, data.options_for_columns(inquiry.bins), _saved_counts(work)
    codings = protocol.codebook.codings if protocol else ()
    asked = experiment.epsilon, experiment.rho, experiment.margin
    if not protocol:
        sequential(2, *asked)  # refuses bad settings before a long read

    def read(report: Report) -> tuple[ColumnsSnapshot, list[Note]]:
        if saved:
            return saved, changes_since(saved)
        tables = read_columns(sources, options, codings, report)
        return ColumnsSnapshot(sources, options, hashes(sources), tables, bool(protocol)), []

    reader = cache.get("columns", BackgroundReader)
    for fraction in reader.progress(sources, (options, codings, saved and saved.hashes), read):
        yield shared.reading(work, outcome, fraction)
    snapshot, changes = reader.future.result()
    protocol = protocol or TableProtocol.planned(snapshot.tables, *asked, data.seed)
    is_planned_here, shared_settings = data.table_protocol is None, data.shared_settings(experiment)
    attempt = Attempt(
        _identity(snapshot), protocol.fingerprint(), not is_planned_here, snapshot.hashes, shared_settings
    )
    tried = settings_tried(on_same_data(data.attempts, attempt))
    tables = replace(snapshot.tables, notes=(*changes, *snapshot.tables.notes))
    judge = partial(comparison, tables, protocol, is_planned_here, tried)
    report = cache.get(("comparison", snapshot, protocol, tried), judge)
    is_stale = bool(changes and outcome.previews)
    outcome = replace(outcome, counts=snapshot, notes=report.notes, is_stale=is_stale, attempt=attempt)
    yield replace(comparison_view(report, shared.own(experiment), inquiry.column), outcome=outcome)


def _saved_counts(work: Work) -> ColumnsSnapshot | None:
    return work.data.saved_columns(own_settings(Settings, work).bins) if work.data else None


def _in_force(work: Work, view: View | None) -> Experiment:
    assert work.data
    settings: dict[str, Any] = {"property": "closeness", "method": "sequential", "seed": work.data.seed or 0}
    if protocol := work.data.table_protocol:
        settings |= {name: getattr(protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
    return work.experiment.edited(**settings, solve_for="rows")


def _identity(snapshot: ColumnsSnapshot) -> str:
    """Of what is compared. The counts would not do, since other bins give other counts."""
    compared = sorted(snapshot.hashes), snapshot.options.group_column, sorted(snapshot.options.groups)
    return digest(repr(compared).encode()).hex()[:16]


def comparison_view(report: Comparison, experiment: Experiment, chosen: str) -> View:
    results = {name: column.result for name, column in report.columns.items() if column.result}
    chosen, protocol = chosen if chosen in results else next(iter(results)), report.protocol
    headline, *detail = report.summary()
    cautions = [note.text for note in report.warnings()[:2]]
    if report.settings_tried > 1:  # the summary's last sentence then says so
        cautions.insert(0, detail.pop())
    tolerances = f"ε: {number(protocol.epsilon)}; margin: {number(protocol.margin)}"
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
        table_rows=4,
        stretched=4,
        row_picks="column",
        footnote=f"{named(chosen)}. {' '.join(results[chosen].summary()[:3])}",
        parameters=f"{tolerances}; ρ: {number(protocol.rho)}; seed: {protocol.seed}.",
        solved={"seed": protocol.seed, "bins": USUAL_BINS},
        status=f"Protocol {protocol.fingerprint()}",
        subject=report,
    )


def ranking_chart(report: Comparison, chosen: str = "") -> Chart:
    judged = [(name, column) for name, column in report.columns.items() if column.distance]
    shown = judged[:MOST_RANKED]
    rows = []
    for name, column in shown:
        assert column.distance
        marked = when(name == chosen, "▸ ") + name
        rows.append(Row(marked, column.distance, column.status.title(), ROLES[column.status]))
    title = "Columns by distance"
    if len(shown) < len(judged):
        title = f"The {len(shown)} greatest distances of {len(judged):,}"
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


SECTION = Section(
    "all-columns",
    "All columns",
    "data",
    job,
    lambda work: ["epsilon", "margin", "rho", "bins", "seed"],
    Settings,
    (shared.SAVE_PROTOCOL, shared.SAVE_REPORT, *shared.WHILE_READING),
    data=DataUse(_in_force, "table_protocol", "counted_columns", _saved_counts),
)
