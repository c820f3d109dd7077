"""One value has one label: its plain spelling, and the same value in another sample's notation."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal

import numpy as np

from explorer.common import Floats, Note
from explorer.common.labels import clean, label_of, respellings, standard
from explorer.common.words import quoted
from explorer.tables.arrow import cells_of
from explorer.tables.coding.one_notation import settle
from explorer.tables.notation import Tally, quantity_of, unit_in
from explorer.tables.source import ENCODINGS
from explorer.tables.values import MOST_SINGLE

SHOWN_MATCHES = 3
EXACT_BELOW = 1e15  # longer numbers, such as those of accounts, share a float with their neighbours
PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # or three decimals
WHOLE = re.compile(r"(-?\d+)[.,]00?", re.ASCII)
LONG_FRACTION = re.compile(r"-?\d+\.\d{6,}([eE]-\d\d?)?", re.ASCII)
DOUBLE_DIGITS = 15
BOOLEANS = (("false", "true"), ("0", "1"), ("no", "yes"), ("n", "y"), ("f", "t"))
BARE = re.compile(r"-?\d+(\.\d*[1-9])?|\d{4}-\d\d-\d\d.*", re.ASCII)


def plain_spelling(text: str) -> str:
    """True is true, and 7.0 is 7, which pandas writes so in a column with a gap."""
    if text.isdecimal():
        return text
    if LONG_FRACTION.fullmatch(text):
        return _as_single(text)
    whole = WHOLE.fullmatch(text)
    return whole[1] if whole else standard(text)


def plainness(labels: Collection[str]) -> tuple[bool, list[str]]:
    """Sorts samples: first those that write bare numbers and ISO dates."""
    return not all(map(BARE.fullmatch, labels)), sorted(labels)


def listing(rows: Mapping[str, float], sample: Tally) -> Tally:
    """A sample's labels, from their rows."""
    labels = sorted(rows)
    return sample._replace(cells=cells_of(labels), rows=np.array([rows[label] for label in labels], float))


def unread(name: str, source: int = -1) -> Tally:
    """Stands for labels that came from no file."""
    return Tally(name, cells_of([]), np.empty(0), source=source)


def same_values(own: Tally, theirs: Tally) -> dict[str, str]:
    """For labels that the other listing lacks, its label with the same value: "0.5" for "0,5"."""
    labels, known = own.cells.to_pylist(), theirs.cells.to_pylist()
    return _as_booleans(labels, known) or respellings(labels, known) | _in_other_notation(own, theirs)


def spelt_as(texts: Sequence[str], known: Collection[str]) -> list[str]:
    """Each text as the `known` label of its value, if there is one."""
    kept = set(known)
    labels = [text if text in kept else plain_spelling(text) for text in texts]
    matches = same_values(
        listing(Counter(labels), unread("the list", 0)), listing(Counter(kept), unread("the reference"))
    )
    return [matches.get(label, label) for label in labels]


def matching_note(matches: dict[str, str]) -> Note:
    """On what `same_values` gave. Its text follows the sample's name."""
    pairs = [f"{quoted(label)} was matched with {quoted(matches[label])}" for label in sorted(matches)]
    text = ", ".join(pairs[:SHOWN_MATCHES]) + (", and so on." if len(pairs) > SHOWN_MATCHES else ".")
    if respellings(matches, set(matches.values())) == matches:
        return Note(text, severity="routine")
    return Note(f"{text} If they differ, write both samples in one notation.")


def in_true_encoding(labels: Collection[str], encoding: str, others: Collection[str]) -> dict[str, str]:
    """The labels as they read in the encoding under which other samples share them, if there is one."""
    foreign = [label for label in labels if not label.isascii()]
    if any(label in others for label in foreign):
        return {}
    stored = [label.encode(encoding, "replace") for label in foreign]
    readings = ([clean(each.decode(name, "replace")) for each in stored] for name in ENCODINGS)
    best = max(readings, key=lambda texts: sum(text in others for text in texts))
    return dict(zip(foreign, best, strict=True)) if any(text in others for text in best) else {}


def _as_booleans(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """An F alone among other labels is not false."""
    own, theirs = _truths(labels), _truths(known)
    are_all = len(own) == len(labels) and len(theirs) == len(known)
    if not (are_all or len(own) == len(theirs) == 2):
        return {}
    return {
        label: theirs[truth] for truth, label in own.items() if truth in theirs and label != theirs[truth]
    }


def _truths(labels: Collection[str]) -> dict[bool, str]:
    """Empty unless its words for true and false are of one pair, with no other number beside 0 or 1."""
    words = [
        label for label in labels if any(label.lower() in pair for pair in BOOLEANS) or label.isdecimal()
    ]
    folded = {word.lower() for word in words}
    pairs = [pair for pair in BOOLEANS if folded <= set(pair) and len(folded) == len(words)]
    return {word.lower() == pairs[0][1]: word for word in words} if pairs else {}


def _in_other_notation(own: Tally, theirs: Tally) -> dict[str, str]:
    """Asks where "1,000" or "01/02/2024" has two readings, and the shared values do not settle it."""
    labels, known = own.cells.to_pylist(), theirs.cells.to_pylist()
    unknown, unmet = set(labels).difference(known), set(known).difference(labels)
    are_plain = all(PLAIN.fullmatch(label) and not THOUSANDS.fullmatch(label) for label in unknown | unmet)
    if are_plain or not (unknown and unmet and (quantity := quantity_of([own, theirs]))):
        return {}
    notation = settle(quantity, [own, theirs], are_labels=True)
    if notation.question:
        raise notation.question
    by_value, known_by_value = map(_by_value, (labels, known), notation.values)
    pairs = ((label, known_by_value[value]) for value, label in by_value.items() if value in known_by_value)
    return {
        label: match
        for label, match in pairs
        if label in unknown and match in unmet and _could_be_one(label, match)
    }


def _by_value(labels: list[str], values: Floats) -> dict[float, str]:
    """Two spellings that stand side by side are meant to differ, so neither is matched."""
    uses = Counter(values.tolist())
    return {
        value: label
        for label, value in zip(labels, values.tolist(), strict=True)
        if abs(value) < EXACT_BELOW and uses[value] == 1
    }


def _could_be_one(first: str, second: str) -> bool:
    """The code 007 is not 7, nor the version 1.10 1.1, nor €5 $5."""
    if PLAIN.fullmatch(first) and PLAIN.fullmatch(second):
        return float(first) != float(second)
    return len({unit_in(first), unit_in(second)} - {""}) < 2


def _as_single(text: str) -> str:
    """The shortest spelling of a float that was printed in full, or widened from 32 bits."""
    value, digits = float(text), len(Decimal(text).as_tuple().digits)
    if not np.finfo(np.float32).tiny < abs(value) < MOST_SINGLE:
        return text
    single = np.float32(value)
    is_widened = (
        f"{float(single):.{digits}g}" == f"{value:.{digits}g}" and len(label_of(single)) < len(text) - 2
    )
    return label_of(single) if is_widened or digits >= DOUBLE_DIGITS else text
