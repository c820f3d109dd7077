"""The law of one category's counts in a hard instance: a mixture of a few Poisson laws."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
import scipy

from explorer.common import Array, Floats
from explorer.testers.numerics.cells import poisson_pmf

# By the number of data sets: how many standard deviations to sum over, and how many counts to take in each.
EXACT = {1: (38, 30.0), 2: (12, 8.0)}


@dataclass(frozen=True, eq=False)
class Mixture:
    """Counts are arrays of data sets × states."""

    weights: Floats  # of each kind of category
    rates: Floats  # kinds × data sets

    def log_joint(self, counts: Array) -> Floats:
        """Kinds × states."""
        by_kind = np.log(np.maximum(self.rates, 1e-300)) @ counts - self.rates.sum(axis=1, keepdims=True)
        return np.log(self.weights)[:, None] + by_kind - scipy.special.gammaln(counts + 1).sum(axis=0)

    def log_pmf(self, counts: Array) -> Floats:
        return np.logaddexp.reduce(self.log_joint(counts), axis=0)

    def binned(self, starts: Array) -> Floats:
        """The chance of each bin of counts, or of each pair of bins. The first and the last bin are open."""
        below = scipy.special.pdtr(starts[1:] - 1, self.rates[..., None])
        chances = np.diff(below, prepend=0, append=1)  # kinds × data sets × bins
        return self.weights @ [reduce(np.multiply.outer, kind).ravel() for kind in chances]

    def posterior(self, counts: Array) -> Floats:
        joint = self.log_joint(counts)
        odds = np.exp(joint - joint.max(axis=0))
        return odds / odds.sum(axis=0)

    def means(self, function: Callable[[Floats], Floats], grid: tuple[int, float] | None = None) -> Floats:
        """The function's mean under each kind.

        A wide Poisson law is so smooth that every few counts give the same sum as all of them.
        """
        reach, density = grid or EXACT[self.rates.shape[1]]
        found = []
        for rates in self.rates:
            axes = [_window(rate, reach, density) for rate in rates]
            chances = reduce(np.multiply.outer, map(poisson_pmf, axes, rates)).ravel()
            counts = np.stack(np.meshgrid(*axes, indexing="ij")).reshape(len(rates), -1)
            found.append(function(counts) @ chances / chances.sum())
        return np.array(found)


def _window(rate: float, reach: int, density: float) -> Floats:
    deviation = np.sqrt(rate)
    first = max(np.floor(rate - reach * deviation), 0)
    return np.arange(first, rate + reach * (deviation + 1), max(np.floor(deviation / density), 1))


def information(first: Mixture, second: Mixture) -> float:
    """The mutual information, in nats, between the counts and a fair coin that picks the mixture."""

    def gain(counts: Floats) -> Floats:
        # log 2 less the coin's entropy given the counts, in a form that keeps its digits when tiny.
        u = np.abs(first.log_pmf(counts) - second.log_pmf(counts)) / 2
        odds = np.exp(-2 * u)
        return np.where(u < 1e-3, u**2 / 2 - u**4 / 4, np.log(2) - np.log1p(odds) - 2 * u * odds / (1 + odds))

    return float(sum(each.weights @ each.means(gain) for each in (first, second)) / 2)
