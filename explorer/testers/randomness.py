"""The three sources of chance, kept apart, and exact draws from counts."""

import hashlib
import secrets
from functools import lru_cache

import numpy as np

from explorer.common import Array, Floats, Ints


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


@lru_cache(maxsize=256)
def threshold_quantile(seed: int, stage: int) -> float:
    """Where the shared seed puts a stage's threshold in its law. A hash, as NumPy's streams may change."""
    digest = hashlib.sha256(f"threshold {stage} {seed}".encode()).digest()
    return ((int.from_bytes(digest[:8], "big") >> 12) + 0.5) / 2**52


def coins(seed: int, *canonical_counts: Array) -> np.random.Generator:
    """A tester's other coins. They depend on the data, so two labs' coins are independent."""
    digest = hashlib.sha256(f"coins {seed}".encode())
    for counts in canonical_counts:
        digest.update(np.ascontiguousarray(counts, "<i8").tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest(), "big"))


def sampling_stream(seed: int, block: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(block,)))


def subset(counts: Ints, rows: int, rng: np.random.Generator) -> Ints:
    """The counts of `rows` rows drawn without replacement.

    Flips a coin for each row, then mends the total. NumPy's own sampler stops at a billion rows.
    """
    total = int(counts.sum())
    if rows == total:
        return counts
    taken = rng.binomial(counts, rows / total)
    excess = int(taken.sum()) - rows
    ends = np.cumsum(taken if excess > 0 else counts - taken)
    picked = rng.choice(ends[-1], abs(excess), replace=False, shuffle=False)
    np.subtract.at(taken, ends.searchsorted(picked, "right"), np.sign(excess))
    return taken


def scatter(
    counts: Ints, first: Ints, end: Ints, edges: Floats, rng: np.random.Generator
) -> tuple[Ints, ...]:
    """Spreads column i of `counts` over the bins first[i] to end[i] − 1, in proportion to their widths.

    Bin b runs from edges[b] to edges[b + 1]. Halving the ranges makes the cost follow the bins that are
    hit. Returns, for each such bin, the column it came from, its index, and its counts.
    """
    source = np.arange(len(first))
    finished = []
    while True:
        occupied, single = counts.any(axis=0), end - first == 1
        done, rest = np.flatnonzero(occupied & single), np.flatnonzero(occupied & ~single)
        finished.append((source[done], first[done], counts.take(done, axis=1)))
        if not len(rest):
            return tuple(np.concatenate(part, axis=-1) for part in zip(*finished, strict=True))
        source, first, end, counts = source[rest], first[rest], end[rest], counts.take(rest, axis=1)
        middle = (first + end) // 2
        width = np.maximum(edges[end] - edges[first], 1e-300)
        left = rng.binomial(counts, (edges[middle] - edges[first]) / width)
        source, counts = np.concatenate([source, source]), np.concatenate([left, counts - left], axis=1)
        first, end = np.concatenate([first, middle]), np.concatenate([middle, end])
