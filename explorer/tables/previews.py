"""A quick look at the head of a source, which also works where reading it is refused."""

from contextlib import suppress

from explorer.common import InputError
from explorer.tables.dataset import Preview
from explorer.tables.formats.opening import opened
from explorer.tables.layout.columns import Layout, describe_columns
from explorer.tables.layout.guessing import FITS, guess_layout
from explorer.tables.layout.header import find_header, read_head
from explorer.tables.source import ReadOptions, Source

SHOWN_ROWS = 20  # about a screenful


def preview(source: Source, options: ReadOptions) -> Preview:
    """Raises InputError only where the source cannot be opened with these options."""
    with opened(source, options) as grid:
        try:
            header = find_header(grid, read_head(grid, forgiving=True))
        except InputError:
            if not grid.sheets:
                raise
            return Preview(grid.name, grid.format, grid.sheets, grid.sheet, 0, (), (), None, None)
    columns = describe_columns(header)
    layouts = {}
    for samples, variables in FITS if header.body else ():
        with suppress(InputError):
            layouts[samples, variables] = guess_layout(grid, columns, samples, variables)
    layout = next(iter(layouts.values()), None)
    counts = layout.counts if layout else ()
    has_numbers = any(column.is_numeric for column in columns)
    return Preview(
        name=grid.name,
        format=grid.format,
        sheets=grid.sheets,
        sheet=grid.sheet,
        header_line=header.line,
        columns=tuple(column.name for column in columns),
        rows=tuple(tuple(row.cell(column.index) for column in columns) for row in header.body[:SHOWN_ROWS]),
        shape=layout.shape if layout else options.shape or (None if has_numbers else "rows"),
        count_column=counts[0].name if len(counts) == 1 else None,
        fits=tuple(layouts),
        evident=_evident(layouts),
        has_expected=bool(layout and layout.expected),
    )


def _evident(layouts: dict[tuple[int, int], Layout]) -> tuple[int, int] | None:
    """Independence treats its variables alike, so it serves where nothing shows which has the groups."""
    samples = layouts.get((2, 1))
    if (1, 1) in layouts:
        return 1, 1
    if samples and (samples.group or samples.shape == "trials"):
        return 2, 1
    if samples and samples.shape == "rows":  # two samples side by side, or two answers of each person
        return None
    return (1, 2) if (1, 2) in layouts else None
