"""The chance that another lab, with the same protocol and the same source, reaches the same verdict.

The other lab's statistic is this lab's, less this lab's noise, plus its own. Resamples give the size of both
noises. Seeds spread the threshold nearly evenly, so this needs no prior to be right on average over them.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import scipy

from explorer.analysis.resampling import Resamples
from explorer.common import Floats, InputError
from explorer.simulation.samplers.looks import closed
from explorer.testers import Distance, Glance, Look, Tester, groups
from explorer.testers.properties.algorithm_2 import design
from explorer.testers.properties.algorithm_2.two_stage import TwoStage
from explorer.testers.properties.observed import Observed

SUREST = 0.999  # a normal law fitted to a few hundred resamples says nothing of rarer events
PATHS = 1000  # of simulated sequential labs; a share of them has a standard error below 0.02
RUNGS = (12, 3)  # the bias is resampled at the planned rows divided by these, since few labs err sooner
# Algorithm 2 is slow, so its few runs are pooled with the variance that was planned for.
FLATTENED_CELLS = 500_000  # in all its runs, which then take about a third of a second
RUN_OVERHEAD = 10_000  # what one run costs besides, in flattened cells
PLANNED_WEIGHT = 2  # in runs


class Normals(NamedTuple):
    """The other lab's statistics, as an even mixture of normal laws. The stages use separate rows."""

    centres: Floats  # laws × stages
    spreads: Floats  # for each stage

    def acceptance(self, thresholds: Any) -> Any:
        gaps = np.asarray(thresholds)[..., None, :] - self.centres
        return scipy.special.ndtr(gaps / np.maximum(self.spreads, 1e-12)).prod(axis=-1).mean(axis=-1)


# The other lab's chance of passing no threshold. The thresholds' last axis has one for each stage.
Forecast = Callable[[Any], Any]


def agreement(tester: Tester, counts: Sequence[Any], look: Look) -> float | None:
    """None without a verdict. The other lab has the planned rows or, for χ², as many as this one."""
    if look.verdict is None:
        return None
    stages = look.verdict.stages
    acceptance = forecast(tester, tester.observed(counts), [stage.statistic for stage in stages])
    accepts = acceptance([stage.threshold for stage in stages])
    if math.isnan(accepts):
        raise InputError("The statistic is not finite on data like this. Choose another method.", "method")
    return float(np.clip(1 - accepts if look.verdict.reject else accepts, 1 - SUREST, SUREST))


