"""A path leads from a null distribution through distributions at each distance from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.common.arrays import Floats
from explorer.simulation.truths import shifts
from explorer.testers.tester import Tester

Truth = tuple[Floats, ...]


@dataclass(frozen=True)
class Path:
    reach: float  # the largest distance on it
    at: Callable[[float], Truth]


def null_of(tester: Tester, truth: Sequence[Floats]) -> Floats:
    """What the first array would be if the property held."""
    if truth[0].ndim == 2:
        return np.outer(truth[0].sum(axis=1), truth[0].sum(axis=0))
    if len(truth) == 2:
        return truth[1]
    reference = tester.statistic.domain.reference
    return np.pad(reference, (0, len(truth[0]) - len(reference)))


def distance_of(tester: Tester, truth: Sequence[Floats]) -> float:
    return float(np.abs(truth[0] - null_of(tester, truth)).sum() / 2)


def through(tester: Tester, truth: Sequence[Floats]) -> Path:
    """From the null through a given truth, and on for as long as no probability turns negative."""
    null = null_of(tester, truth)
    direction, own = truth[0] - null, distance_of(tester, truth)
    if own < 1e-12:
        return Path(0, lambda distance: tuple(truth))
    if null.ndim == 1:
        return Path(
            float(null[direction < 0].sum()), lambda d: (shifts.along(null, direction, d), *truth[1:])
        )
    return straight(null, direction)


def straight(null: Floats, direction: Floats) -> Path:
    """A straight line keeps a table's marginals, as long as `direction` has none of its own."""
    unit = direction / (np.abs(direction).sum() / 2)
    falling = unit < -1e-9 * np.abs(unit).max()
    reach = float((null[falling] / -unit[falling]).min())
    return Path(reach, lambda distance: (np.maximum(null + distance * unit, 0),))
