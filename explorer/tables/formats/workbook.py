"""One sheet of an Excel or OpenDocument workbook. It is held in memory whole."""

import io
import re
import zipfile
import zlib
from collections.abc import Generator, Sequence
from datetime import timedelta
from functools import reduce
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import ParseError

import fastexcel
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.common.labels import clean, fold, label_of, standard
from explorer.common.words import counted, listed, quoted
from explorer.tables import limits
from explorer.tables.formats import sheet_xml
from explorer.tables.formats.grid import LAST_ROWS, Grid, Header, Row
from explorer.tables.formats.sheet_xml import Outline
from explorer.tables.numbers import is_number
from explorer.tables.source import ReadOptions, Source

MOMENT = r"^\d{4}-\d\d-\d\d[ T]\d\d:"  # fastexcel gives a date a time, and a time of day a date
# And it gives a duration a date, counted from 1900 or 1904. Only its report of a fault tells the two apart.
EARLY_MOMENT = r"^(18\d|19[0-4])\d-\d\d-\d\d \d\d:"
EXCEL_DURATION = re.compile(r"value: ([^,]+), datetime_type: TimeDelta")
ODS_DURATION = re.compile(r"(-?)P(?:(\d{1,8})D)?T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,12}(?:[.,]\d+)?)S)?")
NUMBER = r"^-?\d+(\.\d+)?$"
ERRORS = {
    "(NA)": "#N/A",
    "(Div0)": "#DIV/0!",
    "(Ref)": "#REF!",
    "(Name)": "#NAME?",
    "(Num)": "#NUM!",
    "(Null)": "#NULL!",
}
DAMAGE = (
    fastexcel.FastExcelError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    KeyError,
    RuntimeError,
    EOFError,
)
BLOCK_ROWS = 256  # turned into Python text at a time, since mostly only the head is wanted
MOST_ROWS_OF_NOTES = 30  # a guess: a longer sheet is data, not a cover page


