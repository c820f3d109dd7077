"""Any data as groups by categories, with what the null expects of each cell.

The groups are the data sets, or a table's first variable. One sample is a single group.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.common import Floats, Ints
from explorer.testers import Domain

MOST_GROUPS, MOST_CATEGORIES = 12, 500  # that are shown; a larger table keeps those that depart most
FEW_GROUPS = 6  # a first variable with more labels swaps places with a second that has fewer


@dataclass(frozen=True, eq=False)
class Crosstab:
    group_title: str
    category_title: str
    groups: tuple[str, ...]
    categories: tuple[str, ...]
    counts: Ints  # groups × categories, as shown
    totals: Ints  # of each group shown, over all categories
    null_shares: Floats  # of each category shown
    residuals: Floats  # adjusted, so each is about standard normal under the null
    group_rows: Ints  # of all groups, shown or not
    category_shares: Floats  # of all categories under the null

    @property
    def shares(self) -> Floats:
        return self.counts / self.totals[:, None]

    def moved(self) -> Floats:
        """For each category, the rows that are out of place."""
        return np.abs(self.counts - self.totals[:, None] * self.null_shares).sum(axis=0)

    def most_telling(self, most: int) -> Ints:
        """The categories that add most to the distance, in their own order."""
        return np.sort(np.argsort(-self.moved(), kind="stable")[:most])


def crosstab(
    domain: Domain,
    labels: Sequence[Sequence[str]],
    counts: Sequence[Any],
    sample_names: Sequence[str],
    variable_names: Sequence[str],
) -> Crosstab:
    from scipy.sparse import csr_array

    if len(labels) == 2:
        titles, table = tuple(variable_names), csr_array(counts[0])
        if len(labels[0]) > max(FEW_GROUPS, len(labels[1])):
            titles, labels, table = titles[::-1], labels[::-1], csr_array(table.T)
    else:
        titles, labels = ("", variable_names[0]), (sample_names, labels[0])
        table = csr_array(np.stack(counts))
    group_rows, category_rows = table.sum(axis=1), table.sum(axis=0)
    total, is_alone = group_rows.sum(), len(counts) == len(domain.shape) == 1
    null = domain.padded_reference(table.shape[1]) if is_alone else category_rows / total

    groups = _largest(group_rows, MOST_GROUPS, group_rows > 0)
    block = table[groups].toarray()
    expected = group_rows[groups, None] * null
    # The margins are estimated, which leaves a cell less free than its own count would be.
    variance = expected * (1 - null) * (1 if is_alone else 1 - group_rows[groups, None] / total)
    with np.errstate(divide="ignore", invalid="ignore"):
        residuals = np.where(np.isclose(block, expected, 1e-12, 0), 0, (block - expected) / np.sqrt(variance))
    shown = _largest(np.abs(residuals).max(axis=0), MOST_CATEGORIES, (category_rows > 0) | (null > 0))
    names = tuple(labels[1][i] if i < len(labels[1]) else "(never seen)" for i in shown)
    cells = block[:, shown], group_rows[groups], null[shown], residuals[:, shown]
    return Crosstab(
        titles[0], titles[1], tuple(labels[0][i] for i in groups), names, *cells, group_rows, null
    )


def _largest(sizes: Any, most: int, allowed: Any) -> Ints:
    order = np.argsort(-sizes, kind="stable")
    return np.sort(order[allowed[order]][:most])
