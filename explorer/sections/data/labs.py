"""Your data › Labs: other labs' results beside one's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from explorer.analysis import sentences
from explorer.analysis.labs import LabResult
from explorer.analysis.result import Result
from explorer.common.table import Table
from explorer.common.words import counted, when
from explorer.sections.data import answer, shared
from explorer.sections.data.distances import distance_chart, judged_row
from explorer.sections.section import Button
from explorer.sections.view import Job, View
from explorer.simulation import Cache
from explorer.workspace.work import Work

COLUMNS = ("Lab", "Rows", "Distance", "95% interval", "Verdict", "Settings tried")


def job(work: Work, cache: Cache) -> Job:
    view = yield from answer.answered(work, cache)
    others = [lab for lab in view.outcome.labs if isinstance(lab, LabResult)]
    yield labs_view(view, view.subject, others) if view.subject else view


def labs_view(verdict: View, own: Result, others: Sequence[LabResult]) -> View:
    labs = [own.for_other_labs("Your data"), *others]
    rows = [judged_row(lab.name, lab.distance, lab.reject) for lab in labs]
    table = []
    for lab, row in zip(labs, rows, strict=True):
        sizes, interval = " and ".join(f"{each:,}" for each in lab.rows), sentences.span(lab.distance)
        table.append((lab.name, sizes, lab.distance.value, interval, row.label, lab.settings_tried))
    chart = distance_chart("Each lab's distance, with its 95% interval", rows, own.tester, own.protocol.seed)
    detail = "Add another lab's saved result or its data, or save yours for them."
    if others:
        detail = f"All were judged under protocol {own.protocol.fingerprint()}. {sentences.promise(own)}"
    exploring = [lab.name for lab in others if lab.settings_tried > 1]
    caution = when(exploring, f"Exploratory, so the promise may not apply: {', '.join(exploring)}.")
    return replace(
        verdict,
        headline=_who_agrees(labs),
        detail=detail,
        caption=f"{verdict.caption} {caution}".strip(),
        charts=(chart,),
        table=Table(COLUMNS, tuple(table)),
        second_table=None,
        footnote="",
        offers=(),
    )


def _who_agrees(labs: Sequence[LabResult]) -> str:
    if len(labs) == 1:
        return "Would another lab agree? There is only your own result so far."
    tally = Counter(lab.reject for lab in labs)
    rejecting, accepting, waiting = tally[True], tally[False], tally[None]
    if rejecting and accepting:
        words = f"The labs disagree: {rejecting} Reject, and {accepting} Accept."
    elif rejecting + accepting > 1:
        several = f"{'The' if waiting else 'All'} {rejecting + accepting} labs"
        whose = "Both labs" if len(labs) == 2 else several
        words = f"{whose}{when(waiting, ' with a verdict')} agree: {sentences.verdict_word(bool(rejecting))}."
    else:
        words = "There are no two verdicts to compare."
    return words + when(waiting, f" No verdict yet in {counted(waiting, 'lab')}.")


_SAVING = "Write your protocol, verdict and distance for other labs; it holds no rows of data."
SECTION = replace(
    answer.SECTION,
    name="labs",
    title="Labs",
    job=job,
    buttons=(
        shared.SAVE_PROTOCOL,
        Button("add_lab", "Add a lab…", "Open another lab's saved result, or its data."),
        shared.saving("save_result", "Save result…", _SAVING),
        *shared.WHILE_READING,
    ),
)
