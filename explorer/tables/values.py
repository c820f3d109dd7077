"""Cells of text as numbers, dates or times of day. Dates and times become seconds."""

from __future__ import annotations

import math
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING, Literal

import numpy as np

from explorer.common import Floats
from explorer.tables import numbers

if TYPE_CHECKING:
    import pyarrow as pa

Quantity = Literal["number", "date", "time"]
_DAYS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y")
# The ways in which a column can be written: a decimal mark, or a form of date. The first that fits best wins.
FORMS: dict[Quantity, tuple[str, ...]] = {
    "number": (".", ","),
    "date": ("ISO", *(day + clock for day in _DAYS for clock in ("", " %H:%M", " %H:%M:%S"))),
    "time": ("clock",),
}
TRIED_CELLS = 300  # distinct ones, to choose a form


def best_form(cells: pa.Array, quantity: Quantity) -> str:
    distinct = cells.unique()
    tried = distinct.take(np.arange(0, len(distinct), 1 + len(distinct) // TRIED_CELLS))
    return max(
        FORMS[quantity], key=lambda form: np.count_nonzero(~np.isnan(values_of(tried, quantity, form)))
    )


def values_of(cells: pa.Array, quantity: Quantity, form: str) -> Floats:
    """NaN where a cell is none of that kind. Arrow converts the plain ones, and Python the others."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if "%" in form:
        moments = pc.strptime(pc.utf8_trim_whitespace(cells), form, "s", error_is_null=True)
        return moments.cast(pa.int64()).cast(pa.float64()).to_numpy(zero_copy_only=False)
    with suppress(pa.ArrowInvalid):
        return _all_at_once(pc.if_else(pc.equal(cells, ""), None, cells), quantity, form)
    values, others = np.full(len(cells), np.nan), np.ones(len(cells), bool)
    if quantity == "number":
        plain = pc.match_substring_regex(cells, rf"^-?\d+([{form}]\d+)?$")
        others = ~plain.to_numpy(zero_copy_only=False)
        values[~others] = _all_at_once(pc.replace_substring(cells.filter(plain), ",", "."), quantity, ".")
    coded = cells.filter(others).dictionary_encode()
    distinct = np.array(
        [_value(text.strip(), quantity, form) for text in coded.dictionary.to_pylist()], float
    )
    values[others] = distinct[coded.indices.to_numpy()]
    return values


def written(value: float, quantity: Quantity) -> str:
    if quantity == "number":
        return f"{value + 0:.15g}"
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=value)
    clock = f"{moment:%H:%M:%S}".removesuffix(":00")
    return clock if quantity == "time" else f"{moment.date()} {clock}".removesuffix(" 00:00")


def _all_at_once(cells: pa.Array, quantity: Quantity, form: str) -> Floats:
    import pyarrow as pa

    if form == ".":
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    for zone in (None, "UTC") if quantity == "date" else ():
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.timestamp("us", zone)).cast(pa.int64()).to_numpy(zero_copy_only=False) / 1e6
    raise pa.ArrowInvalid


def _value(text: str, quantity: Quantity, form: str) -> float:
    if quantity == "number":
        number = numbers.parse(numbers.without_percent(text.strip("$€£ ")), form)
        return math.nan if number is None else float(number)
    with suppress(ValueError):
        if quantity == "time" and ":" in text:
            clock = time.fromisoformat(text if text.index(":") > 1 else f"0{text}")
            return 3600 * clock.hour + 60 * clock.minute + clock.second + clock.microsecond / 1e6
        if quantity == "date" and "-" in text:
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return math.nan
