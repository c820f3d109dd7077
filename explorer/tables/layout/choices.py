"""The columns that the user has given a part, and those that are left to guess from."""

from functools import cached_property

from explorer.common import InputError
from explorer.tables.formats.grid import Grid
from explorer.tables.layout.columns import (
    COUNT_NAME,
    Column,
    find_column,
    look_like_ratings,
    mostly_numbers,
    names_of,
)
from explorer.tables.layout.selection import constant_columns, unwanted_columns
from explorer.tables.notation import is_amount

BESIDE_N = {"Y", "J", "O", "S"}  # "N" is then no or north, not a count


class Choices:
    """`samples` and `variables` are what this one source must give. Two samples stand for two or more."""

    def __init__(self, grid: Grid, columns: list[Column], samples: int, variables: int) -> None:
        self.grid, self.columns, self.shape = grid, columns, grid.options.shape
        self.samples, self.variables = samples, variables
        self.first: Column | None = None  # of two variables, if it was chosen as the group column
        self.named = [find_column(grid, columns, name, "columns") for name in grid.options.columns]
        self.count = self._column(grid.options.count_column, "count_column")
        self.group = self._column(grid.options.group_column, "group_column")
        if self.group and variables == 2 and len(self.named) < 2:  # the groups are the first variable
            self.first, self.group = self.group, None
            if self.named:
                self.named = [self.first, *self.named]
        chosen = [column for column in (*self.named, self.count, self.group) if column]
        weights = [column for column in columns if column.index == grid.weight]  # which are applied
        left_out = {*unwanted_columns(grid, columns), *constant_columns(grid, columns), *weights} - {*chosen}
        self.columns = columns = [column for column in columns if column not in left_out] or columns
        self.chosen_labels = [*self.named, self.group] if self.group else self.named
        self.free = self._worth_guessing([c for c in columns if c not in chosen and any(c.cells)])
        self.used = sorted({*self.free, *chosen}, key=lambda column: column.index)
        self.needed = 1 if self.group else samples * variables  # label columns
        if len(set(chosen)) < len(chosen):
            raise grid.refusal("one column is chosen twice. Choose different columns.", "columns")
        if self.group and samples == 1:
            message = "a group column only splits one file into samples. Leave it out."
            raise grid.refusal(message, "group_column")
        if self.count and self.shape == "rows":
            message = "one row per observation has no count column. Leave out the shape or the count column."
            raise grid.refusal(message, "shape", "count_column")

    @cached_property
    def named_as_count(self) -> Column | None:
        """The one column, if there is just one, with a title such as "count" or "n"."""
        unchosen = [column for column in self.columns if column not in self.chosen_labels]
        titled = [column for column in unchosen if COUNT_NAME.fullmatch(column.title)]
        if any(column.is_numeric and column.title in BESIDE_N for column in unchosen):
            titled = [column for column in titled if column.title != "N"]
        titled = [column for column in titled if not _holds_words(column)]
        return titled[0] if len(titled) == 1 else None

    def labels_and_numbers(self) -> tuple[list[Column], list[Column]]:
        """The numbers include a chosen count column."""
        labels = self.chosen_labels or [column for column in self.free if not column.is_numeric]
        others = [column for column in self.used if column.is_numeric and column not in labels]
        if len(others) > (2 if labels else 3) and others[0].numbers_rows:
            others = others[1:]
        return (labels, others) if labels else (others[:1], others[1:])

    def _worth_guessing(self, free: list[Column]) -> list[Column]:
        """Without remarks, and without row numbers that numbered labels follow."""
        if len(free) + len(self.named) > 1:
            free = [column for column in free if not column.is_remark] or free
        fewest = 3 if self.shape == "table" else 2  # columns, beside any row numbers
        if len(free) > fewest and free[0].numbers_rows and free[0].is_under_header and free[1].rises_evenly:
            return free[1:]
        return free

    def _column(self, name: str | None, setting: str) -> Column | None:
        return find_column(self.grid, self.columns, name, setting) if name else None

    def ambiguous(self, cause: str) -> InputError:
        cure = "choose the count column and the columns of labels, or the shape 'rows', 'counts' or 'table'"
        message = f"{cause}. Of {names_of(self.columns)}, {cure}."
        return self.grid.refusal(message, "count_column", "columns", "shape")


def _holds_words(column: Column) -> bool:
    """As "freq" does with Never and Often. Varied amounts, such as "830 cups", are counts to be mended."""
    has_amounts = mostly_numbers(column.cells, is_amount) and not look_like_ratings([column])
    return bool(column.distinct) and not (column.is_numeric or has_amounts)
