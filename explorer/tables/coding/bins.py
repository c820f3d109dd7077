"""Bins of about equal share, at round edges."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from explorer.common import Floats, Ints
from explorer.common.documents import require
from explorer.tables.values import Quantity, as_single, written

USUAL_BINS, MOST_BINS = 10, 100
SLACK = 0.2  # of a bin's share, by which an edge may move to be round
CLOCK_STEPS = (86_400, 21_600, 3600, 900, 60, 1)  # seconds


@dataclass(frozen=True)
class Bins:
    """A bin holds its lower edge. The first and the last are open."""

    quantity: Quantity
    edges: tuple[float, ...]

    def __post_init__(self) -> None:
        rises = np.isfinite(self.edges).all() and (np.diff(self.edges) > 0).all()
        require(rises and self.edges, "Bins need rising edges.")

    @cached_property
    def labels(self) -> tuple[str, ...]:
        edges = [written(edge, self.quantity) for edge in self.edges]
        return f"< {edges[0]}", *(f"{low} to < {high}" for low, high in pairwise(edges)), f"≥ {edges[-1]}"

    def places(self, values: Floats) -> Ints:
        edges = np.array(self.edges)
        if self.quantity == "number" and np.diff(as_single(edges)).all():
            edges, values = as_single(edges), as_single(values)  # 0.699999988 is a 32-bit 0.7
        return np.searchsorted(edges, values, "right")


def equal_bins(quantity: Quantity, values: Floats, count: int, weights: Floats) -> Bins:
    """For two finite values or more. A heap, which holds a bin's worth of rows, gets a bin of its own."""
    known = np.isfinite(values)
    distinct, index = np.unique(values[known], return_inverse=True)
    shares = np.bincount(index, weights[known]) / weights[known].sum()
    below = np.cumsum(shares)[:-1]  # the share under each gap between neighbours
    is_whole, is_heap = not (distinct % 1).any(), shares > 1 / count
    choices = [[gap] for gap in np.flatnonzero(is_heap[:-1] | is_heap[1:])]  # of gaps, for each edge
    for target in np.arange(1, count) / count:
        misses = np.abs(below - target)
        choices.append(list(np.flatnonzero(misses <= max(SLACK / count, misses.min()))))
    edges: dict[int, float] = {}  # by the number of values under each, so that no bin is empty
    for gaps in choices:
        low, high = distinct[gaps[0]], distinct[gaps[-1] + 1]
        first, last = distinct[gaps[0] + 1] - low, high - distinct[gaps[-1]]
        # Away from the values themselves, which a tiny shift would otherwise carry across.
        edge = _roundest(low + first / 4, high - (0 if is_whole and last == 1 else last / 4), quantity)
        edges.setdefault(int(np.searchsorted(distinct, edge)), edge)
    # A heap at either end gets an outer edge, or it could move outward unseen under a protocol.
    least, greatest, step = float(distinct[0]), distinct[-1], np.diff(distinct).min()
    if is_heap[0]:
        is_exact = least == 0 or is_whole  # no tiny shift can cross it
        edges[0] = least if is_exact else _roundest(least - step, least - step / 4, quantity)
    if is_heap[-1]:
        edges[len(distinct)] = _roundest(greatest + step / 4, greatest + step, quantity)
    return Bins(quantity, tuple(sorted(edges.values())))


def _roundest(low: float, high: float, quantity: Quantity) -> float:
    top = math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
    decimal = [digit * 10.0**power for power in range(top, top - 15, -1) for digit in (1, 0.5)]
    for step in (*(CLOCK_STEPS if quantity != "number" else ()), *decimal):
        value = float(f"{round((low + high) / 2 / step) * step:.15g}")
        if low <= value <= high:
            return value
    return float(high)
