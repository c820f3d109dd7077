"""Recognise a source's format by its content, and settle its header."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from explorer.common.errors import InputError
from explorer.common.words import counted
from explorer.tables.dataset import ReadOptions, Source
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.layout.columns import Column, describe_columns
from explorer.tables.layout.header import find_header

HEAD_ROWS = 1000
HEAD_CELLS = 50_000
FEWEST_HEAD_ROWS = 40


@contextmanager
def opened(source: Source, options: ReadOptions, *, all_digits: bool = False) -> Iterator[Grid]:
    try:
        yield _open(source, options, all_digits)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{source.path}: cannot be read ({cause}). Check the path and the file.") from error


def _open(source: Source, options: ReadOptions, all_digits: bool) -> Grid:
    if source.path is not None:
        if source.path.exists() and not source.path.is_file():
            raise InputError(f"{source.path}: this is a folder or a pipe. Choose a saved file.")
        with source.path.open("rb") as file:
            signature = file.read(4)
        if signature == b"PAR1":
            from explorer.tables.formats.parquet import ParquetGrid

            return ParquetGrid(source.path)
        if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            from explorer.tables.formats.workbook import WorkbookGrid

            return WorkbookGrid(source.path, options.sheet, all_digits)
    from explorer.tables.formats.delimited import DelimitedGrid

    return DelimitedGrid(source, options)


def read_head(grid: Grid, options: ReadOptions, *, forgiving: bool = False) -> list[Row]:
    """The first rows. If `forgiving`, a fault in the file only cuts them short."""
    head: list[Row] = []
    size = cells = 0
    try:
        with closing(grid.rows()) as rows:
            for row in rows:
                head.append(row)
                if row.line > (options.header or 0):
                    size, cells = size + 1, cells + len(row.cells)
                if size >= HEAD_ROWS or (cells >= HEAD_CELLS and size >= FEWEST_HEAD_ROWS):
                    break
    except InputError:
        if not (forgiving and head):
            raise
    if not head:
        raise grid.refusal("there are no cells in it. Save or export the data again.")
    return head


def settled_header(grid: Grid, options: ReadOptions) -> tuple[Header, list[Column]]:
    """The header and columns, with the faults of the head refused before anything is guessed from it."""
    header = find_header(grid, read_head(grid, options), options)
    if not header.body and grid.fixed_header:
        raise grid.refusal("there are no rows in it. Save or export the data again.")
    if not header.body:
        message = "there are no rows under the header. If that line is data, choose no header (--header 0)."
        raise grid.refusal(message, "header")
    for row in header.body:
        grid.check_width(row, header)
    if header.in_doubt:
        message = f"it could be the header or data. Choose the header line (--header {header.line}, or 0)."
        raise grid.refusal(message, "header", header.line)
    columns = describe_columns(header)
    if header.skipped and not options.header:
        grid.note(
            f"skipped {counted(header.skipped, 'line')} of titles or units above the data.", routine=True
        )
    if options.header is None and not header.line:
        grid.note("found no header. If the first line is one, choose it (--header).")
    elif options.header is None and not grid.fixed_header and not any(c.is_numeric for c in columns):
        cure = "If it is data, choose no header (--header 0)."
        grid.note(f"took line {header.line} for the header. {cure}", routine=True)
    return header, columns
