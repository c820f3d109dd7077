"""Tell whether counted labels are numbers, dates or times, and which of them are equal."""

import re
from collections.abc import Collection
from itertools import product

import numpy as np

from explorer.common import Floats
from explorer.common.labels import respellings
from explorer.tables.notation import (
    Habits,
    Measures,
    are_comparable,
    best_readings,
    fitting_forms,
    measured,
    unit_of,
)
from explorer.tables.values import Quantity, cells_of

TRIED_ROWS = 199  # `measured` looks at all of so many
PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # or three decimals


def tried(texts: list[str], rows: Floats, habits: Habits) -> Measures | None:
    """Judged on evenly spaced rows of the sorted column, so that the file's order leaves no trace."""
    import pyarrow.compute as pc

    cells = cells_of(texts)
    order = pc.sort_indices(cells).to_numpy()
    below = np.cumsum(rows[order])
    places = np.searchsorted(below, (np.arange(TRIED_ROWS) + 0.5) / TRIED_ROWS * below[-1])
    return measured(cells.take(order[places]), habits)


def same_values(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For labels that are not `known`, the known one with the same value: "0.5" for "0,5"."""
    return respellings(labels, known) | _in_other_notation(labels, known)


def _in_other_notation(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Where "1,000" or "01/02/2024" has two readings, the one that shares more values holds."""
    unknown, unmet = set(labels).difference(known), set(known).difference(labels)
    are_plain = all(PLAIN.fullmatch(label) and not THOUSANDS.fullmatch(label) for label in unknown | unmet)
    if are_plain or not (unknown and unmet and (readings := _readings(labels))):
        return {}
    if not are_comparable([unit_of(cells_of(list(side))) for side in (labels, known)]):
        return {}
    pairings = [
        {label: theirs[value] for value, label in own.items() if value in theirs}
        for own, theirs in product(readings, _readings(known))
    ]
    best = max(pairings, key=len, default={})
    if any(len(other) == len(best) and other != best for other in pairings):
        return {}
    return {
        label: match
        for label, match in best.items()
        if label in unknown and match in unmet and not _differ_in_zeros(label, match)
    }


def _differ_in_zeros(first: str, second: str) -> bool:
    """The code 007 is not 7, nor the version 1.10 1.1."""
    return bool(PLAIN.fullmatch(first) and PLAIN.fullmatch(second)) and float(first) == float(second)


def _readings(labels: Collection[str]) -> list[dict[tuple[Quantity, float], str]]:
    """The labels by value, under each reading that keeps them apart."""
    texts = sorted(labels)
    if not (measures := measured(cells := cells_of(texts), Habits())):
        return []
    quantity, readings = measures.quantity, []
    for values in best_readings(cells, quantity, fitting_forms(cells, quantity, Habits())).values():
        read = np.flatnonzero(np.isfinite(values))
        if len(by_value := {(quantity, values[at]): texts[at] for at in read}) == len(read):
            readings.append(by_value)
    return readings
