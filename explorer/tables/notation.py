"""Work out what one sample's cells are, and in which ways they can be read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats
from explorer.tables.arrow import cells_of, pa, pc
from explorer.tables.numbers import is_number
from explorer.tables.values import PATTERNS, SERIAL, SYMBOL, Form, Quantity, values_of

LEAST_READABLE = 0.9  # of the filled cells, for a column to be one of numbers, dates or times
TRIED_CELLS = 300
POINT_CURRENCIES = ("$", "US$", "USD", "£", "GBP", "¥", "₹")
DATE_ORDERS = {"day-first": "%d", "month-first": "%m"}
DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d\d")
DECIMAL_COMMA = re.compile(r",\d\d?(?![\d,])")
ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]000")
SHORT_FRACTION = re.compile(r"[.,](\d\d?|\d{4,})$|^-?0[.,]")
UNIT = re.compile(rf"{SYMBOL}|(?<=\d) (?:[^\W\d]|[°/])+$")  # with no space, "12A" is a code


class Habits(NamedTuple):
    """What is known of a source beside its cells."""

    decimal: str | None = None  # the user's choice
    delimiter: str | None = None
    dates: str | None = None  # the user's choice
    encoding: str | None = None  # unless it is Unicode


class Tally(NamedTuple):
    """One sample's distinct cells, and the rows of each."""

    name: str
    cells: pa.Array
    rows: Array
    habits: Habits = Habits()
    source: int = 0  # the samples of one file share its notation
    step: int = 1  # where only one row in so many was tallied
    declared: Mapping[str, float | None] = {}  # the file's own categories, in order, and their numbers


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
    for quantity in PATTERNS:
        forms = [form for form in fitting_forms(trial, quantity, habits) if form.pattern != SERIAL]
        if forms and np.isnan(values_of(trial, quantity, forms[0])).mean() < 0.5:
            values = next(iter(best_readings(filled, quantity, forms).values()))
            if (~np.isnan(values)).mean() >= LEAST_READABLE:
                return Measures(quantity, values)
    return None


def quantity_of(tallies: Sequence[Tally]) -> Quantity | None:
    """Beside dates, numbers are a spreadsheet's dates."""
    found = set()
    for source, habits in {tally.source: tally.habits for tally in tallies}.items():
        cells = pa.concat_arrays([tally.cells for tally in tallies if tally.source == source])
        if measures := measured(spread(cells.unique().sort()), habits):
            found.add(measures.quantity)
    order: tuple[Quantity, ...] = "date", "time", "number"
    return next((quantity for quantity in order if quantity in found), None)


def fitting_forms(cells: pa.Array, quantity: Quantity, habits: Habits) -> list[Form]:
    """Those that read most of some cells, the likeliest first. None, if none reads any."""
    trial, forms = spread(cells.unique()), list(map(Form, PATTERNS[quantity]))
    if quantity == "number":
        unit = unit_of(trial)
        forms = [Form(mark, unit if unit.startswith(" ") else "") for mark in _marks(trial, unit, habits)]
    readings = best_readings(trial, quantity, forms)
    forms = [form for form, values in readings.items() if np.isfinite(values).any()]
    if quantity == "date" and len(forms) > 1:
        has_points = any(DOTTED_DATE.match(text) for text in trial.to_pylist())
        order = habits.dates or ("day-first" if has_points else None)  # nobody writes 01.02. for January
        return [form for form in forms if not order or form.pattern.startswith(DATE_ORDERS[order])] or forms
    return forms


def _marks(cells: pa.Array, unit: str, habits: Habits) -> Sequence[str]:
    """The decimal marks that these numbers could have."""
    texts = cells.to_pylist()
    if habits.decimal:
        return [habits.decimal]
    if unit in POINT_CURRENCIES and not any(map(DECIMAL_COMMA.search, texts)):
        return ["."]  # $1,000 is never $1
    marks = [",", "."] if habits.delimiter == ";" else [".", ","]  # semicolons go with decimal commas
    if any(text.isdecimal() and text != "0" for text in texts):  # nothing writes 50 beside 1.000 for 1
        grouping = {text[-4] for text in texts if ROUND_THOUSANDS.fullmatch(text)}
        if not any(map(SHORT_FRACTION.search, texts)):
            return [mark for mark in marks if mark not in grouping] or marks
    return marks


def with_numbers(cells: pa.Array, declared: Mapping[str, float | None]) -> pa.Array:
    """With its number in place of each value label."""
    numbers = {label: f"{number:.15g}" for label, number in declared.items() if number is not None}
    if not numbers:
        return cells
    places = pc.index_in(cells, cells_of(list(numbers)))
    return pc.coalesce(cells_of(list(numbers.values())).take(places), cells)


def best_readings(cells: pa.Array, quantity: Quantity, forms: Sequence[Form]) -> dict[Form, Floats]:
    """The values under each of the forms that read the most cells."""
    readings = {form: values_of(cells, quantity, form) for form in forms}
    read = {form: np.count_nonzero(~np.isnan(values)) for form, values in readings.items()}
    return {form: values for form, values in readings.items() if read[form] == max(read.values())}


def unit_of(cells: pa.Array) -> str:
    """The symbol or word that most of the numbers have beside them, if any."""
    units = Counter(unit_in(text) for text in spread(cells).to_pylist() if any(map(str.isdigit, text)))
    return units.most_common(1)[0][0] if units else ""


def unit_in(cell: str) -> str:
    return unit[0] if (unit := UNIT.search(cell.strip())) else ""


def is_amount(cell: str) -> bool:
    """A number, with or without a unit or an accountant's brackets."""
    return is_number(cell) or is_number(UNIT.sub("", cell.strip("()")).strip())


def symbols_of(cells: pa.Array) -> list[str]:
    """Those beside the numbers. A bare one may have lost a currency, but beside 5% it has two readings."""
    if not pc.any(pc.match_substring_regex(cells, SYMBOL)).as_py():
        return []
    numbers = cells.filter(pc.match_substring_regex(cells, "[1-9]"))
    found = pc.struct_field(pc.extract_regex(numbers, f"(?P<symbol>{SYMBOL})"), "symbol")
    symbols = sorted(found.drop_null().unique().to_pylist())
    return [*symbols, "none"] if "%" in symbols and found.null_count else symbols


def spread(cells: pa.Array) -> pa.Array:
    """A few hundred of them, from first to last."""
    return cells.take(np.arange(0, len(cells), 1 + len(cells) // TRIED_CELLS))
