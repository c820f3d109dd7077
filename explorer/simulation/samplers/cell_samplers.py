"""Samplers for statistics that are sums over cells.

The fast ones draw Poisson counts with a mean a little under the rows, start again if they overshoot,
and add the missing rows one by one. Given their total, Poisson counts are multinomial, so this is too.
"""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from explorer.common import Array, Floats
from explorer.simulation.samplers.lookup import Lookup, category_lookup, poisson_lookup, poisson_spans
from explorer.simulation.samplers.plain import Sampler, multinomial
from explorer.testers import CellStatistic, Scores
from explorer.testers.numerics.cells import poisson_pmf

BLOCK_CELLS = 1 << 16  # a block's arrays stay in the processor's cache, and take a millisecond or two
SUMMED_CELLS = 12_000  # larger temporary arrays come fresh from the operating system, which is slow
TABLE_SLOTS = 1 << 19  # two megabytes of lookup table, which still fit that cache
COIN_RUNS, MOST_TOSSES = 4096, 10**7  # with more tosses, their law takes milliseconds to tabulate
SHORTFALL = 1.5  # in standard deviations of the Poisson total, so that 7% of the draws overshoot


def fastest(statistic: CellStatistic, truth: Sequence[Floats]) -> Sampler:
    """The fastest sampler for this truth, judged by rough costs in nanoseconds a run."""
    kinds = CellKinds(statistic, truth)
    if kinds.parts.shape[1] <= 3 and not kinds.parts[:, 2:].any() and kinds.rows <= MOST_TOSSES:
        return CoinSampler(kinds)
    _, spans = poisson_spans(kinds.shares * _reduced(kinds.rows))
    parts, cells, added = len(kinds.parts), kinds.cells.sum(), 2 * np.sqrt(kinds.rows)
    costs: dict[Callable[[CellKinds], Sampler], float] = {PlainSampler: 60.0 * parts * cells}
    if len(kinds.cells) <= 64:
        costs[OccupancySampler] = 30 * spans.prod(axis=0, dtype=float).sum() + 60 * parts * added
    if spans.sum(axis=1).max() <= TABLE_SLOTS / 4:
        costs[LookupSampler] = parts * (6 * cells + 15 * added)
    return min(costs, key=costs.__getitem__)(kinds)


class CellKinds:
    """A truth as a statistic sees it, with the cells that are alike grouped."""

    def __init__(self, statistic: CellStatistic, truth: Sequence[Floats]) -> None:
        self.statistic = statistic
        self.parts, self.rows = statistic.parts(truth), statistic.part_rows
        expected = np.broadcast_to(statistic.expected, self.parts.shape[1:])
        key = np.exp(np.arange(len(self.parts)) / np.pi) @ self.parts + expected / (self.rows * np.pi)
        _, first, self.cells = np.unique(key, return_index=True, return_counts=True)
        self.shares, self.expected = self.parts[:, first], expected[first]


