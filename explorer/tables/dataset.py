"""What the readers take and return. All of it is frozen and can cross a process boundary."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.common.errors import InputError

SHAPES = ("rows", "counts", "table")


class Routine(str):
    """A note that only says how a file was understood. Any other note could bear on the verdict."""


@dataclass(frozen=True)
class Source:
    """A file, or pasted cells."""

    path: Path | None = None
    text: str | None = None

    def __post_init__(self) -> None:
        if (self.path is None) == (self.text is None):
            raise InputError("Give either a file or pasted cells.")
        if self.path is not None:
            object.__setattr__(self, "path", Path(self.path))

    @property
    def name(self) -> str:
        return "Pasted cells" if self.path is None else self.path.name or str(self.path)


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections. None or empty means "work it out"."""

    sheet: str | None = None
    shape: str | None = None  # one of SHAPES; "rows" also lets a column that looks like IDs through
    columns: tuple[str, ...] = ()  # by name, or by position from 1
    count_column: str | None = None
    group_column: str | None = None
    groups: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    header: int | None = None  # its line, from 1; 0 for none
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        for name in ("columns", "groups", "missing"):
            value = getattr(self, name) or ()
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if self.shape and self.shape not in SHAPES:
            raise InputError(f"The shape (--shape) is rows, counts or table, not {self.shape!r}.", "shape")
        if self.decimal and self.decimal not in (".", ","):
            raise InputError(f"The decimal mark (--decimal) is '.' or ',', not {self.decimal!r}.", "decimal")
        if self.header is not None and self.header < 0:
            raise InputError("The header (--header) is a line number, or 0 for none.", "header")


@dataclass(frozen=True)
class Reading:
    """What was understood of one source. `rows` and `left_out` count observations, not lines."""

    name: str
    format: str
    sheet: str | None
    header_line: int  # 0 for none
    shape: str
    columns: tuple[str, ...]
    count_column: str | None
    group_column: str | None
    rows: int
    left_out: int


@dataclass(frozen=True, eq=False)
class Dataset:
    """Counts by label.

    `labels` has one sorted tuple per variable, shared by the samples. `counts` has one entry per sample:
    an int64 array aligned with `labels[0]` or, for two variables, a `scipy.sparse.coo_array`.
    """

    labels: tuple[tuple[str, ...], ...]
    counts: tuple[Any, ...]
    sample_names: tuple[str, ...]
    variable_names: tuple[str, ...]
    readings: tuple[Reading, ...]
    notes: tuple[str, ...]

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(int(sample.sum()) for sample in self.counts)


@dataclass(frozen=True)
class Preview:
    """The head of a source. Each of `columns` is unique, and is understood by ReadOptions."""

    name: str
    format: str
    sheets: tuple[str, ...]
    sheet: str | None
    header_line: int  # 0 for none
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    shape: str | None  # None where it is ambiguous
    count_column: str | None
    fits: tuple[tuple[int, int], ...] = ()  # the (samples, variables) that it can be read as


@dataclass(frozen=True)
class Reference:
    """A distribution by label: the labels are sorted, and the probabilities sum to 1."""

    labels: tuple[str, ...]
    probabilities: tuple[float, ...]
    notes: tuple[str, ...] = field(default=(), compare=False)
    name: str = field(default="", compare=False)
