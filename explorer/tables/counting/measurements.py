"""Tell whether counted labels are numbers, dates or times."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from explorer.common import Floats
from explorer.tables.bins import measured
from explorer.tables.values import Quantity

if TYPE_CHECKING:
    import pyarrow as pa

TRIED_ROWS = 199  # `measured` looks at all of so many


def cells_of(texts: list[str]) -> pa.Array:
    import pyarrow as pa

    return pa.array(texts, pa.string())


def tried(texts: list[str], rows: Floats, decimal: str | None) -> tuple[Quantity, Floats] | None:
    """Judged on evenly spaced rows of the sorted column, so that the file's order leaves no trace."""
    import pyarrow.compute as pc

    cells = cells_of(texts)
    order = pc.sort_indices(cells).to_numpy()
    below = np.cumsum(rows[order])
    places = np.searchsorted(below, (np.arange(TRIED_ROWS) + 0.5) / TRIED_ROWS * below[-1])
    return measured(cells.take(order[places]), decimal)


def quantity_of(texts: list[str], rows: Floats, decimal: str | None) -> Quantity | None:
    found = tried(texts, rows, decimal)
    return found[0] if found else None
