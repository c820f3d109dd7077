"""The categories in which the data departs most from the property, judged by Pearson's residual."""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.analysis import Analysis
from explorer.common.arrays import Array, Floats, Ints

MOST = 500
SEARCHED_MARGINS = 200  # an empty cell can only matter where both of its margins are heavy


@dataclass(frozen=True, eq=False)
class Contributions:
    """Largest first. For two data sets, `observed` is the first's and `expected` comes from both pooled."""

    labels: tuple[str, ...]
    observed: Ints
    expected: Floats
    residual: Floats  # in standard deviations
    share: Floats  # of χ²
    other: Ints | None  # the second data set's counts
    distance: float  # of the data itself from the null, which sampling noise inflates


def contributions(analysis: Analysis) -> Contributions:
    first, total = analysis.counts[0], analysis.dataset.rows[0]
    places: tuple[Array, ...] = (np.arange(first.shape[0]),)
    if first.ndim == 2:
        places, first, expected = _cells(first)
        variance = expected
    elif len(analysis.counts) == 2:
        share = total / sum(analysis.dataset.rows)
        expected = (first + analysis.counts[1]) * share
        variance = expected * (1 - share)
    else:
        reference = analysis.protocol.tester.statistic.domain.reference
        variance = expected = total * np.pad(reference, (0, len(first) - len(reference)))
    with np.errstate(divide="ignore", invalid="ignore"):
        residual = np.where(first == expected, 0, (first - expected) / np.sqrt(variance))
        share_of_all = np.nan_to_num(residual**2 / analysis.chi_square[0], nan=0) + np.isinf(residual)
    top = np.argsort(-np.abs(residual), kind="stable")[:MOST]
    top = top[(first[top] > 0) | (expected[top] > 0)]
    labels = tuple(
        " × ".join(
            axis[place[i]] if place[i] < len(axis) else "(never seen)"
            for axis, place in zip(analysis.labels, places, strict=True)
        )
        for i in top
    )
    other = analysis.counts[1][top] if len(analysis.counts) == 2 else None
    # The excesses alone add up to the distance, and no empty cell has one.
    distance = float(np.maximum(first - expected, 0).sum() / total / (1 if other is None else 1 - share))
    return Contributions(labels, first[top], expected[top], residual[top], share_of_all[top], other, distance)


def _cells(table: Array) -> tuple[tuple[Array, ...], Ints, Floats]:
    by_row, by_column = table.sum(axis=1), table.sum(axis=0)
    rows, columns = (np.argsort(-margin)[:SEARCHED_MARGINS] for margin in (by_row, by_column))
    occupied = np.ravel_multi_index(table.nonzero(), table.shape)
    cells = np.union1d(occupied, np.ravel_multi_index(np.ix_(rows, columns), table.shape))
    row, column = np.unravel_index(cells, table.shape)
    observed = np.zeros(len(cells), np.int64)
    observed[cells.searchsorted(occupied)] = np.asarray(table.data)[np.asarray(table.data) > 0]
    return (row, column), observed, by_row[row] / by_row.sum() * by_column[column]
