"""Exact means under many binomial or hypergeometric laws at once."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from explorer.common import Array, Floats, Ints

Window = tuple[Array, Floats, Floats]  # which laws; a row of counts for each; those counts' probabilities
CHUNK = 1 << 16  # counts at a time, which keeps a temporary array near half a megabyte


def binomial(trials: int, chance: Floats) -> Iterator[Window]:
    odds = chance / np.maximum(1 - chance, 1e-300)
    mean = trials * chance
    return _windows(
        mean,
        mean * (1 - chance),
        np.where(chance == 1, trials, 0),
        np.where(chance == 0, 0, trials),
        lambda i, k: (trials - k) / (k + 1) * odds[i, None],
    )


def hypergeometric(total: int, marked: Array, drawn: Array | int) -> Iterator[Window]:
    good, taken = np.broadcast_arrays(marked.astype(float), np.asarray(drawn, float))
    mean, spare = good * taken / total, total - good - taken
    return _windows(
        mean,
        mean * (1 - good / total) * (total - taken) / max(total - 1, 1),
        np.maximum(-spare, 0),
        np.minimum(good, taken),
        lambda i, k: (good[i, None] - k) * (taken[i, None] - k) / ((k + 1) * (spare[i, None] + k + 1)),
    )


def means(cell: Callable[[Floats, Floats], Floats], expected: Floats, windows: Iterator[Window]) -> Floats:
    """The mean of cell(count, expected[i]) under law i."""
    result = np.empty(len(expected))
    for index, counts, chances in windows:
        result[index] = np.einsum("ij,ij->i", cell(counts, expected[index, None]), chances)
    return result


def sum_over_subset(
    cell: Callable[[Floats, Floats], Floats], counts: Ints, expected: Floats, rows: int
) -> float:
    """The mean of Σ cell(count, expected) over all subsets of `rows` rows."""
    # Complex numbers sort as pairs, so this groups equal cells in an order that ignores the labels.
    kinds, cells = np.unique(counts + 1j * expected, return_counts=True)
    laws = hypergeometric(int(counts.sum()), kinds.real, rows)
    return math.fsum(cells * means(cell, kinds.imag, laws))


def _windows(
    mean: Floats, variance: Floats, low: Array, high: Array, ratio: Callable[[Ints, Floats], Floats]
) -> Iterator[Window]:
    """Builds each law from the ratios of neighbouring probabilities, which stay exact at any size."""
    reach = 6.5 * np.sqrt(variance) + 6
    first, last = np.maximum(low, np.floor(mean - reach)), np.minimum(high, np.ceil(mean + reach))
    widths = np.ceil(1.5 ** np.ceil(np.log(last - first + 1) / np.log(1.5))).astype(int)
    for width in np.unique(widths):
        alike = np.flatnonzero(widths == width)
        for index in np.array_split(alike, min(len(alike), 1 + len(alike) * width // CHUNK)):
            counts: Floats = first[index, None] + np.arange(width)
            chances = np.ones_like(counts)
            steps = np.where(counts[:, :-1] < last[index, None], ratio(index, counts[:, :-1]), 0)
            np.cumprod(steps, axis=1, out=chances[:, 1:])
            yield index, counts, chances / chances.sum(axis=1, keepdims=True)
