"""Work out what a column's cells are and how they are written, and say where that is in doubt."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.common import Floats, Note
from explorer.common.words import listed, quoted
from explorer.tables.numbers import is_number
from explorer.tables.values import FORMS, SERIAL, SYMBOL, Quantity, values_of, written

if TYPE_CHECKING:
    import pyarrow as pa

LEAST_READABLE = 0.9  # of the filled cells, for a column to be one of numbers, dates or times
TRIED_CELLS = 300
POINT_CURRENCIES = ("$", "US$", "USD", "£", "GBP", "¥", "₹")
UNIT = re.compile(rf"{SYMBOL}|(?<=\d) (?:[^\W\d]|[°/])+$")  # with no space, "12A" is a code


class Habits(NamedTuple):
    """What is known of a source beside its cells."""

    decimal: str | None = None  # the user's choice
    delimiter: str | None = None


class Measures(NamedTuple):
    quantity: Quantity
    values: Floats  # NaN where a cell is none

    @property
    def known(self) -> Floats:
        return self.values[np.isfinite(self.values)]


def measured(filled: pa.Array, habits: Habits) -> Measures | None:
    """What nearly all of these cells are, and their values."""
    trial = spread(filled)  # spares a column of words
    if not any(map(str.isdigit, "".join(trial.to_pylist()))):
        return None
    for quantity in FORMS:
        forms = [form for form in fitting_forms(trial, quantity, habits) if form != SERIAL]
        if forms and np.isnan(values_of(trial, quantity, forms[0])).mean() < 0.5:
            values = next(iter(best_readings(filled, quantity, forms).values()))
            if (~np.isnan(values)).mean() >= LEAST_READABLE:
                return Measures(quantity, values)
    return None


def fitting_forms(cells: pa.Array, quantity: Quantity, habits: Habits) -> list[str]:
    """Those that read most of some cells, the likeliest first. None, if none reads any."""
    trial, forms = spread(cells.unique()), FORMS[quantity]
    if quantity == "number":
        # Semicolons go with decimal commas.
        marks = habits.decimal or (forms[::-1] if habits.delimiter == ";" else forms)
        unit = unit_of(trial)
        if unit in POINT_CURRENCIES and not habits.decimal and not _has_decimal_comma(trial):
            marks = "."  # $1,000 is never $1
        forms = tuple(mark + unit if unit.startswith(" ") else mark for mark in marks)
    return [
        form for form, values in best_readings(trial, quantity, forms).items() if np.isfinite(values).any()
    ]


def best_readings(cells: pa.Array, quantity: Quantity, forms: Sequence[str]) -> dict[str, Floats]:
    """The values under each of the forms that read the most cells."""
    readings = {form: values_of(cells, quantity, form) for form in forms}
    read = {form: np.count_nonzero(~np.isnan(values)) for form, values in readings.items()}
    return {form: values for form, values in readings.items() if read[form] == max(read.values())}


def doubt(cells: pa.Array, quantity: Quantity, readings: dict[str, Floats]) -> Note | None:
    """On a cell whose value depends on a guess. Its text follows the column's name."""
    (form, values), *others = readings.items()
    for _, other in others:
        for place in np.flatnonzero(np.isfinite(values + other) & (values != other))[:1]:
            cell = cells[place].as_py()
            text = f"{quoted(cell)} was read as {quoted(written(values[place], quantity))}"
            text += f", but could be {quoted(written(other[place], quantity))}."
            if quantity == "date":
                return Note(f"{text} If it is, save the dates with the year first.")
            if form[0] == "," or "," in cell:
                return Note(f"{text} If it is, choose the decimal mark.", ("decimal",))
    if quantity == "number" and not are_comparable(symbols := _symbols(cells)):
        mixed = listed(sorted(symbol or "none" for symbol in symbols))
        return Note(f"the units differ ({mixed}), and the numbers were taken as written. Convert them.")
    if "%y" in form:
        return Note("years with two digits were read as 1969 to 2068.")
    if form == SERIAL:
        return Note("the numbers were read as a spreadsheet's dates, in days since 1900.", severity="routine")
    return None


def unit_of(cells: pa.Array) -> str:
    """The symbol or word that most of the numbers have beside them, if any."""
    units = _units(cells)
    return units.most_common(1)[0][0] if units else ""


def unit_in(cell: str) -> str:
    return unit[0] if (unit := UNIT.search(cell.strip())) else ""


def is_amount(cell: str) -> bool:
    """A number, with or without a unit or an accountant's brackets."""
    return is_number(cell) or is_number(UNIT.sub("", cell.strip("()")).strip())


def are_comparable(units: Sequence[str]) -> bool:
    """A bare number may have lost its unit, but 5% is as likely to be 0.05 as 5."""
    return len(set(units) - (set() if "%" in units else {""})) < 2


def unit_note(column: str, names: Sequence[str], units: Sequence[str]) -> Note:
    both = " and ".join(
        f"{quoted(unit.strip()) if unit else 'no unit'} in {name}"
        for name, unit in zip(names, units, strict=True)
    )
    return Note(
        f"{quoted(column)} has {both}. Its numbers were taken as written, so check that the scale is one."
    )


def _has_decimal_comma(cells: pa.Array) -> bool:
    return any(re.search(r",\d\d?(?![\d,])", text) for text in cells.to_pylist())


def _units(cells: pa.Array) -> Counter[str]:
    return Counter(unit_in(text) for text in spread(cells).to_pylist() if any(map(str.isdigit, text)))


def _symbols(cells: pa.Array) -> list[str]:
    """Beside a word other than the column's unit, a number is not read at all."""
    import pyarrow.compute as pc

    if not pc.any(pc.match_substring_regex(spread(cells), SYMBOL)).as_py():  # the fast way
        return []
    return [unit for unit in _units(cells) if not unit.startswith(" ")]


def spread(cells: pa.Array) -> pa.Array:
    """A few hundred of them, from first to last."""
    return cells.take(np.arange(0, len(cells), 1 + len(cells) // TRIED_CELLS))
