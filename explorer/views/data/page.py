"""The Your data page's job: read the sources, then judge them."""

import math
from collections.abc import Iterator
from concurrent.futures import wait
from dataclasses import dataclass, replace
from typing import Any

from explorer.analysis.analysis import Analysis, analysis, planned_analysis
from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError
from explorer.simulation import Cache
from explorer.tables import Dataset, Preview
from explorer.testers import PROPERTIES
from explorer.views.data.background import BackgroundReader
from explorer.views.data.verdict import verdict_view
from explorer.views.view import View
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment

Offer = tuple[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as the job came."""

    previews: tuple[Preview, ...] = ()
    progress: float = 0
    dataset: Dataset | None = None
    cells: int = 0  # of the domain, which decide the method that suits
    analysis: Analysis | None = None
    view: View | None = None
    error: InputError | None = None
    offers: tuple[Offer, ...] = ()


def judge(settings: DataSettings, experiment: Experiment, cache: Cache) -> Iterator[Outcome]:
    outcome = Outcome(progress=1)
    try:
        reading = cache.get("reader", BackgroundReader)
        reading.read(settings.sources, settings.options, settings.kind(experiment))
        outcome = replace(outcome, previews=reading.previews)
        while not wait([reading.dataset], 0.15).done:
            yield replace(outcome, progress=reading.fraction)
        dataset = reading.dataset.result()
        outcome = replace(outcome, dataset=dataset, cells=_cells(dataset, settings, experiment))
        if settings.protocol:
            judged = analysis(dataset, settings.protocol)
        else:
            judged = _planned(dataset, settings, settings.applied(experiment, outcome.cells))
        offers = () if settings.protocol else _ways_to_a_verdict(judged)
        yield replace(outcome, analysis=judged, view=verdict_view(judged, experiment), offers=offers)
    except InputError as error:
        offers = () if settings.protocol else _other_properties(error, outcome, experiment)
        yield replace(outcome, error=error, offers=offers)


def _cells(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> int:
    if experiment.kind.has_reference:
        return experiment.shape[0]
    return math.prod([size for size in settings.n if isinstance(size, int)] or map(len, dataset.labels))


def _planned(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> Analysis:
    reference, is_built_in = experiment.labelled_reference(), experiment.reference != FROM_FILE
    if reference and is_built_in and set(reference.labels).isdisjoint(dataset.labels[0]):
        raise InputError(
            f"This reference's labels are {reference.labels[0]} to {reference.labels[-1]}, and the data "
            "has none of them. Choose a reference from a file of labels and probabilities.",
            "reference",
        )
    arguments: dict[str, Any] = {
        "seed": experiment.seed,
        "n": () if reference else settings.n,
        "reference": reference,
    }
    return planned_analysis(dataset, experiment.property, **arguments | experiment.plan_arguments())


def _ways_to_a_verdict(judged: Analysis) -> tuple[Offer, ...]:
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
