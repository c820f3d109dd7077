"""The Your data page's job: read the sources, then judge them."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from explorer import tables
from explorer.study.analysis import Analysis, analysis, planned_analysis
from explorer.study.experiment import FROM_FILE, OWN, Experiment
from explorer.study.protocol import Protocol
from explorer.study.views.verdict import verdict_view
from explorer.study.views.view import View
from explorer.tables import Dataset, Preview, ReadOptions, Source
from explorer.testers.arrays import Shape
from explorer.testers.errors import InputError
from explorer.testers.registry import PROPERTIES
from explorer.testers.tester import TooFewRows

MOST_EXPLORED_CELLS = 1_000_000
Offer = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Request:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)
    n: Shape = ()
    protocol: Protocol | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as the job came. With too few rows there is an analysis and an error, but no view."""

    previews: tuple[Preview, ...] = ()
    progress: float = 0
    dataset: Dataset | None = None
    analysis: Analysis | None = None
    view: View | None = None
    error: InputError | None = None
    offers: tuple[Offer, ...] = ()


_last_read: dict[Any, tuple[tuple[Preview, ...], Dataset]] = {}


def judge(request: Request, experiment: Experiment) -> Iterator[Outcome]:
    kind, outcome = experiment.kind, Outcome(progress=1)
    try:
        key = request.sources, request.options, kind.data_sets, kind.variables, *map(_stamp, request.sources)
        if key not in _last_read:
            _last_read.clear()
            outcome = replace(
                outcome, previews=tuple(tables.preview(each, request.options) for each in request.sources)
            )
            for step in _read(request, kind.data_sets, kind.variables):
                if isinstance(step, Dataset):
                    _last_read[key] = outcome.previews, step
                else:
                    yield replace(outcome, progress=min(step, 0.99))
        previews, dataset = _last_read[key]
        outcome = replace(outcome, previews=previews, dataset=dataset)
        found = (
            analysis(dataset, request.protocol)
            if request.protocol
            else _planned(dataset, request, experiment)
        )
        outcome = replace(outcome, analysis=found)
        yield replace(outcome, view=verdict_view(found, experiment))
    except InputError as error:
        yield replace(
            outcome, error=error, offers=() if request.protocol else _offers(error, outcome, experiment)
        )


def _stamp(source: Source) -> Any:
    with suppress(OSError):
        return source.path and source.path.stat().st_mtime_ns


def _read(request: Request, samples: int, variables: int) -> Iterator[float | Dataset]:
    """Fractions, then the data set. Closing this stops the reading."""
    stopped, reached = Event(), [0.0]

    def report(fraction: float) -> None:
        if stopped.is_set():
            raise CancelledError
        reached[0] = fraction

    with ThreadPoolExecutor(1) as pool:
        try:
            arguments: dict[str, Any] = {"samples": samples, "variables": variables, "progress": report}
            reading = pool.submit(tables.read_dataset, request.sources, request.options, **arguments)
            while not wait([reading], 0.15).done:
                yield reached[0]
        finally:
            stopped.set()
    yield reading.result()


def _planned(dataset: Dataset, request: Request, experiment: Experiment) -> Analysis:
    reference = experiment.labelled_reference()
    if (
        reference
        and experiment.reference != FROM_FILE
        and set(reference.labels).isdisjoint(dataset.labels[0])
    ):
        raise InputError(
            f"This reference's labels are {reference.labels[0]} to {reference.labels[-1]}, and the data "
            "has none of them. Choose a reference from a file of labels and probabilities.",
            "reference",
        )
    arguments = replace(experiment, solve_for="rows", threshold=None).plan_arguments()
    n = () if reference else request.n
    return planned_analysis(
        dataset, experiment.property, seed=experiment.seed, n=n, reference=reference, **arguments
    )


def _offers(error: InputError, outcome: Outcome, experiment: Experiment) -> tuple[Offer, ...]:
    if isinstance(error, TooFewRows):
        afforded = [("ε", "epsilon", error.epsilon), ("ρ", "rho", error.rho)]
        return tuple(
            (f"Use {symbol} = {value:g}", {field: value}) for symbol, field, value in afforded if value
        )
    if outcome.dataset or error.field not in ("columns", "count_column", None) or not outcome.previews:
        return ()
    fits = outcome.previews[0].fits if len(outcome.previews) == 1 else ((2, 1),)
    others = [
        kind
        for kind in PROPERTIES.values()
        if (kind.data_sets, kind.variables) in fits and not kind.has_reference
    ]
    return tuple(
        (f"Test {kind.name}", {"property": kind.name}) for kind in others if kind is not experiment.kind
    )


def as_truth(found: Analysis, experiment: Experiment) -> Experiment:
    """The experiment whose truth is the data's own distribution."""
    tester = found.protocol.tester
    shape, counts = tester.statistic.domain.shape, found.counts
    if len(shape) == 2:
        if shape[0] * shape[1] > MOST_EXPLORED_CELLS:
            raise InputError(f"A table of more than {MOST_EXPLORED_CELLS:,} cells is too large to explore.")
        table = counts[0].copy()
        table.resize(shape)
        own, sizes = [table.toarray().ravel().tolist()], {"n1": shape[0], "n2": shape[1]}
    else:
        own, sizes = [each.tolist() + [0] * (shape[0] - len(each)) for each in counts], {"n": shape[0]}
    reference = found.protocol.reference
    return experiment.edited(
        **sizes | ({"reference": FROM_FILE, "reference_file": reference} if reference else {}),
        own=tuple(tuple(map(float, each)) for each in own),
        own_name=" and ".join(found.dataset.sample_names),
        **dict.fromkeys(("title", "question", "watch", "credit"), ""),
        family=OWN,
        distance=None,
        solve_for="rows",
        threshold=None,
        page="explore",
    )
