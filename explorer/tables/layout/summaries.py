"""Summaries that are neither a list nor a cross-table: trials, one row, and observed beside expected."""

from explorer.tables.labels import MISSING_CODE
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import (
    COUNT_NAME,
    EXPECTED_NAME,
    Layout,
    lists_each_once,
    name_with,
    names_of,
)
from explorer.tables.layout.trials import trials_layout

OBSERVED_NAME = name_with("observed|obs|actual|beobachtet|observés?|observados?")


def summary_layout(choices: Choices) -> Layout | None:
    """None where the source is no such summary, or another shape was chosen."""
    if choices.samples * choices.variables == 1:
        readers = {"expected": _expected, "one-row": _one_row}
    else:
        readers = {"trials": trials_layout}
    for shape, read in readers.items():
        if choices.shape in (None, shape) and (layout := read(choices)):
            return layout
    needs = {
        "trials": "columns of labels, trials and successes, and a test of closeness or independence",
        "one-row": "one row of counts under their labels, and gives one sample of one variable",
        "expected": "columns of labels, counts and expected values, and gives one sample of one variable",
    }
    if choices.shape in needs:
        cause = (
            f"the shape {choices.shape!r} needs {needs[choices.shape]}. It has {names_of(choices.columns)}"
        )
        cure = "Choose another shape, or the column of labels and the count column."
        raise choices.grid.refusal(f"{cause}. {cure}", "shape", "columns", "count_column")
    return None


def _one_row(choices: Choices) -> Layout | None:
    if choices.count or len(choices.columns[0].cells) > 1 or (choices.named and not choices.shape):
        return None
    counts = choices.named or [column for column in choices.columns if column.title and not column.is_remark]
    words = [c for c in counts if not (c.is_numeric or MISSING_CODE.fullmatch(c.cells[0]))]
    if not choices.named and words and words[0] is counts[0]:
        counts, words = counts[1:], words[1:]  # it names the row
    is_evident = not words and not any(COUNT_NAME.fullmatch(column.title) for column in counts)
    return Layout("one-row", (), tuple(counts)) if len(counts) > 1 and (choices.shape or is_evident) else None


def _expected(choices: Choices) -> Layout | None:
    labels, numbers = choices.labels_and_numbers()
    expected = [c for c in numbers if c is not choices.count and EXPECTED_NAME.fullmatch(c.title)]
    others = [column for column in numbers if column not in expected]
    named = [c for c in others if OBSERVED_NAME.fullmatch(c.title) or COUNT_NAME.fullmatch(c.title)]
    observed = [choices.count] if choices.count else [c for c in named if not c.is_share] or named
    if choices.shape or (len(choices.used) == 3 and expected and lists_each_once(labels)):
        observed = observed or others[:1]
        expected = expected or [column for column in others if column not in observed]
    if len(labels) != 1 or len(observed) != 1 or not expected:
        return None
    if len(expected) > 1 and not any(EXPECTED_NAME.fullmatch(column.title) for column in expected):
        return None
    if not (choices.shape or choices.count or observed[0].is_named_as_counts or lists_each_once(labels)):
        return None  # two variables of observations
    return Layout("expected", tuple(labels), tuple(observed), expected=expected[0])
