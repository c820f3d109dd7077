"""SPSS and Stata store dates and durations as numbers. Only a column's display format tells which."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta

from explorer.tables.formats.periods import period_label

SPSS_DAY_ZERO, STATA_DAY_ZERO = datetime(1582, 10, 14), datetime(1960, 1, 1)
YEAR_IN_MILLISECONDS = 365 * 86_400_000


def _moment(day_zero: datetime, seconds: float) -> object:
    moment = day_zero + timedelta(microseconds=10 * round(seconds * 1e5))  # a float holds no more digits
    return moment.date() if moment.time() == time.min else moment


def _spss_period(seconds: float, months: int, frequency: str) -> str:
    day = SPSS_DAY_ZERO + timedelta(seconds=seconds)
    return period_label((12 * (day.year - 1970) + day.month - 1) // months, frequency)


def _stata_clock(milliseconds: float) -> object:
    """The format shows only the time, but the value may have a date all the same."""
    if abs(milliseconds) < YEAR_IN_MILLISECONDS:
        return timedelta(milliseconds=milliseconds)
    return _moment(STATA_DAY_ZERO, milliseconds / 1000)


# The first pattern that matches the start of a format holds. Stata counts its periods from 1960.
CONVERSIONS: dict[str, Callable[[float], object]] = {
    "[AEJS]?DATE|YMDHMS|WKYR": lambda seconds: _moment(SPSS_DAY_ZERO, seconds),
    "[DM]?TIME": lambda seconds: timedelta(seconds=seconds),
    "MOYR": lambda seconds: _spss_period(seconds, 1, "M"),
    "QYR": lambda seconds: _spss_period(seconds, 3, "Q"),
    "%-?t?d": lambda days: _moment(STATA_DAY_ZERO, days * 86_400),
    "%-?t[cC][^YyDdNnJj]+$": _stata_clock,
    "%-?t[cC]": lambda milliseconds: _moment(STATA_DAY_ZERO, milliseconds / 1000),
    "%-?tw": lambda weeks: f"{1960 + int(weeks // 52)}w{int(weeks % 52) + 1:02}",
    "%-?tm": lambda months: period_label(int(months) - 120, "M"),
    "%-?tq": lambda quarters: period_label(int(quarters) - 40, "Q"),
    "%-?th": lambda halves: f"{1960 + int(halves // 2)}h{int(halves % 2) + 1}",
}


def conversion(display_format: str) -> Callable[[float], object] | None:
    """None for plain numbers, and for Stata's years. It may raise OverflowError or ValueError."""
    return next((CONVERSIONS[start] for start in CONVERSIONS if re.match(start, display_format)), None)
