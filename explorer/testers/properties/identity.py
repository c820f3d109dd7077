"""Identity: does the data follow a given reference distribution?

One more category than the reference has, of probability 0, takes every label outside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.common import Array, Floats, InputError, Note, Shape, checks
from explorer.common.series import is_by_size, is_numbered, is_pandas
from explorer.common.words import counted, listed
from explorer.testers.numerics.cells import ClippedPearson
from explorer.testers.planning.method import classical_method, tuned_method
from explorer.testers.planning.worst_case import Design, Programme, envelope, ladder, stabilised
from explorer.testers.properties.base import Labelled
from explorer.testers.properties.matching import Check, by_position, labels_of, placed, places_in_reference
from explorer.testers.properties.one_sample import CentredSum, OneSample, PearsonFit, unseen_notes
from explorer.testers.properties.ratios import labels_in, shares_of
from explorer.testers.statistic import CellStatistic, Domain

# The cell's free parameters: a compromise, since the values that plan the fewest rows vary with n.
SMOOTHING = 0.45
DEVIATIONS = 1.75
SHARE_PER_EPSILON = 1.4

POOLED = "(outside the reference)"
NO_MATCH = "No label of the data is in the reference. Check that both write labels the same way."


class Identity(OneSample):
    name = "identity"
    question = "Does the data fit a given distribution?"
    null_name = "the reference"
    finding = "departure from the reference"
    has_reference = True

    def domain(self, n: Any, reference: Any) -> Domain:
        if reference is None:
            message = "A test of identity needs a reference distribution. Give its probabilities or a ratio."
            raise InputError(message, "reference")
        probabilities = shares_of(reference)
        if probabilities.ndim != 1 or (n is not None and np.ravel(n).tolist() != [len(probabilities)]):
            raise InputError("The reference must be one list, whose length is n. Leave n out.", "reference")
        return Domain((checks.categories(len(probabilities)),), probabilities.tobytes())

    def reference_labels(self, reference: Any) -> tuple[str, ...]:
        labels = tuple(labels_in(reference))
        if "" in labels or len(set(labels)) < len(labels):
            cause = 'A label of the reference is missing, or stands twice as 1 and "1" would.'
            raise InputError(f"{cause} Give each category a label of its own.", "reference")
        return labels

    def matched(self, given: Sequence[Any], domain: Domain, labels: Sequence[str], check: Check) -> list[Any]:
        (values,) = given
        if not labels:
            cure = "Plan with a Series or mapping as the reference, or give a list in the reference's order."
            return [by_position(values, domain.shape[0], "the reference", cure)]
        own = labels_of(values, labels)
        if own is None:
            return [values]
        places = places_in_reference(own, labels)
        if own and places.min() == len(labels):
            if is_pandas(values, "Series") and is_numbered(values.index) and not is_by_size(values):
                return [values]  # its index numbers the rows of a frame
            raise InputError(f"{NO_MATCH} Or give a list in the reference's order.", "counts", "reference")
        return [placed(values, places, len(labels), check)]

    def align(self, data: Labelled, domain: Domain, reference_labels: Sequence[str], origin: str) -> Labelled:
        (labels,), (given,), notes = data.labels, data.counts, []
        places, n = places_in_reference(labels, reference_labels), len(reference_labels)
        counts = np.bincount(places, given, n + 1).astype(np.int64)
        if outside := [labels[i] for i in np.flatnonzero((places == n) & (given > 0))]:
            notes.append(
                f"{counted(int(counts[-1]), 'row')} had labels outside the reference, and were pooled into "
                f"one category of probability 0: {listed(outside)}."
            )
        if counts[-1] == counts.sum():
            notes.append(NO_MATCH)
        all_notes = *map(Note, notes), *unseen_notes(counts, domain)
        return Labelled(((*reference_labels, POOLED),), (counts,), all_notes)

    def fit(self, arrays: Sequence[Array], shape: Shape) -> list[Array]:
        (values,), (n,) = arrays, shape
        if values.shape not in (shape, (n + 1,)):
            raise InputError(
                f"The data has shape {values.shape}, but the reference has {n:,} categories. Give one entry "
                "for each, in the reference's order, and at most one more for all other labels together.",
                "reference",
            )
        return [np.pad(values, (0, n + 1 - len(values)))]


class AgainstReference(CellStatistic):
    @cached_property
    def expected(self) -> Floats:
        return self.rows * np.append(self.domain.reference, 0)


class ReferenceFit(AgainstReference, PearsonFit):
    pass


@dataclass(frozen=True)
class ClippedIdentity(AgainstReference, CentredSum):
    name = "Clipped, smoothed Pearson"
    stages = ("clipped Pearson",)
    formula = ClippedPearson.formula

    share: float
    smoothing: float = SMOOTHING
    deviations: float = DEVIATIONS

    @property
    def cell(self) -> ClippedPearson:
        return ClippedPearson(self.smoothing * self.rows / len(self.expected), self.deviations, self.share)


def programme(cells: int, rows: int, epsilon: float, fineness: int = 1) -> Programme:
    """Ranges over the reference as well as the truth, so one plan serves every reference."""
    smoothing = SMOOTHING * rows / cells
    cell = ClippedPearson(smoothing, DEVIATIONS, SHARE_PER_EPSILON * epsilon)
    # The worst cases lie around the size at which the clip changes from deviations to a share.
    turn = np.clip((DEVIATIONS / cell.share) ** 2 * cells / rows, min(4, cells), cells)
    rungs: tuple[Any, ...] = 1 / 16, 1 / 4, 1, min(4, cells), turn, min(30 * turn, cells), cells
    sizes = ladder(*rungs, steps=(1, 3, 4, 10, 4, 2), fineness=fineness)
    rare = ladder(0.2, 0.48, 0.7, 4, steps=(3, 8, 6), fineness=fineness)  # where whole counts matter
    expected = np.concatenate([[0], sizes * rows / cells, np.minimum(rare, rows)])
    weight, clip = cell.scales(expected)
    typical = 2 * epsilon * weight / (1 + SMOOTHING)  # where an unclipped mean is least
    small = np.minimum(typical / 4, np.sqrt(weight) / 2)
    knee = clip + np.sqrt(weight)  # where the variance is greatest for its mean
    rungs = small, typical / 2, typical, np.maximum(typical, knee / 12), knee, 3 * knee, 3 * knee + rows
    shifts = ladder(*rungs, steps=(3, 4, 2, 8, 4, 3), fineness=fineness)
    moves = np.vstack([0 * expected, -shifts[: -3 * fineness], -expected, shifts])
    rates = np.clip(expected + moves, 0, rows)
    mean, variance, _ = cell.moments(rates, expected)
    return Programme(
        cells=cells,
        masses=np.stack(np.broadcast_arrays(rates, expected)).reshape(2, -1) / rows,
        distance=np.abs(rates - expected).ravel() / (2 * rows),
        mean=(mean - mean[0]).ravel(),
        variance=variance.ravel(),
    )


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    worst = programme(shape[0] + 1, rows, epsilon)
    return stabilised(*envelope(worst, worst.least_mean(epsilon)), share=SHARE_PER_EPSILON * epsilon)


TUNED = tuned_method("identity", ClippedIdentity, tuned)
CLASSICAL = classical_method("identity", ReferenceFit, tuned)
