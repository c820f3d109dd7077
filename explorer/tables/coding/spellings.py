"""One value has one label: its plain spelling, and the same value in another sample's notation."""

import re
from collections.abc import Collection, Sequence
from itertools import product

import numpy as np

from explorer.common import Note
from explorer.common.labels import respellings, standard
from explorer.common.words import quoted
from explorer.tables.notation import (
    Habits,
    are_comparable,
    best_readings,
    fitting_forms,
    measured,
    unit_in,
)
from explorer.tables.values import Quantity, cells_of

SHOWN_MATCHES = 3
EXACT_BELOW = 1e15  # longer numbers, such as those of accounts, share a float with their neighbours
PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # or three decimals
WHOLE = re.compile(r"(-?\d+)[.,]00?", re.ASCII)
BARE = re.compile(r"-?\d+(\.\d*[1-9])?|\d{4}-\d\d-\d\d.*", re.ASCII)


def plain_spelling(text: str) -> str:
    """True is true, and 7.0 is 7, which pandas writes so in a column with a gap."""
    if text.isdecimal():
        return text
    whole = WHOLE.fullmatch(text)
    return whole[1] if whole else standard(text)


def plainness(labels: Collection[str]) -> tuple[bool, list[str]]:
    """Sorts samples: first those that write bare numbers and ISO dates."""
    return not all(map(BARE.fullmatch, labels)), sorted(labels)


def same_values(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For labels that are not `known`, the known one with the same value: "0.5" for "0,5"."""
    return respellings(labels, known) | _in_other_notation(labels, known)


def spelt_as(texts: Sequence[str], known: Collection[str]) -> list[str]:
    """Each text as the `known` label of its value, if there is one."""
    kept = set(known)
    labels = [text if text in kept else plain_spelling(text) for text in texts]
    matches = same_values(labels, kept)
    return [matches.get(label, label) for label in labels]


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
