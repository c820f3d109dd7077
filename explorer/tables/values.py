"""Cells of text as numbers, dates, or times, which are of day or durations. Those two become seconds."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np

from explorer.common import Floats
from explorer.common.words import when
from explorer.tables import numbers
from explorer.tables.arrow import cells_of, pa, pc

Quantity = Literal["number", "date", "time"]
ISO, SERIAL, MINUTES = "%Y-%m-%d", "serial", "minutes and seconds"
_DAYS = ("%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%b-%d-%Y")  # any separator is read as a hyphen
# The ways in which a column can be written: its decimal mark, or the order of its dates.
PATTERNS: dict[Quantity, tuple[str, ...]] = {
    "number": (".", ","),
    "date": (ISO, *_DAYS, *(day.replace("Y", "y") for day in _DAYS), SERIAL),
    "time": ("clock",),
}
DAY = 86_400  # seconds
MOST_SINGLE = 2**17
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899
SERIALS = (3000, 80_000)  # 1908 to 2119; smaller numbers are likelier to be years
CLOCK = (
    r"(?P<hour>\d+):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?P<half>(?i:[ap]m))?"
    r" ?(?:[A-Z]{1,4})? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
TIME = rf"^(?P<minus>-)?(?:(?P<days>\d+) days?,? ?\+?)?(?:{CLOCK})?$"  # as pandas and Python print them
ISO_DURATION = (
    r"^(?P<minus>-)?P(?:(?P<days>\d+)D)?T(?:(?P<hour>\d+)H)?(?:(?P<minute>\d+)M)?(?:(?P<second>\d+\.?\d*)S)?$"
)
WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
MOMENT = rf"^{WEEKDAY}(?P<day>\w+[-/. ]+\w+[-/., ]+\d+)(?:[T,: ]+{CLOCK})?$"  # web logs have the colon
TWO_SEPARATORS = r"[-/. ]\w+[-/., ]"  # every MOMENT has them
SHORT_YEAR = r"^(\d\d\.\d\d\.|\w+[-/ ]\w+[-/, ]+)\d\d\b"  # not the version 4.2.10
SYMBOL = r"(?:[A-Z]{0,2}\$|[€£¥₹%]|USD|EUR|GBP|CHF)"


class Form(NamedTuple):
    """One way to read a column."""

    pattern: str  # one of PATTERNS, or MINUTES
    unit: str = ""  # a word beside the numbers, such as " kg"; or "%", to read 5% as 0.05
    is_local: bool = False  # offsets from UTC are ignored
    last_year: int = 2068  # of the hundred that two digits can mean


def values_of(cells: pa.Array, quantity: Quantity, form: Form | None) -> Floats:
    """NaN where a cell is no such quantity."""
    if form is None:
        return np.full(len(cells), np.nan)
    cells = pc.utf8_trim_whitespace(cells)
    if quantity != "number":
        return _times(cells, form) if quantity == "time" else _dates(cells, form)
    values = _numbers(cells, form.pattern, form.unit)
    return np.round(values / 100, 14) if form.unit == "%" else values


def as_single(values: Floats) -> Floats:
    """To the precision of a 32-bit float, where that still tells hundredths apart."""
    digits, powers = np.frexp(values)
    return np.where(
        np.abs(values) < MOST_SINGLE, np.ldexp(digits.astype(np.float32), powers, dtype=float), values
    )


def written(value: float, quantity: Quantity) -> str:
    if quantity == "number":
        return f"{value + 0:.15g}"
    if quantity == "time":
        minutes, seconds = divmod(abs(value), 60)
        clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:012.9f}".rstrip("0").removesuffix(".")
        return when(value < 0, "-") + clock.removesuffix(":00")
    # Python's dates end with 9999-12-31, which databases write for "never", and an edge may lie beyond it.
    return (
        str(np.datetime64(int(value // 1), "s")).replace("T", " ").removesuffix(":00").removesuffix(" 00:00")
    )


def _dates(cells: pa.Array, form: Form) -> Floats:
    if form.pattern == SERIAL:
        days = _numbers(pc.replace_substring(cells, ",", "."), ".", "")
        days = np.where((SERIALS[0] < days) & (days < SERIALS[1]), days, np.nan)
        return np.round((days - SERIAL_OF_1970) * DAY)
    for zone in (None, "UTC") if form.pattern == ISO and not form.is_local else ():
        with suppress(pa.ArrowInvalid):  # the fast way
            return _floats(_filled(cells).cast(pa.timestamp("us", zone)).cast(pa.int64()), 1e6)
    if "%y" in form.pattern:
        cells = pc.if_else(pc.match_substring_regex(cells, SHORT_YEAR), cells, None)
    if not pc.any(pc.match_substring_regex(cells, TWO_SEPARATORS)).as_py():  # which is far quicker to see
        return np.full(len(cells), np.nan)
    parts = pc.extract_regex(cells, MOMENT)
    day = pc.replace_substring_regex(pc.struct_field(parts, "day"), "[-/., ]+", "-")
    if "%y" in form.pattern:
        day = _with_century(day, form.last_year)
    days = _floats(pc.strptime(day, form.pattern.replace("y", "Y"), "s", error_is_null=True).cast(pa.int64()))
    if np.isnan(days).all():  # as under most of the forms that are tried
        return days
    is_early = days < datetime(1000, 1, 1, tzinfo=UTC).timestamp()  # %Y reads "24" as the year 24
    ahead = 0 if form.is_local else 3600 * _part(parts, "hours") + 60 * _part(parts, "minutes")
    sign = np.where(_is(parts, "sign", "-"), -1, 1)
    return np.where(is_early, np.nan, days) + _clock(parts) - sign * ahead


def _with_century(days: pa.Array, last_year: int) -> pa.Array:
    years = range(last_year - 99, last_year + 1)
    places = pc.index_in(pc.utf8_slice_codeunits(days, -2), cells_of([str(year)[-2:] for year in years]))
    full = cells_of(list(map(str, years))).take(places)
    return pc.binary_join_element_wise(pc.utf8_slice_codeunits(days, 0, -2), full, "")


def _times(cells: pa.Array, form: Form) -> Floats:
    if form.pattern == MINUTES:
        cells = pc.replace_substring_regex(cells, r"^([0-5]?\d):(\d\d(\.\d+)?)$", r"0:0\1:\2")
        cells = pc.replace_substring_regex(cells, r":0(\d\d):", r":\1:")
    cells = pc.if_else(pc.match_substring_regex(cells, r"\d"), cells, None)
    parts, iso = pc.extract_regex(cells, TIME), pc.extract_regex(cells, ISO_DURATION)
    days, clock = DAY * _part(parts, "days"), _clock(parts)
    # With days, the minus is theirs alone: "-1 days +23:00:00" is an hour less than nothing.
    times = np.where(_is(parts, "minus", "-"), np.where(days, clock - days, -clock), days + clock)
    lengths = np.where(_is(iso, "minus", "-"), -1, 1) * (DAY * _part(iso, "days") + _seconds(iso))
    return np.where(iso.is_valid().to_numpy(False), lengths, times)


def _numbers(cells: pa.Array, mark: str, unit: str) -> Floats:
    """Arrow converts all but those with unusual characters, which Python takes one by one."""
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
    """Seconds since midnight, or NaN where nothing was matched."""
    is_late = _is(parts, "half", "pm")
    seconds = _seconds(parts)
    seconds = np.where(is_late | _is(parts, "half", "am"), seconds % (DAY / 2) + is_late * DAY / 2, seconds)
    return np.where(parts.is_valid().to_numpy(False), seconds, np.nan)


def _seconds(parts: pa.Array) -> Floats:
    return 3600 * _part(parts, "hour") + 60 * _part(parts, "minute") + _part(parts, "second")


def _part(parts: pa.Array, name: str) -> Floats:
    """0 where it is left out."""
    return np.nan_to_num(_floats(_filled(pc.replace_substring(pc.struct_field(parts, name), ",", "."))))


def _is(parts: pa.Array, name: str, text: str) -> np.ndarray:
    return pc.equal(pc.ascii_lower(pc.struct_field(parts, name)), text).fill_null(False).to_numpy(False)


def _filled(cells: pa.Array) -> pa.Array:
    is_empty = pc.equal(cells, "")
    return pc.if_else(is_empty, None, cells) if pc.any(is_empty).as_py() else cells


def _floats(column: pa.Array, divisor: float = 1) -> Floats:
    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False) / divisor
