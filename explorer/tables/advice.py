"""Tell categories from IDs and measurements, on which a verdict would mean nothing."""

import re

from explorer.tables.columns import ID_NAME, Column
from explorer.tables.grid import Grid
from explorer.tables.numbers import is_fractional
from explorer.tables.wording import quoted

FEWEST_LABELS = 20
MOST_DECIMAL_CATEGORIES = 50  # shoe sizes and half-star ratings stay below
INSPECTED_LABELS = 1000
TIMESTAMP = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d+:\d\d.*")


def check_categorical(grid: Grid, column: Column, labels: list[str], rows: int, *, insisted: bool) -> None:
    """Refuse a column of observations that are not categories, or only warn if the user `insisted`."""
    if len(labels) < FEWEST_LABELS:
        return
    inspected = sorted(labels)[:: len(labels) // INSPECTED_LABELS + 1]
    measured = sum(is_fractional(label) or bool(TIMESTAMP.fullmatch(label)) for label in inspected)
    if measured > 0.6 * len(inspected) and len(labels) > min(MOST_DECIMAL_CATEGORIES, rows / 2):
        kind, cure = "measurements", "Group the values into ranges first, or choose another column"
    # Draws from a large domain are mostly distinct too, but m of them repeat about m²/2n times.
    elif len(labels) >= (0.9 if ID_NAME.fullmatch(column.title) else 0.999) * rows:
        kind, cure = "IDs", "Choose a column of categories"
    else:
        return
    cause = f"{quoted(column.name)} looks like {kind}: {len(labels):,} different values in {rows:,} rows."
    if not insisted:
        through = "If they are categories, choose one row per observation (--shape rows)."
        raise grid.refusal(f"{cause} {cure} (--column). {through}", "columns")
    grid.note(f"{cause} They were counted as categories, as chosen.")
