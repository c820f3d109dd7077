"""The columns of a source: their names, what their first cells suggest, and the part that each plays."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from explorer.common.labels import fold_name
from explorer.common.words import listed, quoted
from explorer.tables.arrow import cells_of
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.labels import is_total
from explorer.tables.notation import Habits, measured
from explorer.tables.numbers import is_fractional, is_number
from explorer.tables.values import DAY

MOST_SCALE_POINTS = 12  # more distinct numbers than a rating scale or a die has
MOST_SUMMARY_ROWS = 30  # a judgement: too few to be observations worth a test
COUNT_NAME = re.compile(
    r"counts?(\(.*\))?|n|freq\.?|frequency|frequencies|tally|occurrences|anzahl|häufigkeit|effectifs?"
    r"|frecuencia|fréquence|aantal",
    re.I,
)
COUNT_HINT = re.compile(r"(^|[\W_])(counts?|freq|frequency)([\W_]|$)|^(n|num|number)[ _]", re.I)
WEIGHT_NAME = re.compile(r"p|prob|probabilit(y|ies)|weights?|shares?|proportions?|percent(age)?s?|%", re.I)
REMARK_NAME = re.compile(r"(remark|note|comment|description|bemerkung|kommentar)(s|en|e)?", re.I)
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|index)|row[ ._]?(id|names?|num|number)?|no\.?|nr\.?|#"
    r"|unnamed: 0|\.{3}1|__index_.*)|.*[a-z]I[dD]"
)


def name_with(words: str) -> re.Pattern[str]:
    return re.compile(rf"(.*[\W_])?({words})([\W_].*)?", re.I | re.S)


EXPECTED_NAME = name_with("expected|exp|theoretical|erwartet|attendus?|esperados?")


def mostly_numbers(cells: Sequence[str], is_number: Callable[[str], bool] = is_number) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and sum(map(is_number, filled)) >= len(filled) / 2


@dataclass(eq=False)
class Column:
    index: int
    title: str  # as in the header
    name: str  # unique, and never empty
    cells: list[str]  # from the head of the file
    lines: list[int]  # of those cells
    is_under_header: bool

    @cached_property
    def distinct(self) -> set[str]:
        return {cell for cell in self.cells if cell and not is_total(cell)}

    @cached_property
    def is_numeric(self) -> bool:
        return mostly_numbers(self.cells)

    @cached_property
    def whole_numbers(self) -> list[int]:
        return [int(cell) for cell in self.cells if cell.isdecimal() and len(cell) < 19]

    @cached_property
    def is_share(self) -> bool:
        shares = sum(cell.endswith("%") or is_fractional(cell) for cell in self.distinct)
        return self.is_numeric and shares > len(self.distinct) / 2

    @cached_property
    def is_measured(self) -> bool:
        """Whether it holds decimals, moments of a day, or whole numbers too far apart to be labels."""
        if self.is_short or not (measures := measured(cells_of(sorted(self.distinct)), Habits())):
            return False
        is_fine = np.mean(measures.known % (1 if measures.quantity == "number" else DAY) > 0) > 0.5
        return measures.quantity != "time" and bool(is_fine or not self.is_scale)

    @property
    def is_remark(self) -> bool:
        return bool(REMARK_NAME.fullmatch(self.title)) and not self.is_numeric

    @property
    def is_scale(self) -> bool:
        """Whether its numbers lie close together or evenly apart, as numeric labels do and counts do not."""
        numbers = sorted(set(self.whole_numbers))
        steps = {after - before for before, after in pairwise(numbers)}
        return not steps or min(steps) <= 10 or (len(steps) == 1 and len(numbers) > 2)

    @property
    def rises_evenly(self) -> bool:
        steps = {after - before for before, after in pairwise(self.whole_numbers)} - {0}
        return steps == {1} or (len(steps) == 1 and min(steps) > 0 and len(self.distinct) > 2)

    @property
    def is_named_as_counts(self) -> bool:
        return bool(COUNT_NAME.fullmatch(self.title) or COUNT_HINT.search(self.title))

    @property
    def looks_merged(self) -> bool:
        """Each label stands once, over a run of gaps. Answers with gaps would repeat."""
        followed = sum(bool(cell) and not below for cell, below in pairwise(self.cells))
        return bool(self.cells[0]) and 2 * followed > len(self.distinct) and lists_each_once([self])

    @property
    def is_short(self) -> bool:
        return len(self.cells) <= MOST_SUMMARY_ROWS

    @cached_property
    def numbers_rows(self) -> bool:
        """Unnamed, as pandas and R write it. Rows that were filtered or sorted keep their numbers."""
        if self.title or (self.index and (self.is_short or not self.is_under_header)):
            return False
        if self.is_under_header and not self.is_short and not self.index:
            is_unique = len(self.distinct) == len(self.cells) - ("" in self.cells)
            return is_unique and self.is_numeric and not self.is_share
        return any(self.cells == [str(row + start) for row in range(len(self.cells))] for start in (0, 1))

    @cached_property
    def is_id(self) -> bool:
        return self.numbers_rows or (bool(ID_NAME.fullmatch(self.title)) and lists_each_once([self]))


def lists_each_once(columns: Sequence[Column]) -> bool:
    """Whether the labels are those of a list, in which one may still stand twice."""
    return is_few_repeats(repeats(columns), len(_filled_rows(columns)))


def repeats(columns: Sequence[Column]) -> int:
    rows = _filled_rows(columns)
    return len(rows) - len(set(rows))


def _filled_rows(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    return [row for row in zip(*(column.cells for column in columns), strict=True) if any(row)]


def is_few_repeats(repeats: int, rows: int) -> bool:
    return repeats <= max(rows // 20, rows > 3)


def look_like_ratings(columns: Sequence[Column]) -> bool:
    distinct = set().union(*(column.distinct for column in columns))
    return len(distinct) <= min(MOST_SCALE_POINTS, len(columns[0].cells) / 3)


def are_crossed(columns: Sequence[Column], *, fully: bool = False) -> bool:
    """Whether the rows run through the combinations of labels, which observations would repeat by chance."""
    rows = list(zip(*(column.cells for column in columns), strict=True))
    combinations = math.prod(len(column.distinct) for column in columns)
    repeating = not any(lists_each_once([column]) for column in columns)
    is_dense = 2 * len(rows) >= combinations if fully else len(rows) ** 2 >= 4 * combinations
    return repeating and len(set(rows)) == len(rows) and is_dense


def describe_columns(header: Header) -> list[Column]:
    """The columns that have a name or a value."""
    uses, lines = Counter(header.cells), [row.line for row in header.body]
    columns = []
    for index, title in enumerate(header.cells):
        name = f"column {index + 1}" if not title else title if uses[title] == 1 else f"{title} [{index + 1}]"
        cells = [row.cell(index) for row in header.body]
        if title or any(cells):
            columns.append(Column(index, title, name, cells, lines, bool(header.line)))
    return columns


def find_column(grid: Grid, columns: Sequence[Column], name: str, setting: str) -> Column:
    """By exact name, then in any letter case, then by position."""
    matches = (
        [column for column in columns if column.name == name]
        or [column for column in columns if fold_name(name) in map(fold_name, (column.name, column.title))]
        or [column for column in columns if str(column.index + 1) == name]
    )
    if len(matches) == 1:
        return matches[0]
    cause = f"{len(matches)} columns are called" if matches else "there is no column"
    raise grid.refusal(f"{cause} {quoted(name)}. Choose one of {names_of(matches or columns)}.", setting)


def names_of(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns], 20)


@dataclass(frozen=True)
class Layout:
    """The part that each column plays."""

    shape: str
    labels: tuple[Column, ...]
    # Several make their names a variable, or the samples; or they are trials and successes.
    counts: tuple[Column, ...] = ()
    group: Column | None = None
    expected: Column | None = None  # beside the observed counts
    weights: bool = False  # fractions and percentages are allowed
    unsure: bool = False  # only the look of the first rows says that these are counts

    @property
    def keys(self) -> tuple[Column, ...]:
        return (*self.labels, self.group) if self.group else self.labels

    def describe(self) -> str:
        split = f", split by {names_of([self.group])}" if self.group else ""
        if self.shape == "rows":
            return f"one row per observation of {names_of(self.labels)}{split}"
        if self.shape == "table":
            return f"a cross-table with its row labels in {names_of(self.labels)}"
        if self.shape == "trials":
            trials, successes = (quoted(column.name) for column in self.counts)
            return f"trials in {trials} with their successes in {successes}, by {names_of(self.labels)}"
        noun = "weights" if self.weights else "counts"
        if self.shape == "one-row":
            return f"one row of {noun}, with the labels over them"
        if self.expected:
            split = f", and what is expected in {quoted(self.expected.name)}"
        return f"labels in {names_of(self.labels)} with {noun} in {names_of(self.counts)}{split}"
