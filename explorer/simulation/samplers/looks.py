"""Simulates labs that look at their data again and again as it grows.

Each look's interval is clamped into the one before. They close on one number, and a lab rejects exactly if
the threshold lies below it, so that number stands in for the statistic.
"""

from collections.abc import Sequence

import numpy as np

from explorer.common import Floats, Ints
from explorer.simulation.samplers.binomials import quick_binomial
from explorer.simulation.samplers.lookup import Lookup, category_lookup
from explorer.simulation.samplers.plain import Sampler, multinomial
from explorer.testers import Scores
from explorer.testers.stopping import Distance, Interval

BLOCK_CELLS = 1 << 16  # in all the looks that are drawn at once, which then take a few milliseconds
MOST_RUNS = 400
ROWS_PER_CELL = 8  # this many single rows cost as much as one cell's count


def closed(intervals: Interval) -> Scores:
    """From looks × runs. The first interval that clears a threshold decides it."""
    floors, ceilings = np.maximum.accumulate(intervals.low), np.minimum.accumulate(intervals.high)
    ends = np.minimum(intervals.low, ceilings).max(axis=0)
    waiting = np.stack([np.minimum(floors, ends).T, np.maximum(ceilings, ends).T], axis=-1, dtype=np.float32)
    return Scores(ends[:, None], np.zeros(len(ends)), waiting)


class LookSampler(Sampler):
    gains_from_threads = True

    def __init__(self, statistic: Distance, truth: Sequence[Floats]) -> None:
        self._statistic, self._truth = statistic, truth
        self._one_row = [category_lookup(p.ravel()) for p in truth]
        self._runs = int(np.clip(BLOCK_CELLS // (len(statistic.looks) * truth[0].size), 1, MOST_RUNS))

    def block(self, rng: np.random.Generator) -> Scores:
        return closed(self.looks(self._runs, rng))

    def looks(self, runs: int, rng: np.random.Generator) -> Interval:
        """Looks × runs, each as `Tester.look` would give it."""
        statistic, counts, parts = self._statistic, [np.zeros(1, np.int64)] * len(self._truth), []
        added = np.diff(statistic.looks, prepend=0)
        at_once = max(BLOCK_CELLS // (runs * self._truth[0].size), 1)
        for start in range(0, len(added), at_once):
            steps = added[start : start + at_once, None]
            counts = [
                _grown(so_far[-1], _fresh(steps, p.ravel(), one_row, runs, rng))
                for so_far, p, one_row in zip(counts, self._truth, self._one_row, strict=True)
            ]
            rows = [statistic.looks[start : start + at_once, None]] * len(counts)
            shaped = [each.reshape(len(steps), runs, *self._truth[0].shape) for each in counts]
            parts.append(statistic.interval(statistic.glance(shaped, rows), rows))
        return Interval(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _fresh(steps: Ints, shares: Floats, one_row: Lookup, runs: int, rng: np.random.Generator) -> Ints:
    """Looks × runs × cells. Few rows are quicker to draw one by one than as counts."""
    if np.count_nonzero(shares) <= 2:
        return _tosses(steps, shares, runs, rng)
    is_small, cells = steps[:, 0] < ROWS_PER_CELL * len(shares), len(shares)
    starts = np.arange(len(steps) * runs).reshape(-1, runs) * cells
    places = starts[is_small].ravel().repeat(steps[is_small, 0].repeat(runs))
    if len(places):
        places += one_row.draw(np.zeros(1, np.int64), len(places), rng).ravel()
    counts = np.bincount(places, minlength=starts.size * cells).reshape(len(steps), runs, cells)
    counts[~is_small] = multinomial(steps[~is_small], shares, (int(np.sum(~is_small)), runs), rng)
    return counts


def _tosses(steps: Ints, shares: Floats, runs: int, rng: np.random.Generator) -> Ints:
    """Two cells need only a coin, whose few tosses between looks NumPy is slow at."""
    rarer, commoner = np.argsort(shares)[-2:]
    cells = np.zeros((len(shares), len(steps), runs), np.int64)
    cells[rarer] = quick_binomial(steps.repeat(runs, axis=1), np.full(len(steps), shares[rarer]), rng)
    cells[commoner] = steps - cells[rarer]
    return cells.transpose(1, 2, 0)


def _grown(start: Ints, added: Ints) -> Ints:
    """Looks × runs × cells. NumPy is slow along a short last axis, so few cells are stored cell by cell."""
    added[0] += start
    _, runs, cells = added.shape
    if cells < runs:
        added = np.ascontiguousarray(added.transpose(2, 0, 1)).transpose(1, 2, 0)
    return np.cumsum(added, axis=0, out=added)
