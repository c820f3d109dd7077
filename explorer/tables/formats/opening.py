"""Recognise a source's format by its content."""

from collections.abc import Iterator
from contextlib import contextmanager

from explorer.common import InputError
from explorer.tables.formats.grid import Grid
from explorer.tables.source import Frame, ReadOptions, Source


@contextmanager
def opened(source: Source | Frame, options: ReadOptions, *, all_digits: bool = False) -> Iterator[Grid]:
    if isinstance(source, Frame):
        from explorer.tables.formats.typed import FrameGrid

        yield FrameGrid(source, options)
        return
    path, signature = source.path, b""
    try:
        if path and path.exists() and not path.is_file():
            raise InputError(f"{path}: this is a folder or a pipe. Choose a saved file.")
        if path:
            with path.open("rb") as file:
                signature = file.read(4)
        if path and signature == b"PAR1":
            from explorer.tables.formats.parquet import ParquetGrid

            yield ParquetGrid(path, options)
        elif path and signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            from explorer.tables.formats.workbook import WorkbookGrid

            yield WorkbookGrid(path, options, all_digits)
        else:
            from explorer.tables.formats.delimited import DelimitedGrid

            yield DelimitedGrid(source, options, is_gzip=signature.startswith(b"\x1f\x8b"))
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{path}: cannot be read ({cause}). Check the path and the file.") from error
