"""How far samples' values coincide under one reading of their cells."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats

# Judgements: a change of distance that matters, how much better a reading must be, and what is nearly all.
LEAST_CHANGE, CLEARLY, NEARLY_ALL = 0.02, 4, 0.95


class Values(NamedTuple):
    values: Floats
    rows: Array

    def known(self) -> "Values":
        """Rising, and with shares for rows."""
        order = np.argsort(self.values)[: np.count_nonzero(~np.isnan(self.values))]
        return Values(self.values[order], self.rows[order] / (self.rows[order].sum() or 1))

    def share_up_to(self, places: Floats) -> Floats:
        return np.append(0, np.cumsum(self.rows))[np.searchsorted(self.values, places, "right")]

    def share_within(self, other: "Values", are_labels: bool) -> float:
        if are_labels:
            return float(self.rows[np.isin(self.values, other.values)].sum())
        return float(self.rows[(other.values[0] <= self.values) & (self.values <= other.values[-1])].sum())


class Overlap(NamedTuple):
    shared: float  # the share of rows whose values other samples have too
    distances: tuple[float, ...]  # of each pair; they stand for the answer
    least_change: float

    @property
    def is_nearly_whole(self) -> bool:
        return self.shared >= NEARLY_ALL

    def differs_from(self, other: "Overlap") -> bool:
        return not np.allclose(self.distances, other.distances, rtol=0, atol=self.least_change)

    def rules_out(self, other: "Overlap") -> bool:
        """Whether the other reading can be left aside: it gives the same answer, or fits far worse."""
        is_far_better = self.shared > CLEARLY * other.shared or CLEARLY * (1 - self.shared) < 1 - other.shared
        return is_far_better or not self.differs_from(other)


def overlap(
    samples: Sequence[Values], telling: Sequence[bool], edges: Sequence[float], are_labels: bool
) -> Overlap:
    """`telling` says, for each pair of samples, whether it counts towards what is shared."""
    samples = [sample.known() for sample in samples]
    shared, distances = [], []
    for (first, second), is_telling in zip(combinations(samples, 2), telling, strict=True):
        if len(first.values) and len(second.values):
            within = (first.share_within(second, are_labels) + second.share_within(first, are_labels)) / 2
            distances.append(_total_variation(first, second) if are_labels else _greatest_gap(first, second))
            shared += [within] * is_telling
    marks = Values(np.array(edges, float), np.ones(len(edges))).known()
    for sample in samples:
        if len(sample.values) and edges:
            distances.append(_greatest_gap(sample, marks))
            shared.append(min(marks.share_within(sample, are_labels), _share_near(sample, edges)))
    return Overlap(float(np.mean(shared or 0)), tuple(distances), 1e-9 if are_labels else LEAST_CHANGE)


def _share_near(sample: Values, edges: Sequence[float]) -> float:
    """A sample on a far larger scale may span the edges too, but little of it lies near them."""
    span = edges[-1] - edges[0] or np.inf
    return float(np.diff(sample.share_up_to(np.array([edges[0] - span, edges[-1] + span])))[0])


def _total_variation(first: Values, second: Values) -> float:
    places = np.unique(np.concatenate([first.values, second.values]))
    return float(np.abs(np.diff(first.share_up_to(places) - second.share_up_to(places), prepend=0)).sum() / 2)


def _greatest_gap(first: Values, second: Values) -> float:
    """Between their distribution functions."""
    places = np.concatenate([first.values, second.values])
    return float(np.abs(first.share_up_to(places) - second.share_up_to(places)).max())
