"""The names of the variables, which in a summary no column holds."""

import re

from explorer.tables.formats.grid import Header
from explorer.tables.layout.columns import Layout
from explorer.tables.source import UNNAMED

# "sex \ survived", or else "sex/survived" but not "km/h"
CORNERS = re.compile(r"(.+?) *\\+ *(.+)"), re.compile(r"([^/(]{2,}?) */ *([^/]{2,})")
PLACEHOLDERS = {"Row Labels", "Column Labels", "Zeilenbeschriftungen", "Spaltenbeschriftungen"}  # Excel's


def variable_names(header: Header, layout: Layout) -> tuple[str, ...]:
    if layout.shape == "one-row":
        return (UNNAMED,)
    if layout.shape == "trials":
        return layout.labels[0].name, "outcome"
    if len(layout.counts) > 1:
        return _table_variables(header, layout)
    return tuple(column.name for column in layout.labels)


def analysed_names(header: Header, layout: Layout) -> tuple[str, ...]:
    """What the question is about. A column of counts only says how the data is written down."""
    if layout.shape == "trials":
        return layout.labels[0].name, layout.counts[-1].name
    return *variable_names(header, layout), *([layout.group.name] if layout.group else [])


def _table_variables(header: Header, layout: Layout) -> tuple[str, str]:
    """From the corner cell, and from a heading that spans the columns of counts."""
    rows, columns, above = layout.labels[0].title, "", header.above
    if above and above.filled[-1] == min(column.index for column in layout.counts) > 0:
        columns = above.cell(above.filled[-1]) if len(above.filled) == 1 or "" in above.cells else ""
    if not columns and (both := CORNERS[0].fullmatch(rows) or CORNERS[1].fullmatch(rows)):
        rows, columns = both.groups()
    rows, columns = ("" if name in PLACEHOLDERS else name for name in (rows, columns))
    return rows or "rows", columns or "columns"
