"""Which reference the window tests the user's data against."""

from dataclasses import replace

from explorer.analysis.references import check_numbers_meet
from explorer.common import InputError
from explorer.sections.view import Offer, Outcome
from explorer.tables import Dataset, Reference
from explorer.workspace.data_settings import Snapshot
from explorer.workspace.experiment import Experiment
from explorer.workspace.plan_settings import EXPECTED, UNCHOSEN
from explorer.workspace.work import Work

WHICH = (
    "Which distribution should the data fit? Choose one under Reference, type or paste its shares, or open "
    "a file of them."
)


def reference_for(dataset: Dataset, experiment: Experiment) -> Reference | None:
    if experiment.kind.has_reference and experiment.reference == UNCHOSEN:
        if dataset.expected is None:
            raise InputError(WHICH, "reference")
        return dataset.expected
    if reference := experiment.labelled_reference():
        check_numbers_meet(reference, dataset)
    return reference


def _has_column(outcome: Outcome) -> bool:
    return isinstance(outcome.counts, Snapshot) and outcome.counts.dataset.expected is not None


def with_column_shown(in_force: Experiment, outcome: Outcome) -> Experiment:
    """For the panel, which names the data's column of expected values while that serves."""
    serves = in_force.reference == UNCHOSEN and _has_column(outcome)
    return replace(in_force, reference=EXPECTED) if serves else in_force


def back_to_column(work: Work, outcome: Outcome) -> tuple[Offer, ...]:
    assert work.data
    is_chosen = work.data.reference.reference != UNCHOSEN and not work.data.protocol
    is_unused = work.experiment.kind.has_reference and is_chosen and _has_column(outcome)
    return (("Use the expected column", {"reference": UNCHOSEN}),) if is_unused else ()
