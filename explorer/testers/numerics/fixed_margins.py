"""The clipped Pearson cell's exact mean in a table with given margins, where its count is hypergeometric."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints
from explorer.testers.numerics import expectations
from explorer.testers.numerics.cells import ClippedPearson

CHUNK = 1 << 14  # cells at a time, which stay in the processor's cache
LIGHT = 400  # counts up to a light cell's clip; the chance of the count 0 then cannot underflow
# `expectations` drops tails of 10⁻¹⁰, so the two ways can differ in the eighth digit. It defines saved
# protocols' statistics, and therefore serves until it would take a noticeable time.
FEWEST_CELLS = 50_000
LONGEST_TABLE = 2_000_000  # of logarithms: 16 MB


def by_chunks(function: Callable[..., Array], *arrays: Array) -> Array:
    """The same as `function(*arrays)`, which takes three times as long on a large table."""
    starts = range(0, max(len(arrays[0]), 1), CHUNK)
    return np.concatenate([function(*(each[start : start + CHUNK] for each in arrays)) for start in starts])


def margin_pairs(margins: Sequence[tuple[Ints, Ints]]) -> tuple[Ints, Ints, Array]:
    """Each pair of a row's total and a column's that meet in some of these tables, and in how many cells."""
    if len(margins) == 1:
        (marked, rows_alike), (drawn, columns_alike) = (np.unique(m, return_counts=True) for m in margins[0])
        alike = np.outer(rows_alike, columns_alike).ravel()
        return marked.repeat(len(drawn)), np.tile(drawn, len(marked)), alike
    (marked, rows_alike), (drawn, columns_alike) = (_tally(side) for side in zip(*margins, strict=True))
    pairs = (rows_alike.T @ columns_alike).tocoo()
    return marked[pairs.row], drawn[pairs.col], pairs.data


def _tally(margins: Sequence[Ints]) -> tuple[Ints, Any]:
    """The distinct totals, and how many labels have each one: tables × totals."""
    totals, which = np.unique(np.concatenate(margins), return_inverse=True)
    table = np.arange(len(margins)).repeat([len(each) for each in margins])
    return totals, scipy.sparse.csr_array((np.ones(len(which)), (table, which)))


def null_means(cell: ClippedPearson, rows: int, marked: Ints, drawn: Ints) -> Floats:
    """For cells whose row has the total `marked`, and whose column has the total `drawn`."""
    expected, means = marked / rows * drawn, np.empty(len(marked))
    if len(marked) < FEWEST_CELLS:
        return expectations.means(cell, expected, expectations.hypergeometric(rows, marked, drawn))
    steps = by_chunks(lambda e: np.minimum(e + cell.scales(e)[1], LIGHT).astype(np.int16), expected)
    steps[marked + drawn > min(rows // 2, LONGEST_TABLE)] = LIGHT
    light, heavy = np.split(np.argsort(steps, kind="stable"), [np.count_nonzero(steps < LIGHT)])
    laws = expectations.hypergeometric(rows, marked[heavy], drawn[heavy])
    means[heavy] = expectations.means(cell, expected[heavy], laws)
    most = min(marked.max() + drawn.max(), rows // 2, LONGEST_TABLE)
    falling = np.append(0, np.cumsum(np.log1p(-np.arange(most) / rows)))

    def light_means(part: Ints) -> Floats:
        a, b = marked[part], drawn[part]
        empty = np.exp(falling[a + b] - falling[a] - falling[b])
        return _from_empty(cell, rows, a.astype(float), b.astype(float), empty, steps[part])

    means[light] = by_chunks(light_means, light)
    return means


def _from_empty(
    cell: ClippedPearson, rows: int, marked: Floats, drawn: Floats, chance: Floats, steps: Array
) -> Floats:
    """Above its clip a cell is a straight line, whose mean is known. So only the counts below need adding up.

    `chance` is that of the count 0, and `steps`, in rising order, is the last count below each clip.
    """
    expected = marked / rows * drawn
    weight, clip = cell.scales(expected)
    total, reach, width, spare = -clip * (clip + 1), expected + clip, 2 * clip, rows - marked - drawn
    for count, start in enumerate(steps.searchsorted(np.arange(steps.max(initial=0) + 1))):
        gap = reach[start:] - count
        curved = np.minimum(gap, width[start:])
        total[start:] += chance[start:] * curved * (2 * gap - curved + 1)
        chance[start:] *= (
            (marked[start:] - count) * (drawn[start:] - count) / ((count + 1) * (spare[start:] + (count + 1)))
        )
    return total / weight
