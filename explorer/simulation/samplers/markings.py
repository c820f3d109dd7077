"""`flattening.marking_mean` to five decimals, at a small part of its cost."""

from functools import cache

import numpy as np
import scipy

from explorer.common import Floats, Ints

TABULATED = 256  # counts below this are looked up


def quick_marking_mean(counts: Ints) -> Floats:
    x, y = counts
    means = _table().take(x * TABULATED + y, mode="clip")
    large = np.flatnonzero(np.maximum(x, y) >= TABULATED)
    x, y = x[large], y[large]
    means[large] = 2 * (_large_distance(x + y, y) - _from_middle(x) - _from_middle(y))
    return means


@cache
def _distances() -> Floats:
    """E|Bin(n, ½) − k| for every n and k, one coin at a time."""
    k = np.arange(2 * TABULATED)
    rows = [k.astype(float)]
    for trials in k[1:]:
        rows.append(np.append(trials / 2, (rows[-1][1:] + rows[-1][:-1]) / 2))
    return np.array(rows)


@cache
def _table() -> Floats:
    x, y = np.divmod(np.arange(TABULATED**2), TABULATED)
    return 2 * (_distances()[x + y, y] - _from_middle(x) - _from_middle(y))


def _from_middle(trials: Ints) -> Floats:
    """E|Bin(n, ½) − n/2|, which is the same for an odd n and the next."""
    half = (trials + 1) // 2
    exact = _distances()[::2].diagonal().take(half, mode="clip")
    return np.where(half < TABULATED, exact, np.sqrt(half / np.pi) * (1 - 1 / np.maximum(8 * half, 1)))


def _large_distance(trials: Ints, point: Ints) -> Floats:
    """E|Bin(n, ½) − k| by the normal law, corrected for whole numbers and for the kurtosis."""
    deviation = np.sqrt(trials) / 2
    z = (point - trials / 2) / deviation
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    normal = deviation * (z * scipy.special.erf(z / np.sqrt(2)) + 2 * density)
    return normal - density * (z**2 + 3) / (24 * deviation)