class PlainSampler(Sampler):
    gains_from_threads = True

    def __init__(self, kinds: CellKinds) -> None:
        self._kinds = kinds
        self._runs = int(np.clip(BLOCK_CELLS // kinds.parts.shape[1], 1, 256))

    def block(self, rng: np.random.Generator) -> Scores:
        statistic = self._kinds.statistic
        counts = [self.counts(part, rng) for part in range(len(self._kinds.parts))]
        step, sums = max(SUMMED_CELLS // counts[0].shape[1], 1), []
        for start in range(0, self._runs, step):
            terms = statistic.terms([each[start : start + step] for each in counts], statistic.expected)
            sums.append([term.sum(axis=1) for term in terms])
        return statistic.finish([np.concatenate(each) for each in zip(*sums, strict=True)])

    def counts(self, part: int, rng: np.random.Generator) -> Array:
        return multinomial(self._kinds.rows, self._kinds.parts[part], self._runs, rng)


class CoinSampler(PlainSampler):
    """Two categories: the first one's count is looked up, and the rows that are left are the second's."""

    gains_from_threads = False

    def __init__(self, kinds: CellKinds) -> None:
        super().__init__(kinds)
        self._runs, self._lookups = COIN_RUNS, []
        for chance in kinds.parts[:, 0]:
            rate = kinds.rows * np.clip([min(chance, 1 - chance)], 0, 1)  # of the rarer side
            (first,), (size,) = poisson_spans(rate)
            counts = np.arange(first, min(first + size, kinds.rows + 1))
            # Two Poisson counts with a given sum are binomial.
            chances = poisson_pmf(counts, rate) * poisson_pmf(kinds.rows - counts, kinds.rows - rate)
            heads = counts if chance <= 0.5 else kinds.rows - counts
            self._lookups.append(Lookup(heads, chances, np.array([len(heads)]), 15))

    def counts(self, part: int, rng: np.random.Generator) -> Array:
        # Cells × runs, since NumPy is slow along a short last axis.
        cells = np.zeros((self._kinds.parts.shape[1], self._runs), np.int64)
        cells[0] = self._lookups[part].draw(np.zeros(1, np.int64), self._runs, rng).ravel()
        cells[1] = self._kinds.rows - cells[0]
        return cells.T


class LookupSampler(PlainSampler):
    def __init__(self, kinds: CellKinds) -> None:
        super().__init__(kinds)
        self._lookups = []
        for shares in kinds.parts:
            distinct, law = np.unique(shares, return_inverse=True)
            bits = min(14, int(np.log2(TABLE_SLOTS / len(distinct))))
            self._lookups.append(
                (poisson_lookup(distinct * _reduced(kinds.rows), bits), law, category_lookup(shares))
            )

    def counts(self, part: int, rng: np.random.Generator) -> Array:
        poisson, law, one_row = self._lookups[part]
        counts = poisson.draw(law, self._runs, rng)
        missing = self._kinds.rows - counts.sum(axis=1)
        while len(over := np.flatnonzero(missing < 0)):
            counts[over] = again = poisson.draw(law, len(over), rng)
            missing[over] = self._kinds.rows - again.sum(axis=1)
        if missing.any():
            cells = one_row.draw(np.zeros(1, np.int64), int(missing.sum()), rng).ravel()
            run_starts = np.repeat(np.arange(self._runs) * len(law), missing)
            np.add.at(counts.ravel(), run_starts + cells, np.int32(1))
        return counts


class OccupancySampler(Sampler):
    """Draws only how many cells of each kind have each count, so its cost hardly grows with n."""

    gains_from_threads = True

    def __init__(self, kinds: CellKinds) -> None:
        self._kinds, self._chances = kinds, []
        states = []
        for rates in (kinds.shares * _reduced(kinds.rows)).T:
            counts = [first + np.arange(size) for first, size in zip(*poisson_spans(rates), strict=True)]
            chances = reduce(np.multiply.outer, map(poisson_pmf, counts, rates)).ravel()
            # Likeliest first: the multinomial sampler stops once every cell is placed.
            order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances > 1e-18)]
            self._chances.append(chances[order] / chances[order].sum())
            states.append(np.stack(np.meshgrid(*counts, indexing="ij")).reshape(len(rates), -1)[:, order])
        self._states = np.hstack(states)
        self._expected = np.repeat(kinds.expected, [len(chances) for chances in self._chances])
        self._terms = kinds.statistic.terms(list(self._states), self._expected)
        work = len(self._expected) + 2 * len(kinds.parts) * np.sqrt(kinds.rows)
        self._runs = int(np.clip(BLOCK_CELLS // 2 // work, 1, 256))

    def block(self, rng: np.random.Generator) -> Scores:
        kinds = self._kinds
        occupancy, missing = self._poisson(rng)
        runs, parts, cells = len(occupancy), len(kinds.parts), int(kinds.cells.sum())

        # The cells of all runs are numbered in a row, in the order of their states.
        targets = []
        for part, shares in enumerate(kinds.shares):
            mass, number = (np.append(0, np.cumsum(each)) for each in (shares * kinds.cells, kinds.cells))
            cell = np.interp(rng.random(missing[:, part].sum()) * mass[-1], mass, number).astype(np.int64)
            targets.append((np.repeat(np.arange(runs) * cells, missing[:, part]) + cell) * parts + part)
        cell, part_of = np.divmod(np.sort(np.concatenate(targets)), parts)
        new = np.diff(cell, prepend=-1) > 0
        touched = cell[new]
        added = np.bincount(part_of * len(touched) + np.cumsum(new) - 1, minlength=parts * len(touched))
        run, state = np.divmod(np.cumsum(occupancy).searchsorted(touched, "right"), len(self._expected))

        counts = self._states.take(state, axis=1) + added.reshape(parts, -1)
        new_terms = kinds.statistic.terms(list(counts), self._expected[state])
        sums = []
        for before, after in zip(self._terms, new_terms, strict=True):
            # χ² of an impossible count is infinite, and ∞ − ∞ is no number.
            if np.isinf(before).any() or np.isinf(after).any():
                before, after = np.minimum(before, 1e290), np.minimum(after, 1e290)
            total = occupancy @ before.astype(float) + np.bincount(run, after - 1.0 * before[state], runs)
            sums.append(np.where(total > 1e280, np.inf, total))
        return kinds.statistic.finish(sums)

    def _poisson(self, rng: np.random.Generator) -> tuple[Array, Array]:
        while True:
            laws = zip(self._kinds.cells, self._chances, strict=True)
            occupancy = np.hstack([rng.multinomial(*law, self._runs) for law in laws])
            missing = self._kinds.rows - occupancy @ self._states.T
            if (fits := (missing >= 0).all(axis=1)).any():
                return occupancy[fits], missing[fits]


def _reduced(rows: int) -> float:
    return max(rows - SHORTFALL * np.sqrt(rows), 0)
