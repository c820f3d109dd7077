"""Tell what separates the cells."""

import re
from collections import Counter

from explorer.tables.formats.csv_parser import split
from explorer.tables.formats.furniture import RULE
from explorer.tables.formats.grid import Grid
from explorer.tables.numbers import is_number

CANDIDATES = "\t;,|"  # a tie goes to the earlier: commas also stand inside cells
NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|"}
DECLARATION = re.compile(r'"?sep=(.?)"?', re.I)
SPACED_CELLS = re.compile(r'("[^"]*"|[-+.\w]+)( ("[^"]*"|[-+.\w]+))+')
SPACED_RULE = re.compile(r" *-{2,}( +-+)+ *")
SNIFFED_LINES = 200  # enough for the rows to outvote any titles


def chosen_delimiter(choice: str, grid: Grid) -> str:
    delimiter = NAMES.get(choice.lower(), choice)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        message = f"the delimiter is one character, 'tab' or 'space', not {choice!r}."
        raise grid.refusal(message, "delimiter")
    return delimiter


def likely_delimiter(start: bytes, grid: Grid, default: str) -> str:
    lines = [line.decode() for line in start.splitlines()[:SNIFFED_LINES] if line.strip()]
    if lines and (declared := DECLARATION.fullmatch(lines[0])) and declared[1] in set(CANDIDATES):
        return declared[1]
    if _is_from_r(lines) or any(map(SPACED_RULE.fullmatch, lines[1:2])):
        return " "
    lines = [line for line in lines if not RULE.fullmatch(line)]
    agreeing = {delimiter: _agreeing_lines(lines, delimiter) for delimiter in CANDIDATES}
    best = max(agreeing, key=agreeing.__getitem__)
    if agreeing[best] <= len(lines) / 4:
        return " " if _is_spaced_list(lines) else default
    # A title or a ragged line must not hand the choice to the commas of "a;0,5".
    best = next(mark for mark in CANDIDATES if agreeing[mark] >= 0.7 * agreeing[best])
    if _joins_answers(lines, best):
        cure = "If it separates columns, choose it as the delimiter."
        grid.note(f"read as one column, with {best!r} inside its labels. {cure}", "delimiter")
        return min(CANDIDATES, key=agreeing.__getitem__)
    return best


def _is_from_r(lines: list[str]) -> bool:
    """write.table quotes its text, and puts single spaces between cells."""
    return len(lines) > 1 and lines[0].startswith('"') and all(map(SPACED_CELLS.fullmatch, lines[1:]))


def _joins_answers(lines: list[str], delimiter: str) -> bool:
    """As a form saves ticked boxes: under one title, "Tea" stands both alone and in "Tea;Coffee"."""
    title, *rows = ([cell.strip() for cell in cells] for cells in split(lines, delimiter))
    alone = {cells[0] for cells in rows if len(cells) == 1}
    joined = {cell for cells in rows[1:] if len(cells) > 1 for cell in cells}
    is_answers = not any(map(is_number, joined)) and not alone.isdisjoint(joined)
    return len(title) == 1 and is_answers and set(rows[0]) <= alone | joined


def _agreeing_lines(lines: list[str], delimiter: str) -> int:
    widths = Counter(len(cells) for cells in split(lines, delimiter) if len(cells) > 1)
    return max(widths.values(), default=0)


def _is_spaced_list(lines: list[str]) -> bool:
    """Typed lists such as "heads 52", whose lines all differ, unlike those of observations."""
    words = [line.split() for line in lines]
    if len(words) > 2 and len(words[0]) == 1 and len({cells[0] for cells in words}) == len(words):
        words = words[1:]  # pandas prints a name over its counts
    if len(words) < 2 or len(set(lines)) < len(lines) or min(map(len, words)) < 2:
        return False
    return any(all(is_number(cells[end]) for cells in words[1:]) for end in (0, -1))
