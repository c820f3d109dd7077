"""Recognise a source's format by its content."""

from collections.abc import Iterator
from contextlib import contextmanager

from explorer.common.errors import InputError
from explorer.tables.formats.grid import Grid
from explorer.tables.source import ReadOptions, Source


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