class WorkbookGrid(Grid):
    format = "Excel"

    def __init__(self, path: Path, own_sheet: str | None, options: ReadOptions) -> None:
        super().__init__(Source(path, sheet=own_sheet), options)
        try:
            self._open(path)
            if sheet := own_sheet or options.sheet:
                self._load(self._named_sheet(sheet))
            else:
                self._load_first_with_data()
        except DAMAGE as error:
            cause = "it is damaged, has a password or is another kind of archive"
            cure = "Unpack it, or save it again as .xlsx or CSV."
            raise self.refusal(f"it cannot be opened as a workbook: {cause}. {cure}") from error
        self._settle_hidden_rows()

    def place(self, line: int) -> str:
        return f"sheet {quoted(self.sheet or '')}, line {line}"

    def rows(self) -> Generator[Row, None, None]:
        for start in range(0, self.height, BLOCK_ROWS):
            block = [column.slice(start, BLOCK_ROWS).to_pylist() for column in self.columns]
            for line, cells in enumerate(zip(*block, strict=True), start + 1):
                row = Row(line, list(map(clean, cells)))
                if any(row.cells):
                    yield row

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        body = [column.slice(header.body[0].line - 1) for column in self.columns]
        filled = _filled(body)
        last = pc.indices_nonzero(filled)[-LAST_ROWS:].to_pylist()
        self.last_rows = [[column[row].as_py() for column in body] for row in last]
        if len(header.cells) == 1:  # as in text, a gap in the only column is an empty label
            is_read = self.is_read[header.body[0].line - 1 :]
            yield self.tally([body[0][: last[-1] + 1].filter(is_read[: last[-1] + 1])])
        else:
            yield self.tally([body[column].filter(filled) for column in columns])

    def _open(self, path: Path) -> None:
        self._check_size(path.stat().st_size)
        content = path.read_bytes()  # given a path, fastexcel trusts the extension
        self.archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        outlines = []
        if self.archive:
            self._check_size(sum(member.file_size for member in self.archive.infolist()))
            if "content.xml" in self.archive.namelist():  # all of its sheets are loaded at once
                outlines = sheet_xml.ods_outlines(self.archive.read("content.xml"))
        for number, outline in enumerate(outlines, 1):
            self._check_area(outline, f"sheet {number}")
        self.book = fastexcel.read_excel(content)
        self.sheets = tuple(self.book.sheet_names)
        self.outlines = dict(zip(self.sheets, outlines, strict=False))

    def _check_size(self, size: int) -> None:
        if size > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_BYTES / 1e9:g} GB"
            raise self.refusal(f"the workbook unpacks to more than the limit of {limit}. Save it as CSV.")

    def _check_area(self, outline: Outline, sheet: str) -> None:
        """fastexcel takes memory for the whole rectangle, and aborts the process if there is none."""
        if outline.area > max(limits.SHEET_AREA, limits.AREA_PER_CELL * outline.cells):
            cause = f"{sheet} reaches as far as {outline.far_cells()}, over mostly empty cells"
            raise self.refusal(
                f"{cause}. Delete what lies outside the table, or copy the table to a new file."
            )

    def _prepare(self, name: str) -> Outline:
        """Makes the sheet safe to load."""
        if self.archive and (part := sheet_xml.sheet_parts(self.archive).get(name)):
            outline = sheet_xml.xlsx_outline(self.archive.read(part))
            self._check_area(outline, f"the sheet {quoted(name)}")
            if outline.has_new_errors:
                self.book = fastexcel.read_excel(sheet_xml.with_errors_as_text(self.archive, part))
            return outline
        return self.outlines.get(name, Outline())

    def _named_sheet(self, name: str) -> str:
        by_position = {str(position): sheet for position, sheet in enumerate(self.sheets, 1)}
        sheet_name = (by_position | {fold(sheet): sheet for sheet in self.sheets}).get(fold(name))
        if sheet_name is None:
            message = f"there is no sheet {quoted(name)}. Choose one of {listed(self.sheets)}."
            raise self.refusal(message, "sheet")
        return sheet_name

    def _load(self, name: str) -> None:
        self.sheet, self.outline = name, self._prepare(name)
        sheet = self._cells_as("string")
        self.visible = sheet.visible == "visible"
        cells, errors = sheet.to_arrow_with_errors()
        self.columns = [column.fill_null("") for column in cells.columns]
        self.height = cells.num_rows
        # Cells such as #DIV/0! arrive empty, and a cross-table would take them for 0.
        self._mend({fault.offset_position: _cell_of(fault.detail) for fault in _faults(errors)})
        if self._columns_with(NUMBER):
            numbers = self._cells_as("float").to_arrow().columns
            self.columns = list(map(_with_all_digits, self.columns, numbers))
        if early := self._columns_with(EARLY_MOMENT):
            self._restore_durations([sheet.selected_columns[at].absolute_index for at in early])
        self.columns = list(map(_with_standard_times, self.columns))
        if self.outline.merges and self.columns:
            self._fill_down(self.outline, first_column=sheet.selected_columns[0].absolute_index + 1)

    def _cells_as(
        self, kind: Literal["string", "float"], columns: list[int] | None = None
    ) -> fastexcel.ExcelSheet:
        return self.book.load_sheet(
            self.sheet or 0, header_row=None, skip_rows=0, dtypes=kind, use_columns=columns
        )

    def _columns_with(self, pattern: str) -> list[int]:
        matches = (pc.match_substring_regex(column, pattern) for column in self.columns)
        return [index for index, is_match in enumerate(matches) if is_match.true_count]

    def _mend(self, cells: dict[tuple[int, int], str]) -> None:
        """`cells` are by row and column."""
        mended = {column: self.columns[column].to_pylist() for column in {column for _, column in cells}}
        for (row, column), text in cells.items():
            mended[column][row] = text
        for column, texts in mended.items():
            self.columns[column] = pa.array(texts)

    def _restore_durations(self, columns: list[int]) -> None:
        durations = {}
        for fault in _faults(self._cells_as("float", columns).to_arrow_with_errors()[1]):
            if (days := EXCEL_DURATION.search(fault.detail)) and abs(float(days[1])) < timedelta.max.days:
                milliseconds = round(float(days[1]) * 86_400_000)  # Excel keeps no more
                durations[fault.offset_position] = label_of(timedelta(milliseconds=milliseconds))
        self._mend(durations)

    def _settle_hidden_rows(self) -> None:
        is_hidden = np.zeros(self.height, bool)
        for first, last in self.outline.hidden:
            is_hidden[first - 1 : last] = True
        self.is_read = ~(is_hidden & self.options.skip_hidden)
        if not (hidden := is_hidden.any() and _filled(self.columns).filter(is_hidden).true_count):
            return
        rows = counted(hidden, "hidden row")
        if self.options.skip_hidden:  # they are emptied, so that the others keep their numbers
            self.columns = [pc.if_else(self.is_read, column, "") for column in self.columns]
            self.note(f"left out {rows}.", "skip_hidden", severity="routine")
        else:
            self.note(f"counted {rows}. To count only what the sheet shows, skip hidden rows.", "skip_hidden")

    def _fill_down(self, outline: Outline, first_column: int) -> None:
        """A merged label holds for each of its rows. A number could be a count, unless it leads the row."""
        is_filled = np.array(_filled(self.columns))
        by_column: dict[int, list[tuple[int, int]]] = {}
        for column, first, last in outline.merges:
            if 0 <= column - first_column < len(self.columns) and 0 < first < min(last, len(is_filled)) + 1:
                by_column.setdefault(column - first_column, []).append((first - 1, last))
        for column, spans in by_column.items():
            leads = all(before in by_column for before in range(column))
            taken = np.arange(len(is_filled))
            for first, end in spans:
                if leads or not is_number(self.columns[column][first].as_py()):
                    taken[first:end][is_filled[first:end]] = first
            self.columns[column] = self.columns[column].take(taken)

    def _load_first_with_data(self) -> None:
        heights = {}
        for name in self.sheets:
            self._load(name)
            heights[name] = self.height if self.visible else 0
            if heights[name] > MOST_ROWS_OF_NOTES or (heights[name] and self._has_numbers_or_repeats()):
                break
        else:
            self._load(max(heights, key=heights.__getitem__))
        if others := [name for name in self.sheets if name != self.sheet]:
            self.note(f"read the sheet {self.sheet!r}. To read {listed(others)}, choose the sheet.", "sheet")

    def _has_numbers_or_repeats(self) -> bool:
        cells = [cell for row in self.rows() for cell in row.cells if cell]
        return len(set(cells)) < len(cells) or sum(map(is_number, cells)) > 1


