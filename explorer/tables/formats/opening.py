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
def opened(source: Source | Frame, options: ReadOptions, *, all_digits: bool = False) -> Iterator[Grid]:
    if isinstance(source, Frame):
        from explorer.tables.formats.typed import FrameGrid

        yield FrameGrid(source, options)
        return
    path, start = source.path, b""
    try:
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

            yield ParquetGrid(path, options)
        elif path and format == "workbook":
            from explorer.tables.formats.workbook import WorkbookGrid

            yield WorkbookGrid(path, source.sheet, options, all_digits)
        elif path and format:
            from explorer.tables.formats.labelled import LabelledGrid

            yield LabelledGrid(path, options, format)
        else:
            from explorer.tables.formats.delimited import DelimitedGrid

            yield DelimitedGrid(source, options, is_gzip=start.startswith(b"\x1f\x8b"))
    except MemoryError as error:
        cure = "Choose a column with fewer labels, or save labels with counts."
        raise InputError(f"{source.name}: there is not enough memory to read it. {cure}") from error
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"{printable(path or source.name)}: cannot be read ({cause}). Check the path and the file."
        ) from error
