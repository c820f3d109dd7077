"""Cells of text as numbers, dates or times of day. Dates and times become seconds."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal

import numpy as np

from explorer.common import Floats
from explorer.tables import numbers

if TYPE_CHECKING:
    import pyarrow as pa

Quantity = Literal["number", "date", "time"]
ISO, SERIAL = "%Y-%m-%d", "serial"
_DAYS = ("%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%b-%d-%Y")  # any separator is read as a hyphen
# The ways in which a column can be written: its decimal mark, or the order of its dates.
FORMS: dict[Quantity, tuple[str, ...]] = {
    "number": (".", ","),
    "date": (ISO, *_DAYS, *(day.replace("Y", "y") for day in _DAYS), SERIAL),
    "time": ("clock",),
}
DAY = 86_400  # seconds
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899
SERIALS = (3000, 80_000)  # 1908 to 2119; smaller numbers are likelier to be years
CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?P<half>(?i:[ap]m))?"
    r" ?(?:[A-Z]{1,4})? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
MOMENT = rf"^{WEEKDAY}(?P<day>\w+[-/. ]+\w+[-/., ]+\d+)(?:[T,: ]+{CLOCK})?$"  # web logs have the colon
SHORT_YEAR = r"^(\d\d\.\d\d\.|\w+[-/ ]\w+[-/, ]+)\d\d\b"  # not the version 4.2.10
SYMBOL = r"(?:[A-Z]{0,2}\$|[€£¥₹%]|USD|EUR|GBP|CHF)"


def cells_of(texts: list[str]) -> pa.Array:
    import pyarrow as pa

    return pa.array(texts, pa.string())


def values_of(cells: pa.Array, quantity: Quantity, form: str | None) -> Floats:
    """NaN where a cell is no such quantity. A number's form may go on with a unit, as in ". kg"."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if form is None:
        return np.full(len(cells), np.nan)
    cells = pc.utf8_trim_whitespace(cells)
    if quantity == "number":
        return _numbers(cells, mark=form[0], unit=form[1:])
    if quantity == "time":
        return _clock(pc.extract_regex(cells, f"^{CLOCK}$"))
    if form == SERIAL:
        days = _numbers(pc.replace_substring(cells, ",", "."), ".", "")
        days = np.where((SERIALS[0] < days) & (days < SERIALS[1]), days, np.nan)
        return np.round((days - SERIAL_OF_1970) * DAY)
    for zone in (None, "UTC") if form == ISO else ():
        with suppress(pa.ArrowInvalid):  # the fast way
            return _floats(_filled(cells).cast(pa.timestamp("us", zone)).cast(pa.int64()), 1e6)
    if "%y" in form:
        cells = pc.if_else(pc.match_substring_regex(cells, SHORT_YEAR), cells, None)
    parts = pc.extract_regex(cells, MOMENT)
    day = pc.replace_substring_regex(pc.struct_field(parts, "day"), "[-/., ]+", "-")
    days = _floats(pc.strptime(day, form, "s", error_is_null=True).cast(pa.int64()))
    if np.isnan(days).all():  # as under most of the forms that are tried
        return days
    is_early = days < datetime(1000, 1, 1, tzinfo=UTC).timestamp()  # %Y reads "24" as the year 24
    ahead = 3600 * _part(parts, "hours") + 60 * _part(parts, "minutes")
    sign = np.where(_is(parts, "sign", "-"), -1, 1)
    return np.where(is_early, np.nan, days) + _clock(parts) - sign * ahead


def written(value: float, quantity: Quantity) -> str:
    if quantity == "number":
        return f"{value + 0:.15g}"
    # Python's dates end with 9999-12-31, which databases write for "never", and an edge may lie beyond it.
    day, clock = str(np.datetime64(int(value // 1), "s")).split("T")
    clock = clock.removesuffix(":00")
    return clock if quantity == "time" else f"{day} {clock}".removesuffix(" 00:00")


def _numbers(cells: pa.Array, mark: str, unit: str) -> Floats:
    """Arrow converts all but those with unusual characters, which Python takes one by one."""
    import pyarrow as pa
    import pyarrow.compute as pc

    with suppress(pa.ArrowInvalid):  # the fast way
        if mark == ".":
            return _floats(_filled(cells))
        if not pc.any(pc.match_substring(cells, ".")).as_py():
            return _floats(_filled(pc.replace_substring(cells, ",", ".")))
    cells = pc.replace_substring(cells, unit, "") if unit else cells
    cells = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, f" ?{SYMBOL} ?", ""))
    cells = pc.replace_substring_regex(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")  # as accountants write them
    is_plain = pc.match_substring_regex(cells, f"^(?:{numbers.PATTERNS[mark].pattern})$")
    bare = pc.replace_substring_regex(pc.if_else(is_plain, cells, None), rf"^\+|[^-+\deE{mark}]", "")
    values = _floats(pc.replace_substring(bare, ",", "."))
    is_infinite = pc.match_substring_regex(cells, "^[-+]?inf(inity)?$", ignore_case=True)
    values[is_infinite.to_numpy(False)] = _floats(cells.filter(is_infinite))
    unusual = ~(is_plain.to_numpy(False) | pc.string_is_ascii(cells).to_numpy(False))
    values[unusual] = np.array(
        [numbers.parse(text, mark) for text in cells.filter(unusual).to_pylist()], float
    )
    return values


def _clock(parts: pa.Array) -> Floats:
    """Seconds since midnight."""
    hour, is_late = _part(parts, "hour"), _is(parts, "half", "pm")
    hour = np.where(is_late | _is(parts, "half", "am"), hour % 12 + 12 * is_late, hour)
    seconds = 3600 * hour + 60 * _part(parts, "minute") + _part(parts, "second")
    return np.where(parts.is_valid().to_numpy(False) & (hour < 24), seconds, np.nan)


def _part(parts: pa.Array, name: str) -> Floats:
    """0 where it is left out."""
    import pyarrow.compute as pc

    return np.nan_to_num(_floats(_filled(pc.replace_substring(pc.struct_field(parts, name), ",", "."))))


def _is(parts: pa.Array, name: str, text: str) -> np.ndarray:
    import pyarrow.compute as pc

    return pc.equal(pc.ascii_lower(pc.struct_field(parts, name)), text).fill_null(False).to_numpy(False)


def _filled(cells: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    is_empty = pc.equal(cells, "")
    return pc.if_else(is_empty, None, cells) if pc.any(is_empty).as_py() else cells


def _floats(column: pa.Array, divisor: float = 1) -> Floats:
    import pyarrow as pa

    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False) / divisor
