"""Point out data that can be read, but on which a verdict would mean nothing."""

import re

import numpy as np

from explorer.common.words import listed, quoted
from explorer.tables.arrow import cells_of
from explorer.tables.coding.missing import look_missing
from explorer.tables.coding.variable import FEWEST_VALUES
from explorer.tables.formats.grid import Grid
from explorer.tables.layout.columns import EXPECTED_NAME, Column, Layout, lists_each_once

MOST_STRAY_LABELS = 3  # a heading and a footnote or two
COMMON_LABEL_ROWS = 20  # a judgement: beside labels this common, a single row stands out
PERCENT_NAME = re.compile(r"(\D*[\W_])?(percent(age)?s?|pct|prozent)([\W_]\D*)?|\D*%\D*", re.I)  # not "0-10%"


def note_single_labels(grid: Grid, column: Column, labels: list[str], rows: np.ndarray) -> None:
    """`rows` has each label's observations. One stray line adds a category, which can turn a verdict."""
    rows = np.where(look_missing(cells_of(labels), grid.options.missing), 0, rows)
    seen, single = int(np.count_nonzero(rows)), np.flatnonzero(rows == 1)
    if 2 < len(single) == seen < FEWEST_VALUES:
        cure, setting = grid.counts_cure
        grid.note(f"each label of {quoted(column.name)} occurs once. {cure}", setting)
    elif 0 < len(single) <= min(MOST_STRAY_LABELS, seen - 1) and rows[rows > 1].min() >= COMMON_LABEL_ROWS:
        strays = listed(sorted(labels[code] for code in single))
        cure = "To leave out a heading, a footnote or a typing error, name it as missing."
        grid.note(f"only one row has {strays}, among common labels. {cure}", "missing")


def note_doubtful_counts(grid: Grid, layout: Layout, columns: list[Column]) -> None:
    for column in layout.counts:
        if PERCENT_NAME.fullmatch(column.title):
            risk = "If it holds percentages, the verdict is void: a test needs the numbers of observations."
            grid.note(f"{quoted(column.name)} was read as counts. {risk}")
        if EXPECTED_NAME.fullmatch(column.title) and len(layout.counts) > 1:
            grid.note(
                f"{quoted(column.name)} was read as observed counts. If it is a reference, test identity."
            )
    first = (layout.labels or layout.counts)[0]
    all_numbers = len(columns) > 2 and all(column.is_numeric for column in columns)
    if layout.unsure and all_numbers and lists_each_once([first]) and _looks_like_counts(first):
        cure = "If they are counts, add a column of labels before them."
        grid.note(f"the numbers in {quoted(first.name)} were read as labels. {cure}")


def _looks_like_counts(column: Column) -> bool:
    """Numbers that label rows come in order, or with few gaps."""
    numbers = column.whole_numbers
    return numbers != sorted(numbers) and max(numbers) - min(numbers) > 2 * len(numbers)
