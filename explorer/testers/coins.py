"""A tester's own coins, which fall alike under any NumPy and on any system.

NumPy may change what a `Generator` draws, but has frozen `RandomState`. That counts in C longs, which have 32
bits on Windows, so large numbers are broken down here before they reach it.
"""

import hashlib
from typing import Any

import numpy as np

from explorer.common import Array, Floats, Ints

LARGEST = 2**24  # trials or rate in one draw; even the square of its deviation then fits 32 bits


class Coins:
    """The methods of `Generator` that the statistics use. The counts make two labs' coins independent."""

    def __init__(self, seed: int, *canonical_counts: Array) -> None:
        digest = hashlib.sha256(f"coins {seed}".encode())
        for counts in canonical_counts:
            digest.update(np.ascontiguousarray(counts, "<i8").tobytes())
        frozen = np.random.RandomState(np.random.PCG64(int.from_bytes(digest.digest(), "big")))
        self._frozen, self.permutation = frozen, frozen.permutation
        self.standard_normal, self.standard_exponential = frozen.standard_normal, frozen.standard_exponential

    def integers(self, high: int, *, size: int) -> Ints:
        return self._frozen.randint(high, size=size, dtype=np.int64)

    def binomial(self, trials: Any, chance: Any) -> Any:
        """A trial succeeds if its uniform number lies below the chance.

        Of many trials, the median number is drawn first. It settles all the trials on one side of it.
        """
        if np.asarray(trials).max(initial=0) <= LARGEST:
            return np.asarray(self._frozen.binomial(np.asarray(trials, np.long), chance), np.int64)
        trials, chance = np.broadcast_arrays(trials, chance)
        trials, chance = trials.astype(np.int64), chance.astype(float)
        settled = np.zeros_like(trials)
        while (many := trials > LARGEST).any():
            count, limit = trials[many], chance[many]
            rank = (count + 1) // 2
            median = self._frozen.beta(rank, count + 1 - rank)
            succeeds = median < limit
            settled[many] += np.where(succeeds, rank, 0)
            trials[many] = np.where(succeeds, count - rank, rank - 1)
            chance[many] = np.where(succeeds, (limit - median) / (1 - median), limit / median)
        return settled + self.binomial(trials, chance)

    def multinomial(self, rows: int, shares: Floats, size: int | None = None) -> Ints:
        """Divides the rows between neighbouring pairs of categories, and then within each pair."""
        if len(shares) == 1:
            return np.full(1 if size is None else (size, 1), rows, np.int64)
        pairs = np.pad(shares, (0, len(shares) % 2)).reshape(-1, 2)
        together = pairs.sum(axis=1)
        in_pair = self.multinomial(rows, together, size)
        first = self.binomial(in_pair, pairs[:, 0] / np.where(together > 0, together, 1))
        counts = np.stack([first, in_pair - first], axis=-1)
        return counts.reshape(*first.shape[:-1], -1)[..., : len(shares)]

    def poisson(self, rate: float, size: tuple[int, ...]) -> Ints:
        pieces = int(rate // LARGEST) + 1
        return self._frozen.poisson(rate / pieces, (*size, pieces)).sum(axis=-1, dtype=np.int64)


Chance = Coins | np.random.Generator  # simulated labs use the latter, which is faster
