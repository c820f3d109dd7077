"""Layouts that a guess would misread: each is refused with its cause, or with the choice to make."""

import re

from explorer.common.words import quoted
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


def check_cells(choices: Choices) -> None:
    """Names the fault of a summary that has lost its labels, or whose counts have units."""
    first, *others = choices.columns
    if choices.named or choices.group or not others:
        return
    has_count_name = any(column.is_numeric and column.is_named_as_counts for column in others)
    only_numbers = all(column.is_numeric for column in choices.free if not column.numbers_rows)
    if not any(first.cells) and not first.is_remark and only_numbers:
        is_list = has_count_name and len(choices.free) <= choices.needed
        if is_list or (first.is_short and not has_count_name and not look_like_ratings(others)):
            cause = f"the label column {quoted(first.name)} is empty"
            raise choices.grid.refusal(f"{cause}. Fill it in, or choose the columns of labels.", "columns")
    if has_count_name or first.is_id or not lists_each_once([first]):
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


def has_numbered_observations(choices: Choices) -> bool:
    """Whether numbers beside a frame's index are observations. They could be counts of numbered labels."""
    if choices.shape or choices.named or len(choices.free) < 2:
        return False
    index, *others = sorted(choices.free, key=lambda column: not column.numbers_rows)
    if not (index.numbers_rows and index.is_under_header) or index.is_short:
        return False
    if not all(column.is_numeric for column in others) or any(c.is_named_as_counts for c in others):
        return False
    is_unnamed = all(column.title.isdecimal() for column in others)  # pandas numbers unnamed columns too
    # pandas counts from 0, and R quotes its header.
    is_from_one = index.cells[0] == "1" and index.rises_evenly and not choices.grid.starts_with_quote
    could_be_labels = is_unnamed or len(index.cells) <= (
        MOST_LABELS_FROM_ONE if is_from_one else MOST_NUMBERED_LABELS
    )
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


def _falls(column: Column) -> bool:
    """As `value_counts` sorts them."""
    numbers = column.whole_numbers
    return bool(numbers) and numbers == sorted(numbers, reverse=True)


def check_observations(choices: Choices, layout: Layout) -> None:
    """Refuse to take the counts themselves for observations."""
    used = choices.used
    beside_list = any(not c.is_numeric and not c.is_id and lists_each_once([c]) for c in used)
    beside_few_ids = not choices.named and any(column.is_id and column.is_short for column in used)
    for column in layout.labels:
        if not column.is_numeric:
            continue
        is_varied = len(column.distinct) > MOST_SCALE_POINTS or lists_each_once([column])
        is_large = any(len(cell) > 2 for cell in column.distinct) and not look_like_ratings([column])
        is_listed = (is_varied and beside_list and len(used) == 2) or (is_large and beside_few_ids)
        if (
            COUNT_NAME.fullmatch(column.title)
            or is_total(column.title)
            or (is_listed and not column.is_share)
        ):
            raise choices.ambiguous(f"{column.name!r} seems to hold counts, not labels")
