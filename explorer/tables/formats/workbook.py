"""One sheet of an Excel or OpenDocument workbook. It is held in memory whole."""

import zipfile
from collections.abc import Generator, Sequence
from functools import reduce
from pathlib import Path

import fastexcel
import pyarrow as pa
import pyarrow.compute as pc

from explorer.common.labels import clean
from explorer.common.words import listed, quoted
from explorer.tables import limits
from explorer.tables.formats.grid import Grid, Header, Row, count_distinct
from explorer.tables.labels import fold
from explorer.tables.numbers import is_number
from explorer.tables.source import ReadOptions, Source

# fastexcel writes a date with a time of midnight, and a time of day with the workbook's day zero.
DATE_OR_TIME = r"^(?:1899-12-31 (\d\d:\d\d:\d\d)|(\d{4}-\d\d-\d\d) 00:00:00|1904-01-01 (\d\d:\d\d:\d\d))$"
ERRORS = {"(NA)": "#N/A", "(Div0)": "#DIV/0!", "(Ref)": "#REF!", "(Name)": "#NAME?", "(Num)": "#NUM!"}
BLOCK_ROWS = 256  # turned into Python text at a time, since mostly only the head is wanted
MOST_ROWS_OF_NOTES = 30  # a guess: a longer sheet is data, not a cover page


class WorkbookGrid(Grid):
    format = "Excel"

    def __init__(self, path: Path, options: ReadOptions, all_digits: bool) -> None:
        super().__init__(Source(path), options)
        try:
            self._check_size(path)
            self.book = fastexcel.read_excel(path.read_bytes())  # given a path, it trusts the extension
            self.sheets = tuple(self.book.sheet_names)
            if options.sheet:
                self._load(self._named_sheet(options.sheet))
            else:
                self._load_first_with_data()
            if all_digits:
                self._restore_digits()
        except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
            cause = "it is damaged, has a password or is another kind of archive"
            cure = "Unpack it, or save it again as .xlsx or CSV."
            raise self.refusal(f"it cannot be opened as a workbook: {cause}. {cure}") from error

    def place(self, line: int) -> str:
        return f"sheet {quoted(self.sheet or '')}, line {line}"

    def rows(self) -> Generator[Row, None, None]:
        for start in range(0, len(self.columns[0]) if self.columns else 0, BLOCK_ROWS):
            block = [column.slice(start, BLOCK_ROWS).to_pylist() for column in self.columns]
            for line, cells in enumerate(zip(*block, strict=True), start + 1):
                row = Row(line, list(map(clean, cells)))
                if any(row.cells):
                    yield row

    def tallies(self, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
        body = [column.slice(header.body[0].line - 1) for column in self.columns]
        filled = reduce(pc.or_, (pc.not_equal(pc.utf8_trim_whitespace(column), "") for column in body))
        last = pc.indices_nonzero(filled)[-1].as_py()
        self.last_cells = [column[last].as_py() for column in body]
        if len(header.cells) == 1:  # as in text, a gap in the only column is an empty label
            yield count_distinct([body[0].slice(0, last + 1)])
        else:
            yield count_distinct([body[column].filter(filled) for column in columns])

    def _check_size(self, path: Path) -> None:
        size = path.stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_BYTES / 1e9:g} GB"
            raise self.refusal(f"the workbook unpacks to more than the limit of {limit}. Save it as CSV.")

    def _named_sheet(self, name: str) -> str:
        by_position = {str(position): sheet for position, sheet in enumerate(self.sheets, 1)}
        sheet_name = (by_position | {fold(sheet): sheet for sheet in self.sheets}).get(fold(name))
        if sheet_name is None:
            message = f"there is no sheet {quoted(name)}. Choose one of {listed(self.sheets)}."
            raise self.refusal(message, "sheet")
        return sheet_name

    def _load(self, name: str) -> None:
        sheet = self.book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        self.sheet, self.visible = name, sheet.visible == "visible"
        cells, errors = sheet.to_arrow_with_errors()
        filled = (column.fill_null("") for column in cells.columns)
        self.columns = [pc.replace_substring_regex(column, DATE_OR_TIME, r"\1\2\3") for column in filled]
        # Cells such as #DIV/0! arrive empty, and a cross-table would take them for 0.
        faults = errors.errors if errors else []
        mended = {at: self.columns[at].to_pylist() for at in {fault.offset_position[1] for fault in faults}}
        for fault in faults:
            row, column = fault.offset_position
            mended[column][row] = next((ERRORS[key] for key in ERRORS if key in fault.detail), "#VALUE!")
        for column, texts in mended.items():
            self.columns[column] = pa.array(texts)

    def _load_first_with_data(self) -> None:
        heights = {}
        for name in self.sheets:
            self._load(name)
            heights[name] = len(self.columns[0]) if self.columns and self.visible else 0
            if heights[name] > MOST_ROWS_OF_NOTES or (heights[name] and self._has_numbers_or_repeats()):
                break
        else:
            self._load(max(heights, key=heights.__getitem__))
        if others := [name for name in self.sheets if name != self.sheet]:
            self.note(f"read the sheet {self.sheet!r}. To read {listed(others)}, choose the sheet.", "sheet")

    def _has_numbers_or_repeats(self) -> bool:
        cells = [cell for row in self.rows() for cell in row.cells if cell]
        return len(set(cells)) < len(cells) or sum(map(is_number, cells)) > 1

    def _restore_digits(self) -> None:
        """fastexcel's text has nine decimals, which would turn a small probability into 0."""
        numbers = self.book.load_sheet(self.sheet or 0, header_row=None, skip_rows=0, dtypes="float")
        for index, values in enumerate(numbers.to_arrow().columns):
            texts = self.columns[index]
            written = pc.if_else(pc.match_substring_regex(texts, r"^\d+(\.\d+)?$"), texts, None)
            rounded = pc.not_equal(written.cast(pa.float64()), values).fill_null(False)
            self.columns[index] = pc.if_else(rounded, values.cast(pa.string()), texts)
