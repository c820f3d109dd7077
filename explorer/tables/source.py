"""What the readers take: a source, and the user's choices on how to read it."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from explorer.common import InputError
from explorer.common.labels import label_of
from explorer.common.settings import Part, setting
from explorer.tables import limits

SUMMARIES = ("trials", "one-row", "expected")
SHAPES = {
    "rows": "Single rows",  # it also lets a column that looks like IDs through
    "counts": "Counts",
    "table": "Cross-table",
    "trials": "Trials and successes",
    "one-row": "Counts in one row",
    "expected": "Observed and expected",
}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16, little-endian)",
    "utf-16-be": "Unicode (UTF-16, big-endian)",
    "utf-32-le": "Unicode (UTF-32, little-endian)",
    "utf-32-be": "Unicode (UTF-32, big-endian)",
    "cp1252": "Western (Windows-1252)",
    "iso8859-1": "Western (ISO 8859-1)",
    "iso8859-15": "Western (ISO 8859-15)",
    "mac-roman": "Western (Mac Roman)",
    "cp437": "Western (DOS 437)",
    "cp850": "Western (DOS 850)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp866": "Cyrillic (DOS 866)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}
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


def _conditions(given: Any) -> tuple[str, ...]:
    """From Python they may be a mapping from columns to the values to keep. They are parsed on reading."""
    if not isinstance(given, Mapping):
        return _texts(given)
    return tuple(f"{_text(name)}={value}" for name, kept in given.items() for value in _texts(kept) or [""])


def _bins(given: Any) -> int | str | None:
    """Edges become text. They are parsed only on reading, so that the window can show a refusal."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return "".join(f"{edge}; " for edge in given).strip() or None
    if given is None or isinstance(given, str):
        text = (given or "").strip()
        return int(text) if re.fullmatch(r"-?\d{1,18}", text) else text or None
    if isinstance(given, bool) or not isinstance(given, Integral):
        raise InputError(f"The bins cannot be {given!r}. Give their number, or their edges.", "bins")
    return int(given)


@dataclass(frozen=True)
class ReadOptions(Part):
    """The user's corrections. None or empty means "work it out"."""

    shape: str | None = setting(
        None,
        "Shape",
        "A row for each observation, labels with counts, a cross-table, or another summary.",
        choices=SHAPES,
    )
    columns: tuple[str, ...] = setting(
        (),
        "Labels",
        "A column of categories, by its name or its position from 1.",
        flag="column",
        is_list=True,
    )
    count_column: str | None = setting(
        None, "Counts", "The column that says how often each label occurred; for trials, the successes."
    )
    group_column: str | None = setting(None, "Split by", "The column that tells the samples apart.")
    groups: tuple[str, ...] = setting(
        (),
        "Groups",
        "The groups to compare. By default, all.",
        flag="group",
        example="such as A; B",
        is_list=True,
    )
    where: tuple[str, ...] = setting(
        (),
        "Only rows where",
        "Keep the rows with a value, as in site=A, or leave them out, as in site!=A.",
        example="such as site=A",
        is_list=True,
    )
    without: tuple[str, ...] = setting(
        (), "Without columns", "Columns to leave out.", example="such as id; date", is_list=True
    )
    missing: tuple[str, ...] = setting(
        (),
        "Missing codes",
        "Labels that mean missing, beside NA and the like.",
        example="such as -99; 8",
        is_list=True,
    )
    count_missing: bool = setting(
        False, "Count missing", "Make missing answers a category. Otherwise they are left out."
    )
    bins: int | str | None = setting(
        None,
        "Bins",
        "For measurements: a number of bins, their edges such as 0,10,20, or 0 for none.",
        example="10, or edges",
    )
    sheet: str | None = setting(None, "Sheet", "The workbook's sheet.")
    header: int | None = setting(
        None,
        "Header",
        "The line that names the columns, or 0 for none.",
        limits=(0, limits.HEADER_LINE),
        offered={0: "None"} | {line: f"Line {line}" for line in range(1, 31)},
    )
    delimiter: str | None = setting(
        None,
        "Delimiter",
        "The character between cells.",
        offered={",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"},
    )
    decimal: str | None = setting(
        None,
        "Decimal mark",
        "Decides whether 1.234 is a thousand and more.",
        choices={".": "Point", ",": "Comma"},
    )
    encoding: str | None = setting(
        None, "Encoding", "How the file stores its letters, such as cp1252.", offered=ENCODINGS
    )
    dates: str | None = setting(
        None,
        "Dates",
        "Decides whether 01/02/2024 is in February or in January.",
        choices={"day-first": "Day first", "month-first": "Month first"},
    )
    skip_hidden: bool = setting(False, "Skip hidden rows", "Leave out the rows that a workbook hides.")
    unweighted: bool = setting(
        False, "Unweighted", "Count each case of an SPSS file once, whatever its weight."
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "where", _conditions(self.where))
        for name in ("columns", "groups", "without", "missing"):
            object.__setattr__(self, name, _texts(getattr(self, name)))
        for name in ("shape", "sheet", "count_column", "group_column", "delimiter", "decimal", "encoding"):
            object.__setattr__(self, name, _text(getattr(self, name)) or None)
        object.__setattr__(self, "bins", _bins(self.bins))
        for name in ("count_missing", "skip_hidden", "unweighted"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} is {getattr(self, name)!r}. Give True or False.", name)
        super().__post_init__()


@dataclass(frozen=True, eq=False)
class Frame:
    """Python data as an Arrow table. Its kind settles some options, whatever is chosen for other sources."""

    table: Any
    settled: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    may_have_totals: bool = True

    def settle(self, options: ReadOptions) -> ReadOptions:
        return replace(options, **self.settled)
