"""Tell what separates the cells."""

import re
from collections import Counter

from explorer.tables.formats.csv_parser import split
from explorer.tables.formats.grid import Grid
from explorer.tables.numbers import is_number

CANDIDATES = "\t;,|"  # a tie goes to the earlier: commas also stand inside cells
NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}
DECLARATION = re.compile(r'"?sep=(.?)"?', re.I)
SNIFFED_LINES = 200  # enough for the rows to outvote any titles


def chosen_delimiter(choice: str, grid: Grid) -> str:
    delimiter = NAMES.get(choice.lower(), choice)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        message = f"the delimiter is one character, 'tab' or 'space', not {choice!r}."
        raise grid.refusal(message, "delimiter")
    return delimiter


def likely_delimiter(start: bytes, default: str) -> str:
    lines = [line.decode() for line in start.splitlines()[:SNIFFED_LINES] if line.strip()]
    if lines and (declared := DECLARATION.fullmatch(lines[0])) and declared[1] in set(CANDIDATES):
        return declared[1]
    agreeing = {delimiter: _agreeing_lines(lines, delimiter) for delimiter in CANDIDATES}
    best = max(agreeing, key=agreeing.__getitem__)
    if agreeing[best] > len(lines) / 4:
        # A title or a ragged line must not hand the choice to the commas of "a;0,5".
        return next(mark for mark in CANDIDATES if agreeing[mark] >= 0.7 * agreeing[best])
    return " " if _is_spaced_list(lines) else default


def _agreeing_lines(lines: list[str], delimiter: str) -> int:
    widths = Counter(len(cells) for cells in split(lines, delimiter) if len(cells) > 1)
    return max(widths.values(), default=0)


def _is_spaced_list(lines: list[str]) -> bool:
    """Typed lists such as "heads 52", whose lines all differ, unlike those of observations."""
    words = [line.split() for line in lines]
    if len(words) < 2 or len(set(lines)) < len(lines) or min(map(len, words)) < 2:
        return False
    return any(all(is_number(cells[end]) for cells in words[1:]) for end in (0, -1))
