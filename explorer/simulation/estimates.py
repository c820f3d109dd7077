"""Disagreement and rejection, with 95% intervals, from each run's place in the threshold law."""

from dataclasses import dataclass

import numpy as np

from explorer.testers.arrays import Floats

Z_95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A probability with its 95% interval."""

    value: float
    low: float
    high: float

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


@dataclass(frozen=True)
class Rates:
    """How often two labs disagree, and how often one lab rejects."""

    disagreement: Estimate
    rejection: Estimate


def rates(levels: Floats) -> Rates:
    """`levels` holds, for each run and stage, the share of seeds at which that stage rejects.

    Every pair of runs counts as a pair of labs under every seed, which is far tighter than counting
    flipped verdicts.
    """
    rejects = 1 - np.prod(1 - levels, axis=1)
    return Rates(_estimate(_disagreements(levels, rejects), 2), _estimate(rejects, 1))


def mean_estimate(rates: Floats, runs: int) -> Estimate:
    """The mean of rates that were each measured on their own `runs` runs."""
    value = float(rates.mean())
    spread = max(float(rates.var(ddof=1)) if len(rates) > 1 else 0, value * (1 - value) / runs)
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


def _estimate(terms: Floats, order: int) -> Estimate:
    """The interval of a U-statistic of this order, padded as Wilson's is for events too rare to be seen."""
    value, runs = float(terms.mean()), len(terms)
    pad = order * Z_95**2 / (2 * runs)
    centre = value + pad * (1 - 2 * value)
    half = float(np.hypot(Z_95 * order * terms.std() / np.sqrt(runs), pad))
    ceiling = max(value, 1 / order)  # no test can disagree more than half the time
    return Estimate(value, min(max(centre - half, 0.0), value), max(min(centre + half, ceiling), value))
