"""A truth reduced to a few weighted kinds of cell, so that predictions cost the same at any n."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats
from explorer.simulation.samplers.cell_samplers import CellKinds
from explorer.testers import CellStatistic, Tester

MOST_KINDS = 128  # a chosen trade of accuracy for speed: simulated points replace what they predict


class Sketch(NamedTuple):
    """In probabilities, so it serves the same statistic with any number of rows."""

    cells: Array  # how many cells each kind stands for
    shares: Floats  # parts × kinds
    null: Floats
    row_shares: Floats  # of the row that holds the cell; with one variable, that is the cell itself


def sketch(tester: Tester, truth: Sequence[Floats]) -> Sketch:
    statistic = tester.statistic
    if isinstance(statistic, CellStatistic):
        kinds = CellKinds(statistic, truth)
        return _sampled(Sketch(kinds.cells, kinds.shares, kinds.expected / statistic.rows, kinds.shares[0]))
    own, null = truth[0].reshape(len(truth[0]), -1), tester.kind.null(tester.domain, truth).ravel()
    shares, row_shares = own.ravel(), own.sum(axis=1).repeat(own.shape[1])
    keys: Array = shares + 1j * (null + np.pi * row_shares)  # complex numbers sort as pairs
    _, first, cells = np.unique(keys.round(14), return_index=True, return_counts=True)
    return _sampled(Sketch(cells, shares[None, first], null[first], row_shares[first]))


def _sampled(whole: Sketch) -> Sketch:
    """Where there are many kinds, a systematic sample of them that favours those far from the null."""
    cells, shares, null, row_shares = whole
    if len(cells) <= MOST_KINDS:
        return whole
    own, other = shares[0], shares[-1] if len(shares) > 1 else null
    importance = cells * (own - other) ** 2 / (own + other + 0.1 / cells.sum()) + 1e-300
    chances = (importance / importance.sum() + cells / cells.sum()) / 2
    picked = np.cumsum(chances).searchsorted((np.arange(MOST_KINDS) + 0.5) / MOST_KINDS)
    weights = cells[picked] / chances[picked]
    # Scaled to the exact number of cells, since that is χ²'s mean and far exceeds its spread.
    return Sketch(
        weights * (cells.sum() / weights.sum()), shares[:, picked], null[picked], row_shares[picked]
    )
