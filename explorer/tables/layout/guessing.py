"""Work out the layout that the options leave open, or refuse where it is ambiguous.

The `RULES` are tried in order. Each gives a layout, raises a refusal, or gives None to pass to the next.
"""

from collections.abc import Callable

from explorer.tables.formats.grid import Grid
from explorer.tables.layout import doubts
from explorer.tables.layout.choices import Choices
from explorer.tables.layout.columns import Column, Layout
from explorer.tables.layout.cross_tables import cross_table
from explorer.tables.layout.lists import list_with_unnamed_counts
from explorer.tables.layout.long_form import long_layout
from explorer.tables.layout.summaries import summary_layout
from explorer.tables.layout.trials import refuse_rates

FITS = ((1, 1), (1, 2), (2, 1))  # the numbers of samples and variables that can be read


def _as_chosen(choices: Choices) -> Layout | None:
    return long_layout(choices, choices.count) if choices.count or choices.shape == "rows" else None


def _numbered_observations(choices: Choices) -> Layout | None:
    return long_layout(choices, None) if doubts.has_numbered_observations(choices) else None


def _list_with_named_counts(choices: Choices) -> Layout | None:
    count = choices.named_as_count
    return long_layout(choices, count) if count and len(choices.columns) > 1 else None


RULES: tuple[Callable[[Choices], Layout | None], ...] = (
    summary_layout,
    refuse_rates,
    _as_chosen,
    doubts.refuse_empty_labels,
    doubts.refuse_counts_with_units,
    _numbered_observations,
    cross_table,
    _list_with_named_counts,
    list_with_unnamed_counts,
)


def guess_layout(grid: Grid, columns: list[Column], samples: int, variables: int) -> Layout:
    """Where no rule applies, each row is one observation."""
    choices = Choices(grid, columns, samples, variables)
    for rule in RULES:
        if layout := rule(choices):
            return layout
    layout = long_layout(choices, None)
    doubts.refuse_counts_as_labels(choices, layout)
    return layout
