"""Which cells are missing: empty ones, the codes that the user named, and the usual words."""

from __future__ import annotations

import re
from collections.abc import Collection

from explorer.common import Array, Note
from explorer.common.words import counted, listed, percent, quoted
from explorer.tables.arrow import cells_of, pa, pc, texts_like
from explorer.tables.coding.coding import Coding
from explorer.tables.labels import MISSING_CODE
from explorer.tables.numbers import is_number

REGION_CODE = re.compile(r"(?!YES$)[A-Z]{2,5}")  # as in EU and APAC


def is_missing_word(label: str) -> bool:
    """A number such as −99 is missing only where the user says so."""
    return bool(MISSING_CODE.fullmatch(label)) and not is_number(label)


def words_that_are_labels(others: Collection[str]) -> set[str]:
    """The usual words for missing that mean something else beside a column's other labels."""
    words = {"Na", "Nan", "Nat"}  # sodium and two names; no program writes them so
    if all(map(REGION_CODE.fullmatch, others)) and any(len(label) == 2 for label in others):
        words.add("NA")
    if "+" in others:
        words.add("-")
    return words


def are_named(cells: pa.Array, codes: Collection[str]) -> Array:
    """The code -99 also names -99.0."""
    forms = [f"{code}{zeros}" for code in codes for zeros in ("", ".0", ",0", ".00", ",00")]
    return pc.is_in(pc.utf8_trim_whitespace(cells), cells_of(forms)).to_numpy(zero_copy_only=False)


def look_missing(cells: pa.Array, codes: Collection[str]) -> Array:
    """Whatever the rest of the column shows."""
    trimmed = pc.utf8_trim_whitespace(cells)
    words = filter(is_missing_word, texts_like(trimmed, MISSING_CODE))
    return are_named(trimmed, ["", *words, *codes])


def missing_note(sample: str, coding: Coding, rows: float, total: float, cells: Collection[str]) -> Note:
    """States a sample's missing share, and which `cells` it consists of."""
    kinds = [listed(words)] if (words := sorted(set(cells) - {""})) else []
    kinds += ["empty cells"] if "" in cells else []
    size = counted(int(rows), "row") if rows % 1 == 0 else f"a weight of {rows:g}"
    what = f"{size} ({percent(rows / total)}) with {quoted(coding.name)} missing: {' and '.join(kinds)}"
    if coding.count_missing:
        return Note(f"{sample}: made one category of {what}.", ("count_missing",), "routine")
    return Note(f"{sample}: left out {what}.", ("count_missing",))
