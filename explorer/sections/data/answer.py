"""Your data › Answer: reads the sources, and then judges them."""

import math
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from explorer import tables
from explorer.analysis import sentences
from explorer.analysis.dataset_to_result import analysis, planned_analysis, read_under
from explorer.analysis.defaults import MOST_SEQUENTIAL_CELLS, starting_epsilon, usual_seed
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook, first_verdict
from explorer.analysis.plan_wording import plan_settings
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.common import InputError
from explorer.common.notes import Note
from explorer.common.words import in_a_line, when
from explorer.sections.controls import data_controls
from explorer.sections.data import shared
from explorer.sections.data.background import BackgroundReader, Report, changes_since, hashes
from explorer.sections.data.reference import back_to_column, reference_for, with_column_shown
from explorer.sections.data.verdict import verdict_view
from explorer.sections.section import Button, DataUse, Section, saving
from explorer.sections.view import Job, Offer, Outcome, View
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables import Dataset, ReadOptions
from explorer.testers import PROPERTIES, Method
from explorer.testers.properties.base import Property, is_sparse
from explorer.workspace.attempts import Attempt, on_same_data, settings_tried
from explorer.workspace.data_settings import DataSettings, Snapshot
from explorer.workspace.experiment import Experiment
from explorer.workspace.work import Work


def job(work: Work, cache: Cache) -> Job:
    yield (yield from answered(work, cache))


def answered(work: Work, cache: Cache) -> Generator[View, None, View]:
    """Yields while it reads, and gives the last view."""
    assert work.data
    settings, experiment = work.data, work.experiment
    outcome, kind = Outcome(), settings.kind(experiment)
    if not settings.sources:
        return View(experiment, f"{kind.question} Open your data to find out.", caption=_terms(settings))
    try:
        saved = _saved_counts(settings, kind)
        outcome = Outcome((yield from shared.previews(work, settings.options, cache, bool(saved))))
        reader = cache.get("reader", BackgroundReader)
        key = settings.options, kind.data_sets, kind.variables, settings.protocol, saved and saved.hashes
        for fraction in reader.progress(settings.sources, key, partial(_read, settings, kind, saved)):
            yield shared.reading(work, outcome, fraction)
        snapshot, changes = reader.future.result()
        dataset = replace(snapshot.dataset, notes=(*changes, *snapshot.dataset.notes))
        is_stale = bool(changes and outcome.previews)
        outcome = Outcome(outcome.previews, snapshot, dataset.readings, dataset.notes, is_stale)
        result = _judged(dataset, settings, experiment, saved)
        attempt = _attempt(result, snapshot, settings, experiment)
        shown = on_same_data(settings.attempts, attempt)
        is_fixed = shown[0].under_protocol and attempt.under_protocol
        result = replace(result, settings_tried=settings_tried(shown), is_under_protocol=is_fixed)
        result, look = _after_earlier_looks(result, snapshot, settings)
        labs = []
        for index, lab in enumerate(settings.labs):
            if isinstance(lab, tuple):
                reader = cache.get(("lab", index), BackgroundReader)
                read = partial(_other_lab, replace(settings, sources=lab, protocol=result.protocol), kind)
                for fraction in reader.progress(lab, (settings.options, result.protocol), read):
                    yield shared.reading(work, outcome, fraction)
            labs.append(reader.future.result() if isinstance(lab, tuple) else lab)
        lines = [*sentences.what_was_read(result), sentences.rows(result)]
        outcome = replace(
            outcome,
            counts=replace(snapshot, protocol=result.protocol),
            notes=(*map(Note, lines), *result.notes),
            attempt=attempt,
            look=look,
            labs=tuple(labs),
        )
        offers = () if settings.protocol else _ways_to_a_verdict(result) + back_to_column(work, outcome)
        view = verdict_view(result, shared.own(experiment, work), shared.shows_details(work))
        return replace(view, outcome=outcome, offers=offers)
    except InputError as error:
        offers = () if settings.protocol else _other_properties(error, outcome, experiment)
        offers += back_to_column(work, outcome)
        return replace(shared.refusal(work, outcome, error), caption=_terms(settings), offers=offers)


def _terms(settings: DataSettings) -> str:
    if (protocol := settings.protocol) is None:
        return ""
    return f"Under protocol {protocol.fingerprint()}: {in_a_line(plan_settings(protocol.tester))}."


def _judged(
    dataset: Dataset, settings: DataSettings, experiment: Experiment, saved: Snapshot | None
) -> Result:
    if settings.protocol:
        return analysis(dataset, settings.protocol, settings.options)
    result = _planned(dataset, settings, settings.applied(experiment))
    if saved and saved.protocol and _asked(saved.protocol) == _asked(result.protocol):
        return replace(result, protocol=saved.protocol)  # so that it outlives the planner
    return result


def _saved_counts(settings: DataSettings, kind: Property) -> Snapshot | None:
    if (saved := settings.saved_counts()) is None:
        return None
    fits = min(len(saved.dataset.counts), 2), len(saved.dataset.labels)
    return saved if fits == (kind.data_sets, kind.variables) else None


def _dataset(settings: DataSettings, kind: Property, report: Report) -> Dataset:
    read = partial(tables.read_dataset, settings.sources, samples=kind.data_sets, variables=kind.variables)
    return read_under(settings.protocol, partial(read, progress=report), settings.options)


def _read(
    settings: DataSettings, kind: Property, saved: Snapshot | None, report: Report
) -> tuple[Snapshot, list[Note]]:
    if saved is None:
        dataset = _dataset(settings, kind, report)
        return Snapshot(settings.sources, settings.options, hashes(settings.sources), dataset, None), []
    return saved, changes_since(saved)


