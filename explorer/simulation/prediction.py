"""Curves before any run: the statistic's normal approximation, from the cells' means and variances."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from explorer.common import Array, Floats
from explorer.simulation.sketches import Sketch
from explorer.testers import Scores, Tester

QUANTILES = 48  # stand-ins for runs at each distance, so a predicted rate moves in steps of 2% at most


@dataclass(frozen=True, eq=False)
class Prediction:
    """The statistic's mean and standard deviation at some distances, the first of which is 0."""

    tester: Tester
    distances: Floats
    means: Array
    deviations: Array

    def at(self, distances: Floats | float) -> tuple[Any, Any]:
        # The mean grows about as the square of the distance, so its root is nearly straight.
        rises = self.means - self.means[0]  # χ²'s falls as rare categories go missing
        root = np.interp(distances, self.distances, np.sign(rises) * np.sqrt(np.abs(rises)))
        return self.means[0] + root * np.abs(root), np.interp(distances, self.distances, self.deviations)

    def scores(self, distances: Floats | float, normals: Floats) -> Scores:
        """Stand-ins for runs: at each distance, one for each of these standard normal values."""
        mean, deviation = self.at(np.atleast_1d(distances))
        # Only the last stage is predicted: an earlier one cannot fire, and is left at 0.
        values = np.zeros((len(mean) * len(normals), len(self.tester.laws)))
        values[:, -1] = (mean[:, None] + deviation[:, None] * normals).ravel()
        return Scores(values, np.full(len(values), self.means[0]))  # χ²'s null mean is its freedom

    def levels(self, distances: Floats | float) -> Floats:
        """For each distance, the threshold law's level at evenly spaced quantiles of the statistic."""
        normals = scipy.special.ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES)
        return self.tester.levels(self.scores(distances, normals))[:, -1].reshape(-1, QUANTILES)


def predicted_rates(levels: Array) -> tuple[Floats, Floats]:
    """Disagreement and rejection for each rising row of levels."""
    return levels @ (4 * np.arange(QUANTILES) + 2 - 2 * QUANTILES) / QUANTILES**2, levels.mean(axis=1)


def predict(tester: Tester, sketches: dict[float, Sketch]) -> Prediction:
    """From the truths' sketches at rising distances, the first of which is 0."""
    statistic = tester.statistic
    cells, shares, null, row_shares = (
        np.concatenate(column, axis=-1) for column in zip(*sketches.values(), strict=True)
    )
    truth = np.repeat(np.arange(len(sketches)), [len(each.cells) for each in sketches.values()])
    moments = statistic.moments_given_margins(shares * statistic.part_rows, null * statistic.rows, row_shares)
    mean, variance, covariance = (np.bincount(truth, cells * each) for each in moments)
    fixed_total = variance - covariance**2 / (statistic.part_rows * len(shares))
    return Prediction(tester, np.array(list(sketches)), mean, np.sqrt(np.maximum(fixed_total, 1e-12)))