def forecast(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    """From this lab's data and its statistic at each stage. It serves every seed."""
    if len(data.rows) > 2 and not tester.statistic.uses_every_row:
        statistics = [statistics[0] + _lift_lost(tester, data)]
    return FORECASTS[tester.statistic.forecast](tester, data, statistics)


def _unsteadiness(tester: Tester, data: Observed) -> float:
    """The share of the statistic's variance that is left after averaging over surplus rows."""
    if tester.statistic.uses_every_row:
        return 1.0
    return float(np.mean(1 / data.rows) / np.mean(1 / np.minimum(data.rows, tester.rows)))


def _lift_lost(tester: Tester, data: Observed) -> float:
    """Noise lifts the greatest among the pairs. A surplus steadies this lab's pairs, but not the other's."""
    rows = [tester.rows] * len(data.rows)
    like = Resamples(data, tester.statistic, rows)
    values = like.by_pair(rows, like.runs)
    lift = values.max(axis=0).mean() - values.mean(axis=1).max()
    return float(lift * (1 - math.sqrt(_unsteadiness(tester, data))))


def _around(statistics: Sequence[float], variances: Floats, unsteadiness: float) -> Forecast:
    return Normals(np.array([statistics]), np.sqrt(variances * (1 + unsteadiness))).acceptance


def _normal(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    """With the variance that the statistic itself shows on resamples, so its scale does not matter."""
    rows = data.rows.tolist() if tester.statistic.uses_every_row else [tester.rows] * len(data.rows)
    like = Resamples(data, tester.statistic, rows)
    return _around(statistics, like.values(rows, like.runs).var(axis=0, ddof=1), _unsteadiness(tester, data))


def _two_stages(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    statistic, shape, rows = tester.statistic, data.domain.shape, [tester.rows]
    assert isinstance(statistic, TwoStage)
    repetitions = statistic.repetitions
    model = design.model(shape, statistic.samples, tester.epsilon, statistic.pool)
    of_collisions = design.collision_variance(shape, statistics[0], repetitions)
    variances = np.array([of_collisions, model.variance(repetitions)])
    runs = FLATTENED_CELLS // (repetitions * statistic.flattened_cells + RUN_OVERHEAD)
    if runs >= 2:
        seen = Resamples(data, statistic, rows).sparse_values(rows, runs).var(axis=0, ddof=1)
        variances = (PLANNED_WEIGHT * variances + (runs - 1) * seen) / (PLANNED_WEIGHT + runs - 1)
    return _around(statistics, variances, _unsteadiness(tester, data))


def _looks(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    """The other lab's distance is Brownian motion about its mean, watched by the method's own rule."""
    most, sets = tester.rows, len(data.rows)
    like = Resamples(data, tester.statistic, [most] * sets)
    statistic = like.statistic
    assert isinstance(statistic, Distance)
    looks = statistic.looks
    final = own = like.values([most] * sets, like.runs * 2 // 3)
    if data.rows.min() < most:
        own = like.values(np.minimum(data.rows, most).tolist(), like.runs // 2)
    rungs = [max(most // each, 1) for each in RUNGS]
    means = [like.values([rows] * sets, max(like.runs // 8, 1)).mean() for rows in rungs] + [final.mean()]
    bias = np.interp(-(looks**-0.5), -(np.array([*rungs, most]) ** -0.5), means) - own.mean()
    steps = like.rng.standard_normal((len(looks), PATHS // 2)) * np.sqrt(np.diff(looks, prepend=0))[:, None]
    noise = steps.cumsum(axis=0) / looks[:, None] * math.sqrt(most) * final.std(ddof=1)
    paths = statistics[0] + bias[:, None] + np.hstack([noise, -noise])
    pairs = combinations(data.data_sets, min(sets, 2))
    worst = Glance(*np.max([statistic.glance_at_all(pair) for pair in pairs], axis=0))
    watched = statistic.interval(
        worst._replace(distance=paths), [looks[:, None]] * sets, groups.lift(max(sets, 2))
    )
    spreads = np.sqrt(own.var(axis=0, ddof=1) * _unsteadiness(tester, data))
    return Normals(closed(watched).values, spreads).acceptance


def _chi_square(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    """χ² is far from normal, but its square root is close."""
    rows = data.rows.tolist()
    like = Resamples(data, tester.statistic, rows)
    roots = np.sqrt(np.maximum(like.values(rows, like.runs), 0))
    centre, escapes = math.sqrt(max(statistics[0], 0)), 1.0
    if math.isinf(centre):
        # After k rows that the reference rules out, a flat prior on their rate's logarithm gives the other
        # lab a chance of 2⁻ᵏ to see none. Its verdict then rests on the other labels.
        centre, escapes = roots.mean(), 0.5 ** float(data.counts[0] @ (data.null(data.shares) == 0))
    freedom = tester.kind.freedom(tester.domain) * max(len(rows) - 1, 1)
    # Only luck puts χ² below its mean under the null, and the other lab does not share that luck.
    centre = max(centre, min(roots.mean(), math.sqrt(freedom)))
    other = Normals(np.array([[centre]]), math.sqrt(2) * roots.std(axis=0, ddof=1))
    return lambda thresholds: escapes * other.acceptance(np.sqrt(thresholds))


# By the names that statistics declare.
FORECASTS = {"normal": _normal, "two stages": _two_stages, "looks": _looks, "chi-square": _chi_square}
