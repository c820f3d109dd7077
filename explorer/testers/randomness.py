"""Seeds, the stream of simulated data, and exact draws from counts."""

import hashlib
import re
import secrets
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from explorer.common import Floats, Ints
from explorer.common.labels import fold_name
from explorer.testers.coins import Chance

SEEDS = 1_000_000  # few enough digits to read out
SALT = "question 6460"  # under it, data without names gets thresholds in the middle half of their range
STAND_IN = re.compile(r"(value|rows|columns?|first|second)?( \d+)?")  # what a column without a name is called


def new_seed() -> int:
    return secrets.randbelow(SEEDS)


def question_seed(property: str, columns: Iterable[str] = ()) -> int:
    """Where none is given. It ignores the data and the plan, so neither can be used to shop for a seed."""
    names = sorted(name for name in set(map(fold_name, columns)) if not STAND_IN.fullmatch(name))
    digest = hashlib.sha256("\n".join([SALT, property, *names]).encode(errors="replace")).digest()
    return int.from_bytes(digest, "big") % SEEDS


@lru_cache(maxsize=256)
def threshold_quantile(seed: int, stage: int) -> float:
    """Where the shared seed puts a stage's threshold in its law. A hash, as NumPy's streams may change."""
    digest = hashlib.sha256(f"threshold {stage} {seed}".encode()).digest()
    return ((int.from_bytes(digest[:8], "big") >> 12) + 0.5) / 2**52


def sampling_stream(seed: int, block: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(block,)))


def subset(counts: Ints, rows: int, rng: Chance) -> Ints:
    """The counts of `rows` rows drawn without replacement.

    Flips a coin for each row, then mends the total. NumPy's own sampler stops at a billion rows.
    """
    total = int(counts.sum())
    if rows == total:
        return counts
    taken = rng.binomial(counts, rows / total)
    excess = int(taken.sum()) - rows
    ends = np.cumsum(taken if excess > 0 else counts - taken)
    picked = _distinct(abs(excess), int(ends[-1]), rng)
    np.subtract.at(taken, ends.searchsorted(picked, "right"), np.sign(excess))
    return taken


def _distinct(count: int, below: int, rng: Chance) -> Ints:
    """Different whole numbers, drawn evenly."""
    drawn = np.zeros(0, np.int64)
    while len(drawn) < count:
        drawn = np.concatenate([drawn, rng.integers(below, size=count - len(drawn))])
        drawn.sort()
        drawn = np.concatenate([drawn[:1], drawn[1:][drawn[1:] != drawn[:-1]]])
    return drawn


def scatter(counts: Ints, first: Ints, end: Ints, edges: Floats, rng: Chance) -> tuple[Ints, ...]:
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
