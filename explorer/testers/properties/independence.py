"""Independence: are two variables unrelated?"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.common import Array, Floats, InputError, Ints, Shape, checks
from explorer.testers.coins import Chance, Coins
from explorer.testers.numerics.cells import ClippedPearson, Moments, pearson
from explorer.testers.numerics.fixed_margins import by_chunks, margin_pairs, null_means
from explorer.testers.numerics.sparse_table import SparseTable, expected_table, first_canonical
from explorer.testers.planning.method import classical_method, tuned_method
from explorer.testers.planning.worst_case import Design, envelope, stabilised
from explorer.testers.properties import identity
from explorer.testers.properties.base import Labelled, Property, is_sparse, two_rates
from explorer.testers.properties.matching import Check, as_table
from explorer.testers.properties.observed_table import ObservedTable
from explorer.testers.statistic import Domain, Scores, Statistic, subsets

MARGIN_INFLATION = 2  # two rows that meet in a cell add this much to each of its estimated margins
SLACK = 0.974  # fitted, and checked by the audit: the relaxation allows more truths than tables have
MOST_PREDICTED_CELLS = 20_000  # larger tables are mostly sparse, and their margins then too noisy
NOISY_LABELS_PER_ROW = 0.25  # a label seen once adds no variance, so few rows cannot make all labels noisy


class Independence(Property):
    name = "independence"
    question = "Are two variables unrelated?"
    null_name = "independence"
    finding = "dependence between the variables"
    variables = 2
    size_names = ("n1", "n2")

    def largest_distance(self, domain: Domain) -> float:
        return 1 - 1 / min(domain.shape)

    def null(self, domain: Domain, truth: Sequence[Floats]) -> Floats:
        return np.outer(truth[0].sum(axis=1), truth[0].sum(axis=0))

    def observed(self, domain: Domain, data: Sequence[SparseTable]) -> ObservedTable:
        return ObservedTable(domain, data[0])

    def example_rates(self, distance: float) -> str:
        return f"{two_rates(2 * distance)} in two equal groups" if distance <= 0.5 else "more than can occur"

    def check_labels_give_n(self, data: Labelled, variable_names: Sequence[str]) -> None:
        for name, labels in zip(variable_names, data.labels, strict=True):
            if len(labels) < 2:
                message = f"{name!r} has only one label, so nothing can depend on it. Choose another column."
                raise InputError(message, "columns")

    def align(self, data: Labelled, domain: Domain, reference_labels: Sequence[str], origin: str) -> Labelled:
        """The longer variable goes with the larger size, whichever way round the columns came."""
        (rows, columns), (height, width) = data.labels, domain.shape
        if (len(rows) - len(columns)) * (height - width) < 0:
            data = Labelled((columns, rows), (data.counts[0].T,))
        return super().align(data, domain, reference_labels, origin)

    def matched(self, given: Sequence[Any], domain: Domain, labels: Sequence[str], check: Check) -> list[Any]:
        return [as_table(given[0], domain.shape, check)]

    def checked_counts(self, given: Sequence[Any], domain: Domain) -> tuple[list[Any], tuple[int, ...]]:
        if len(given) != 1 or not is_sparse(given[0]):
            (dense,), rows = super().checked_counts(given, domain)
            return [SparseTable.of(dense)], rows
        self.fit(given, domain.shape)
        cells = given[0].tocoo(copy=True)
        cells.data = checks.counts(cells.data)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        table = SparseTable(cells.row.astype(np.int64), cells.col.astype(np.int64), cells.data)
        return [table], (int(table.counts.sum()),)


class TableStatistic(Statistic):
    sampler = "tables"

    @property
    def is_predictable(self) -> bool:
        return math.prod(self.domain.shape) <= MOST_PREDICTED_CELLS

    @abstractmethod
    def measure(self, table: SparseTable, rng: Chance) -> Scores:
        """The statistic of a table of exactly `rows` rows."""

    @property
    def free_share(self) -> float:
        """The share of the cells that fixed margins leave free to vary."""
        return math.prod(1 - 1 / size for size in self.domain.shape)

    def score(self, data: Sequence[SparseTable], seed: int) -> Scores:
        (table,) = data
        height, width = self.domain.shape
        upright = [table] if height >= width else []
        if height <= width:
            upright.append(table.transposed())
        table = first_canonical(upright)
        rng = Coins(seed, *table)
        if self.uses_every_row or table.counts.sum() == self.rows:
            return self.measure(table, rng)
        count = subsets(table.counts.sum(), self.rows, len(table.counts))
        return self.averaged((table.subset(self.rows, rng) for _ in range(count)), rng)

    def on_resample(self, data: Sequence[SparseTable], rng: Coins) -> Floats:
        return self.measure(data[0], rng).values[0]

    def averaged(self, tables: Iterable[SparseTable], rng: Chance) -> Scores:
        return Scores.single(*np.mean([self.measure(table, rng).values[0] for table in tables], axis=0))


@dataclass(frozen=True)
class ClippedIndependence(TableStatistic):
    """The clipped Pearson cell with its expected count from the margins, less its hypergeometric mean."""

    name = "Clipped Pearson under fixed margins"
    stages = ("clipped Pearson",)
    formula = ClippedPearson.formula

    share: float
    smoothing: float = identity.SMOOTHING
    deviations: float = identity.DEVIATIONS

    @property
    def cell(self) -> ClippedPearson:
        smoothing = self.smoothing * self.rows / math.prod(self.domain.shape)
        return ClippedPearson(smoothing, self.deviations, self.share)

    def measure(self, table: SparseTable, rng: Chance) -> Scores:
        return self.averaged([table], rng)

    def averaged(self, tables: Iterable[SparseTable], rng: Chance) -> Scores:
        cell, occupied, margins = self.cell, 0.0, []
        for table in tables:
            margins.append(table.margins())
            expected = (margins[-1][0] / self.rows).take(table.row) * margins[-1][1].take(table.column)
            occupied += by_chunks(cell.above_empty, table.counts, expected).sum()
        # Every cell is first taken as empty; cells with equal margins, in any table, then share one term.
        marked, drawn, alike = margin_pairs(margins)
        empty = by_chunks(lambda a, b: cell(np.zeros(1), a / self.rows * b), marked, drawn)
        empty -= null_means(cell, self.rows, marked, drawn)
        return Scores.single(float(occupied + alike @ empty) / len(margins))

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return self.cell(counts[0], expected_table(counts[0]))

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        """The mean under the null is slow to find, and hardly changes between well-filled tables."""
        return self.contributions(counts).sum(axis=(1, 2))

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        mean, variance, _ = self.cell.moments(rates[0], expected)
        null_mean = self.cell.moments(expected, expected).mean
        return Moments(mean - null_mean, self.free_share * variance, 0 * mean)


class Contingency(TableStatistic):
    """Pearson's χ² of independence over the rows and columns seen, without continuity correction."""

    name = "χ² of independence"
    stages = ("χ²",)
    formula = "(x − e)^2 / e"
    uses_every_row = True
    forecast = "chi-square"

    def measure(self, table: SparseTable, rng: Chance) -> Scores:
        by_row, by_column = table.margins()
        total = by_row.sum()
        expected = by_row[table.row] / total * by_column[table.column]
        seen = np.count_nonzero(by_row), np.count_nonzero(by_column)
        empty = total - expected.sum() if len(expected) < math.prod(seen) else 0
        value = pearson(table.counts, expected).sum() + empty
        return Scores.single(value, freedom=int((seen[0] - 1) * (seen[1] - 1)))

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return pearson(counts[0], expected_table(counts[0]))

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        return self.contributions(counts).sum(axis=(1, 2))

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        shift = (rates[0] - expected) ** 2 / np.maximum(expected, 1e-300)
        return Moments(self.free_share + shift, 2 * self.free_share + 4 * shift, 0 * shift)


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    """Relaxes to identity on n₁·n₂ cells, then allows for the margins being estimated."""
    cells, smoothing = math.prod(shape), identity.SMOOTHING
    worst = identity.programme(cells, rows, epsilon)
    # By Cauchy–Schwarz the least mean is inversely proportional to the sum of the weights.
    weights = math.prod(1 + MARGIN_INFLATION * size / rows for size in shape) + smoothing
    knots, variances = envelope(worst, worst.least_mean(epsilon) * (1 + smoothing) / weights)
    # Fixed margins leave (n₁ − 1)(n₂ − 1) cells free to vary under the null.
    noisy = min(max(shape) - 1, NOISY_LABELS_PER_ROW * rows) * (min(shape) - 1) / cells
    share = identity.SHARE_PER_EPSILON * epsilon
    return stabilised(knots, (variances - (1 - noisy) * variances[0]) * SLACK**2, share=share)


TUNED = tuned_method("independence", ClippedIndependence, tuned)
CLASSICAL = classical_method("independence", Contingency, tuned)
