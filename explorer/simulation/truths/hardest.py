"""The planner's own worst cases: its programmes' solutions, rounded to whole cells."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.common import Floats, Ints
from explorer.simulation.truths import shifts
from explorer.simulation.truths.paths import Truth, TruthPath
from explorer.testers import Tester
from explorer.testers.planning.worst_case import Programme
from explorer.testers.properties import closeness, uniformity


def for_uniformity(tester: Tester, noisy: bool) -> TruthPath:
    uniform = tester.domain.reference

    def at(distance: float) -> Truth:
        if distance > 1e-6:
            worst, cells = _solved(uniformity.programme, tester, distance, noisy)
            (shape,) = _spread(cells, worst.masses, len(uniform))
            if _reaches(uniform, shape, distance):
                return (shifts.along(uniform, shape - uniform, distance),)
        return (shifts.half_up_half_down(uniform, distance),)

    return TruthPath(1 - 1 / len(uniform), at)


def for_closeness(tester: Tester, noisy: bool) -> TruthPath:
    (n,) = tester.domain.shape

    def at(distance: float) -> Truth:
        worst, cells = _solved(closeness.programme, tester, max(distance, tester.epsilon / 100), noisy)
        larger, smaller = worst.masses[0] + worst.distance, worst.masses[0] - worst.distance
        mirrored = np.where(worst.distance > 0, cells / 2, 0)
        shares = np.array([np.append(larger, smaller), np.append(smaller, larger)])
        p, q = _spread(np.append(cells - mirrored, mirrored), shares, n)
        if _reaches(q, p, distance):
            return shifts.along(q, p - q, distance), q
        up = np.arange(n) % 2 == 0
        halves = up / up.sum(), ~up / (~up).sum()
        return tuple((halves[0] * (1 + side) + halves[1] * (1 - side)) / 2 for side in (distance, -distance))

    return TruthPath(1, at)


def _solved(
    build: Callable[[Any, float], Programme], tester: Tester, distance: float, noisy: bool
) -> tuple[Programme, Floats]:
    statistic = tester.statistic
    if not (tester.procedure.replicable and statistic.sampler == "cells"):  # it has no programme of its own
        statistic = tester.kind.methods["tuned"].statistic(statistic.domain, statistic.rows)
    worst, noise = build(statistic, distance), 0.0
    if noisy:
        # Trade mean for variance at the rate at which the greatest variance grows with the mean.
        least = max(worst.least_mean(distance), 1e-6)
        low, high = worst.greatest_variances(np.array([least, 2 * least]))
        noise = least / max(high - low, 0.01 * low)
    return worst, worst.hardest(distance, noise)


def _spread(cells: Floats, shares: Floats, n: int) -> Floats:
    """Distributions over n whole cells in which each kind of cell keeps its total mass."""
    mass = shares * cells
    used = np.flatnonzero(cells > 1e-9)
    used = used[np.argsort(-mass[:, used].sum(axis=0), kind="stable")][:n]
    whole: Ints = np.maximum(np.round(cells[used]), 1).astype(np.int64)
    while whole.sum() != n:
        whole[whole.argmax()] += np.sign(n - whole.sum())
    spread = np.repeat(mass[:, used] / whole, whole, axis=1)
    return spread / np.maximum(spread.sum(axis=1, keepdims=True), 1e-300)


def _reaches(q: Floats, shape: Floats, distance: float) -> bool:
    return bool(q.any() and (shape > q + 1e-15).any() and q[shape < q].sum() >= distance)
