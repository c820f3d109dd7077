"""The Your data page's job: read the sources, then judge them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from explorer import tables
from explorer.analysis.dataset_to_result import analysis, planned_analysis, read_under
from explorer.analysis.defaults import usual_seed
from explorer.analysis.labs import LabResult
from explorer.analysis.looks import TakenLook, first_verdict
from explorer.analysis.protocol import FROM_FILE, Protocol
from explorer.analysis.result import Result
from explorer.common import InputError
from explorer.common.notes import Note
from explorer.common.words import when
from explorer.sections.data.background import BackgroundReader, Report, changes_since, hashes, previews
from explorer.sections.data.labs import labs_view
from explorer.sections.data.verdict import verdict_view
from explorer.sections.view import View
from explorer.simulation import Cache
from explorer.simulation.cache import digest
from explorer.tables import Dataset, Preview, ReadOptions, Reference
from explorer.testers import PROPERTIES
from explorer.testers.properties.base import Property, is_sparse
from explorer.workspace.attempts import Attempt, on_same_data, settings_tried
from explorer.workspace.data_settings import DataSettings, Snapshot
from explorer.workspace.experiment import Experiment

Offer = tuple[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as the job came."""

    previews: tuple[Preview, ...] = ()
    progress: float = 0
    snapshot: Snapshot | None = None
    is_stale: bool = False  # the files have changed since their counts were saved
    analysis: Result | None = None
    attempt: Attempt | None = None
    look: TakenLook | None = None
    view: View | None = None
    labs: tuple[LabResult | InputError, ...] = ()  # one for each in the settings
    labs_view: View | None = None
    error: InputError | None = None
    offers: tuple[Offer, ...] = ()

    @property
    def dataset(self) -> Dataset | None:
        return self.snapshot.dataset if self.snapshot else None


def judge(settings: DataSettings, experiment: Experiment, cache: Cache) -> Iterator[Outcome]:
    outcome, kind = Outcome(progress=1), settings.kind(experiment)
    try:
        saved = _saved_counts(settings, kind)
        try:
            heads = yield from previews(settings.sources, settings.options, cache, Outcome())
            outcome = replace(outcome, previews=heads)
        except InputError:
            if not saved:
                raise
        reader = cache.get("reader", BackgroundReader)
        key = (
            settings.options,
            kind.data_sets,
            kind.variables,
            settings.protocol and settings.protocol.codebook,
            saved and saved.hashes,
        )
        for fraction in reader.progress(settings.sources, key, partial(_read, settings, kind, saved)):
            yield replace(outcome, progress=fraction)
        snapshot, notes = reader.future.result()
        dataset = replace(snapshot.dataset, notes=(*notes, *snapshot.dataset.notes))
        is_stale = bool(notes) and len(outcome.previews) == len(settings.sources)
        outcome = replace(outcome, snapshot=snapshot, is_stale=is_stale)
        if settings.protocol:
            result = analysis(dataset, settings.protocol, settings.options)
        else:
            result = _planned(dataset, settings, settings.applied(experiment))
            if saved and saved.protocol and _asked(saved.protocol) == _asked(result.protocol):
                result = replace(result, protocol=saved.protocol)  # so that it outlives the planner
        attempt = _attempt(result, snapshot, settings, experiment)
        shown = on_same_data(settings.attempts, attempt)
        is_fixed = shown[0].under_protocol and attempt.under_protocol
        result = replace(result, settings_tried=settings_tried(shown), is_fixed_beforehand=is_fixed)
        result, look = _after_earlier_looks(result, snapshot, settings)
        view, labs = verdict_view(result, experiment), []
        for index, lab in enumerate(settings.labs):
            if isinstance(lab, tuple):
                reader = cache.get(("lab", index), BackgroundReader)
                work = partial(_other_lab, replace(settings, sources=lab, protocol=result.protocol), kind)
                for fraction in reader.progress(lab, (settings.options, result.protocol), work):
                    yield replace(outcome, progress=fraction)
            labs.append(reader.future.result() if isinstance(lab, tuple) else lab)
        yield replace(
            outcome,
            snapshot=replace(snapshot, protocol=result.protocol),
            analysis=result,
            attempt=attempt,
            look=look,
            view=view,
            labs=tuple(labs),
            labs_view=labs_view(view, result, [lab for lab in labs if isinstance(lab, LabResult)]),
            offers=() if settings.protocol else _ways_to_a_verdict(result),
        )
    except InputError as error:
        offers = () if settings.protocol else _other_properties(error, outcome, experiment)
        yield replace(outcome, error=error, offers=offers)


def _saved_counts(settings: DataSettings, kind: Property) -> Snapshot | None:
    if (saved := settings.saved_counts()) is None:
        return None
    fits = min(len(saved.dataset.counts), 2), len(saved.dataset.labels)
    return saved if fits == (kind.data_sets, kind.variables) else None


def _dataset(settings: DataSettings, kind: Property, report: Report) -> Dataset:
    wanted: dict[str, Any] = {"samples": kind.data_sets, "variables": kind.variables, "progress": report}
    return read_under(
        settings.protocol, partial(tables.read_dataset, settings.sources, **wanted), settings.options
    )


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
            dataset = _dataset(
                replace(settings, options=ReadOptions(missing=settings.options.missing)), kind, report
            )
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
    return settings.attempt(digest(key).hex()[:16], plan, snapshot.hashes, settings.applied(experiment))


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
    return replace(
        result, earlier_looks=tuple(earlier), first_verdict=first_verdict(study, result.dataset)
    ), look


def _expected(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> Reference | None:
    """The window always has a reference. The data's own replaces a built-in one, and a file's if chosen."""
    is_wanted = experiment.reference != FROM_FILE or settings.options.shape == "expected"
    return dataset.expected if experiment.kind.has_reference and is_wanted else None


def _planned(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> Result:
    reference, is_built_in = experiment.labelled_reference(), experiment.reference != FROM_FILE
    if expected := _expected(dataset, settings, experiment):
        reference = expected
    elif reference and is_built_in and set(reference.labels).isdisjoint(dataset.labels[0]):
        raise InputError(
            f"This reference's labels are {reference.labels[0]} to {reference.labels[-1]}, and the data "
            "has none of them. Choose a reference from a file of labels and probabilities.",
            "reference",
        )
    arguments: dict[str, Any] = {
        "seed": settings.seed,
        "method": settings.method,
        "n": () if reference else settings.n,
        "reference": reference,
        "options": settings.options,
    }
    return planned_analysis(dataset, experiment.property, **experiment.plan_arguments() | arguments)


def _ways_to_a_verdict(judged: Result) -> tuple[Offer, ...]:
    if (shortage := judged.shortage) is None:
        return ()
    afforded = [("ε", "epsilon", shortage.epsilon), ("ρ", "rho", shortage.rho)]
    offers: list[Offer] = [("Use Sequential", {"method": "sequential"})] if judged.suits_sequential else []
    return (
        *offers,
        *((f"Use {sign} = {value:g}", {field: value}) for sign, field, value in afforded if value),
    )


def _other_properties(error: InputError, outcome: Outcome, experiment: Experiment) -> tuple[Offer, ...]:
    if outcome.dataset or error.field not in ("columns", "count_column", None) or not outcome.previews:
        return ()
    fits = outcome.previews[0].fits if len(outcome.previews) == 1 else ((2, 1),)
    fitting = [kind for kind in PROPERTIES.values() if (kind.data_sets, kind.variables) in fits]
    others = [kind.name for kind in fitting if not kind.has_reference and kind is not experiment.kind]
    return tuple((f"Test {name}", {"property": name}) for name in others)
