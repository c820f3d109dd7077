"""What several labs do, from each run's place in the threshold law (`levels`: runs × stages)."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import scipy

from explorer.common import Floats
from explorer.simulation.estimates import Estimate, mean_of_terms

FIRST_STAGE_STEPS = 64  # where a first stage's levels are more varied than this, they are rounded


def unanimous(levels: Floats, labs: int) -> Estimate:
    """The chance that `labs` labs with one seed all agree. Every choice of that many runs counts."""
    splits = sum(weight * _splits(each, labs) for weight, (each,) in _last_stages(levels))
    return _mean(splits, labs).complement()


def disagreement_between(first: Floats, second: Floats) -> Estimate:
    """The chance that a lab of each kind, both with one seed, disagree."""
    own, other = np.zeros(len(first)), np.zeros(len(second))
    for weight, (a, b) in _last_stages(first, second):
        own += weight * _mean_gaps(a, b)
        other += weight * _mean_gaps(b, a)
    one, two = _mean(own), _mean(other)
    below, above = (
        np.hypot(one.value - a, two.value - b) for a, b in ((one.low, two.low), (one.high, two.high))
    )
    return Estimate(one.value, max(one.value - float(below), 0), min(one.value + float(above), 1))


def unshared_disagreement(rejection: Estimate) -> Estimate:
    """Of two labs that each draw their own seed."""
    rates = np.array(
        [rejection.value, rejection.low, rejection.high, np.clip(0.5, rejection.low, rejection.high)]
    )
    splits = 2 * rates * (1 - rates)
    return Estimate(float(splits[0]), float(splits.min()), float(splits.max()))


def majority_disagreement(rejection: Estimate, votes: int) -> Estimate:
    """Of two labs that each take the majority of this many independent tests. A coin settles a tie."""
    odd = votes - (votes + 1) % 2  # with that coin, one more test changes nothing
    majorities = scipy.special.bdtrc(odd // 2, odd, [rejection.value, rejection.low, rejection.high])
    return unshared_disagreement(Estimate(*majorities))


def shopped_rejection(levels: Floats, seeds: int, wants_to_reject: bool) -> Estimate:
    """Of a lab that tries `seeds` seeds on one sample, and keeps any that gives the verdict it wants."""
    accepts = np.prod(1 - levels, axis=1)
    return _mean(1 - accepts**seeds if wants_to_reject else (1 - accepts) ** seeds)


def _mean(terms: Any, order: int = 1) -> Estimate:
    """Rounded, or rounding errors beside a mean of exactly 1 would pass for a great spread."""
    return mean_of_terms(np.round(terms, 9), order)


def _last_stages(*groups: Floats) -> Iterator[tuple[float, list[Floats]]]:
    """For each stretch of a first stage's thresholds: its share of the seeds, and one level for each run."""
    if groups[0].shape[1] == 1:
        yield 1, [levels[:, 0] for levels in groups]
        return
    edges = np.unique(np.concatenate([[0, 1], *(levels[:, 0] for levels in groups)]))
    if len(edges) > FIRST_STAGE_STEPS:
        edges = np.linspace(0, 1, FIRST_STAGE_STEPS + 1)
    for low, high in pairwise(edges):
        yield high - low, [np.where(levels[:, 0] > (low + high) / 2, 1, levels[:, 1]) for levels in groups]


def _splits(levels: Floats, labs: int) -> Floats:
    """Each run's chance that it and `labs` − 1 of the others do not all agree."""
    runs, order = len(levels), np.argsort(levels)
    # Between the i-th and the next of the sorted levels, i runs accept.
    widths, accepting = np.diff(levels[order]), np.arange(1, runs)
    # The chance that all the other labs are on the side of a run that has `accepting` runs on its side.
    factors = np.maximum(accepting - (labs - 1), 0) / accepting
    alike = np.cumprod(factors[::-1])[::-1]
    while_rejecting = np.append(0, np.cumsum(widths * (1 - alike[::-1])))
    while_accepting = np.append(np.cumsum((widths * (1 - alike))[::-1])[::-1], 0)
    return (while_rejecting + while_accepting)[np.argsort(order)]


def _mean_gaps(levels: Floats, others: Floats) -> Floats:
    """Each level's mean distance from the others."""
    ordered = np.sort(others)
    below, sums = ordered.searchsorted(levels), np.append(0, np.cumsum(ordered))
    return np.clip((levels * (2 * below - len(others)) + sums[-1] - 2 * sums[below]) / len(others), 0, 1)
