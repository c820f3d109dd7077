"""Disagreement and rejection, with 95% intervals, from each run's place in the threshold law."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.common import Floats

Z_95 = 1.959964  # the standard normal's 97.5% quantile


@dataclass(frozen=True)
class Estimate:
    """A probability with its 95% interval.

    Attributes
    ----------
    value, low, high : float

    Examples
    --------
    >>> explorer.Estimate(0.25, 0.125, 0.5).complement()
    Estimate(value=0.75, low=0.5, high=0.875)
    """

    value: float
    low: float
    high: float

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


@dataclass(frozen=True)
class Rates:
    """How often two labs disagree, and how often one lab rejects.

    Attributes
    ----------
    disagreement, rejection : Estimate

    Examples
    --------
    >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
    >>> rates = explorer.simulate(tester, *explorer.family("half", tester, 0.3)).at_seed(7)
    >>> rates.disagreement.value, rates.rejection.value
    (0.0, 1.0)
    """

    disagreement: Estimate
    rejection: Estimate


def rates(levels: Floats) -> Rates:
    """`levels` holds, for each run and stage, the share of seeds at which that stage rejects.

    Every pair of runs counts as a pair of labs under every seed, which is far tighter than counting
    flipped verdicts.
    """
    rejects = 1 - np.prod(1 - levels, axis=1)
    # No test can disagree more than half the time.
    return Rates(mean_of_terms(_disagreements(levels, rejects), 2, ceiling=0.5), mean_of_terms(rejects, 1))


def mean_estimate(rates: Floats, runs: int) -> Estimate:
    """The mean of rates that were each measured on their own `runs` runs.

    Their spread is judged between neighbours, so a trend along an evenly covered range is no error.
    """
    value = float(rates.mean())
    between = float(np.mean(np.diff(rates) ** 2)) / 2 if len(rates) > 1 else 0
    spread = max(between, value * (1 - value) / runs)
    half = float(np.hypot(Z_95 * np.sqrt(spread / len(rates)), Z_95**2 / (2 * runs * len(rates))))
    return Estimate(value, max(value - half, 0), min(value + half, 1))


def _disagreements(levels: Floats, rejects: Floats) -> Floats:
    """Each run's chance of disagreeing with another, in no particular order."""
    runs = len(levels)
    if np.count_nonzero(levels.any(axis=0)) <= 1:
        ordered = np.sort(rejects)
        totals = ordered * (2 * np.arange(1, runs + 1) - runs) + ordered.sum() - 2 * np.cumsum(ordered)
    else:
        passes = 1 - levels
        both_accept = [np.minimum(each, passes).prod(axis=1).sum() for each in passes]
        totals = runs * (1 - rejects) + (1 - rejects).sum() - 2 * np.array(both_accept)
    return np.maximum(totals, 0) / max(runs - 1, 1)


def mean_of_terms(terms: Floats, order: int, ceiling: float = 1) -> Estimate:
    """Wilson's interval, on as many trials as would give this U-statistic's standard error.

    Where only a few runs differ from the rest, that error is itself unsure, and fewer trials are credited.
    """
    value, runs = float(terms.mean()), len(terms)
    squares, spread = (terms - value) ** 2, value * (1 - value)
    variance = order**2 * squares.mean() / runs + 2 * (order - 1) * spread / runs**2
    differing = squares.sum() ** 2 / max(squares @ squares, 1e-300)
    trials = runs / order * max(float(differing), 1)
    if variance > 0:
        trials = min(trials, max(spread / float(variance), 1))
    low, high = map(float, wilson(value, trials))
    return Estimate(value, min(max(low, 0.0), value), max(min(high, ceiling), value))


def wilson(share: Floats | float, trials: float) -> tuple[Any, Any]:
    """The ends of its 95% interval."""
    pad = Z_95**2 / trials
    half = np.sqrt(np.maximum(pad * (share * (1 - share)), 0) + pad**2 / 4) / (1 + pad)
    centre = (share + pad / 2) / (1 + pad)
    return centre - half, centre + half
