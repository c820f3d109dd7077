"""Plans Algorithm 2. Flattening is no linear programme, so this is a model that simulation checks.

`python -m tests.benchmarks.calibration` measures the worst ratio of each quantity to its model.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.common import Shape
from explorer.common.settings import Setting
from explorer.testers.planning.method import paper_method
from explorer.testers.planning.worst_case import SPREAD, Design
from explorer.testers.properties import closeness
from explorer.testers.properties.algorithm_2 import flattening
from explorer.testers.properties.algorithm_2.two_stage import POOL, TwoStage
from explorer.testers.properties.algorithm_3 import SplitDifference
from explorer.testers.statistic import Domain
from explorer.testers.thresholds import RandomThreshold

# No lemma gives these constants. They are fitted to simulation, and that benchmark checks them.
FEWEST_REPETITIONS = 16  # so that averaging leaves at most a sixteenth of one run's own variance
COLLISION_VARIANCE = 0.5  # in Lemma 2.11
EVENNESS = 0.55  # sub-bins have random widths, so they act as this share of equal ones
SIGNAL = 0.98  # once cells are far apart that share is a little too kind, and a small ρ has no room for it
NULL_VARIANCE = 0.25  # what flattening, and averaging over markings, leave of Algorithm 3's worst variance
SATURATION = 0.7  # how soon, as cells draw apart, every sample moves the statistic by a whole unit
FLATTENING_NOISE = 0.1  # scales the variance that a run gets from how it splits the labels


class Model(NamedTuple):
    """Of Z_a, at its worst among truths whose mean lies within the gap (Lemma 2.9)."""

    gap: float
    data_variance: float  # what no number of repetitions removes
    subset_variance: float  # of one run of Algorithm 1, from the samples that it happens to keep
    flattening_variance: float  # of one run, from how it happens to split the labels

    def variance(self, repetitions: float) -> float:
        return self.data_variance + (self.subset_variance + self.flattening_variance) / repetitions


def model(shape: Shape, samples: int, epsilon: float, pool: int) -> Model:
    """Given the flattening, a run is Algorithm 3 on the flattened cells, so that one's worst case applies."""
    cuts = 2 * pool * samples * np.array(flattening.flattening_rates(shape, samples, pool))
    cells = max(EVENNESS * math.prod(cuts + shape), math.prod(shape))
    fewest_cells = EVENNESS * math.prod(cuts + 2)  # if only two labels of each variable occur
    worst = closeness.programme(SplitDifference(Domain((round(cells),)), samples), epsilon)
    gap = SIGNAL * worst.least_mean(epsilon)
    null = NULL_VARIANCE * worst.greatest_variances(np.array([gap]))[0]
    # Hoeffding's decomposition: a pool shrinks the part that is linear in the samples once, the rest twice.
    linear = -2 * samples * math.expm1(-SATURATION * gap / math.sqrt(samples * min(fewest_cells, samples)))
    # The number of sub-bins scales the mean while cells are close, and only shifts it once they are apart.
    flattening_variance = FLATTENING_NOISE / min(shape) / (1 / gap**2 + 1 / (3 * samples * cells))
    return Model(gap, linear / pool + null / pool**2, linear + null, flattening_variance)


def collision_variance(shape: Shape, mean: float, repetitions: float) -> float:
    return COLLISION_VARIANCE * (mean + mean**2 / (min(shape) * repetitions))


def paper(
    shape: Shape, rows: int, epsilon: float, pool: int = POOL, repetitions: int | None = None
) -> Design:
    samples = rows // (6 * pool)
    worst = model(shape, samples, epsilon, pool)
    # Unless told otherwise, repeat until the flattening adds only a quarter to the data's variance.
    times = repetitions or max(FEWEST_REPETITIONS, 4 * worst.flattening_variance / worst.data_variance)
    unit = flattening.collision_scale(shape, samples)
    first = math.sqrt(collision_variance(shape, min(100 * unit, 2 * samples), times)) / (98 * unit)
    return Design(
        (RandomThreshold.uniform(2 * unit, 100 * unit), RandomThreshold.uniform(0, worst.gap)),
        float(SPREAD * (first + math.sqrt(worst.variance(times)) / worst.gap)),
        {"pool": pool, "repetitions": math.ceil(times)},
    )


_POOL_TIP = "Each stage of Algorithm 2 draws this many times the samples that one run of Algorithm 1 uses."
_REPETITIONS_TIP = "How many runs of Algorithm 1 are averaged."
_OPTIONS = (
    # A pool under 3 runs out of samples.
    Setting("Pool factor", _POOL_TIP, (3, 10**6), (3, 100), name="pool"),
    Setting("Repetitions", _REPETITIONS_TIP, (1, 10**6), left_open="as planned", name="repetitions"),
)
PAPER = paper_method(
    "independence",
    TwoStage,
    paper,
    options=_OPTIONS,
    row_step=lambda pool=POOL, **others: 6 * pool,
)
