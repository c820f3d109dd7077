"""The chance that another lab, with the same protocol and the same source, reaches the same verdict.

The other lab's statistic is this lab's, less this lab's noise, plus its own. Resamples give the size of both
noises. Seeds spread the threshold nearly evenly, so this needs no prior to be right on average over them.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from explorer.analysis.resampling import DenseSource, SparseSource, source
from explorer.common import Floats
from explorer.simulation.samplers.looks import closed
from explorer.testers import Distance, Look, Tester, Verdict, groups
from explorer.testers.properties.algorithm_2 import design
from explorer.testers.properties.algorithm_2.two_stage import TwoStage
from explorer.testers.properties.observed import Observed, ObservedTable, observed

SUREST = 0.999  # a normal law fitted to a few hundred resamples says nothing of rarer events
PATHS = 1000  # of simulated sequential labs; a share of them has a standard error below 0.02
RUNGS = (12, 3)  # the bias is resampled at the planned rows divided by these, since few labs err sooner
# Algorithm 2 is slow, so its few runs are pooled with the variance that was planned for.
FLATTENED_CELLS = 500_000  # in all its runs, which then take about a third of a second
RUN_OVERHEAD = 10_000  # what one run costs besides, in flattened cells
PLANNED_WEIGHT = 2  # in runs


class Forecast(NamedTuple):
    """The other lab's statistics, as an even mixture of normal laws. The stages use separate rows."""

    centres: Floats  # laws × stages
    spreads: Floats  # for each stage

    def acceptance(self, thresholds: Any) -> Any:
        """The chance of passing no threshold. The last axis has one for each stage."""
        gaps = np.asarray(thresholds)[..., None, :] - self.centres
        return scipy.special.ndtr(gaps / np.maximum(self.spreads, 1e-12)).prod(axis=-1).mean(axis=-1)


def agreement(tester: Tester, counts: Sequence[Any], look: Look, seed: int) -> float | None:
    """None without a verdict. The other lab has the planned rows or, for χ², as many as this one."""
    if look.verdict is None:
        return None
    data = observed(tester, counts)
    if tester.statistic.uses_every_row:
        accepts = _classical_acceptance(tester, data, look.verdict)
    else:
        statistics = [stage.statistic for stage in look.verdict.stages]
        accepts = forecast(tester, data, statistics).acceptance(tester.thresholds(seed))
    return float(np.clip(1 - accepts if look.verdict.reject else accepts, 1 - SUREST, SUREST))


def forecast(tester: Tester, data: Observed, statistics: Sequence[float]) -> Forecast:
    """From this lab's data and its statistic at each stage, for a replicable method. It serves every seed."""
    statistic = tester.statistic
    if len(data.rows) > 2:
        statistics = [statistics[0] + _lift_lost(tester, data)]
    if isinstance(statistic, Distance):
        return _sequential(statistic, data, *statistics)
    if isinstance(statistic, TwoStage) and isinstance(data, ObservedTable):
        variances = _two_stage_variances(statistic, data, tester.epsilon, statistics[0])
    else:
        rows = [tester.rows] * len(data.rows)
        like = source(data, statistic, rows)
        variances = like.values(rows, like.runs).var(ddof=1, keepdims=True)
    return Forecast(np.array([statistics]), np.sqrt(variances * (1 + _unsteadiness(data, tester.rows))))


def _unsteadiness(data: Observed, planned: int) -> float:
    """The share of the statistic's variance that is left after averaging over surplus rows."""
    return float(np.mean(1 / data.rows) / np.mean(1 / np.minimum(data.rows, planned)))


def _lift_lost(tester: Tester, data: Observed) -> float:
    """Noise lifts the greatest among the pairs. A surplus steadies this lab's pairs, but not the other's."""
    rows = [tester.rows] * len(data.rows)
    like = source(data, tester.statistic, rows)
    assert isinstance(like, DenseSource)
    values = like.by_pair(rows, like.runs)
    lift = values.max(axis=0).mean() - values.mean(axis=1).max()
    return float(lift * (1 - math.sqrt(_unsteadiness(data, tester.rows))))


def _sequential(statistic: Distance, data: Observed, distance: float) -> Forecast:
    """The other lab's distance is Brownian motion about its mean, watched by the method's own rule."""
    most, looks, sets = statistic.rows, statistic.looks, len(data.rows)
    like = source(data, statistic, [most] * sets)
    final = own = like.values([most] * sets, like.runs * 2 // 3)
    if data.rows.min() < most:
        own = like.values(np.minimum(data.rows, most).tolist(), like.runs // 2)
    rungs = [max(most // each, 1) for each in RUNGS]
    means = [like.values([rows] * sets, max(like.runs // 8, 1)).mean() for rows in rungs] + [final.mean()]
    bias = np.interp(-(looks**-0.5), -(np.array([*rungs, most]) ** -0.5), means) - own.mean()
    steps = like.rng.standard_normal((len(looks), PATHS // 2)) * np.sqrt(np.diff(looks, prepend=0))[:, None]
    noise = steps.cumsum(axis=0) / looks[:, None] * math.sqrt(most) * final.std(ddof=1)
    paths = distance + bias[:, None] + np.hstack([noise, -noise])
    glance, lift = data.glance()._replace(distance=paths), groups.lift(max(sets, 2))
    ends = closed(statistic.interval(glance, [looks[:, None]] * sets, lift)).values
    return Forecast(ends, np.sqrt(own.var(ddof=1, keepdims=True) * _unsteadiness(data, most)))


def _two_stage_variances(
    statistic: TwoStage, data: ObservedTable, epsilon: float, collisions: float
) -> Floats:
    shape, repetitions = data.domain.shape, statistic.repetitions
    model = design.model(shape, statistic.samples, epsilon, statistic.pool)
    planned = np.array(
        [design.collision_variance(shape, collisions, repetitions), model.variance(repetitions)]
    )
    runs = FLATTENED_CELLS // (repetitions * statistic.flattened_cells + RUN_OVERHEAD)
    if runs < 2:
        return planned
    seen = SparseSource(data, statistic).stages(statistic.rows, runs).var(axis=0, ddof=1)
    return (PLANNED_WEIGHT * planned + (runs - 1) * seen) / (PLANNED_WEIGHT + runs - 1)


def _classical_acceptance(tester: Tester, data: Observed, verdict: Verdict) -> float:
    """χ² is far from normal, but its square root is close."""
    rows = data.rows.tolist()
    like = source(data, tester.statistic, rows)
    roots = np.sqrt(np.maximum(like.values(rows, like.runs), 0))
    centre, escapes = math.sqrt(max(verdict.statistic, 0)), 1.0
    if math.isinf(centre):
        # After k rows that the reference rules out, a flat prior on their rate's logarithm gives the other
        # lab a chance of 2⁻ᵏ to see none. Its verdict then rests on the other labels.
        centre, escapes = roots.mean(), 0.5 ** float(data.counts[0] @ (data.null(data.counts / rows[0]) == 0))
    freedom = tester.kind.freedom(tester.domain) * max(len(rows) - 1, 1)
    # Only luck puts χ² below its mean under the null, and the other lab does not share that luck.
    centre = max(centre, min(roots.mean(), math.sqrt(freedom)))
    other = Forecast(np.array([[centre]]), math.sqrt(2) * roots.std(ddof=1, keepdims=True))
    return escapes * float(other.acceptance([math.sqrt(verdict.threshold)]))
