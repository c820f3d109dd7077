"""Many runs of Algorithm 1 at once, in two ways that stand in for `flattening.flatten`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.simulation.samplers.binomials import quick_binomial, rare_successes
from explorer.simulation.samplers.plain import multinomial
from explorer.testers.properties.algorithm_2 import flattening
from explorer.testers.properties.algorithm_2.two_stage import TwoStage

GUIDES = 4  # to a sub-bin: then nearly every sample finds its own within one step


class Flattened(NamedTuple):
    starts: Ints  # the first cell of each run of Algorithm 1, and the end of the last
    counts: Ints  # 2 × cells: in S_p and in S_q


def keeping_law(samples: int, left: Ints) -> tuple[Floats, Floats]:
    """A Beta law for the chance with which to keep each of `left` samples.

    The number kept then has the mean and variance of the paper's Poisson(`samples`), and no subset of a
    given size need be drawn, which is slow.
    """
    mean = samples / left
    strength = (1 - mean) * (left - 1) / mean - 1
    return mean * strength, (1 - mean) * strength


def _cuts(statistic: TwoStage, runs: int, run: Ints, labels: Sequence[Ints], use: Array) -> list[Ints]:
    """Runs × labels for each variable, from the spent samples. As `use` rises: rows, both, columns."""
    shape = statistic.domain.shape
    alpha, beta = flattening.flattening_rates(shape, statistic.samples, statistic.pool)
    return [
        np.bincount((run * size + label)[is_cut], minlength=runs * size).reshape(runs, size)
        for size, label, is_cut in zip(shape, labels, (use < alpha, use >= alpha * (1 - beta)), strict=True)
    ]


def spent_share(statistic: TwoStage) -> float:
    alpha, beta = flattening.flattening_rates(statistic.domain.shape, statistic.samples, statistic.pool)
    return alpha + beta - alpha * beta


def _keeping_chances(
    statistic: TwoStage, spent: Sequence[Ints], left: Ints, rng: np.random.Generator
) -> Floats:
    """Runs × 2, from what was spent on each label and is left in each pool. An aborted run keeps none."""
    within = [cuts.sum(axis=1) <= flattening.MOST_SPENT * cuts.shape[1] for cuts in spent]
    return rng.beta(*keeping_law(statistic.samples, left)) * np.all(within, axis=0)[:, None]


class ByCounts:
    """Works on whole tables, so its cost follows the cells."""

    def __init__(self, statistic: TwoStage, joint: Floats) -> None:
        self._statistic, self._shape = statistic, joint.shape
        self._truths = joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))

    def pools(self, number: int, rng: np.random.Generator) -> Ints:
        """Number × 2 × rows × columns."""
        size = self._statistic.pool * self._statistic.samples
        sides = [multinomial(size, truth.ravel(), number, rng) for truth in self._truths]
        return np.stack(sides, axis=1).reshape(number, 2, *self._shape)

    def flatten(self, pools: Ints, chosen: Ints, rng: np.random.Generator) -> Flattened:
        """One run on each of the `chosen` pools."""
        statistic, left, runs = self._statistic, pools[chosen], len(chosen)
        all_spent = spent_share(statistic)
        spent = rare_successes(left.reshape(1, -1), np.array([all_spent]), rng)
        np.subtract.at(left.ravel(), spent, 1)
        run, _, *labels = np.unravel_index(spent, left.shape)
        cuts = _cuts(statistic, runs, run, labels, all_spent * rng.random(len(spent)))
        chances = _keeping_chances(statistic, cuts, left.sum(axis=(2, 3)), rng)
        tables = quick_binomial(left.reshape(chances.size, -1), chances.ravel(), rng).reshape(left.shape)
        tables = _cut(tables.transpose(0, 2, 1, 3), cuts[0], rng)
        tables = _cut(tables.transpose(0, 3, 2, 1), cuts[1], rng)
        cells = tables.transpose(2, 0, 1, 3).reshape(2, -1)
        return Flattened(np.arange(runs + 1) * (cells.shape[1] // runs), cells)


def _cut(tables: Ints, cuts: Ints, rng: np.random.Generator) -> Ints:
    """Splits runs × labels (the first two axes) into sub-bins. Empty ones pad the runs to one size."""
    most = (cuts + 1).sum(axis=1).max()
    slots = np.zeros((len(tables) * most, tables[0, 0].size), np.int64)
    place = (np.cumsum(cuts + 1, axis=1) - cuts - 1 + most * np.arange(len(cuts))[:, None]).ravel()
    slots.reshape(-1, *tables.shape[2:])[place.reshape(cuts.shape)] = tables
    bins = cuts.ravel() + 1
    while (is_wide := bins > 1).any():
        place, bins = place[is_wide], bins[is_wide]
        whole, half = slots.take(place, axis=0), bins // 2
        # The first j of k sub-bins hold a Beta(j, k − j) share of their label.
        slots[place] = piece = quick_binomial(whole, rng.beta(half, bins - half), rng)
        slots[place + half] = whole - piece
        place, bins = np.concatenate([place, place + half]), np.concatenate([half, bins - half])
    return slots.reshape(len(tables), most, *tables.shape[2:])


class BySamples:
    """Works on single samples, as the paper does, so its cost follows the rows."""

    def __init__(self, statistic: TwoStage, joint: Floats) -> None:
        self._statistic, self._shape, self._ends = statistic, joint.shape, np.cumsum(joint)
        self._margins = joint.sum(axis=1), joint.sum(axis=0)

    def pools(self, number: int, rng: np.random.Generator) -> Ints:
        """Each sample's row and column: 2 × number × 2 × samples."""
        size = self._statistic.pool * self._statistic.samples
        points = np.sort(rng.random((number, size))) * self._ends[-1]
        joint = np.divmod(self._ends[:-1].searchsorted(points, "right"), self._shape[1])
        rows, columns = (
            np.tile(np.arange(len(margin)), number).repeat(multinomial(size, margin, number, rng).ravel())
            for margin in self._margins
        )
        product = rows.reshape(number, size), rng.permuted(columns.reshape(number, size), axis=1)
        return np.stack([joint, product], axis=2)

    def flatten(self, pools: Ints, chosen: Ints, rng: np.random.Generator) -> Flattened:
        """One run on each of the `chosen` pools."""
        statistic, runs, size = self._statistic, len(chosen), pools.shape[-1]
        # One uniform number decides a sample's use: it is spent if that is low, and kept if a little higher.
        uses, all_spent = rng.random((runs, 2, size), np.float32), spent_share(statistic)
        shifts = 2 * size * (chosen - np.arange(runs))  # from a place in `uses` to its sample's in `pools`

        def samples(is_picked: Array) -> tuple[Ints, list[Ints]]:
            """Each one's hand, which is twice the run plus the side, and its row and column."""
            places = np.flatnonzero(is_picked)
            hand = places // size
            places += shifts.take(hand >> 1)
            return hand, [labels.take(places) for labels in pools]

        is_spent = uses < all_spent
        hand, labels = samples(is_spent)
        cuts = _cuts(statistic, runs, hand >> 1, labels, uses[is_spent])
        left = size - np.bincount(hand, minlength=2 * runs).reshape(runs, 2)
        limits = all_spent + (1 - all_spent) * _keeping_chances(statistic, cuts, left, rng)
        hand, labels = samples((uses < limits[..., None].astype(np.float32)) & ~is_spent)
        row, column = (
            _sub_bins((hand >> 1) * of_runs.shape[1] + label, of_runs.ravel(), rng)
            for label, of_runs in zip(labels, cuts, strict=True)
        )
        # Sub-bins are numbered run by run, so no two runs share a cell, and sorting keeps the runs' order.
        first, counts = _shared_cells(row * (cuts[1] + 1).sum(axis=1).max() + column, hand & 1)
        return Flattened((hand[first] >> 1).searchsorted(np.arange(runs + 1)), counts)


