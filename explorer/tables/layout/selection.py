"""The rows and the columns that the user leaves out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from explorer.common import InputError
from explorer.common.labels import clean
from explorer.common.words import listed, named, quoted
from explorer.tables.formats.grid import Grid
from explorer.tables.layout.columns import Column, find_column


@dataclass
class Condition:
    """A row passes with any of the `wanted` labels, if there are some, and with no `unwanted` one."""

    column: Column
    wanted: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)

    def passes(self, label: str) -> bool:
        return (label in self.wanted or not self.wanted) and label not in self.unwanted

    def in_words(self) -> str:
        """The labels are quoted, so that what is passed on can leave them out."""
        parts = [f"is {' or '.join(map(quoted, self.wanted))}"] if self.wanted else []
        parts += [f"is not {quoted(label)}" for label in self.unwanted]
        return f"{named(self.column.name)} {' and '.join(parts)}"


def conditions_of(grid: Grid, columns: Sequence[Column]) -> list[Condition]:
    conditions: dict[Column, Condition] = {}
    for text in grid.options.where:
        name, sign, value = text.partition("=")
        if not (sign and name.strip(" !")):
            cure = "Write a column and a value, as in site=A, or site!=A to leave those rows out."
            raise grid.refusal(f"{quoted(text)} is no filter. {cure}", "where")
        column = find_column(grid, columns, name.removesuffix("!").strip(), "where")
        condition = conditions.setdefault(column, Condition(column))
        (condition.unwanted if name.endswith("!") else condition.wanted).append(clean(value))
    return list(conditions.values())


def unwanted_columns(grid: Grid, columns: Sequence[Column]) -> list[Column]:
    """Those named in `without`. Of several tables only some may have one, so none is refused."""
    found = {}
    for name in grid.options.without:
        with suppress(InputError):
            found[name] = find_column(grid, columns, name, "without")
    if absent := [name for name in grid.options.without if name not in found]:
        grid.note(f"found no column {listed(absent)} to leave out.", "without")
    return list(found.values())


def constant_columns(grid: Grid, columns: Sequence[Column]) -> list[Column]:
    """Those in which the filter leaves one label, and so nothing to compare."""
    return [each.column for each in conditions_of(grid, columns) if len(set(each.wanted)) == 1]
