"""The Your data page's job: read the sources, then judge them."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from explorer import tables
from explorer.study.analysis import Analysis, analysis, planned_analysis
from explorer.study.experiment import FROM_FILE, OWN, Experiment
from explorer.study.protocol import Protocol
from explorer.study.views.verdict import verdict_view
from explorer.study.views.view import View
from explorer.tables import Dataset, Preview, ReadOptions, Source
from explorer.testers.arrays import Shape
from explorer.testers.errors import InputError
from explorer.testers.registry import PROPERTIES, Property
from explorer.testers.tester import TooFewRows

MOST_EXPLORED_CELLS = 1_000_000
_THREAD = ThreadPoolExecutor(1)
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


class _Reading:
    """Goes on in a thread, so that moving a slider does not start a long file again."""

    current: ClassVar["_Reading | None"] = None

    def __init__(self, key: Any, request: Request, kind: Property) -> None:
        self.key, self.fraction = key, 0.0
        self.previews = tuple(tables.preview(each, request.options) for each in request.sources)
        _Reading.current = self
        arguments: dict[str, Any] = {
            "samples": kind.data_sets,
            "variables": kind.variables,
            "progress": self._report,
        }
        self.dataset = _THREAD.submit(tables.read_dataset, request.sources, request.options, **arguments)

    @classmethod
    def of(cls, request: Request, kind: Property) -> "_Reading":
        key = request.sources, request.options, kind.data_sets, kind.variables, *map(_stamp, request.sources)
        return cls.current if cls.current and cls.current.key == key else cls(key, request, kind)

    def _report(self, fraction: float) -> None:
        if _Reading.current is not self:
            raise CancelledError
        self.fraction = min(fraction, 0.99)


def judge(request: Request, experiment: Experiment) -> Iterator[Outcome]:
    outcome = Outcome(progress=1)
    try:
        reading = _Reading.of(request, (request.protocol.tester if request.protocol else experiment).kind)
        outcome = replace(outcome, previews=reading.previews)
        while not wait([reading.dataset], 0.15).done:
            yield replace(outcome, progress=reading.fraction)
        outcome = replace(outcome, dataset=(dataset := reading.dataset.result()))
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
    """Changes when the file does."""
    with suppress(OSError):
        return source.path and (source.path.stat().st_mtime_ns, source.path.stat().st_size)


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
        own = [table.toarray().ravel().tolist()]
    else:
        own = [each.tolist() + [0] * (shape[0] - len(each)) for each in counts]
    result = experiment.edited(
        **found.protocol.settings(),
        **dict.fromkeys(("title", "question", "watch", "credit"), ""),
        own=tuple(tuple(map(float, each)) for each in own),
        own_name=" and ".join(found.dataset.sample_names),
        family=OWN,
        distance=None,
        page="explore",
    )
    if result.tester.rows != tester.rows:  # a protocol's rows may have been chosen
        result = result.edited(rows=tester.rows)
    return replace(result, saved_tester=tester)
