"""Recognise a source's format by its content, and read its head."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from explorer.tables.grid import Grid, Row
from explorer.tables.values import ReadOptions, Source
from explorer.testers.errors import InputError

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
            from explorer.tables.parquet import ParquetGrid

            return ParquetGrid(source.path)
        if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            from explorer.tables.workbook import WorkbookGrid

            return WorkbookGrid(source.path, options.sheet, all_digits)
    from explorer.tables.delimited import DelimitedGrid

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