def _shared_cells(cells: Ints, side: Ints) -> tuple[Ints, Ints]:
    """Where each starts among the sorted samples, and its counts. A lone sample adds to neither stage."""
    keys = 2 * cells + side
    keys = np.sort(keys.astype(np.min_scalar_type(keys.max(initial=0))))
    cells, side = keys >> 1, (keys & 1).astype(np.int64)
    continues = np.concatenate([[False], cells[1:] == cells[:-1], [False]])
    first, last = np.flatnonzero(continues[1:] != continues[:-1]).reshape(-1, 2).T
    so_far = np.cumsum(side)
    in_q = so_far[last] - so_far[first] + side[first]
    return first, np.stack([last + 1 - first - in_q, in_q])


def _sub_bins(labels: Ints, cuts: Ints, rng: np.random.Generator) -> Ints:
    """Each sample's sub-bin, where label i has cuts[i] + 1 of Dirichlet(1, …, 1) widths."""
    edges = np.append(0, np.cumsum(rng.standard_exponential(len(cuts) + cuts.sum())))
    starts = edges[np.append(0, np.cumsum(cuts + 1))]
    points = starts.take(labels) + np.diff(starts).take(labels) * rng.random(len(labels))
    # Far quicker than `searchsorted`: start from the sub-bin at the grid point below, and walk on.
    guide = np.cumsum(np.bincount(np.ceil(edges[1:] * GUIDES).astype(np.int64)))
    sub_bins, ends = guide.take((points * GUIDES).astype(np.int64)), np.append(edges[1:-1], np.inf)
    behind = np.flatnonzero(points >= ends.take(sub_bins))
    while len(behind):
        sub_bins[behind] += 1
        behind = behind[points[behind] >= ends[sub_bins[behind]]]
    return sub_bins
