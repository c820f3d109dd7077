"""Counts in an order that depends on neither the labels', the files' nor the table's axes'."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers.coins import Coins
from explorer.testers.numerics.sparse_table import SparseTable
from explorer.testers.properties import closeness
from explorer.testers.properties.sequential.distances import BetweenSamples, FromProduct, FromReference
from explorer.testers.statistic import Domain
from explorer.testers.stopping import Glance
from explorer.testers.tester import Tester


class Observed(ABC):
    """Holds the counts as data sets × cells, with the domain put in the same order."""

    def __init__(self, domain: Domain, counts: Ints) -> None:
        self.domain, self.counts, self.rows = domain, counts, counts.sum(axis=1)

    def coins(self) -> Coins:
        return Coins(0, self.counts)

    def excess(self, counts: Ints) -> Floats:
        """Each cell's share less its share under the null. The positive ones add up to the distance."""
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return shares[0] - self.null(shares)

    def unbiasing(self, rows: Ints) -> float:
        """The factor that gives `excess` the true excess as its mean, or 0 if the rows are too few."""
        return float(rows.min() > 0)

    @abstractmethod
    def null(self, shares: Floats) -> Floats:
        """What the first data set's shares would be if the property held."""

    @abstractmethod
    def glance(self) -> Glance:
        """What the sequential method makes of all the rows."""


class OneSample(Observed):
    def __init__(self, domain: Domain, counts: Ints) -> None:
        (n,) = domain.shape
        order = np.lexsort([counts[:n], domain.reference])
        ordered = Domain(domain.shape, domain.reference[order].tobytes())
        super().__init__(ordered, np.append(counts[order], counts[n:])[None])

    def null(self, shares: Floats) -> Floats:
        return np.pad(self.domain.reference, (0, shares.shape[1] - self.domain.shape[0]))

    def glance(self) -> Glance:
        return FromReference(self.domain, 1, 0, 0, 0).glance(list(self.counts), list(self.rows))


class Samples(Observed):
    def null(self, shares: Floats) -> Floats:
        return shares[1]

    def glance(self) -> Glance:
        """Of more than two samples, the worst among their pairs."""
        distance = BetweenSamples(self.domain, 1, 0, 0, 0)
        pairs = zip(combinations(self.counts, 2), combinations(self.rows, 2), strict=True)
        return Glance(*np.max([distance.glance(counts, rows) for counts, rows in pairs], axis=0))


class ObservedTable(Observed):
    """Has the occupied cells only. The variable that may have more labels runs down the rows."""

    def __init__(self, domain: Domain, table: SparseTable) -> None:
        def outline(each: SparseTable, labels: int) -> tuple[int, bytes]:
            by_row = each.margins()[0]
            return labels, np.sort(by_row[by_row > 0]).tobytes()

        # Ordering a table is slow, so it is done both ways round only if nothing else tells them apart.
        ways = table, table.transposed()
        outlines = list(map(outline, ways, domain.shape))
        upright = [each for each, seen in zip(ways, outlines, strict=True) if seen == max(outlines)]
        self.table = min((each.canonical() for each in upright), key=lambda each: np.stack(each).tobytes())
        super().__init__(Domain(tuple(sorted(domain.shape, reverse=True))), self.table.counts[None])

    def margins(self, shares: Array) -> tuple[Array, Array]:
        return np.bincount(self.table.row, shares), np.bincount(self.table.column, shares)

    def null(self, shares: Floats) -> Floats:
        by_row, by_column = self.margins(shares[0])
        return by_row[self.table.row] * by_column[self.table.column]

    def unbiasing(self, rows: Ints) -> float:
        return float(rows[0] / (rows[0] - 1)) if rows[0] > 1 else 0.0

    def glance(self) -> Glance:
        return FromProduct(self.domain, 1, 0, 0, 0).sparse_glance(self.table, int(self.rows[0]))


def observed(tester: Tester, counts: Sequence[Any]) -> Observed:
    """Of counts as `Tester.test` takes them, with at least one row in each data set."""
    data, _ = tester.kind.checked_counts(counts, tester.domain)
    if tester.kind.variables == 2:
        return ObservedTable(tester.domain, *data)
    if tester.kind.data_sets == 2:
        return Samples(tester.domain, closeness.canonical(data))
    return OneSample(tester.domain, *data)
