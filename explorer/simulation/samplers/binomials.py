"""Exact binomial draws at a part of NumPy's cost, where many small counts share each chance."""

from functools import cache

import numpy as np
import scipy

from explorer.common import Floats, Ints
from explorer.simulation.samplers.lookup import Lookup

TRIALS, CHANCES, BITS = 128, 128, 9  # the table holds fewer trials than this, at this many chances: 8 MB
FEWEST_DRAWS = 1000  # below this, NumPy's one call is quicker


def quick_binomial(trials: Ints, chances: Floats, rng: np.random.Generator) -> Ints:
    """Row i of `trials` has the chance chances[i]."""
    large = np.flatnonzero(trials >= TRIALS)
    if trials.size - len(large) < max(FEWEST_DRAWS, len(large) // 2):
        return rng.binomial(trials, chances[:, None])
    small = trials.copy()
    small.ravel()[large] = 0
    step = np.minimum((chances * CHANCES).astype(np.int64), CHANCES - 1)
    laws = small + TRIALS * step[:, None]
    drawn = _lookup().draw(laws.ravel(), 1, rng).reshape(trials.shape).astype(np.int64)

    # The table's chance falls a little short, so each failure gets a second coin.
    second = (chances * CHANCES - step) / (CHANCES - step)
    np.add.at(drawn.ravel(), rare_successes(small - drawn, second, rng), 1)
    drawn.ravel()[large] = rng.binomial(trials.ravel()[large], chances[large // trials.shape[1]])
    return drawn


def rare_successes(trials: Ints, chances: Floats, rng: np.random.Generator) -> Ints:
    """The flat index into `trials` of each success, where row i has the small chance chances[i].

    The trials lie end to end on a line, and one succeeds if a Poisson process has a point on it.
    """
    lengths = -np.log1p(-chances)
    ends = np.cumsum(trials * lengths[:, None])
    gaps = np.cumsum(rng.standard_exponential(rng.poisson(ends[-1]) + 1))
    points = gaps[:-1] / gaps[-1] * ends[-1]
    index = ends.searchsorted(points)
    trial = np.floor((ends[index] - points) / lengths[index // trials.shape[1]])
    is_repeat = (index[1:] == index[:-1]) & (trial[1:] == trial[:-1])
    return np.delete(index, np.flatnonzero(is_repeat))


@cache
def _lookup() -> Lookup:
    trials, successes = np.tril_indices(TRIALS)
    chances = np.arange(CHANCES)[:, None] / CHANCES
    masses = (
        scipy.special.binom(trials, successes) * chances**successes * (1 - chances) ** (trials - successes)
    )
    sizes = np.tile(np.arange(TRIALS) + 1, CHANCES)
    return Lookup(np.tile(successes, CHANCES).astype(np.int8), masses.ravel(), sizes, BITS)
