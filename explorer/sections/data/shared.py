"""What the sections of Your data have in common: the frames before a result, and some buttons."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from explorer.common import InputError
from explorer.common.settings import Part, setting
from explorer.sections.data.background import BackgroundReader
from explorer.sections.section import Button, has_result, is_working, own_settings, saving
from explorer.sections.view import Outcome, View
from explorer.simulation import Cache
from explorer.tables import Preview, ReadOptions, preview
from explorer.workspace.experiment import Experiment
from explorer.workspace.resources import data_credit
from explorer.workspace.work import Work


@dataclass(frozen=True)
class Details(Part):
    details: bool = setting(False, "Details", "Show how the test came to its verdict, and the small print.")


def shows_details(work: Work) -> bool:
    return own_settings(Details, work).details


def own(experiment: Experiment, work: Work) -> Experiment:
    """An example's title and credit are not those of the user's data."""
    return replace(experiment, title="", credit=data_credit(work))


def reading(work: Work, outcome: Outcome, progress: float = 0) -> View:
    assert work.data
    sources = work.data.sources
    names = " and ".join(each.name for each in sources) if len(sources) < 4 else f"{len(sources):,} files"
    return View(work.experiment, f"Reading {names}…", status="Reading…", progress=progress, outcome=outcome)


def refusal(work: Work, outcome: Outcome, error: InputError) -> View:
    outcome = replace(outcome, error=error, notes=outcome.notes or error.earlier_notes)
    return View(work.experiment, "No result yet.", str(error), outcome=outcome)


def previews(
    work: Work, options: ReadOptions, cache: Cache, has_counts: bool
) -> Generator[View, None, tuple[Preview, ...]]:
    """They are kept until the files or the options change. With saved counts, the files may be gone."""
    assert work.data
    sources, reader = work.data.sources, cache.get("previews", BackgroundReader)
    for _ in reader.progress(sources, options, lambda _: tuple(preview(each, options) for each in sources)):
        yield reading(work, Outcome())
    if has_counts and isinstance(reader.future.exception(), InputError):
        return ()
    return reader.future.result()


SAVE_PROTOCOL = saving("save_protocol", "Save protocol…", "Write what another lab needs; it holds no data.")
SAVE_REPORT = saving("save_report", "Save report…", "Write one HTML file with the result and its plots.")
DETAILS = Button(
    "details",
    lambda work, _: "Fewer details" if shows_details(work) else "Details",
    "Show or fold how the test came to its verdict, and the small print.",
    lambda work, _: {"details": not shows_details(work)},
    is_enabled=has_result,
)


def _is_stale(work: Work, view: View | None) -> bool:
    return view is not None and view.outcome.is_stale


WHILE_READING = (
    Button("read_again", "Read again", "Count the files as they are now.", is_shown=_is_stale),
    Button("cancel", "Cancel", "Stop reading.", is_shown=is_working),
)
