"""Point out data that can be read, but on which a verdict would mean nothing."""

import re

import numpy as np

from explorer.common.words import listed, quoted
from explorer.tables.coding.spellings import tried
from explorer.tables.counting.tally import Entries
from explorer.tables.formats.grid import Grid
from explorer.tables.layout.columns import EXPECTED_NAME, ID_NAME, Column, Layout, lists_each_once
from explorer.tables.notation import Measures, measured
from explorer.tables.numbers import evident_decimal, is_fractional
from explorer.tables.values import cells_of

FEWEST_LABELS = 20  # a judgement: fewer can be categories, whatever they look like
MOST_DECIMAL_CATEGORIES = 50  # shoe sizes and half-star ratings stay below
INSPECTED_LABELS = 1000  # enough to estimate a share, without parsing millions
MOST_STRAY_LABELS = 3  # a heading and a footnote or two
COMMON_LABEL_ROWS = 20  # a judgement: beside labels this common, a single row stands out
PERCENT_NAME = re.compile(r"(\D*[\W_])?(percent(age)?s?|pct|prozent)([\W_]\D*)?|\D*%\D*", re.I)  # not "0-10%"
TIMESTAMP = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d+:\d\d.*")


def needs_bins(grid: Grid, column: Column, entries: Entries, axis: int, is_compared: bool) -> bool:
    """Refuses observations that are not categories and cannot be binned, unless the user lets them through.

    Only a variable that `is_compared`, between samples or with another, can give its own edges.
    """
    key, rows, chosen = entries.keys[axis], entries.total, grid.options.bins
    labels = key.present()
    if len(labels) < FEWEST_LABELS:
        return False
    if isinstance(chosen, tuple):  # a protocol's
        if any(chosen[axis : axis + 1]):
            return True
        chosen = 0
    inspected = sorted(labels)[:: len(labels) // INSPECTED_LABELS + 1]
    measures, is_named_id = measured(cells_of(inspected), grid.habits), ID_NAME.fullmatch(column.title)
    fine = sum(is_fractional(label) or bool(TIMESTAMP.fullmatch(label)) for label in inspected)
    if is_compared and measures and not is_named_id:
        fine = max(fine, _fine_values(inspected, measures, seldom_repeat=len(labels) > rows / 2))
    if fine > 0.6 * len(inspected) and len(labels) > min(MOST_DECIMAL_CATEGORIES, rows / 2):
        likeness, cure = "measurements", "Name any words among them as missing, or choose another column"
    # Draws from a large domain are mostly distinct too, but m of them repeat about m²/2n times.
    elif len(labels) >= (0.9 if is_named_id else 0.999) * rows:
        likeness, cure = "IDs", "Choose a column of categories"
    else:
        is_open = chosen is None and not grid.options.shape and len(labels) > MOST_DECIMAL_CATEGORIES
        if is_open and measures and (is_compared or measures.has_fractions):
            cause = f"{quoted(column.name)} was read as {len(labels):,} categories"
            grid.note(f"{cause}. If it holds measurements, choose bins.", "bins")
        return False
    is_unbinned = chosen == 0 or (chosen is None and bool(grid.options.shape))
    settings = ["columns", "shape"]
    is_id = likeness == "IDs" and is_named_id
    if not is_id and (measures := tried(key.texts, entries.sums(axis), grid.habits)):
        # Whole numbers that never repeat could as well be IDs.
        if measures.quantity != "number" or measures.has_fractions:
            likeness = "measurements"
        if not is_unbinned and (chosen or (is_compared and likeness == "measurements")):
            return True
        wanted = "a number of bins" if is_compared else "the edges of bins, such as 0,10,20"
        if likeness == "IDs":
            cure, settings = f"{cure} or, if they are measurements, give {wanted}", [*settings, "bins"]
        else:
            cure, settings = f"Give {wanted}, or choose another column", ["bins", *settings]
    cause = f"{quoted(column.name)} looks like {likeness}: {len(labels):,} different values in {rows:,} rows"
    cause += f", such as {listed(inspected[:3])}."
    if not (grid.options.shape or (is_unbinned and likeness == "measurements")):
        through = "If they are categories, choose the shape 'rows', for one row per observation."
        raise grid.refusal(f"{cause} {cure}. {through}", *settings)
    grid.note(f"{cause} They were counted as categories, as chosen.", *{"bins"}.intersection(settings))
    return False


def _fine_values(labels: list[str], measures: Measures, seldom_repeat: bool) -> int:
    """How many labels are too fine to be categories, whatever their notation."""
    if measures.quantity != "number":
        return len(labels) if seldom_repeat else 0
    mark, two_way = evident_decimal(labels)
    if two_way and not mark:  # three decimals could be thousands, so these are not binned unasked
        return 0
    return int(np.count_nonzero(measures.known % 1))


def note_single_labels(grid: Grid, column: Column, labels: list[str], rows: np.ndarray) -> None:
    """`rows` has each label's observations. One stray line adds a category, which can turn a verdict."""
    seen, single = int(np.count_nonzero(rows)), np.flatnonzero(rows == 1)
    if 2 < len(single) == seen < FEWEST_LABELS:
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
