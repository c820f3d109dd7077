"""Labels are text, so that one value is one label whether a file, a frame or a mapping holds it."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
BOOLEANS = ("true", "false")
MOMENT = re.compile(
    r"(?:(\d{4}-\d\d-\d\d)[ T])?(\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?", re.ASCII
)
SHORT_TIME = re.compile(r"(\d{4}-\d\d-\d\d[ T])?(\d\d?)(:\d\d)(:\d\d)?")
OFFSET = re.compile(r"(?<=:\d\d)(\.\d+)?[+-]\d\d:\d\d$")
DECIMAL = re.compile(r"-?\d+(?:\.(\d+))?(E-\d\d?)?", re.ASCII)  # Arrow writes a decimal 0 as 0E-10
MARK_OF_TYPE = re.compile(r"\d[.:E]|^(true|false)$", re.I)  # spares a million codes the closer look
OR_MORE = " or more"  # ends the label of a last category that takes all larger counts
EXCEL_DAY_ZERO = ("1899-12-31", "1904-01-01")


def clean(cell: str) -> str:
    """Removes only the differences that cannot be seen."""
    if not (cell.isascii() and cell.isprintable()):
        cell = INVISIBLE.sub("", unicodedata.normalize("NFC", cell))
        cell = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return cell.strip()


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_name(name: str) -> str:
    """A column's name, under which "Temp Max" is "temp_max"."""
    return fold(name.replace("_", " "))


def label_of(value: Any) -> str:
    """A value as a Parquet file's cell is read: 1.0 is "1", True is "true", and a missing one is empty."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return _float_label(value)
    if isinstance(value, np.datetime64):
        if "T" in str(value):  # "09:30" gains its seconds, and a month stays a month
            value = value.astype(np.promote_types(value.dtype, "datetime64[s]"))
        return "" if np.isnat(value) else standard(str(value))
    if isinstance(value, np.timedelta64):
        unit = np.ones((), value.dtype).astype("timedelta64[ns]")  # the value itself could overflow
        return "" if np.isnat(value) else duration_label(value.astype(np.int64).item() * unit.item())
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, datetime | time):
        return standard(str(value))
    if isinstance(value, timedelta):
        microseconds = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
        return duration_label(1000 * microseconds + getattr(value, "nanoseconds", 0))  # pandas has those
    if isinstance(value, Decimal):
        return "" if value.is_nan() else _without_zeros(f"{value:f}")
    if isinstance(value, tuple):
        return ", ".join(map(label_of, value))
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            value = value.decode()
    return clean(str(value))


def duration_label(nanoseconds: int) -> str:
    """As a time of day, but with any number of hours and a sign: "25:00:00" or "-00:00:01.5"."""
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
    return ("-" if nanoseconds < 0 else "") + _without_zeros(clock)


def standard(label: str) -> str:
    """The one spelling of a boolean, or of a time with its seconds. Any other label stays as it is."""
    if label.lower() in BOOLEANS:
        return label.lower()
    if not (moment := MOMENT.fullmatch(label)):
        return label
    day, clock, fraction, zone = moment.groups("")
    clock = _without_zeros(f"{clock}.{fraction}")
    if zone:
        clock += "+00:00" if zone.isalpha() else f"{zone[:3]}:{zone[3:].lstrip(':') or '00'}"
    if not day or day in EXCEL_DAY_ZERO:
        return clock
    return day if clock == "00:00:00" else f"{day} {clock}"


def respellings(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For labels that are not `known`, the known one that writes the same value: "1.5" for "1.50".

    Two spellings that stand side by side, on either side, are meant to differ.
    """
    unknown, unmet = set(labels).difference(known), set(known).difference(labels)
    if not (unknown and unmet and any(map(MARK_OF_TYPE.search, chain(unknown, unmet)))):
        return {}
    own, theirs = _by_value(labels), _by_value(known)
    matches = {}
    for value, label in own.items():
        if label not in unknown:
            continue
        # Excel has no offsets from UTC, and release 0.2 dropped them.
        match = theirs.get(value) or theirs.get(standard(OFFSET.sub(r"\1", value)))
        if match and match in unmet:
            matches[label] = match
    return matches


def _by_value(labels: Collection[str]) -> dict[str, str]:
    """The labels that could be typed cells, by their standard spelling. Empty where two share one."""
    typed = [label for label in labels if label.lstrip("-")[:1].isdigit() or label.lower() in BOOLEANS]
    numbers = [number for label in typed if (number := DECIMAL.fullmatch(label))]
    places = {len(number[1] or "") for number in numbers if not number[2]}
    values = {number[0]: number[0] for number in numbers}
    for number in numbers:
        # Zeros are padding only if every fraction has as many: beside 1.9, version 1.10 is not 1.1.
        if number[2] or len(places - {0}) == 1 or (0 not in places and number[1] == "0"):
            values[number[0]] = label_of(Decimal(number[0])) if number[2] else _without_zeros(number[0])
    by_value: dict[str, str] = {}
    for label in typed:
        value = values.get(label) or standard(_with_seconds(label))
        by_value[value] = "" if value in by_value else label
    return by_value


def _with_seconds(label: str) -> str:
    short = SHORT_TIME.fullmatch(label)
    return f"{short[1] or ''}{short[2]:0>2}{short[3]}{short[4] or ':00'}" if short else label


def _without_zeros(number: str) -> str:
    return number.rstrip("0").rstrip(".") if "." in number else number


def _float_label(value: Any) -> str:
    if value != value:
        return ""
    size = abs(float(value))
    if size <= 2**53 and size.is_integer():
        return str(int(value))
    if 1e-6 <= size < 1e10:  # where Arrow writes no exponent
        return np.format_float_positional(value)
    return np.format_float_scientific(value, trim="-", exp_digits=1)
