"""The looks that a lab has taken under one protocol. Once one has a verdict, more rows do not change it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.simulation import Estimate
from explorer.tables import Dataset
from explorer.tables.labels import FEWEST_NAMED

KEPT_CELLS = 20  # the largest; they tell a study that has grown from another one

Cell = tuple[str, str, int]  # its two labels, and its count


@dataclass(frozen=True)
class TakenLook:
    protocol: str  # its fingerprint
    data: str  # a hash
    name: str
    rows: tuple[int, ...]
    distance: Estimate
    reject: bool | None
    agreement: float | None
    cells: tuple[Cell, ...]

    def has_grown_into(self, dataset: Dataset) -> bool:
        """Whether that data could be these rows and more."""
        if sum(dataset.rows) <= sum(self.rows) or len(dataset.rows) != len(self.rows):
            return False
        table, down, across = _as_table(dataset)
        return all(
            row in down and column in across and table[down.index(row), across.index(column)] >= count
            for row, column, count in self.cells
        )


def first_verdict(earlier: Sequence[TakenLook], dataset: Dataset) -> TakenLook | None:
    return next((look for look in earlier if look.reject is not None and look.has_grown_into(dataset)), None)


def largest_cells(dataset: Dataset) -> tuple[Cell, ...]:
    table, down, across = _as_table(dataset)
    cells = table.tocoo()
    return tuple(
        (down[cells.row[cell]], across[cells.col[cell]], int(cells.data[cell]))
        for cell in np.argsort(-cells.data, kind="stable")[:KEPT_CELLS]
        if cells.data[cell] >= FEWEST_NAMED
    )


def _as_table(dataset: Dataset) -> tuple[Any, Sequence[str], Sequence[str]]:
    """With the labels down and across. Samples go by their order, as each week's files have other names."""
    from scipy.sparse import csr_array

    if len(dataset.labels) == 2:
        return csr_array(dataset.counts[0]), dataset.labels[0], dataset.labels[1]
    numbers = [str(number) for number in range(len(dataset.counts))]
    return csr_array(np.stack(dataset.counts)), numbers, dataset.labels[0]
