"""Curves before any run: the statistic's normal approximation, from the cells' means and variances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from explorer.simulation.paths import Path
from explorer.simulation.runs import checked_truth
from explorer.simulation.samplers import CellKinds
from explorer.testers.arrays import Array, Floats
from explorer.testers.independence import TableStatistic
from explorer.testers.statistic import CellStatistic, Scores, Statistic
from explorer.testers.tester import Tester

MOST_KINDS = 128
QUANTILES = 48
Truths = Sequence[Sequence[Floats]]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The statistic's mean and standard deviation at some distances, the first of which is 0."""

    tester: Tester
    distances: Floats
    means: Array
    deviations: Array

    def at(self, distances: Floats | float) -> tuple[Any, Any]:
        # The mean grows about as the square of the distance, so its root is nearly straight.
        rise = np.interp(distances, self.distances, np.sqrt(np.maximum(self.means - self.means[0], 0)))
        return self.means[0] + rise**2, np.interp(distances, self.distances, self.deviations)

    def scores(self, distances: Floats | float, normals: Floats) -> Scores:
        """Stand-ins for runs: at each distance, one for each of these standard normal values."""
        mean, deviation = self.at(np.atleast_1d(distances))
        values = (mean[:, None] + deviation[:, None] * normals).reshape(-1, 1)
        return Scores(values, np.full(len(values), self.means[0]))  # χ²'s null mean is its freedom

    def levels(self, distances: Floats | float) -> Floats:
        """For each distance, the threshold law's level at evenly spaced quantiles of the statistic."""
        normals = scipy.special.ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES)
        return self.tester.levels(self.scores(distances, normals)).reshape(-1, QUANTILES)


def predicted_rates(levels: Array) -> tuple[Floats, Floats]:
    """Disagreement and rejection for each rising row of levels."""
    return levels @ (4 * np.arange(QUANTILES) + 2 - 2 * QUANTILES) / QUANTILES**2, levels.mean(axis=1)


def truths_along(tester: Tester, path: Path, distances: Floats) -> Truths:
    return [checked_truth(tester, path.at(distance)) for distance in distances]


def predict(tester: Tester, distances: Floats, truths: Truths) -> Prediction:
    mean, variance = _moments(tester.statistic, truths)
    return Prediction(tester, distances, mean, np.sqrt(np.maximum(variance, 1e-12)))


def _moments(statistic: Statistic, truths: Truths) -> tuple[Array, Array]:
    if isinstance(statistic, TableStatistic):
        return statistic.predict(np.stack([truth[0] for truth in truths]))
    assert isinstance(statistic, CellStatistic)
    kinds = [CellKinds(statistic, truth) for truth in truths]
    groups = [_coarse(each) for each in kinds]
    cells, values = (np.concatenate(column, axis=-1) for column in zip(*groups, strict=True))
    truth = np.repeat(np.arange(len(truths)), [len(group[0]) for group in groups])
    moments = statistic.moments(values[:-1] * kinds[0].rows, values[-1])
    mean, variance, covariance = (np.bincount(truth, cells * each) for each in moments)
    return mean, variance - covariance**2 / (kinds[0].rows * len(kinds[0].parts))


def _coarse(kinds: CellKinds) -> tuple[Floats, Floats]:
    """Where there are many kinds, a systematic sample of them that favours those far from the null."""
    values = np.vstack([kinds.shares, kinds.expected])
    if len(kinds.cells) <= MOST_KINDS:
        return kinds.cells.astype(float), values
    own, other = kinds.shares[0], kinds.shares[-1] if len(kinds.shares) > 1 else kinds.expected / kinds.rows
    importance = kinds.cells * (own - other) ** 2 / (own + other + 1 / kinds.rows) + 1e-300
    chances = (importance / importance.sum() + kinds.cells / kinds.cells.sum()) / 2
    picked = np.cumsum(chances).searchsorted((np.arange(MOST_KINDS) + 0.5) / MOST_KINDS)
    return kinds.cells[picked] / (MOST_KINDS * chances[picked]), values[:, picked]
