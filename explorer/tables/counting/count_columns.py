"""Turn the cells of count columns into numbers, or name the line that cannot be."""

from collections.abc import Callable, Sequence
from contextlib import closing
from decimal import Decimal

import numpy as np

from explorer.common import InputError, Note
from explorer.common.words import quoted, when
from explorer.tables import limits
from explorer.tables.counting.tally import Coded
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.layout.columns import Column, Layout
from explorer.tables.numbers import GROUPING, ROUNDING, evident_decimal, parse, without_percent


def read_counts(grid: Grid, header: Header, layout: Layout, cells: Sequence[Coded]) -> list[np.ndarray]:
    """One float array for each of the layout's count columns. Trials become failures."""
    texts = {text for column in cells for text in column.present()}
    bare = {text: without_percent(text) if layout.weights else text for text in texts}
    if not (decimal := grid.options.decimal):
        decimal, two_way = evident_decimal(bare.values())
        decimal = decimal or _customary_decimal(grid, layout, two_way, set(bare.values()))
        if decimal is None:
            line, _, text = _first_of(grid, header, layout, set(two_way))
            cause = f"{quoted(text)} could have a decimal mark or a separator of thousands"
            cause += when(not layout.weights, ", and a count must be a whole number")
            raise grid.refusal(f"{cause}. Choose the decimal mark, '.' or ','.", "decimal", line=line)
    values = {text: parse(bare[text], decimal) for text in texts}
    if layout.shape == "table" and "" in texts:
        values[""] = Decimal(0)
        grid.note("empty cells of the cross-table were read as 0.")
    faults = {text: fault for text, value in values.items() if (fault := _fault(text, value, layout))}
    if faults:
        line, column, text = _first_of(grid, header, layout, set(faults))
        noun, fault = "weight" if layout.weights else "count", faults[text]
        raise grid.refusal(f"the {noun} in {quoted(column.name)} {fault.text}", *fault.settings, line=line)
    numbers = {text: float(value or 0) for text, value in values.items()}
    if 0 < sum(text != bare[text] for text in texts) < len(texts):
        numbers = _beside_percentages(numbers, cells[0])
    counts = [np.array([numbers.get(text, 0) for text in column.texts])[column.codes] for column in cells]
    if layout.shape == "trials":
        counts[0] -= counts[1]
        if (counts[0] < 0).any():
            raise _too_many_successes(grid, header, layout, numbers)
    return counts


def _too_many_successes(grid: Grid, header: Header, layout: Layout, numbers: dict[str, float]) -> InputError:
    def is_excessive(row: Row) -> bool:
        trials, successes = (numbers.get(row.cell(column.index), 0) for column in layout.counts)
        return successes > trials

    row = _first_row(grid, header, layout, is_excessive)
    whole, part = (quoted(column.name) for column in layout.counts)
    cause = f"there are more successes in {part} than trials in {whole}"
    cure = "Mend the row, or choose the shape or the count column."
    return grid.refusal(f"{cause}. {cure}", "shape", "count_column", line=row.line if row else None)


def _beside_percentages(numbers: dict[str, float], weights: Coded) -> dict[str, float]:
    """Beside "5%", 0.5 is a fraction or has lost its sign. The sum tells: it is 1, or 2 with a total."""
    mixed = {text: n / 100 if text.endswith("%") or n > 1 else n for text, n in numbers.items()}
    percentages = {text: number / 100 for text, number in numbers.items()}

    def misfit(reading: dict[str, float]) -> float:
        total = sum(reading[weights.texts[code]] for code in weights.codes)
        return min(abs(total - 1), abs(total - 2))

    return percentages if misfit(percentages) < min(misfit(mixed), ROUNDING) else mixed


def _customary_decimal(grid: Grid, layout: Layout, two_way: list[str], texts: set[str]) -> str | None:
    """For numbers like 1.234 alone: semicolons go with decimal commas, other files with points."""
    decimal = "," if grid.delimiter == ";" else "."
    if not two_way:
        return decimal
    if any(decimal in text for text in two_way):
        return decimal if layout.weights and _is_evident(texts, two_way, decimal) else None
    if len(two_way) == len(texts) and all(text.endswith("000") for text in texts) and decimal == ",":
        return None  # 12.000 is also how programs print 12
    cause = f"{GROUPING[decimal]!r} was read as separating thousands, as in {min(two_way)}."
    grid.note(f"{cause} If not, choose the decimal mark {GROUPING[decimal]!r}.", "decimal")
    return decimal


def _is_evident(weights: set[str], two_way: list[str], decimal: str) -> bool:
    """Whether the mark scales all weights alike, or makes them shares of 100."""
    total = float(sum(parse(text, decimal) or 0 for text in weights))
    return len(two_way) == len(weights - {"0"}) or abs(total / 100 - 1) <= ROUNDING


def _fault(text: str, value: Decimal | None, layout: Layout) -> Note | None:
    if value is None and not text:
        return Note("is empty, which is not the same as 0. Fill it in or remove the row.")
    if value is None:
        cure = "Mend it, or choose the count column or the header line."
        return Note(f"is {quoted(text)}, not a plain number. {cure}", ("count_column", "header"))
    if value < 0:
        return Note(f"is negative ({text}). Mend it or remove the row.")
    if not layout.weights and value != value.to_integral_value():
        cause = f"is fractional ({text}), but a test needs whole counts, not shares, weights or measurements."
        return Note(f"{cause} Mend it, or choose the count column.", ("count_column",))
    if value > (1e300 if layout.weights else limits.OBSERVATIONS):
        return Note(f"is {quoted(text)}, which is past the limit of {limits.OBSERVATIONS:,}. Check the cell.")
    return None


def _first_of(grid: Grid, header: Header, layout: Layout, texts: set[str]) -> tuple[int | None, Column, str]:
    def holding(row: Row) -> list[Column]:
        return [column for column in layout.counts if row.cell(column.index) in texts]

    if row := _first_row(grid, header, layout, holding):
        column = holding(row)[0]
        return row.line, column, row.cell(column.index)
    return None, layout.counts[0], min(texts)


def _first_row(grid: Grid, header: Header, layout: Layout, is_faulty: Callable[[Row], object]) -> Row | None:
    """Tallies keep no line numbers, so a fault is looked up in a second pass."""
    used = [column.index for column in (*layout.keys, *layout.counts)]
    with closing(grid.rows()) as rows:
        for row in rows:
            if row.line >= header.body[0].line and any(map(row.cell, used)) and is_faulty(row):
                return row
    return None