def _faults(errors: fastexcel.CellErrors | None) -> list[fastexcel.CellError]:
    return errors.errors if errors else []


def _with_all_digits(texts: pa.Array, numbers: pa.Array) -> pa.Array:
    """fastexcel's text has nine decimals. It stands where it drops only a formula's rounding error."""
    written = pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, None).cast(pa.float64())
    is_cut = pc.greater(pc.abs(pc.subtract(written, numbers)), pc.multiply(pc.abs(numbers), 1e-14))
    return pc.coalesce(pc.if_else(is_cut, numbers, None).cast(pa.string()), texts)


def _filled(columns: list[pa.Array]) -> pa.Array:
    """For each row, whether it has any text."""
    return reduce(pc.or_, (pc.not_equal(pc.utf8_trim_whitespace(column), "") for column in columns))


def _with_standard_times(column: pa.Array) -> pa.Array:
    is_moment = pc.match_substring_regex(column, MOMENT)
    moments = pa.array(map(standard, column.filter(is_moment).to_pylist()), column.type)
    return pc.replace_with_mask(column, is_moment, moments) if len(moments) else column


def _cell_of(fault: str) -> str:
    """fastexcel reports an OpenDocument time as a fault too."""
    if duration := ODS_DURATION.search(fault):
        days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in duration.groups("0")[1:])
        length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        return label_of(-length if duration[1] else length)
    return next((ERRORS[key] for key in ERRORS if key in fault), "#VALUE!")
