"""Curves before any run: the statistic's normal approximation, from the cells' means and variances."""

from collections.abc import Sequence

import numpy as np
import scipy

from explorer.simulation.samplers import CellKinds
from explorer.testers.arrays import Floats
from explorer.testers.independence import TableStatistic
from explorer.testers.statistic import CellStatistic, Scores, Statistic

MOST_KINDS = 48
MOST_TABLE_CELLS = 2_000


def predict(statistic: Statistic, truths: Sequence[Sequence[Floats]]) -> tuple[Floats, Floats] | None:
    """The mean and standard deviation under each truth, or None where no formula gives them quickly."""
    if isinstance(statistic, TableStatistic):
        moments = statistic.predict(np.stack([truth[0] for truth in truths]), MOST_TABLE_CELLS)
        return moments and (moments[0], np.sqrt(moments[1]))
    assert isinstance(statistic, CellStatistic)
    kinds = [CellKinds(statistic, truth) for truth in truths]
    groups = [_coarse(each) for each in kinds]
    cells, values = (np.concatenate(column, axis=-1) for column in zip(*groups, strict=True))
    truth = np.repeat(np.arange(len(truths)), [len(group[0]) for group in groups])
    moments = statistic.moments(values[:-1] * kinds[0].rows, values[-1])
    mean, variance, covariance = (np.bincount(truth, cells * each) for each in moments)
    variance -= covariance**2 / (kinds[0].rows * len(kinds[0].parts))
    return mean, np.sqrt(np.maximum(variance, 1e-12))


def _coarse(kinds: CellKinds) -> tuple[Floats, Floats]:
    """Lets one kind stand for its neighbours, where there are many. The heaviest keep their own places."""
    values, count = np.vstack([kinds.shares, kinds.expected]), len(kinds.cells)
    if count <= MOST_KINDS:
        return kinds.cells.astype(float), values
    starts = np.unique(count - np.geomspace(count, 1, MOST_KINDS).round().astype(int))
    cells = np.add.reduceat(kinds.cells, starts).astype(float)
    return cells, values[:, (starts + np.append(starts[1:], count) - 1) // 2]


def typical_scores(mean: float, deviation: float, freedom: float, count: int) -> Scores:
    """Evenly spaced quantiles, which stand in for runs."""
    values = mean + deviation * scipy.special.ndtri((np.arange(count) + 0.5) / count)
    return Scores(values[:, None], np.full(count, freedom))
