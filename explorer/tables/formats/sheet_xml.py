"""What fastexcel does not tell of a workbook's XML: its far cells, merged cells and hidden rows."""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from functools import reduce
from xml.etree import ElementTree

FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^<>]*>\s*<(?:\w+:)?(?:v|is|f)\b')
MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')
HIDDEN_ROW = re.compile(rb'''row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="(\d+)"''')
ODS_HIDDEN = re.compile(rb'visibility="(collapse|filter)"')
NEW_ERROR = re.compile(rb"v>#(?!DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")  # such as #SPILL!
ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^>]*)>")
ODS_NUMBER = re.compile(rb'number-(rows-repeated|columns-repeated|rows-spanned)="(\d{1,18})"')


@dataclass
class Outline:
    """Rows and columns count from 1."""

    cells: int = 0  # that the XML lists with a value
    lowest: tuple[int, int] = (0, 0)  # the row and column of the cell furthest down
    rightmost: tuple[int, int] = (0, 0)
    merges: list[tuple[int, int, int]] = field(default_factory=list)  # column, first row and last row
    hidden: list[tuple[int, int]] = field(default_factory=list)  # first row and last row
    has_new_errors: bool = False

    @property
    def area(self) -> int:
        return self.lowest[0] * self.rightmost[1]

    def far_cells(self) -> str:
        return " and ".join(dict.fromkeys(_cell_name(*cell) for cell in (self.lowest, self.rightmost)))


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The member that holds each sheet of an .xlsx file. Empty for other workbooks."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    members = {f"/{name.lower()}": name for name in archive.namelist()}
    return {
        sheet.get("name", ""): members[target]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and (target := targets.get(link, "").lower()) in members
    }


def xlsx_outline(xml: bytes) -> Outline:
    last_rows: dict[bytes, bytes] = {}  # by column; rows are listed in order
    cells = 0
    for cell in FILLED_CELL.finditer(xml):
        last_rows[cell[1]] = cell[2]
        cells += 1
    ends = [(int(row), _column_number(column)) for column, row in last_rows.items()] or [(0, 0)]
    merges = [(_column_number(column), int(first), int(last)) for column, first, last in MERGE.findall(xml)]
    hidden = [(int(row), int(row)) for row in HIDDEN_ROW.findall(xml)]
    has_new_errors = b't="e"' in xml and bool(NEW_ERROR.search(xml))
    return Outline(cells, max(ends), max(ends, key=lambda end: end[1]), merges, hidden, has_new_errors)


def ods_outlines(xml: bytes) -> list[Outline]:
    """One for each sheet. OpenDocument gives no addresses, but repeats its rows and cells."""
    outlines, outline = [], Outline()
    top = bottom = column = 0
    for tag in ODS_TAG.finditer(xml):
        name, attributes = tag.groups()
        numbers = dict(ODS_NUMBER.findall(attributes)) if b"number-" in attributes else {}
        if name == b"table":
            outline, bottom = Outline(), 0
            outlines.append(outline)
        elif name == b"table-row":
            top, bottom, column = bottom + 1, bottom + int(numbers.get(b"rows-repeated", 1)), 0
            if ODS_HIDDEN.search(attributes):
                outline.hidden.append((top, bottom))
        else:
            column += int(numbers.get(b"columns-repeated", 1))
            if b"value" in attributes:
                outline.cells += 1
                outline.lowest = bottom, column
                if column >= outline.rightmost[1]:
                    outline.rightmost = bottom, column
                if b"rows-spanned" in numbers:
                    outline.merges.append((column, top, top + int(numbers[b"rows-spanned"]) - 1))
    return outlines


def with_errors_as_text(archive: zipfile.ZipFile, part: str) -> bytes:
    """A copy of the workbook, since one error value that fastexcel does not know fails its whole sheet."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name in set(archive.namelist()):
            data = archive.read(name)
            written.writestr(name, data.replace(b' t="e"', b' t="str"') if name == part else data)
    return copy.getvalue()


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _cell_name(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