def _other_lab(settings: DataSettings, kind: Property, report: Report) -> LabResult | InputError:
    assert settings.protocol
    try:
        try:
            dataset = _dataset(settings, kind, report)
        except InputError:  # what was chosen for one's own file need not suit theirs
            on_missing = {name: getattr(settings.options, name) for name in ("missing", "count_missing")}
            dataset = _dataset(replace(settings, options=ReadOptions(**on_missing)), kind, report)
        return analysis(dataset, settings.protocol).for_other_labs()
    except InputError as error:
        return error


def _asked(protocol: Protocol) -> dict[str, Any]:
    """A protocol that is read back names the repetitions, even if the planner chose them."""
    return protocol.settings() | {"repetitions": protocol.tester.statistic.constants().get("repetitions")}


def _attempt(result: Result, snapshot: Snapshot, settings: DataSettings, experiment: Experiment) -> Attempt:
    """The counts are sorted, so that swapping columns or files starts no new tally."""
    cells = np.concatenate([counts.data if is_sparse(counts) else counts for counts in result.dataset.counts])
    tester = result.tester
    seed = result.protocol.seed
    chosen_seed = None if seed == usual_seed(tester.kind, result.dataset) else seed
    chosen = tester.method, tester.epsilon, tester.rho, tester.margin, tester.rows, chosen_seed
    question = tester.property + when(result.pairs, f" of {len(result.counts)} groups")
    key = digest(np.sort(cells[cells > 0]), question.encode(), tester.domain.reference_bytes)
    plan = repr((*chosen, dict(tester.options).get("alpha")))
    shared_settings = settings.shared_settings(settings.applied(experiment))
    return Attempt(digest(key).hex()[:16], plan, bool(settings.protocol), snapshot.hashes, shared_settings)


def _after_earlier_looks(
    result: Result, snapshot: Snapshot, settings: DataSettings
) -> tuple[Result, TakenLook | None]:
    """With this look, to be kept. Where nothing is promised, no earlier verdict stands."""
    if not settings.protocol:
        return result, None
    look = result.as_look(digest(repr(snapshot.hashes).encode()).hex()[:16])
    own = [each for each in settings.looks if each.protocol == look.protocol]
    earlier = list(takewhile(lambda each: each.data != look.data, own))
    starts = [at for at, each in enumerate([*earlier, look]) if each.data in settings.fresh_starts]
    study = earlier[max(starts, default=0) :] if result.tester.promised_rho else []
    standing = first_verdict(study, result.dataset)
    return replace(result, earlier_looks=tuple(earlier), first_verdict=standing), look


def _planned(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> Result:
    reference = reference_for(dataset, experiment)
    arguments = experiment.plan_arguments()
    arguments |= {"method": settings.method, "seed": settings.seed}
    arguments |= {"reference": reference, "fitted": experiment.fitted} if reference else {"n": settings.n}
    if settings.leaves_epsilon_open(experiment):
        is_small = math.prod(map(len, dataset.labels)) <= MOST_SEQUENTIAL_CELLS
        least = experiment.procedure.least if is_small else Method.least
        arguments["epsilon"] = starting_epsilon(dataset, reference, experiment.epsilon, least)
    result = planned_analysis(dataset, experiment.property, options=settings.options, **arguments)
    is_guessed = arguments["epsilon"] != experiment.epsilon and not reference
    return replace(result, guessed=(*result.guessed, "ε")) if is_guessed else result


def _ways_to_a_verdict(judged: Result) -> tuple[Offer, ...]:
    if (shortage := judged.shortage) is None:
        return ()
    offers: list[Offer] = [("Use Sequential", {"method": "sequential"})] if judged.suits_sequential else []
    if shortage.rho:
        offers.append((f"Use ρ = {shortage.rho:g}", {"rho": shortage.rho}))
    return tuple(offers)


def _other_properties(error: InputError, outcome: Outcome, experiment: Experiment) -> tuple[Offer, ...]:
    if outcome.counts or error.field not in ("columns", "count_column", None) or not outcome.previews:
        return ()
    fits = outcome.previews[0].fits if len(outcome.previews) == 1 else ((2, 1),)
    fitting = [kind for kind in PROPERTIES.values() if (kind.data_sets, kind.variables) in fits]
    others = [kind.name for kind in fitting if not kind.has_reference and kind is not experiment.kind]
    return tuple((f"Test {name}", {"property": name}) for name in others)


def _in_force(work: Work, view: View | None) -> Experiment:
    assert work.data
    result = view and view.subject
    suited = result.tester.method if isinstance(result, Result) else "sequential"
    experiment = work.data.applied(work.experiment, suited)
    experiment = with_column_shown(experiment, view.outcome) if view else experiment
    if isinstance(result, Result) and work.data.leaves_epsilon_open(experiment):
        return experiment.edited(epsilon=result.tester.epsilon)
    return experiment


SECTION = Section(
    "answer",
    "Answer",
    "data",
    job,
    data_controls,
    shared.Details,
    buttons=(
        shared.SAVE_PROTOCOL,
        shared.SAVE_REPORT,
        saving("explore_data", "Explore this data", "Make this data the truth on the Explore page."),
        Button(
            "new_study",
            "This is a new study",
            "These are not the earlier look's rows with more added, so its verdict does not stand.",
            is_shown=lambda work, view: view and view.subject and view.subject.first_verdict,
        ),
        shared.DETAILS,
        *shared.WHILE_READING,
    ),
    favourite=0,
    has_question=True,
    data=DataUse(
        _in_force, "protocol", "snapshot", lambda work: work.data.saved_counts() if work.data else None
    ),
)
