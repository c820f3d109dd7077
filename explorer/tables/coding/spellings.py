"""Tell whether counted labels are numbers, dates or times, and which of them are equal."""

import re
from collections.abc import Collection
from itertools import product

import numpy as np

from explorer.common import Floats, Note
from explorer.common.labels import respellings
from explorer.common.words import quoted
from explorer.tables.notation import (
    Habits,
    Measures,
    are_comparable,
    best_readings,
    fitting_forms,
    measured,
    unit_in,
)
from explorer.tables.values import Quantity, cells_of

TRIED_ROWS = 199  # `measured` looks at all of so many
SHOWN_MATCHES = 3
EXACT_BELOW = 1e15  # longer numbers, such as those of accounts, share a float with their neighbours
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


def matching_note(matches: dict[str, str]) -> Note:
    """On what `same_values` gave. Its text follows the sample's name."""
    pairs = [f"{quoted(label)} was matched with {quoted(matches[label])}" for label in sorted(matches)]
    text = ", ".join(pairs[:SHOWN_MATCHES]) + (", and so on." if len(pairs) > SHOWN_MATCHES else ".")
    if respellings(matches, set(matches.values())) == matches:
        return Note(text, severity="routine")
    return Note(f"{text} If they differ, write both samples in one notation.")


def _in_other_notation(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Where "1,000" or "01/02/2024" has two readings, the one that shares more values holds."""
    unknown, unmet = set(labels).difference(known), set(known).difference(labels)
    are_plain = all(PLAIN.fullmatch(label) and not THOUSANDS.fullmatch(label) for label in unknown | unmet)
    if are_plain or not (unknown and unmet and (own := _readings(labels))):
        return {}
    theirs = _readings(known)
    forms = list(product(own, theirs))
    if _patterns(labels) == _patterns(known):  # written alike, so read alike: 01/02/2024 is not 02/01/2024
        forms = [(form, other) for form, other in forms if form == other] or forms
    pairings = [
        {label: theirs[other][value] for value, label in own[form].items() if value in theirs[other]}
        for form, other in forms
    ]
    best = max(pairings, key=len, default={})
    if any(len(other) == len(best) and other != best for other in pairings):
        return {}
    return {
        label: match
        for label, match in best.items()
        if label in unknown and match in unmet and _could_be_one(label, match)
    }


def _patterns(labels: Collection[str]) -> set[str]:
    return {re.sub(r"\d+", "0", label) for label in labels}


def _could_be_one(first: str, second: str) -> bool:
    """The code 007 is not 7, nor the version 1.10 1.1, nor €5 $5."""
    if PLAIN.fullmatch(first) and PLAIN.fullmatch(second):
        return float(first) != float(second)
    return are_comparable([unit_in(first), unit_in(second)])


def _readings(labels: Collection[str]) -> dict[str, dict[tuple[Quantity, float], str]]:
    """The labels by value, under each form that keeps them apart."""
    texts = sorted(labels)
    if not (measures := measured(cells := cells_of(texts), Habits())):
        return {}
    quantity, readings = measures.quantity, {}
    for form, values in best_readings(cells, quantity, fitting_forms(cells, quantity, Habits())).items():
        read = np.flatnonzero(np.abs(values) < EXACT_BELOW)
        if len(by_value := {(quantity, values[at]): texts[at] for at in read}) == len(read):
            readings[form] = by_value
    return readings
