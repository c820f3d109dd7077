"""Closeness: do two data sets come from the same distribution?"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints, Shape
from explorer.testers.groups import MOST_GROUPS
from explorer.testers.numerics import expectations
from explorer.testers.numerics.cells import Moments, pearson
from explorer.testers.numerics.sparse_table import expected_table
from explorer.testers.planning.method import classical_method, tuned_method
from explorer.testers.planning.worst_case import Design, Programme, envelope, ladder, stabilised
from explorer.testers.properties.base import Property
from explorer.testers.properties.observed import Observed
from explorer.testers.statistic import CellStatistic, Domain, Scores

AHEAD = 0.25  # see `envelope`; fitted so that the promise holds at n = 2
WINDOW_BLOCK = 4096  # counts at a time: at 10¹² rows a law spans millions of them


class ObservedSamples(Observed):
    def null(self, shares: Floats) -> Floats:
        return shares[1]

    def likely_shares(self) -> Floats:
        return self.drawn_towards(self.counts.sum(axis=0) / self.rows.sum())


class Closeness(Property):
    name = "closeness"
    question = "Do two data sets share one distribution?"
    null_name = "each other"
    finding = "difference between the distributions"
    data_sets = 2
    rows_unit = "per data set"

    def largest_distance(self, domain: Domain) -> float:
        return 1.0

    def null(self, domain: Domain, truth: Sequence[Floats]) -> Floats:
        return truth[1]

    def observed(self, domain: Domain, data: Sequence[Ints]) -> Observed:
        return ObservedSamples(domain, canonical(data))

    def check_number(self, given: Sequence[Any], what: str) -> None:
        if what != "counts" or not 2 < len(given) <= MOST_GROUPS:  # simulated labs have two data sets
            super().check_number(given, what)


class NormalisedDifference(CellStatistic):
    """Σ((x − y)² − x − y)/(x + y), of Chan, Diakonikolas, Valiant and Valiant."""

    name = "Normalised squared difference"
    stages = ("normalised difference",)
    formula = "((x − y)^2 − x − y) / (x + y)"

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        first, second = canonical(data)
        if first.sum() == second.sum() == self.rows:
            return Scores.single(math.fsum(self.terms([first, second], self.expected)[0]))
        # 1/(x + y) = ∫exp(−u(x + y))du separates the two subsets. The trapezoid rule in log u converges
        # geometrically: these nodes give the exact mean to about nine digits.
        step = 0.4
        nodes = np.exp(np.arange(3.2, -np.log(self.rows) - 23, -step))
        kinds, cells = np.unique(first + 1j * second, return_counts=True)
        x, x_index = self._transforms(kinds.real, int(first.sum()), nodes)
        y, y_index = self._transforms(kinds.imag, int(second.sum()), nodes)
        total = 0.0
        for part in np.array_split(np.arange(len(cells)), 1 + len(cells) // 4096):
            a, b = x[:, x_index[part]], y[:, y_index[part]]
            total += cells[part] @ (a[2] * b[0] - 2 * a[1] * b[1] + a[0] * b[2]) @ (step * nodes)
        return Scores.single(total)

    def _transforms(self, counts: Floats, total: int, nodes: Floats) -> tuple[Floats, Ints]:
        """The means of exp(−uX) times 1, X and X(X − 1), for each distinct count's share X of a subset."""
        distinct, index = np.unique(counts, return_inverse=True)
        result = np.zeros((3, len(distinct), len(nodes)))
        for which, x, chances in expectations.hypergeometric(total, distinct, self.rows):
            offsets = np.exp(-np.outer(np.arange(min(x.shape[1], WINDOW_BLOCK)), nodes))
            for start in range(0, x.shape[1], WINDOW_BLOCK):
                k, p = x[:, start : start + WINDOW_BLOCK], chances[:, start : start + WINDOW_BLOCK]
                weighted = np.stack([p, p * k, p * k * (k - 1)])
                result[:, which] += weighted @ offsets[: k.shape[1]] * np.exp(-k[:, :1] * nodes)
        return result, index

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        x, y = counts
        both = x + y
        return ((np.square(x - y, dtype=float) - both) / np.maximum(both, 1),)

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        """Given s = x + y the cell is a U-statistic of s signs, with mean (s − 1)·δ²."""
        both = np.maximum(rates[0] + rates[1], 1e-12)
        tilt = ((rates[0] - rates[1]) / both) ** 2
        seen = -np.expm1(-both)
        extra = both - seen  # E[(s − 1)⁺]
        mild = np.clip(both, 1e-3, 500)
        reciprocal = np.exp(-mild) * (scipy.special.expi(mild) - np.log(mild) - np.euler_gamma) * mild / both
        pairs = np.where(both < 1e-3, both**2 / 4, seen - reciprocal)  # E[1 − 1/s; s ≥ 1]
        spread = both + (1 - seen) * (seen - 2 * both)  # Var[(s − 1)⁺]
        variance = 2 * pairs * (1 - tilt**2) + 4 * (extra - 2 * pairs) * tilt * (1 - tilt) + tilt**2 * spread
        return Moments(tilt * extra, np.maximum(variance, 0), tilt * both * seen)


