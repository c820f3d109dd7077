"""Tell a list of labels with their counts from observations, where no column is called "count"."""

from dataclasses import replace
from functools import cached_property

from explorer.tables.arrow import cells_of
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import (
    COUNT_HINT,
    Column,
    Layout,
    are_crossed,
    lists_each_once,
    look_like_ratings,
    names_of,
    repeats,
)
from explorer.tables.layout.long_form import long_layout
from explorer.tables.notation import Habits, measured
from explorer.tables.numbers import is_fractional

MOST_COLUMNS_OF_A_LIST = 3  # two of labels and their counts; a wider list must show itself as one
FEWEST_FRACTIONS = 3  # fewer could be slips among counts


def list_with_unnamed_counts(choices: Choices) -> Layout | None:
    """Tries each column of numbers as the counts, from the right."""
    numeric = _possible_counts(choices)
    for count in reversed(numeric):
        guess = _Guess(choices, count)
        if guess.lacks_labels() or guess.is_of_measurements():
            continue
        if guess.is_careless_list():
            # Observations of a large domain repeat as rarely as a careless list does.
            if guess.is_wide or any(column.title and column.is_id for column in guess.spare):
                return None
            raise choices.ambiguous(f"{count.name!r} may hold counts")
        if guess.could_be_measurements():
            raise choices.ambiguous(f"{count.name!r} may hold counts")
        if guess.is_list() or (choices.shape and len(numeric) == 1):
            if sum(column not in guess.keys for column in numeric) > 1:
                cause = f"{names_of(guess.keys)} seldom repeats, as in a list"
                raise choices.ambiguous(f"{cause}, but several columns could hold the counts")
            return replace(long_layout(choices, count), unsure=not choices.shape)
        ends_crossed_labels = count is numeric[-1] and are_crossed(guess.others, fully=guess.is_wide)
        if ends_crossed_labels or (guess.is_hinted and not guess.is_wide):
            raise choices.ambiguous(f"{count.name!r} may hold counts")
    if choices.shape:
        raise choices.ambiguous("it is not clear which column holds the counts")
    return None


def _possible_counts(choices: Choices) -> list[Column]:
    numeric = [column for column in choices.free if column.is_numeric and not column.is_id]
    hinted = [column for column in numeric if COUNT_HINT.search(column.title)]
    return hinted or [column for column in numeric if not column.is_share] or numeric


class _Guess:
    """That one column holds counts. The `keys` are then their labels, and `spare` columns have no part."""

    def __init__(self, choices: Choices, count: Column) -> None:
        self.choices, self.count = choices, count
        self.is_hinted = bool(COUNT_HINT.search(count.title))
        self.is_announced = self.is_hinted or bool(choices.shape)
        # Whoever picks a column out of many has observations, whose other numbers are only other variables.
        self.is_wide = (
            bool(choices.named) and not choices.shape and len(choices.used) > MOST_COLUMNS_OF_A_LIST
        )
        self.most_keys = choices.needed + bool(choices.group)

    # Worked out only where needed, since a wide table makes a guess for each of its columns.
    @cached_property
    def others(self) -> list[Column]:
        return [column for column in self.choices.used if column is not self.count and not column.is_share]

    @cached_property
    def keys(self) -> list[Column]:
        keys = self.choices.chosen_labels if self.choices.named else self.others
        return [column for column in keys if not column.is_id] if len(keys) > self.most_keys else keys

    @cached_property
    def spare(self) -> list[Column]:
        return list(set(self.others) - set(self.keys))

    def lacks_labels(self) -> bool:
        """IDs and row numbers never repeat, but label no list unless the user says so."""
        ids = [key for key in self.keys if key.title and key.is_id]
        has_ids = any(not (key in self.choices.named and key.is_short) for key in ids)
        has_row_numbers = len(self.keys) > 1 and any(key.numbers_rows for key in self.keys)
        return not self.keys or ((has_ids or has_row_numbers) and not self.choices.shape)

    def is_of_measurements(self) -> bool:
        """Measurements seldom repeat, so they only seem to be the labels of a list."""
        choices, keys = self.choices, self.keys
        if self.is_announced:
            return False
        if not choices.named:
            return len(keys) > self.most_keys or (_has_fractions(self.count) and len(keys) < choices.needed)
        if _has_fractions(self.count):
            return True
        has_bins = bool(choices.grid.options.bins)
        if self.is_wide and lists_each_once(keys):
            return has_bins or any(key.is_measured or _has_fractions(key) for key in keys)
        return has_bins and any(map(_has_fractions, keys))

    def is_list(self) -> bool:
        return lists_each_once(self.keys) and (self.is_announced or not look_like_ratings([self.count]))

    def is_careless_list(self) -> bool:
        """A label stands twice, and another column may be what tells its rows apart."""
        return bool(not self.is_announced and self.is_list() and repeats(self.keys) and self.spare)

    def could_be_measurements(self) -> bool:
        """Chosen decimals never repeat, whatever the numbers beside them are. A list has them in order."""
        if self.is_announced or not self.choices.named or not self.is_list():
            return False
        return any(_has_fractions(key) and not _is_in_order(key) for key in self.keys)


def _is_in_order(column: Column) -> bool:
    measures = measured(cells_of(column.cells), Habits())
    values = measures.known.tolist() if measures else []
    return sorted(values) in (values, values[::-1])


def _has_fractions(column: Column) -> bool:
    return not column.is_short and sum(map(is_fractional, column.distinct)) >= FEWEST_FRACTIONS
