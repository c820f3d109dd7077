"""Lines of numbers as people type or paste them, each perhaps after a label."""

import re
from pathlib import Path
from typing import NamedTuple

from explorer.common import InputError
from explorer.common.words import named
from explorer.tables import numbers
from explorer.tables.formats.decoding import utf8_pieces
from explorer.tables.formats.opening import opened
from explorer.tables.source import ReadOptions, Source

MOST_CHARACTERS = 20_000_000  # a million categories, each with a short label
CURE = "Write numbers such as 0.25, 25%, 1/4 or 250, with any label before its number."
_DECIMAL_COMMA = re.compile(r"0,\d+%?|\d+,\d+%")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Line(NamedTuple):
    label: str
    values: list[float]


def text_of(path: Path) -> str:
    """A text file in any encoding as it stands, or the cells of a workbook between tabs."""
    from explorer.tables.formats.delimited import DelimitedGrid  # pyarrow would slow the start

    with opened(Source(path), ReadOptions()) as grid:
        if isinstance(grid, DelimitedGrid):
            pieces = utf8_pieces(grid, grid.is_gzip)
        else:
            pieces = (("\t".join(row.cells) + "\n").encode() for row in grid.rows())
        content = bytearray()
        try:
            for piece in pieces:
                content += piece
                if len(content) > MOST_CHARACTERS:
                    raise grid.refusal("this is too large for a list of probabilities. Choose another file.")
        except UnicodeError as error:
            raise grid.refusal("its text cannot be decoded. Save it as UTF-8.") from error
    return content.decode()


def read_lines(text: str) -> list[Line]:
    """Blank lines are dropped, and a line of words alone has no values."""
    text = re.sub(r"\]\s*,?\s*\[", "\n", text)  # between the rows of a nested list
    text = re.sub(r"""[][(){}"]|(?<!\w)'|'(?!\w)""", "", text)
    text = re.sub(r"(?<=\d) +(?=%)|(?<=\d) +(?=/)|(?<=/) +(?=\d)", "", text)
    separators = r"[\t;:=]|,(?!\d)|(?<!\d),"
    if not _has_commas_in_numbers(text):
        separators += "|,"
    rows = [[cell.strip() for cell in re.split(separators, line)] for line in text.splitlines()]
    words = (numbers.without_percent(word) for row in rows for cell in row for word in cell.split())
    decimal = numbers.evident_decimal(words)[0] or "."
    return [line for row in rows if any(row) for line in _lines(list(filter(None, row)), decimal)]


def _has_commas_in_numbers(text: str) -> bool:
    """As in “0,25 0,75” or “1,200, 3,400”, and not in “10,20” or “yes,10,200”."""
    marked = [word.rstrip(",") for word in text.split() if "," in word.rstrip(",")]
    if re.search(r"[\t;]", text) or all(map(_DECIMAL_COMMA.fullmatch, marked)):
        return True
    return bool(re.search(r"\S +\d", text)) and all(map(_THOUSANDS.fullmatch, marked))


def _lines(cells: list[str], decimal: str) -> list[Line]:
    """Several for “yes 0.3, no 0.7”."""
    if len(cells) > 1 and all(_value(cell.split()[0], decimal) is None for cell in cells):
        names = [cell.rstrip("0123456789") for cell in cells]
        if len(set(names)) < len(names):  # titles such as “Lab 1” and “Lab 2”
            return [Line(" ".join(cells), [])]
    words = [word for cell in cells for word in cell.split()]
    values = [_value(word, decimal) for word in words]
    first = cells[0].split()
    if len(cells) > 1 and None in values[: len(first)] and None not in values[len(first) :]:
        values[: len(first)] = [None] * len(first)  # a label with a number in it, such as “Group 1”
    lines = [Line("", [])]
    for word, value in zip(words, values, strict=True):
        if value is not None:
            lines[-1].values.append(value)
        elif lines[-1].values:
            lines.append(Line(word, []))
        else:
            lines[-1] = Line(f"{lines[-1].label} {word}".lstrip(), [])
    if len(lines) > 1 and not all(line.label and len(line.values) == 1 for line in lines):
        raise no_number(lines[1].label)
    return lines


def no_number(text: str) -> InputError:
    return InputError(f"{named(text)} is no number. {CURE}")


def _value(word: str, decimal: str) -> float | None:
    parts = [numbers.parse(part, decimal) for part in numbers.without_percent(word).split("/")]
    known = [float(part) for part in parts if part is not None]
    if len(known) != len(parts) or len(parts) > 2:
        return None
    above, below = (*known, 1.0)[:2]
    if not (below > 0 and 0 <= above / below < 1e300):
        raise InputError(f"{named(word)} cannot be a probability or a count. Give a number of 0 or more.")
    return above / below / (100 if word.endswith("%") else 1)
