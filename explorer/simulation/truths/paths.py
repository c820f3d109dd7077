"""A path leads from a null distribution through distributions at each distance from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.common import Floats
from explorer.simulation.truths import shifts
from explorer.testers import Tester

Truth = tuple[Floats, ...]


@dataclass(frozen=True)
class TruthPath:
    reach: float  # the largest distance on it
    at: Callable[[float], Truth]


def through(tester: Tester, truth: Sequence[Floats]) -> TruthPath:
    """From the null through a given truth, and on for as long as no probability turns negative."""
    null = tester.kind.null(tester.domain, truth)
    direction, own = truth[0] - null, tester.kind.distance(tester.domain, truth)
    if own < 1e-12:
        return TruthPath(0, lambda distance: tuple(truth))
    if null.ndim == 1:
        reach = float(null[direction < 0].sum())
        return TruthPath(reach, lambda distance: (shifts.along(null, direction, distance), *truth[1:]))
    return straight(null, direction)


def straight(null: Floats, direction: Floats) -> TruthPath:
    """A straight line keeps a table's marginals, as long as `direction` has none of its own."""
    unit = direction / (np.abs(direction).sum() / 2)
    falling = unit < -1e-9 * np.abs(unit).max()
    reach = float((null[falling] / -unit[falling]).min())
    return TruthPath(reach, lambda distance: (np.maximum(null + distance * unit, 0),))
