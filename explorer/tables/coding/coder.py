"""Applies a coding to one sample's cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.common import Array, Ints
from explorer.common.labels import clean, respellings
from explorer.common.words import quoted
from explorer.tables.arrow import pa
from explorer.tables.coding.coding import MISSING, OTHER, Coding, summed
from explorer.tables.coding.missing import are_named, is_missing_word
from explorer.tables.coding.spellings import plain_spelling
from explorer.tables.notation import with_numbers
from explorer.tables.values import Form, values_of


@dataclass(frozen=True)
class Coder:
    """A coding, with what was settled about the way that one sample writes its cells."""

    coding: Coding
    known: Collection[str] = ()  # texts that are labels as they stand
    form: Form | None = None  # of its numbers or dates
    matches: Mapping[str, str] = field(default_factory=dict)  # its own spellings of shared labels
    declared: Mapping[str, float | None] = field(default_factory=dict)  # its value labels

    def apply(self, cells: pa.Array) -> tuple[list[str], Ints]:
        """Some labels, which may recur, and each cell's place among them."""
        if not (bins := self.coding.bins):
            distinct = cells.dictionary_encode()
            return self.labels(distinct.dictionary.to_pylist()), distinct.indices.to_numpy()
        values = values_of(with_numbers(cells, self.declared), bins.quantity, self.form)
        is_rest = np.isnan(values)
        if self.coding.missing:
            is_rest |= are_named(cells, self.coding.missing)
        rest = cells.filter(is_rest).dictionary_encode()
        stray = OTHER if OTHER in self.coding.labels else MISSING
        labels = [MISSING if own == MISSING else stray for own in self.labels(rest.dictionary.to_pylist())]
        places = bins.places(values)
        places[is_rest] = len(bins.labels) + rest.indices.to_numpy()
        return [*bins.labels, *labels], places

    def labels(self, cells: list[str]) -> list[str]:
        """Before any binning or pooling."""
        texts, codes = list(map(clean, cells)), set(map(clean, self.coding.missing))
        named = {"", *codes, *map(plain_spelling, codes), *respellings(texts, codes)}
        # A note shortens a long label, and it may be named as it stands there.
        printed = {quoted(code) for code in codes if code.endswith("…")}
        named.update(text for text in texts if printed and quoted(text) in printed)
        labels = []
        for text in texts:
            label = text if text in self.known else plain_spelling(text)
            if text in named or label in named or (is_missing_word(label) and label not in self.known):
                label = MISSING
            labels.append(self.matches.get(label, label))
        return labels

    def count(self, cells: pa.Array, rows: Array | None = None) -> Counter[str]:
        """The rows of each label that has any. Without `rows`, each cell is one."""
        labels, places = self.apply(cells)
        return +summed(labels, np.bincount(places, rows, len(labels)).astype(int).tolist())

    def cells_of(self, label: str, cells: pa.Array) -> list[str]:
        """Those that get this label."""
        labels, places = self.apply(cells)
        is_own = np.array([own == label for own in labels], bool)[places]
        return list(map(clean, cells.filter(is_own).to_pylist()))
