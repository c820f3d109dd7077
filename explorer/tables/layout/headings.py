"""Headers that are more or less than one full row: stacked, one cell short, or with more rows under them."""

import re
from dataclasses import replace
from itertools import takewhile

from explorer.tables.formats.furniture import RULE
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.labels import MISSING_CODE
from explorer.tables.layout.columns import REMARK_NAME, mostly_numbers
from explorer.tables.notation import is_amount
from explorer.tables.numbers import is_number

UNIT = re.compile(r"[(\[].*[)\]]|-*")
RECORD = re.compile(r'\{".*\}')  # Qualtrics ends its headings with a row of {"ImportId": …}
ANSWER_KINDS = {"Response", "Open-Ended Response", "Other (please specify)"}  # SurveyMonkey's
MOST_HEADINGS = 3
FEWEST_TELLING_ROWS = 20  # under fewer, a row is often unlike the others by chance


def stacked_header(head: list[Row]) -> Header | None:
    """pandas writes a row for each level of the columns, and then one with only the names of the index."""
    if len(head) < 3 or len({len(row.cells) for row in head}) > 1:
        return None
    width = max((column + 1 for column, cell in enumerate(head[-1].cells) if is_number(cell)), default=0)
    if width < len(head[0].cells) and any(map(REMARK_NAME.fullmatch, head[0].cells[width:])):
        header = stacked_header([Row(row.line, row.cells[:width]) for row in head])
        if header is None:
            return None
        return replace(header, cells=header.cells + head[0].cells[width:], body=head[-len(header.body) :])
    top, width = head[0], len(head[0].cells)
    for depth, row in enumerate(head[2 : min(MOST_HEADINGS + 1, len(head) - 1)], 2):
        left = len(row.filled)
        if row.filled != list(range(left)) or left == width or not _has_numbers(head[depth + 1 :], left):
            continue
        spans = top.cell(left) and len(set(top.cells[left:]) - {""}) < width - left
        if spans or not (top.cell(0) or head[1].cell(0)):
            return _joined(head[:depth], row.cells[:left], head[depth + 1 :], depth)
    depth = len(list(takewhile(spans_all, head[: min(MOST_HEADINGS, len(head) - 2)])))  # an unnamed index
    if depth and len(set(head[depth].cells[1:])) == width - 1 and _has_numbers(head[depth + 1 :], 1):
        return _joined(head[: depth + 1], [""], head[depth + 1 :], depth)
    return None


def survey_header(head: list[Row]) -> Header | None:
    """SurveyMonkey writes under each question the kind of its answers, or the names of its parts."""
    if len(head) < 3 or any(map(is_number, head[0].cells)):
        return None
    questions, parts, *body = head
    kinds = [at for at in parts.filled if parts.cells[at] in ANSWER_KINDS]
    # In a trial, "Response" is an outcome, beside "No response".
    is_answer = any("response" in row.cell(at).lower().split()[-1:] for at in kinds for row in body)
    is_bare = len(kinds) == len(parts.filled) or not parts.cell(0)  # nothing stands under the respondent's ID
    if not any(parts.cells[at].endswith("Response") for at in kinds) or is_answer or not is_bare:
        return None
    spread = _filled_across([questions.cell(at) for at in range(len(parts.cells))])
    titles = [
        questions.cell(at) or ", ".join(filter(None, (spread[at], part)))
        for at, part in enumerate(parts.cells)
    ]
    return Header(questions.line, titles + questions.cells[len(titles) :], body, 1)


def spans_all(row: Row) -> bool:
    """Whether one word stands in every column but the first."""
    name = row.cell(1)
    return (
        len(row.cells) > 2
        and set(row.cells[1:]) == {name}
        and name not in ("", row.cell(0))
        and not is_number(name)
    )


def _filled_across(cells: list[str]) -> list[str]:
    """A merged heading stands only over its first column."""
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def _has_numbers(rows: list[Row], left: int) -> bool:
    return mostly_numbers([cell for row in rows for cell in row.cells[left:]])


def _joined(levels: list[Row], index_names: list[str], body: list[Row], skipped: int) -> Header:
    """A level that is the same over every column only names what was counted."""
    left, last = len(index_names), levels[-1]
    upper = [_filled_across(row.cells[left:]) for row in levels[:-1]]
    varied = [cells for cells in (*upper, last.cells[left:]) if len(set(cells)) > 1] or [last.cells[left:]]
    titles = [", ".join(filter(None, parts)) for parts in zip(*varied, strict=True)]
    variable = last.cell(left - 1) or last.cell(0)
    above = Row(last.line, [*[""] * left, variable]) if variable and len(varied) == 1 else None
    return Header(last.line, [*index_names, *titles], body, skipped, above=above)


def lacks_corner(grid: Grid, row: Row, body: list[Row]) -> bool:
    """R's write.table gives the row names no heading. With commas, "a,1,234" could also be a thousand."""
    names = [other.cell(0) for other in body]
    if {len(other.cells) for other in body} != {len(row.cells) + 1} or len(set(names)) < len(names):
        return False
    is_numbered = len(names) > MOST_HEADINGS and names == [str(at + 1) for at in range(len(names))]
    is_plain = grid.delimiter != "," or grid.starts_with_quote or is_numbered
    return is_plain and all(row.cells) and any(other.cells[-1] for other in body)


def plain_headings(body: list[Row]) -> int:
    """How many of the rows under a header cannot be data: a rule, units, or all down to a row of records."""
    for index, row in enumerate(body[: min(MOST_HEADINGS, len(body) - 1)]):
        if _is_records(row) and not _is_records(body[index + 1]):
            return index + 1
    return int(len(body) > 1 and _is_units_or_rule(body[0]) and not any(map(_is_units_or_rule, body[1:])))


def _is_records(row: Row) -> bool:
    return bool(row.filled) and all(RECORD.fullmatch(row.cells[column]) for column in row.filled)


def _is_units_or_rule(row: Row) -> bool:
    is_rule = RULE.fullmatch("".join(row.cells)) or (row.cell(1) and RULE.fullmatch("".join(row.cells[:2])))
    return bool(is_rule) or (len(row.cells) > 1 and all(map(UNIT.fullmatch, row.cells)))


def is_second_heading(row: Row, below: list[Row]) -> bool | None:
    """Questions or units: no cell recurs, and one asks or stands over numbers. None if in doubt."""
    pairs = [
        (row.cells[at], [other.cell(at) for other in below]) for at in row.filled if row.cells[at] != "-"
    ]
    is_one_unit = spans_all(row) and not row.cell(0)  # as in ",cups,cups,cups"
    if (len(below) < 2 and not is_one_unit) or not pairs:
        return False
    if any(is_amount(cell) or MISSING_CODE.fullmatch(cell) or cell in column for cell, column in pairs):
        return False
    over_numbers = sum(mostly_numbers(column, is_amount) for _, column in pairs) if len(row.cells) > 1 else 0
    asks = any(cell.endswith("?") and not any("?" in other for other in column) for cell, column in pairs)
    answers_repeat = any(len(set(column)) <= len(column) / 4 for _, column in pairs)
    if len(below) < FEWEST_TELLING_ROWS and over_numbers < len(pairs):
        are_observations = any(
            not mostly_numbers(cells) and len(set(cells)) < len(cells) for _, cells in pairs
        )
        return (asks and len(row.cells) > 1) or (None if over_numbers and are_observations else False)
    return over_numbers == len(pairs) or ((over_numbers > 0 or asks) and answers_repeat)
