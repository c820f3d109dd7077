"""Which reference the window tests the user's data against."""

from explorer.analysis.protocol import FROM_FILE
from explorer.common import InputError
from explorer.tables import Dataset, Reference
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment


def reference_for(dataset: Dataset, settings: DataSettings, experiment: Experiment) -> Reference | None:
    reference, is_built_in = experiment.labelled_reference(), experiment.reference != FROM_FILE
    # The window always has a reference. The data's own replaces a built-in one, and a file's if chosen.
    if reference and dataset.expected and (is_built_in or settings.options.shape == "expected"):
        reference = dataset.expected
    elif reference and is_built_in and set(reference.labels).isdisjoint(dataset.labels[0]):
        raise InputError(
            f"This reference's labels are {reference.labels[0]} to {reference.labels[-1]}, and the data "
            "has none of them. Choose a reference from a file of labels and probabilities.",
            "reference",
        )
    return reference
