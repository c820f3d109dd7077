"""Exact draws from many discrete laws by table lookup."""

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers.numerics.cells import poisson_pmf

MISS = -1


class Lookup:
    """Each law fills as many of its 2^bits slots as it fully pays for; a miss draws from the remainder."""

    def __init__(self, values: Array, chances: Floats, sizes: Ints, bits: int) -> None:
        """The laws lie end to end in `values` and `chances`; law i has sizes[i] entries."""
        ends, self._bits = np.cumsum(sizes), bits
        scaled = chances / np.repeat(np.add.reduceat(chances, ends - sizes), sizes) * 2**bits
        slots = np.floor(scaled).astype(np.int64)
        misses = 2**bits - np.add.reduceat(slots, ends - sizes)
        self._values = values if values.itemsize < 4 else values.astype(np.int32)
        self._table = np.repeat(np.insert(self._values, ends, MISS), np.insert(slots, ends, misses))
        self._remainder = np.cumsum(scaled - slots)
        self._edges = np.append(0, self._remainder[ends - 1])

    def draw(self, laws: Ints, runs: int, rng: np.random.Generator) -> Array:
        """For each of `runs` runs, one value from each of `laws`."""
        size = runs * len(laws)
        noise = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size].reshape(runs, -1)
        drawn = self._table.take((laws << self._bits) + (noise >> (16 - self._bits)), mode="wrap")
        missed = np.flatnonzero(drawn == MISS)
        law = laws[missed % len(laws)]
        low, high = self._edges[law], self._edges[law + 1]
        points = low + (high - low) * rng.random(len(law))
        drawn.flat[missed] = self._values[self._remainder[:-1].searchsorted(points, "right")]
        return drawn


def category_lookup(shares: Floats) -> Lookup:
    """For single rows."""
    return Lookup(np.arange(len(shares)), shares, np.array([len(shares)]), 15)


def poisson_spans(rates: Floats) -> tuple[Ints, Ints]:
    """The first count and the number of counts that hold all but 10⁻¹² of each Poisson law."""
    reach = 7.2 * np.sqrt(rates) + 8 * np.minimum(rates, 1) ** 0.1
    first = np.maximum(rates - reach, 0).astype(np.int64)
    return first, (rates + reach).astype(np.int64) + 1 - first


def poisson_lookup(rates: Floats, bits: int) -> Lookup:
    first, sizes = poisson_spans(rates)
    counts = np.arange(sizes.sum()) + np.repeat(first - (np.cumsum(sizes) - sizes), sizes)
    return Lookup(counts, poisson_pmf(counts, np.repeat(rates, sizes)), sizes, bits)
