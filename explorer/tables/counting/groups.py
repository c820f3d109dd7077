"""The groups that one source is split into."""

from __future__ import annotations

from collections.abc import Sequence

from explorer.common.labels import clean, fold, respellings
from explorer.common.words import listed, quoted
from explorer.tables.arrow import pa
from explorer.tables.coding.coder import Coder
from explorer.tables.coding.coding import Coding
from explorer.tables.coding.missing import look_missing, words_that_are_labels
from explorer.tables.coding.spellings import plain_spelling
from explorer.tables.formats.grid import Grid
from explorer.tables.source import ReadOptions


def group_coder(cells: pa.Array, options: ReadOptions) -> Coder:
    """For a column with these distinct cells. A group that the user has named is never missing."""
    others = cells.filter(~look_missing(cells, options.missing)).to_pylist()
    return Coder(Coding("", missing=options.missing), {*options.groups, *words_that_are_labels(others)})


def chosen_groups(grid: Grid, present: Sequence[str]) -> list[str]:
    """Those that the user named, as the data spells them. By default, all."""
    wanted = list(map(clean, grid.options.groups))
    spelling = {fold(group): group for group in present}
    spelling |= {fold(name): group for name, group in respellings(wanted, present).items()}
    chosen = [name if name in present else spelling.get(fold(plain_spelling(name)), name) for name in wanted]
    chosen = chosen or list(present)
    absent = [name for name in chosen if name not in present]
    if absent or len(chosen) < 2 or len(set(chosen)) < len(chosen):
        cause = f"there are no rows in the group {quoted(absent[0])}" if absent else "two groups are needed"
        cure = "choose two or more of them as the groups, each once"
        raise grid.refusal(f"{cause}. It has {listed(present)}: {cure}.", "groups")
    return chosen
