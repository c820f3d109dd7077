"""Bins of about equal share, at round edges."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.common import Floats, Ints
from explorer.common.documents import require
from explorer.tables.values import Quantity, written

USUAL_BINS, MOST_BINS = 10, 100
SLACK = 0.2  # of a bin's share, by which an edge may move to be round
TINY = 0.03  # of a lone value; a shift by less leaves it in its bin
CLOCK_STEPS = (86_400, 21_600, 3600, 900, 60, 1)  # seconds


@dataclass(frozen=True)
class Bins:
    """A bin holds its lower edge. The first and the last are open."""

    quantity: Quantity
    edges: tuple[float, ...]

    def __post_init__(self) -> None:
        rises = np.isfinite(self.edges).all() and (np.diff(self.edges) > 0).all()
        require(rises and 0 < len(self.edges) <= MOST_BINS + 1, f"Bins need 1 to {MOST_BINS} rising edges.")

    @property
    def labels(self) -> tuple[str, ...]:
        edges = [written(edge, self.quantity) for edge in self.edges]
        return f"< {edges[0]}", *(f"{low} to < {high}" for low, high in pairwise(edges)), f"≥ {edges[-1]}"

    def places(self, values: Floats) -> Ints:
        return np.searchsorted(self.edges, values, "right")


def equal_bins(
    quantity: Quantity, values: Floats, count: int = USUAL_BINS, weights: Floats | None = None
) -> Bins:
    known = np.isfinite(values)
    distinct, index = np.unique(values[known], return_inverse=True)
    shares = np.bincount(index, None if weights is None else weights[known])
    below = np.cumsum(shares)[:-1] / shares.sum()  # the share under each gap between neighbours
    is_whole, edges = not (distinct % 1).any(), set()
    for target in np.arange(1, count) / count if len(below) else ():
        misses = np.abs(below - target)
        gaps = np.flatnonzero(misses <= max(SLACK / count, misses.min()))
        low, high = distinct[gaps[0]], distinct[gaps[-1] + 1]
        first, last = distinct[gaps[0] + 1] - low, high - distinct[gaps[-1]]
        # Away from the values themselves, which a tiny shift would otherwise carry across.
        edges.add(_roundest(low + first / 4, high - (0 if is_whole and last == 1 else last / 4), quantity))
    # A heavy least or greatest value gets an outer edge, or it could move outward unseen.
    lone_step = max(abs(distinct[0]) * 4 * TINY, 1e-6) if quantity == "number" else 120
    step = np.diff(distinct).min() if len(below) else lone_step
    step = max(step, 1) if is_whole else step
    if shares[0] > shares.sum() / count:
        is_exact = distinct[0] == 0 or (is_whole and len(below) > 0)  # no tiny shift can cross it
        least = float(distinct[0])
        edges.add(least if is_exact else _roundest(least - step, least - step / 4, quantity))
    if shares[-1] > shares.sum() / count or not edges:
        edges.add(_roundest(distinct[-1] + step / 4, distinct[-1] + step, quantity))
    return Bins(quantity, tuple(sorted(edges)))


def _roundest(low: float, high: float, quantity: Quantity) -> float:
    top = math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
    decimal = [digit * 10.0**power for power in range(top, top - 15, -1) for digit in (1, 0.5)]
    for step in (*(CLOCK_STEPS if quantity != "number" else ()), *decimal):
        value = float(f"{round((low + high) / 2 / step) * step:.15g}")
        if low <= value <= high:
            return value
    return float(high)
