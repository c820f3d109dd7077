"""The Your data page's job: read the sources, then judge them."""

from collections.abc import Iterator
from concurrent.futures import wait
from dataclasses import dataclass, replace
from typing import Any

from explorer.analysis.analysis import Analysis, analysis, planned_analysis
from explorer.analysis.protocol import FROM_FILE, Protocol
from explorer.common import InputError, Shape
from explorer.simulation import Cache
from explorer.tables import Dataset, Preview, ReadOptions, Source
from explorer.testers import PROPERTIES, Property, TooFewRows
from explorer.views.data.background import BackgroundReader
from explorer.views.data.verdict import verdict_view
from explorer.views.view import View
from explorer.workspace.experiment import Experiment

Offer = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Request:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)
    n: Shape = ()
    protocol: Protocol | None = None

    def kind(self, experiment: Experiment) -> Property:
        return (self.protocol.tester if self.protocol else experiment).kind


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


def judge(request: Request, experiment: Experiment, cache: Cache) -> Iterator[Outcome]:
    outcome = Outcome(progress=1)
    try:
        reading = cache.get("reader", BackgroundReader)
        reading.read(request.sources, request.options, request.kind(experiment))
        outcome = replace(outcome, previews=reading.previews)
        while not wait([reading.dataset], 0.15).done:
            yield replace(outcome, progress=reading.fraction)
        outcome = replace(outcome, dataset=(dataset := reading.dataset.result()))
        protocol = request.protocol
        judged = analysis(dataset, protocol) if protocol else _planned(dataset, request, experiment)
        outcome = replace(outcome, analysis=judged)
        yield replace(outcome, view=verdict_view(judged, experiment))
    except InputError as error:
        offers = () if request.protocol else _offers(error, outcome, experiment)
        yield replace(outcome, error=error, offers=offers)


def _planned(dataset: Dataset, request: Request, experiment: Experiment) -> Analysis:
    reference, is_built_in = experiment.labelled_reference(), experiment.reference != FROM_FILE
    if reference and is_built_in and set(reference.labels).isdisjoint(dataset.labels[0]):
        raise InputError(
            f"This reference's labels are {reference.labels[0]} to {reference.labels[-1]}, and the data "
            "has none of them. Choose a reference from a file of labels and probabilities.",
            "reference",
        )
    arguments = replace(experiment, solve_for="rows", threshold=None).plan_arguments()
    arguments |= {"seed": experiment.seed, "n": () if reference else request.n, "reference": reference}
    return planned_analysis(dataset, experiment.property, **arguments)


def _offers(error: InputError, outcome: Outcome, experiment: Experiment) -> tuple[Offer, ...]:
    if isinstance(error, TooFewRows):
        afforded = [("ε", "epsilon", error.epsilon), ("ρ", "rho", error.rho)]
        return tuple((f"Use {sign} = {value:g}", {field: value}) for sign, field, value in afforded if value)
    if outcome.dataset or error.field not in ("columns", "count_column", None) or not outcome.previews:
        return ()
    fits = outcome.previews[0].fits if len(outcome.previews) == 1 else ((2, 1),)
    fitting = [kind for kind in PROPERTIES.values() if (kind.data_sets, kind.variables) in fits]
    others = [kind.name for kind in fitting if not kind.has_reference and kind is not experiment.kind]
    return tuple((f"Test {name}", {"property": name}) for name in others)
