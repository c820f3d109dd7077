"""Tell whether counted labels are numbers, dates or times."""

import re
from collections.abc import Collection

import numpy as np

from explorer.common import Floats
from explorer.tables.notation import Habits, are_comparable, best_readings, fitting_forms, measured, unit_of
from explorer.tables.values import Quantity, cells_of

TRIED_ROWS = 199  # `measured` looks at all of so many
PLAIN = re.compile(r"-?[\d.]+", re.ASCII)


def tried(texts: list[str], rows: Floats, habits: Habits) -> tuple[Quantity, Floats] | None:
    """Judged on evenly spaced rows of the sorted column, so that the file's order leaves no trace."""
    import pyarrow.compute as pc

    cells = cells_of(texts)
    order = pc.sort_indices(cells).to_numpy()
    below = np.cumsum(rows[order])
    places = np.searchsorted(below, (np.arange(TRIED_ROWS) + 0.5) / TRIED_ROWS * below[-1])
    return measured(cells.take(order[places]), habits)


def same_values(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For labels that are not `known`, the known one with the same number or date: "0.5" for "0,5"."""
    unknown, unmet = set(labels).difference(known), set(known).difference(labels)
    if not (unknown and unmet) or all(map(PLAIN.fullmatch, unknown | unmet)):  # 007 is not 7, nor 1.10 1.1
        return {}
    own, theirs = _by_value(labels), _by_value(known)
    if not (own and are_comparable([unit_of(cells_of(list(side))) for side in (labels, known)])):
        return {}
    return {
        label: theirs[value]
        for value, label in own.items()
        if label in unknown and theirs.get(value) in unmet
    }


def _by_value(labels: Collection[str]) -> dict[tuple[Quantity, float], str]:
    """Empty unless the labels have one clear reading, under which no two are equal."""
    texts = sorted(labels)
    cells = cells_of(texts)
    if not (found := measured(cells, Habits())):
        return {}
    quantity, values = found
    readings = best_readings(cells, quantity, fitting_forms(cells, quantity, Habits())).values()
    by_value = {
        (quantity, value): text for value, text in zip(values, texts, strict=True) if np.isfinite(value)
    }
    is_clear = all(np.array_equal(values, other, equal_nan=True) for other in readings)
    return by_value if is_clear and len(by_value) == np.isfinite(values).sum() else {}
