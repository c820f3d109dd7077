"""Algorithm 2 on many data sets at once. Its pools share no row, so each is drawn straight from the truth."""

import math

import numpy as np

from explorer.common import Floats
from explorer.simulation.samplers.flattenings import ByCounts, BySamples, spent_share
from explorer.simulation.samplers.markings import quick_marking_mean
from explorer.simulation.samplers.plain import Sampler, TableSampler
from explorer.testers import Scores
from explorer.testers.properties.algorithm_2.flattening import non_singletons
from explorer.testers.properties.algorithm_2.two_stage import TwoStage

# Costs are measured in flattened cells, of which a table's cell gives about nine in each pool.
PER_CELL, PER_KEPT_SAMPLE, PER_POOLED_SAMPLE, PER_LABEL, PER_RUN = 26, 3, 0.2, 6, 150
BATCH = 800_000  # some milliseconds of work, which hides the cost of NumPy's calls
LARGEST_RUN = 4_000_000  # bounds the memory
SAFE_DEVIATIONS = 8


def two_stage_sampler(statistic: TwoStage, joint: Floats) -> Sampler:
    samples, pooled = statistic.samples, statistic.pool * statistic.samples
    costs: dict[type[ByCounts | BySamples], float] = {
        ByCounts: PER_CELL * joint.size + PER_LABEL * sum(joint.shape),
        BySamples: 2 * (PER_KEPT_SAMPLE * samples + PER_POOLED_SAMPLE * pooled)
        + PER_LABEL * sum(joint.shape),
    }
    way = min(costs, key=costs.__getitem__)
    # Neither way lets a run want more samples than its pool has left.
    spent = pooled * spent_share(statistic)
    may_run_out = pooled - spent - samples < SAFE_DEVIATIONS * math.sqrt(samples + spent)
    if may_run_out or costs[way] > LARGEST_RUN or joint.shape != statistic.domain.shape:
        return TableSampler(statistic, joint)
    return TwoStageSampler(statistic, way(statistic, joint), round(costs[way]))


class TwoStageSampler(Sampler):
    gains_from_threads = True

    def __init__(self, statistic: TwoStage, way: ByCounts | BySamples, cost: int) -> None:
        self._statistic, self._way = statistic, way
        self._at_once = max(BATCH // (cost + PER_RUN), 1)
        self._runs = max(self._at_once // statistic.repetitions, 1)

    def block(self, rng: np.random.Generator) -> Scores:
        values = self._averages(rng)
        # A stage that cannot fire changes no verdict, so it need not be independent of the other.
        if self._statistic.can_first_stage_fire:
            values[:, 0] = self._averages(rng)[:, 0]
        return Scores(values, np.zeros(self._runs))

    def _averages(self, rng: np.random.Generator) -> Floats:
        """Both stages' statistics, from the same pools."""
        repetitions, pools = self._statistic.repetitions, self._way.pools(self._runs, rng)
        sums, total = np.zeros((self._runs, 2)), self._runs * repetitions
        for start in range(0, total, self._at_once):
            chosen = np.arange(start, min(start + self._at_once, total)) // repetitions
            starts, counts = self._way.flatten(pools, chosen, rng)
            has_cells = np.diff(starts) > 0
            for stage, cell in enumerate((non_singletons, quick_marking_mean)):
                of_runs = np.add.reduceat(cell(counts), starts[:-1][has_cells])
                sums[:, stage] += np.bincount(chosen[has_cells], of_runs, self._runs)
        return sums / repetitions
