"""The distance, along one family, at which a tester splits two labs most often."""

from collections import deque
from functools import partial

import numpy as np
import scipy

from explorer.simulation.prediction import predicted_rates
from explorer.simulation.sweeps import SCOUTING_RUNS, Curve, Point, Truths
from explorer.testers import RandomThreshold, Tester

FEW_CELLS = 30  # with more, a statistic is so nearly normal that its prediction needs no correction
CORRECTING_RUNS = 1000


def worst_distance(truths: Truths, tester: Tester) -> float:
    """To three digits. It is quick where the statistic can be predicted, so that it can follow a slider."""
    reach = float(truths.path.reach)
    if reach == 0:
        return 0.0
    found = (
        _predicted(truths, tester, reach)
        if tester.statistic.is_predictable
        else _scouted(truths, tester, reach)
    )
    is_fixed = not isinstance(tester.laws[-1], RandomThreshold)
    if is_fixed and found and np.prod(tester.domain.shape) <= FEW_CELLS:
        found = _corrected(truths, tester, found, reach)
    return min(float(f"{found:.3g}"), reach)


def _predicted(truths: Truths, tester: Tester, reach: float) -> float:
    nearest = min(0.1 / np.sqrt(tester.rows), reach / 10)  # no test can tell a source so near from the null
    prediction, distances = truths.prediction(tester, nearest, reach), np.geomspace(nearest, reach, 120)
    splits, rejections = predicted_rates(prediction.levels(distances))
    if isinstance(tester.laws[-1], RandomThreshold) and splits.max() < 0.3:
        return float(np.median(distances[splits >= 0.99 * splits.max()]))
    # A narrow peak can lie between two of these distances, but the rise of rejection shows where.
    past = int(np.argmax(np.maximum.accumulate(rejections) >= min(rejections.max(), 0.5)))
    distances = np.linspace(distances[past - 1] if past else 0, distances[past], 30)
    return float(distances[np.argmax(predicted_rates(prediction.levels(distances))[0])])


def _scouted(truths: Truths, tester: Tester, reach: float) -> float:
    curve = Curve(
        np.linspace(0, min(tester.epsilon, reach), 6).tolist(), partial(Point, truths, tester), reach
    )
    for point in curve.grid:
        deque(point.fill(SCOUTING_RUNS), 0)
    deque(curve.refine(), 0)
    return max(curve.points, key=lambda at: curve.points[at].rates(SCOUTING_RUNS).disagreement.value)


def _corrected(truths: Truths, tester: Tester, near: float, reach: float) -> float:
    """Where half of the labs reject, by runs on either side of `near`."""
    distances, rejections = [0.85 * near, min(1.25 * near, reach)], []
    for distance in distances:
        point = Point(truths, tester, distance)
        deque(point.fill(CORRECTING_RUNS), 0)
        rejections.append(point.rates(CORRECTING_RUNS).rejection.value)
    if not 0 < rejections[0] < 0.5 < rejections[1] < 1:
        return near
    return float(np.interp(0, scipy.special.ndtri(rejections), distances))
