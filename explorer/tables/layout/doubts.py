"""Layouts that a guess would misread: each is refused with its cause, or with the choice to make."""

import re

from explorer.common.words import quoted
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.labels import is_total
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import (
    COUNT_NAME,
    MOST_SCALE_POINTS,
    Column,
    Layout,
    lists_each_once,
    look_like_ratings,
    names_of,
)

MOST_NUMBERED_LABELS = 200  # a judgement: a longer run of unnamed numbers is a frame's index
MOST_LABELS_FROM_ONE = 999  # any number that the head can show
WITH_UNIT = re.compile(r"\d[\d.,' ]* ?[^\W\d]+\.?|[$€£] ?\d[\d.,]*|\d[\d.,]* ?(\(.*\)|[*€])")


def ask_if_data(grid: Grid, header: Header, label: str, doubt: str) -> None:
    """About a label that may be no category. A chosen header line says that such rows are data."""
    cause = f"{quoted(label)} {doubt}. To leave it out, name it as missing."
    if grid.options.header is None:
        cure = f"To count it, choose the header line {header.line}, which takes what follows for data."
        raise grid.refusal(f"{cause} {cure}", "missing", "header")
    grid.note(f"{cause} It was counted, since the header line is chosen.", "missing")


def refuse_empty_labels(choices: Choices) -> None:
    """A summary that has lost its labels would pass for observations."""
    first, *others = choices.columns
    if choices.chosen_labels or not others or any(first.cells) or first.is_remark:
        return
    if _has_named_counts(others):
        is_summary = len(choices.free) <= choices.needed
    else:
        is_summary = first.is_short and not look_like_ratings(others)
    if is_summary and all(column.is_numeric or column.numbers_rows for column in choices.free):
        cause = f"the label column {quoted(first.name)} is empty"
        raise choices.grid.refusal(f"{cause}. Fill it in, or choose the columns of labels.", "columns")


def refuse_counts_with_units(choices: Choices) -> None:
    first, *others = choices.columns
    if choices.chosen_labels or _has_named_counts(others) or first.is_id or not lists_each_once([first]):
        return
    for column in others:
        worded = [row for row, cell in enumerate(column.cells) if WITH_UNIT.fullmatch(cell)]
        is_varied = not look_like_ratings([column]) and not column.is_remark
        if not column.is_numeric and len(worded) > len(column.cells) / 2 and is_varied:
            cause = f"{quoted(column.name)} has {quoted(column.cells[worded[0]])}, not a plain number"
            cure = "If it holds counts, leave only the numbers. If not, choose the columns."
            raise choices.grid.refusal(
                f"{cause}. {cure}", "columns", "count_column", line=column.lines[worded[0]]
            )


def _has_named_counts(columns: list[Column]) -> bool:
    return any(column.is_numeric and column.is_named_as_counts for column in columns)


def has_numbered_observations(choices: Choices) -> bool:
    """Whether numbers beside a frame's index are observations. They could be counts of numbered labels."""
    if choices.shape or choices.named or len(choices.free) < 2:
        return False
    index, *others = sorted(choices.free, key=lambda column: not column.numbers_rows)
    if not (index.numbers_rows and index.is_under_header) or index.is_short:
        return False
    if not all(column.is_numeric for column in others) or _has_named_counts(others):
        return False
    could_be_labels = _could_be_labels(choices, index, others)
    if len(others) > choices.needed and could_be_labels:
        return False  # too many to be the variables
    if len(others) == 1 and look_like_ratings(others):
        return True
    if could_be_labels or _falls(others[0]):
        cause = f"the unnamed column could number the rows, or be labels with counts in {names_of(others)}"
        raise choices.ambiguous(cause)
    cause = f"the unnamed column was taken for row numbers, and {names_of(others)} for observations."
    choices.grid.note(f"{cause} If they are labels and counts, choose the shape 'counts'.", "shape")
    return True


def _could_be_labels(choices: Choices, index: Column, others: list[Column]) -> bool:
    if all(column.title.isdecimal() for column in others):  # pandas numbers unnamed columns too
        return True
    # pandas counts from 0, and R quotes its header.
    is_from_one = index.cells[0] == "1" and index.rises_evenly and not choices.grid.starts_with_quote
    return len(index.cells) <= (MOST_LABELS_FROM_ONE if is_from_one else MOST_NUMBERED_LABELS)


def _falls(column: Column) -> bool:
    """As `value_counts` sorts them."""
    numbers = column.whole_numbers
    return bool(numbers) and numbers == sorted(numbers, reverse=True)


def refuse_counts_as_labels(choices: Choices, layout: Layout) -> None:
    used = choices.used
    beside_list = any(not c.is_numeric and not c.is_id and lists_each_once([c]) for c in used)
    beside_few_ids = not choices.named and any(column.is_id and column.is_short for column in used)
    for column in layout.labels:
        if not column.is_numeric:
            continue
        is_varied = len(column.distinct) > MOST_SCALE_POINTS or lists_each_once([column])
        is_large = any(len(cell) > 2 for cell in column.distinct) and not look_like_ratings([column])
        is_listed = (is_varied and beside_list and len(used) == 2) or (is_large and beside_few_ids)
        is_titled = COUNT_NAME.fullmatch(column.title) or is_total(column.title)
        if is_titled or (is_listed and not column.is_share):
            raise choices.ambiguous(f"{column.name!r} seems to hold counts, not labels")
