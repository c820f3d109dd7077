"""Your data › All columns: which columns changed and when, and one of them in full."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from explorer.analysis import sentences
from explorer.analysis.comparison import Comparison, comparison
from explorer.analysis.table_protocol import TableProtocol, sequential
from explorer.common import InputError, Note
from explorer.common.settings import Part, setting
from explorer.common.words import number
from explorer.sections.data import shared
from explorer.sections.data.background import BackgroundReader, Report, changes_since, hashes
from explorer.sections.data.column_charts import overview
from explorer.sections.data.verdict import shares_chart
from explorer.sections.section import DataUse, Section, own_settings
from explorer.sections.view import Job, Outcome, View
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables.coding.bins import MOST_BINS, USUAL_BINS
from explorer.tables.counting.all_columns import read_columns
from explorer.workspace.attempts import Attempt, on_same_data, settings_tried
from explorer.workspace.data_settings import ColumnsSnapshot, DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work

USUAL_MARGIN = 0.02
TABLE_ROWS = 8


@dataclass(frozen=True)
class Settings(Part):
    column_margin: float | None = setting(
        None,
        "Margin",
        "Distances up to this one count as no difference. Left open, it is that of the other sections if "
        f"they have one, and else {USUAL_MARGIN} or a fifth of ε, whichever is less.",
        limits=(0.0, 1.0),
        left_open="automatic",
        heading="The test",
    )
    bins: int | None = setting(
        None,
        "Bins",
        "About how many bins a column of numbers, dates or times gets. Left open, whole numbers get none.",
        limits=(2, MOST_BINS),
        left_open="as needed",
        heading="The test",
    )
    column: str = setting("", "Column", "The one that is shown in full.", clears="against")
    against: str = setting("", "Later table", "The one in which that column is shown.")


def job(work: Work, cache: Cache) -> Job:
    assert work.data
    if not work.data.sources:
        invitation = "Which columns changed? Open two tables or more, or one that a column splits."
        yield View(work.experiment, invitation)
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
    is_planned_here = data.table_protocol is None
    if experiment.margin == _starting_margin(work, experiment.epsilon):  # it is no setting that was tried
        experiment = experiment.edited(margin=work.experiment.margin)
    shared_settings = data.shared_settings(experiment)
    attempt = Attempt(
        _identity(snapshot), protocol.fingerprint(), not is_planned_here, snapshot.hashes, shared_settings
    )
    tried = settings_tried(on_same_data(data.attempts, attempt))
    tables = replace(snapshot.tables, notes=(*changes, *snapshot.tables.notes))
    judge = partial(comparison, tables, protocol, is_planned_here, tried)
    report = cache.get(("comparison", snapshot, protocol, tried), judge)
    is_stale = bool(changes and outcome.previews)
    outcome = replace(outcome, counts=snapshot, notes=report.notes, is_stale=is_stale, attempt=attempt)
    view = comparison_view(
        report, shared.own(_in_force(work, None), work), inquiry, shared.shows_details(work)
    )
    yield replace(view, outcome=outcome)


def _saved_counts(work: Work) -> ColumnsSnapshot | None:
    return work.data.saved_columns(own_settings(Settings, work).bins) if work.data else None


def _in_force(work: Work, view: View | None) -> Experiment:
    assert work.data
    settings: dict[str, Any] = {"property": "closeness", "method": "sequential", "seed": work.data.seed or 0}
    margin = own_settings(Settings, work).column_margin
    settings["margin"] = _starting_margin(work, work.experiment.epsilon) if margin is None else margin
    if protocol := work.data.table_protocol:
        settings |= {name: getattr(protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
    return work.experiment.edited(**settings, solve_for="rows")


def _starting_margin(work: Work, epsilon: float) -> float:
    """Without one, large tables would show a change in every column."""
    return work.experiment.margin or min(USUAL_MARGIN, float(f"{epsilon / 5:.12g}"))


def _identity(snapshot: ColumnsSnapshot) -> str:
    """Of what is compared. The counts would not do, since other bins give other counts."""
    compared = sorted(snapshot.hashes), snapshot.options.group_column, sorted(snapshot.options.groups)
    return digest(repr(compared).encode()).hex()[:16]


def comparison_view(report: Comparison, experiment: Experiment, inquiry: Settings, details: bool) -> View:
    protocol, words = report.protocol, report.words
    chosen = inquiry.column if inquiry.column in report.measured else next(iter(report.measured))
    column, pair = report.measured[chosen], report.against.get(inquiry.against)
    if pair and pair.columns[chosen].result:
        column = pair.columns[chosen]
    assert column.result
    cautions = [words.out_of_reach(), *(note.text for note in report.warnings()[:2])]
    small_print = [words.compared()]
    if report.settings_tried > 1:
        cautions.insert(0, sentences.exploratory(report.settings_tried))
    else:
        small_print.append(words.promise(report.is_planned_here))
    tolerances = f"ε: {number(protocol.epsilon)}; margin: {number(protocol.margin)}"
    ranking = overview(report, chosen, column.table)
    shares = shares_chart(column.result.crosstab, is_narrow=bool(report.pairs))
    width = 7 if report.pairs else 5
    return View(
        experiment,
        words.headline(),
        " ".join([words.findings(), words.steady(), *(small_print if details else ())]),
        (replace(ranking, cell=(0, 0, 12, width)), replace(shares, cell=(0, width, 12, 12 - width))),
        caption=" ".join(filter(None, cautions)),
        table=report.words.table(),
        table_rows=TABLE_ROWS - 3 * details - 2 * any(cautions),  # their lines must not squeeze the plots
        stretched=5,
        row_picks="column",
        footnote=words.of_column(column),
        parameters=f"{tolerances}; ρ: {number(protocol.rho)}; seed: {protocol.seed}.",
        solved={"seed": protocol.seed, "bins": USUAL_BINS, "column_margin": protocol.margin},
        status=f"Protocol {protocol.fingerprint()}",
        subject=report,
    )


def _controls(work: Work) -> list[str]:
    """A protocol's margin stands among its other settings."""
    margin = "margin" if work.data and work.data.table_protocol else "column_margin"
    return ["epsilon", margin, "rho", "bins", "seed"]


SECTION = Section(
    "all-columns",
    "All columns",
    "data",
    job,
    _controls,
    Settings,
    (shared.SAVE_PROTOCOL, shared.SAVE_REPORT, shared.DETAILS, *shared.WHILE_READING),
    data=DataUse(_in_force, "table_protocol", "counted_columns", _saved_counts),
)
