"""What a property makes of counts: their excess over its null, their noise, and their likely source."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.common import Floats, Ints
from explorer.testers.coins import Coins
from explorer.testers.statistic import Domain

# A count of k stands for a rate of up to (√k + 1.5)². With none seen an interval then reaches
# 1.96 × 1.5 rows, which is the rule of three.
UNSEEN = 1.5


class Observed(ABC):
    """Counts (data sets × cells) and their domain, in an order that ignores the labels' and the files'."""

    def __init__(self, domain: Domain, counts: Ints) -> None:
        self.domain, self.counts, self.rows = domain, counts, counts.sum(axis=1)
        self.shares = counts / self.rows[:, None]
        self.data_sets: list[Any] = list(counts)  # as a statistic takes them

    @abstractmethod
    def null(self, shares: Floats) -> Floats:
        """What the first data set's shares would be if the property held."""

    @abstractmethod
    def likely_shares(self) -> Floats:
        """Of each data set's source: the observed ones, drawn towards the null by as much as noise added.

        The observed shares hold one sample's noise, and a resample of them would hold two.
        """

    def coins(self) -> Coins:
        return Coins(0, self.counts)

    def excess(self, counts: Ints) -> Floats:
        """Each cell's share less its share under the null. The positive ones add up to the distance."""
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return shares[0] - self.null(shares)

    def unbiasing(self, rows: Ints) -> float:
        """The factor that gives `excess` the true excess as its mean, or 0 if the rows are too few."""
        return float(rows.min() > 0)

    def standard_errors(self) -> tuple[float, float]:
        """Of the distance, downwards and upwards. Like Wilson's, they allow for kinds of row not yet seen."""
        # No set of labels varies more than the heaviest label or, if that has under half of the rows, a coin.
        rest = np.minimum((np.sqrt(self.rows - self.counts.max(axis=1)) + UNSEEN) ** 2 / self.rows, 0.5)
        error = math.sqrt((rest * (1 - rest) / self.rows).sum())
        return error, error

    def is_sparse(self, rows: Sequence[int]) -> bool:
        """Whether labs with these rows must be drawn by `sparse_resample`, and not from `likely_shares`."""
        return False

    def sparse_resample(self, rows: Sequence[int], rng: Coins) -> list[Any]:
        raise NotImplementedError

    def as_data_set(self, counts: Ints) -> Any:
        """Counts that were drawn from `likely_shares`, as a statistic takes them."""
        return counts

    def drawn_towards(self, null: Floats) -> Floats:
        """The likely shares, where the null gives all data sets one distribution."""
        apart = float(self.rows @ (self.shares - null) ** 2 @ weights(null))
        kept = kept_share(apart, max(len(self.rows) - 1, 1) * noise(null))
        # No noise puts a row where none can be.
        shares = np.where(null > 0, null + kept * (self.shares - null), self.shares)
        return shares / shares.sum(axis=1, keepdims=True)


def kept_share(apart: float, from_noise: float) -> float:
    """Of the departure from the null, so that its square loses what noise added."""
    return math.sqrt(1 - from_noise / apart) if apart > from_noise else 0.0


def weights(null: Floats) -> Floats:
    """Pearson's, smoothed so that no rare cell outweighs the rest."""
    return 1 / (null + 1 / len(null))


def noise(null: Floats) -> float:
    return float((null * (1 - null)) @ weights(null))
