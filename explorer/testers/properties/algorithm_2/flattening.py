"""Algorithm 1 on counts: flatten rows and columns, keep a Poisson number of samples, compare the two sets."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints, Shape
from explorer.testers import randomness, trace
from explorer.testers.coins import Chance

COLLISIONS = 2.5  # C_N of Lemma 2.10, which gives it no value; fitted like the constants in `design`
MOST_SPENT = 10  # a run aborts if it spends more than this many samples for each label of a variable


class Pools(NamedTuple):
    """S_p and S_q over the cells that either occupies."""

    row: Ints
    column: Ints
    counts: Ints  # 2 × cells


class Split(NamedTuple):
    """How one variable's labels were cut, in every repetition of a batch."""

    starts: Ints  # the first sub-bin of each repetition's each label
    edges: Floats  # of all sub-bins
    source: Ints  # for each new cell, the one that it came from
    sub_bin: Ints  # and its sub-bin


class Batch(NamedTuple):
    """Some runs of Algorithm 1, which are the first axis unless stated."""

    spent: tuple[Ints, Ints]  # on splitting rows, and columns
    wanted: Ints  # ℓ and ℓ′
    proceeds: Array
    repetition: Ints  # of each flattened cell
    counts: Ints  # 2 × flattened cells


def flattening_rates(shape: Shape, samples: float, pool: int) -> list[float]:
    """α and β: the chance that a sample is spent on splitting its row, and its column."""
    return [min(size / (pool * samples), 1 / pool) for size in shape]


def collision_scale(shape: Shape, samples: float) -> float:
    """Lemma 2.10's bound on the mean of N under the null, which is the unit of the first threshold."""
    return COLLISIONS * max(samples**2 / math.prod(shape), samples / min(shape))


def flatten(
    pools: Pools, shape: Shape, samples: int, pool: int, repetitions: int, rng: Chance
) -> tuple[Ints, Ints]:
    """Lines 2 to 6, repeated. Returns each flattened cell's repetition, and its counts in S_p and S_q.

    A repetition that aborts has no cells, so it scores 0.
    """
    alpha, beta = flattening_rates(shape, samples, pool)
    counts = np.broadcast_to(pools.counts, (repetitions, *pools.counts.shape))
    for_rows = rng.binomial(counts, alpha)
    for_columns_only = rng.binomial(counts - for_rows, beta)
    spent = for_rows.sum(axis=1), (for_columns_only + rng.binomial(for_rows, beta)).sum(axis=1)
    left = counts - for_rows - for_columns_only

    wanted = rng.poisson(samples, (repetitions, 2))
    proceeds = (wanted <= left.sum(axis=2)).all(axis=1)
    for size, used in zip(shape, spent, strict=True):
        proceeds &= used.sum(axis=1) <= MOST_SPENT * size
    kept = np.zeros((2, repetitions, len(pools.row)), np.int64)
    for repetition in np.flatnonzero(proceeds):
        for side in (0, 1):
            kept[side, repetition] = randomness.subset(left[repetition, side], wanted[repetition, side], rng)

    flat, cell = kept.reshape(2, -1), np.arange(kept[0].size)
    for label, used in zip((pools.row, pools.column), spent, strict=True):
        owner = (np.arange(repetitions)[:, None] * (label.max() + 1) + label).ravel()
        # f flattening samples in a random order cut a label into f + 1 sub-bins of Dirichlet(1, …, 1) widths.
        starts = np.append(0, np.cumsum(np.bincount(owner, used.ravel()).astype(np.int64) + 1))
        edges = np.append(0, np.cumsum(rng.standard_exponential(starts[-1])))
        source, sub_bin, flat = randomness.scatter(
            flat, starts[owner[cell]], starts[owner[cell] + 1], edges, rng
        )
        cell = cell[source]
        trace.note(split=Split(starts, edges, source, sub_bin))
    batch = Batch(spent, wanted, proceeds, cell // len(pools.row), flat)
    trace.note(batch=batch)
    return batch.repetition, batch.counts


def marked(counts: Ints, rng: Chance) -> Ints:
    """Each cell's term of Definition 2.4, with one random marking."""
    (x, y), (x2, y2) = (half := rng.binomial(counts, 0.5)), counts - half
    return np.abs(x - y) + np.abs(x2 - y2) - np.abs(x - x2) - np.abs(y - y2)


def marking_mean(counts: Ints) -> Floats:
    """Each cell's term of Definition 2.4, averaged over all markings."""
    base = int(counts.max(initial=0)) + 1
    # Complex numbers sort as pairs. They are slower than one integer, but hold counts of any size.
    keys = counts[0] * base + counts[1] if base < 2**31 else counts[0] + 1j * counts[1]
    _, first, index = np.unique(keys, return_index=True, return_inverse=True)
    a, b = counts[:, first]
    return 2 * (_distance(a + b, b) - _distance(a, a / 2) - _distance(b, b / 2))[index]


def _distance(trials: Ints, point: Floats | Ints) -> Floats:
    """E|Bin(trials, ½) − point|."""
    k, special = np.floor(point), scipy.special
    ways = special.gammaln(trials + 1) - special.gammaln(k + 1) - special.gammaln(trials - k + 1)
    below = np.where(k < trials, special.betainc(np.maximum(trials - k, 1), k + 1, 0.5), 1)
    return (point - trials / 2) * (2 * below - 1) + (trials - k) * np.exp(ways - trials * np.log(2))


def non_singletons(counts: Ints) -> Ints:
    """Each cell's share of N (Definition 2.7)."""
    both = counts[0] + counts[1]
    return both - (both == 1)
