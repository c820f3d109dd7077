"""What every format offers: rows of text, and fast counts of chosen columns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.common import InputError, Note, Severity
from explorer.tables.arrow import pa, pc
from explorer.tables.notation import Habits
from explorer.tables.source import Frame, ReadOptions, Source

LAST_ROWS = 12  # room for a block of summaries and some footnotes
Report = Callable[[float], None]  # takes the fraction of the work that is done


def part(report: Report, index: int, parts: int) -> Report:
    return lambda fraction: report((index + fraction) / parts)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


@dataclass(frozen=True)
class Header:
    line: int  # 0 for none
    cells: list[str]  # empty strings where there is no header
    body: list[Row]  # the first rows under it
    skipped: int  # lines of titles or units
    in_doubt: bool = False  # the line could as well be data
    above: Row | None = None  # the line just over it


class Grid(ABC):
    """An opened source, with the user's choices. It collects the notes on its reading, and words refusals."""

    format: str
    source: Source  # of text only
    delimiter: str | None = None
    encoding: str | None = None  # of text that is not Unicode; known once its first such letter is read
    starts_with_quote = False
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    fixed_header: int | None = None
    weight: int | None = None  # the column that the source declares as its weight
    may_have_totals = True
    # For counts that came without labels, with the setting that it concerns.
    counts_cure = "If the file lists counts, it needs a column of labels and one of counts.", "count_column"

    def __init__(self, source: Source | Frame, options: ReadOptions) -> None:
        self.name, self.options = source.name, options
        self.notes: list[Note] = []
        self.report: Report = lambda fraction: None
        self.tally = count_distinct  # of a block; a reader of many columns at once has no use for grouping
        self.last_rows: list[list[str]] = []  # their cells; known once `tallies` is exhausted
        self.filtered_out = 0  # rows; known once `kept_tallies` is exhausted

    @property
    def habits(self) -> Habits:
        return Habits(self.options.decimal, self.delimiter, self.options.dates, self.encoding)

    @abstractmethod
    def rows(self) -> Generator[Row, None, None]:
        """The rows that are not blank, with cleaned cells. Slow: for the head, and to find a faulty line."""

    @abstractmethod
    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        """`tally` of these columns, for one block of the body after another."""

    def declared(self, column: int) -> dict[str, float | None]:
        """The categories that the source lists for a column, in order, with any number that each names."""
        return {}

    def check_width(self, row: Row, header: Header) -> None:  # noqa: B027
        """Refuse a ragged row. Only text can have one."""

    def place(self, line: int) -> str:
        return f"line {line}"

    def note(self, text: str, *settings: str, severity: Severity = "warning") -> None:
        note = Note(f"{self.name}: {text}", settings, severity)
        if note not in self.notes:  # a source is passed over several times
            self.notes.append(note)

    def refusal(
        self, text: str, *settings: str, line: int | None = None, kind: type[InputError] = InputError
    ) -> InputError:
        where = self.name if line is None else f"{self.name}, {self.place(line)}"
        return kind(f"{where}: {text}", *settings)


def each_once(columns: Sequence[pa.Array]) -> pa.Table:
    """As `count_distinct`, but with equal rows left apart."""
    return pa.table([*columns, np.ones(len(columns[0]), np.int64)], [*map(str, range(len(columns))), "times"])


def count_distinct(columns: Sequence[pa.Array]) -> pa.Table:
    """Each distinct row of these columns, with how often it occurs as a last column."""
    names = [str(index) for index in range(len(columns))]
    if len(columns) == 1:  # faster than grouping
        return pa.table(pc.value_counts(columns[0]).flatten(), [*names, "times"])
    grouped = pa.table(columns, names).group_by(names, use_threads=False).aggregate([([], "count_all")])
    return grouped.select([*names, "count_all"]).rename_columns([*names, "times"])
