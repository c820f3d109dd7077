"""What uniformity and identity share: they compare one data set with known probabilities, cell by cell."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from explorer.common import Array, Floats, Ints, Note
from explorer.testers.numerics import expectations
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson, Moments, pearson
from explorer.testers.properties.base import Property
from explorer.testers.properties.observed import Observed
from explorer.testers.statistic import CellStatistic, Domain, Scores

RARELY_UNSEEN = 20  # expected rows; such a category stays unseen twice in a billion times


class ObservedSample(Observed):
    def null(self, shares: Floats) -> Floats:
        return self.domain.padded_reference(shares.shape[1])

    def likely_shares(self) -> Floats:
        return self.drawn_towards(self.null(self.shares))


class OneSample(Property):
    def largest_distance(self, domain: Domain) -> float:
        return 1 - float(domain.reference.min())

    def null(self, domain: Domain, truth: Sequence[Floats]) -> Floats:
        return domain.padded_reference(len(truth[0]))

    def observed(self, domain: Domain, data: Sequence[Ints]) -> Observed:
        inside, outside = np.split(data[0], domain.shape)
        order = np.lexsort([inside, domain.reference])
        ordered = Domain(domain.shape, domain.reference[order].tobytes())
        return ObservedSample(ordered, np.append(inside[order], outside)[None])

    def freedom(self, domain: Domain) -> int:
        return int(np.count_nonzero(domain.reference)) - 1


def unseen_notes(counts: Ints, domain: Domain) -> tuple[Note, ...]:
    due = domain.reference * counts.sum() > RARELY_UNSEEN
    unseen = np.count_nonzero(due & (counts[: len(due)] == 0))
    text = (
        f"{unseen:,} of the {len(due):,} categories should have appeared, and never did. "
        "Check that the column, n and any reference are the ones you mean."
    )
    return (Note(text),) if unseen else ()


class CentredSum(CellStatistic):
    """Σ cell(count, expected), less its exact mean under the null."""

    @property
    @abstractmethod
    def cell(self) -> ClippedPearson | AbsoluteDeviation: ...

    @cached_property
    def centre(self) -> float:
        expected, cells = np.unique(self.expected, return_counts=True)
        if len(self.expected) == 1:
            cells = np.array(self.domain.shape)
        laws = expectations.binomial(self.rows, expected / self.rows)
        return math.fsum(cells * expectations.means(self.cell, expected, laws))

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        total = expectations.sum_over_subset(self.cell, data[0], self.expected, self.rows)
        return Scores.single(total - self.centre)

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        return (self.cell(counts[0], expected),)

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        """Without the centre, which is slow to find for a long reference."""
        return self.terms(counts, self.expected)[0].sum(axis=1)

    def finish(self, sums: Sequence[Floats]) -> Scores:
        return super().finish([sums[0] - self.centre])

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        mean, variance, covariance = self.cell.moments(rates[0], expected)
        return Moments(mean - self.cell.moments(expected, expected).mean, variance, covariance)


class PearsonFit(CellStatistic):
    """Pearson's χ² of goodness of fit. Any count of probability 0 makes it infinite."""

    name = "Pearson's χ²"
    stages = ("χ²",)
    formula = "(x − e)^2 / e"
    uses_every_row = True
    forecast = "chi-square"

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        (counts,) = data
        (terms,) = self.terms(data, self.expected * (counts.sum() / self.rows))
        return self.finish([np.array([math.fsum(terms)])])

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        """Without any rows that the reference rules out, for which the forecast allows."""
        return pearson(counts[0], self.expected * (rows[0] / self.rows)).sum(axis=1)

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        terms = pearson(counts[0], expected)
        return (terms if expected.all() else np.where((expected == 0) & (counts[0] > 0), np.inf, terms),)

    def finish(self, sums: Sequence[Floats]) -> Scores:
        return Scores(sums[0][:, None], np.full(len(sums[0]), np.count_nonzero(self.domain.reference) - 1.0))

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        rate, shift, weight = rates[0], rates[0] - expected, np.maximum(expected, 1e-12)
        slope = 2 * shift + 1
        variance = rate * (slope**2 + 2 * rate) / weight**2
        return Moments((rate + shift**2) / weight, variance, rate * slope / weight)
