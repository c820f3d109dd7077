"""Count the distinct combinations of cells, so that all later work follows them and not the rows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from explorer.common.labels import clean
from explorer.tables import limits
from explorer.tables.arrow import pa
from explorer.tables.counting.row_filter import kept_tallies
from explorer.tables.formats.grid import Grid, Header, count_distinct
from explorer.tables.notation import measured, spread

UNMERGED_ROWS = 100_000  # fewer take too little memory to be worth a merge
THINNING = 8
MOST_SAMPLED = 12_500  # cells; a sample of these places the edges of ten bins to about 1%
GOLDEN = 0.6180339887498949  # its multiples spread evenly, and fall in step with no period in the rows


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
    with closing(kept_tallies(grid, header, columns)) as blocks:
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
    merged = _summed(parts)
    names = merged.column_names[:-1]
    if merged.num_rows > limits.COMBINATIONS:
        passed = f"{limits.COMBINATIONS:,} different values or combinations of labels"
    elif merged.num_rows > limits.CATEGORIES and any(
        not _will_be_binned(merged[name], grid) and len(merged[name].unique()) > limits.CATEGORIES
        for name in names
    ):
        passed = f"{limits.CATEGORIES:,} categories"
    else:
        return merged
    cure = "If these are IDs or measurements, choose another column or group the values into ranges."
    raise grid.refusal(f"it has more than the limit of {passed}. {cure}", "columns")


def _will_be_binned(cells: pa.ChunkedArray, grid: Grid) -> bool:
    options, measures = grid.options, measured(spread(cells).combine_chunks(), grid.habits)
    if not measures or options.bins is not None:
        return bool(measures and options.bins)
    return not options.shape and bool(measures.quantity != "number" or (measures.known % 1).any())


def _summed(parts: list[pa.Table]) -> pa.Table:
    names = parts[0].column_names[:-1]
    merged = pa.concat_tables(parts).group_by(names, use_threads=False).aggregate([("times", "sum")])
    return merged.select([*names, "times_sum"]).rename_columns([*names, "times"])


class BoundedTally:
    """Of one column. Past `most` distinct cells it keeps only one row in `step`, from all over the table."""

    def __init__(self, most: int) -> None:
        self._most, self.step, self._seen, self._held = most, 1, 0, 0
        self._parts: list[pa.Table] = []

    def add(self, cells: pa.Array) -> None:
        first, self._seen = self._seen, self._seen + len(cells)
        if self.step > 1:  # one row of every `step`, at a place that varies
            runs = np.arange(first // self.step, self._seen // self.step + 1)
            places = runs * self.step + _spread_below(self.step, runs) - first
            cells = cells.take(places[(places >= 0) & (places < len(cells))])
        self._parts.append(count_distinct([cells]))
        self._held += len(self._parts[-1])
        if self._held > 1.5 * self._most:
            held = _summed(self._parts)
            while len(held) > self._most:
                times = (held["times"].to_numpy() + _spread_below(THINNING, np.arange(len(held)))) // THINNING
                held = held.set_column(1, "times", [times]).filter(times > 0)
                self.step, self._most = self.step * THINNING, min(self._most, MOST_SAMPLED)
            self._parts, self._held = [held], len(held)

    def result(self) -> tuple[pa.Array, np.ndarray]:
        """The distinct cells that were kept, and their rows."""
        cells, times = _summed(self._parts).columns
        return cells.combine_chunks(), times.to_numpy()


def _spread_below(limit: int, numbers: np.ndarray) -> np.ndarray:
    """For each number, a whole one below the limit. They serve as random ones would."""
    return (numbers * GOLDEN % 1 * limit).astype(np.int64)
