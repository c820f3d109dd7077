"""The rules and footers that database clients, Markdown and publishers put around a table of text."""

import re
from collections.abc import Iterable, Iterator

from explorer.common.words import listed
from explorer.tables.formats.grid import Grid

RULE = re.compile(r"(?=.*[-=]{3})[-=+:|,;\s]+")  # "+++" is a grade
FOOTER = re.compile(
    r"(\(\d[\d,]* rows?(\(s\))?( affected)?\)"  # PostgreSQL, SQL Server
    r"|\d[\d,]* (rows?|record\(s\)) (in set|selected|returned|fetched|affected)\b.*"  # MySQL, Oracle, Db2
    r"|(Completion time|Elapsed): \d[^,;|\t]*|Time: [\d.,]+ ms( \(.*\))?"
    r"|\[\d+ rows x \d+ columns\]|(Name: .*, )?dtype: \w+"  # pandas
    r"|\+[-=]{3}[-=+]*\+|[-=]{8}[-=+ ]*)[,;]*"
)
FOOTER_OR_REMARK = re.compile(
    rf'{FOOTER.pattern}|((Source|Note|Quelle)s?: [^,;|\t]*|"(Source|Note|Quelle)s?: [^"]*")[,;]*'
)
DELIMITER = re.compile(rb"[,;|\t]")
FOOTER_BYTES = 2**14  # has room for the rule under a wide table


def without_footer(blocks: Iterable[bytes], grid: Grid) -> Iterator[bytes]:
    """Each block is whole lines. What looks like a footer is held back until more lines follow it."""
    held, has_columns = b"", False
    for block in blocks:
        data = held + block
        cut = _footer_start(data, FOOTER_OR_REMARK)
        has_columns = has_columns or bool(DELIMITER.search(data, max(cut - FOOTER_BYTES, 0), cut))
        if not has_columns:  # then "Source: web" can as well be a label
            cut = _footer_start(data, FOOTER)
        held = data[cut:]
        yield data[:cut]
    if lines := [line.strip() for line in held.decode().splitlines() if line.strip()]:
        grid.note(f"skipped {listed(lines, 3)} under the data.", severity="routine")


def _footer_start(data: bytes, footer: re.Pattern[str]) -> int:
    """With the blank lines over it."""
    cut = start = len(data)
    for line in reversed(data[-FOOTER_BYTES:].splitlines(keepends=True)):
        start -= len(line)
        text = line.decode(errors="replace").strip()
        if text and not footer.fullmatch(text):
            break
        if text or cut < len(data):
            cut = start
    return cut
