"""What the readers take: a source, and the user's choices on how to read it."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from explorer.common import InputError
from explorer.common.labels import label_of
from explorer.common.words import listed
from explorer.tables import limits
from explorer.tables.edges import FixedBins, checked_bins

SUMMARIES = ("trials", "one-row", "expected")
SHAPES = ("rows", "counts", "table", *SUMMARIES)
UNNAMED = "value"  # the title of a column that came without one


def printable(path: Path | str) -> str:
    """A name that is not UTF-8 has characters that can be neither shown nor saved."""
    return str(path).encode(errors="replace").decode()


@dataclass(frozen=True)
class Source:
    """A file or pasted cells, or only the title of either where their counts were passed on without them."""

    path: Path | None = None
    text: str | None = None
    sheet: str | None = None  # where each source has its own; otherwise the options choose it
    title: str | None = None

    def __post_init__(self) -> None:
        if [self.path, self.text, self.title].count(None) != 2:
            raise InputError("Give either a file or pasted cells.")
        if self.path is not None:
            object.__setattr__(self, "path", Path(self.path))

    @property
    def is_readable(self) -> bool:
        return self.title is None

    @property
    def name(self) -> str:
        name = (self.title or "Pasted cells") if self.path is None else printable(self.path.name or self.path)
        return f"{name} [{self.sheet}]" if self.sheet else name


def content_hash(source: Source) -> str:
    """SHA-256. Empty for a file that cannot be read."""
    if source.text is not None:
        return hashlib.sha256(source.text.encode(errors="replace")).hexdigest()
    if source.path and source.path.is_file():
        with suppress(OSError), source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _text(value: Any) -> str:
    """From Python, a name or a label may come as the value itself: -99, True or a date."""
    return value if isinstance(value, str) else label_of(value)


def _texts(values: Any) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(_text, values))
    return (_text(values),) if _text(values) else ()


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
    bins: int | str | FixedBins | None = None  # how many (0 for none), their edges, or a protocol's

    def __post_init__(self) -> None:
        for name in ("columns", "groups", "missing"):
            object.__setattr__(self, name, _texts(getattr(self, name)))
        for name in ("sheet", "count_column", "group_column", "delimiter", "encoding"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _text(value))
        object.__setattr__(self, "bins", checked_bins(self.bins))
        if self.shape and self.shape not in SHAPES:
            raise InputError(f"The shape is one of {listed(SHAPES)}, not {self.shape!r}.", "shape")
        if self.decimal and self.decimal not in (".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.", "decimal")
        if self.header is not None and not (
            isinstance(self.header, Integral) and 0 <= self.header <= limits.HEADER_LINE
        ):
            raise InputError(
                f"The header is a line number up to {limits.HEADER_LINE:,}, or 0 for none.", "header"
            )


@dataclass(frozen=True, eq=False)
class Frame:
    """Python data as an Arrow table. Its kind settles some options, whatever is chosen for other sources."""

    table: Any
    settled: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    may_have_totals: bool = True

    def settle(self, options: ReadOptions) -> ReadOptions:
        return replace(options, **self.settled)
