"""Exact laws of statistics on tiny domains, by listing every outcome."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from scipy import stats

from explorer.testers import FixedThreshold, RandomThreshold
from explorer.testers.properties.closeness import NormalisedDifference


@dataclass(frozen=True)
class RandomPairs(NormalisedDifference):
    seed: int = 0

    def terms(self, counts, expected):
        table = np.random.default_rng(self.seed).normal(size=(40, 40))
        x, y = (np.asarray(each, int) for each in counts)
        return ((table + table.T)[x, y],)


def outcomes(rows, cells):
    bars = np.array(list(combinations(range(rows + cells - 1), cells - 1)))
    return np.diff(bars, prepend=-1, append=rows + cells - 1) - 1


class Enumerated:
    """Every value of a sum over cells."""

    def __init__(self, statistic, parts, cells):
        self.statistic, self.counts = statistic, outcomes(statistic.part_rows, cells)
        self.choices = np.array(list(product(range(len(self.counts)), repeat=parts))).T
        (terms,) = statistic.terms([self.counts[each] for each in self.choices], statistic.expected)
        self.values = statistic.finish([terms.sum(axis=1)]).values[:, 0]

    def chances(self, truth):
        rows = self.statistic.part_rows
        laws = [stats.multinomial.pmf(self.counts, rows, p) for p in self.statistic.parts(truth)]
        return np.prod([law[each] for law, each in zip(laws, self.choices, strict=True)], axis=0)

    def moments(self, truth):
        chances = self.chances(truth)
        mean = chances @ self.values
        return mean, chances @ (self.values - mean) ** 2


def rates(values, chances, law):
    """Disagreement and rejection, over the thresholds."""
    levels, index = np.unique(law.level(values, 0), return_inverse=True)
    below = np.cumsum(np.bincount(index, chances))[:-1]
    return np.diff(levels) @ (2 * below * (1 - below)), law.level(values, 0) @ chances


def shares(rng, cells):
    """From nearly even to nearly all in one cell."""
    drawn = rng.dirichlet(np.full(cells, rng.choice([0.1, 1, 10]))) + 1e-12
    return drawn / drawn.sum()


def random_law(rng, low, high):
    if rng.random() < 0.2:
        return FixedThreshold(rng.uniform(low, high))
    knots = np.sort(rng.uniform(low, high, rng.integers(2, 6)))
    levels = np.cumsum(rng.exponential(size=len(knots) - 1))
    return RandomThreshold(tuple(knots), (0.0, *(levels / levels[-1])))