class Homogeneity(NormalisedDifference):
    """Pearson's χ² of homogeneity, without continuity correction."""

    name = "χ² of homogeneity"
    stages = ("χ²",)
    formula = "(x − y)^2 / (x + y)"
    uses_every_row = True
    forecast = "chi-square"

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        table = canonical(data)
        terms = pearson(table, expected_table(table))
        return Scores.single(math.fsum(terms.ravel()), freedom=(len(table) - 1) * (table.shape[1] - 1))

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        tables = np.stack(counts, axis=1)
        return pearson(tables, expected_table(tables)).sum(axis=(1, 2))

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        return *super().terms(counts, expected), counts[0] + counts[1] > 0

    def finish(self, sums: Sequence[Floats]) -> Scores:
        difference, seen = sums
        return Scores((difference + seen)[:, None], seen - 1.0)

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        mean, variance, covariance = super().moments(rates, expected)
        return Moments(mean - np.expm1(-rates.sum(axis=0)), variance, covariance)


def canonical(data: Sequence[Ints]) -> Ints:
    """The occupied cells, in an order that depends on neither the labels' order nor the files'."""
    table = np.stack(data)
    table = table[:, table.any(axis=0)]
    if len(table) > 2:
        table = table[np.lexsort(np.sort(table).T)]
    return min((each[:, np.lexsort(each)] for each in (table, table[::-1])), key=lambda each: each.tolist())


def grid(cells: float, rows: float, distance: float, fineness: int = 1) -> Floats:
    """Pairs of shares (2 × columns) with the first the larger; each stands also for its mirror image."""
    typical = 1 / cells
    # With fewer rows than cells, the hardest pairs hide their difference under cells of about one row.
    heavy = min(1, 4 * typical + 4 / rows)
    sizes = ladder(distance * typical, typical, heavy, 1, steps=(8, 20, 4), fineness=fineness)
    small = np.minimum(distance / 6, 0.5 / np.sqrt(2 * rows * sizes))
    tilts = ladder(small, distance / 3, distance, 1, steps=(7, 6, 8), fineness=fineness)
    tilts = np.vstack([0 * sizes, tilts])
    pairs = np.stack([sizes * (1 + tilts), sizes * (1 - tilts)]).reshape(2, -1)
    return np.hstack([np.zeros((2, 1)), pairs])


def programme(statistic: CellStatistic, distance: float, fineness: int = 1) -> Programme:
    (cells,) = statistic.domain.shape
    shares = grid(cells, statistic.rows, distance, fineness)
    parts = statistic.parts(list(shares))
    mean, variance, _ = statistic.moments(parts * (2 * statistic.rows / len(parts)), statistic.expected)
    return Programme(cells, shares.mean(axis=0)[None], (shares[0] - shares[1]) / 2, mean, variance)


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    worst = programme(NormalisedDifference(Domain(shape), rows), epsilon)
    return stabilised(*envelope(worst, worst.least_mean(epsilon), AHEAD))


TUNED = tuned_method("closeness", NormalisedDifference, tuned)
CLASSICAL = classical_method("closeness", Homogeneity, tuned)
