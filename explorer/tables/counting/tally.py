"""Count the distinct combinations of cells, so that all later work follows them and not the rows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from explorer.common.labels import clean
from explorer.tables import limits
from explorer.tables.formats.grid import Grid, Header

if TYPE_CHECKING:
    import pyarrow as pa

UNMERGED_ROWS = 100_000  # fewer take too little memory to be worth a merge


@dataclass(frozen=True)
class Coded:
    """A column of text, as its distinct texts and an index into them for each entry."""

    texts: list[str]
    codes: np.ndarray

    def where(self, kept: np.ndarray) -> Coded:
        return Coded(self.texts, self.codes[kept])

    def among(self, texts: set[str]) -> np.ndarray:
        return np.array([text in texts for text in self.texts], bool)[self.codes]

    def present(self) -> list[str]:
        return [self.texts[code] for code in np.flatnonzero(np.bincount(self.codes)).tolist()]


def coded(texts: Sequence[str], codes: np.ndarray) -> Coded:
    """Gives equal texts one code."""
    index: dict[str, int] = {}
    merged = np.array([index.setdefault(text, len(index)) for text in texts], np.int32)
    return Coded(list(index), merged[codes])


@dataclass(frozen=True)
class Entries:
    """Counts, or a reference's weights, with one label from each key. A combination of labels may recur."""

    keys: list[Coded]
    counts: np.ndarray

    def where(self, kept: np.ndarray) -> Entries:
        return Entries([key.where(kept) for key in self.keys], self.counts[kept])

    def sums(self, axis: int) -> np.ndarray:
        """The summed count of each of that key's texts."""
        key = self.keys[axis]
        return np.bincount(key.codes, self.counts, len(key.texts))

    @property
    def total(self) -> int:
        return int(self.counts.sum())


def tally(grid: Grid, header: Header, columns: Sequence[int]) -> tuple[list[Coded], np.ndarray]:
    """The body's distinct rows in these columns, cleaned, and how often each occurs."""
    parts: list[pa.Table] = []
    unmerged = 0
    with closing(grid.tallies(header, columns)) as blocks:
        for block in blocks:
            parts.append(block)
            unmerged += block.num_rows
            if unmerged > max(UNMERGED_ROWS, parts[0].num_rows):  # doubling keeps the merging linear
                parts, unmerged = [_merged(parts, grid)], 0
    *keys, times = _merged(parts, grid).columns
    encoded = [key.combine_chunks().dictionary_encode() for key in keys]
    cells = [coded(list(map(clean, key.dictionary.to_pylist())), key.indices.to_numpy()) for key in encoded]
    return cells, times.to_numpy()


def _merged(parts: list[pa.Table], grid: Grid) -> pa.Table:
    import pyarrow as pa

    names = parts[0].column_names[:-1]
    merged = pa.concat_tables(parts).group_by(names, use_threads=False).aggregate([("times", "sum")])
    if merged.num_rows > limits.COMBINATIONS:
        passed = f"{limits.COMBINATIONS:,} combinations of labels"
    elif merged.num_rows > limits.CATEGORIES and any(
        len(merged[name].unique()) > limits.CATEGORIES for name in names
    ):
        passed = f"{limits.CATEGORIES:,} categories"
    else:
        return merged.select([*names, "times_sum"]).rename_columns([*names, "times"])
    cure = "If these are IDs or measurements, choose another column or group the values into ranges."
    raise grid.refusal(f"it has more than the limit of {passed}. {cure}", "columns")
