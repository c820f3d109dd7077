"""Recognise a source's format by its content."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from explorer.common import InputError
from explorer.tables.formats.grid import Grid
from explorer.tables.source import Frame, ReadOptions, Source, printable

SIGNATURES = {
    "Parquet": re.compile(rb"PAR1"),
    "workbook": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "SPSS": re.compile(rb"\$FL[23]"),
    "Stata": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),  # from Stata 13 on, and before
}
LINES_OF_TEXT = re.compile(rb"[^\0-\x08\x0e-\x19\r\n]*[\r\n][^\0-\x08\x0e-\x19]*")
START_BYTES = 4096


@contextmanager
def opened(source: Source | Frame, options: ReadOptions) -> Iterator[Grid]:
    """Also words the system's errors while the grid is being read."""
    try:
        yield _grid(source, options)
    except MemoryError as error:
        cure = "Choose a column with fewer labels, or save labels with counts."
        raise InputError(f"{source.name}: there is not enough memory to read it. {cure}") from error
    except OSError as error:
        where, cause = printable(getattr(source, "path", None) or source.name), error.strerror or error
        raise InputError(f"{where}: cannot be read ({cause}). Check the path and the file.") from error


def _grid(source: Source | Frame, options: ReadOptions) -> Grid:
    if isinstance(source, Frame):
        from explorer.tables.formats.typed import FrameGrid

        return FrameGrid(source, options)
    if not source.is_readable:
        raise InputError(f"{source.name}: only some of its counts were saved here. Open the data itself.")
    path, start = source.path, b""
    if path and path.exists() and not path.is_file():
        raise InputError(f"{printable(path)}: this is a folder or a pipe. Choose a saved file.")
    if path:
        with path.open("rb") as file:
            start = file.read(START_BYTES)
    format = next((name for name, signature in SIGNATURES.items() if signature.match(start)), None)
    if LINES_OF_TEXT.fullmatch(start):  # a column may be called PAR1
        format = None
    if source.sheet and format != "workbook":
        raise InputError(f"{source.name}: only a workbook has sheets. Give one sheet, or none.", "sheet")
    if path and format == "Parquet":
        from explorer.tables.formats.parquet import ParquetGrid

        return ParquetGrid(path, options)
    if path and format == "workbook":
        from explorer.tables.formats.workbook import WorkbookGrid

        return WorkbookGrid(path, source.sheet, options)
    if path and format:
        from explorer.tables.formats.labelled import LabelledGrid

        return LabelledGrid(path, options, format)
    from explorer.tables.formats.delimited import DelimitedGrid

    return DelimitedGrid(source, options, is_gzip=start.startswith(b"\x1f\x8b"))
