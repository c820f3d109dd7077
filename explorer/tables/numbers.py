"""Numbers as people write them, with either decimal mark and any separator of thousands."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

GROUPING = {".": ",", ",": "."}
ROUNDING = 0.01  # how far rounded shares may sum from their total


def _pattern(decimal: str) -> re.Pattern[str]:
    mark, group = re.escape(decimal), f"[{GROUPING[decimal]} '’]"
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+"
    if decimal == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # India's 12,34,567
    plain = rf"(?:\d+(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d{{1,3}})?"
    return re.compile(rf"[-+]?(?:{plain}|(?:{grouped})(?:{mark}\d*)?)", re.ASCII)


PATTERNS = {decimal: _pattern(decimal) for decimal in GROUPING}


def parse(text: str, decimal: str) -> Decimal | None:
    if text.isascii() and text.isdecimal():
        return Decimal(text)
    if not text.isascii() and "No" in map(unicodedata.category, text):
        return None  # NFKC would make a digit of the footnote's mark in 12¹
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not PATTERNS[decimal].fullmatch(text):
        return None
    return Decimal(re.sub(f"[{GROUPING[decimal]} '’]", "", text).replace(",", "."))


def without_percent(text: str) -> str:
    return text.removesuffix("%").rstrip()


def is_number(text: str) -> bool:
    if text[-1:].isalpha():  # spares most words the patterns
        return False
    return text.isdecimal() or any(parse(without_percent(text), mark) is not None for mark in GROUPING)


def is_fractional(text: str) -> bool:
    """True of a number that is whole under neither decimal mark."""
    values = [value for mark in GROUPING if (value := parse(text, mark)) is not None]
    return bool(values) and all(value != value.to_integral_value() for value in values)


def evident_decimal(texts: Iterable[str]) -> tuple[str | None, list[str]]:
    """The decimal mark that the texts themselves show, and those texts whose value depends on it."""
    marked = [text for text in texts if "." in text or "," in text]
    possible = [(text, [mark for mark in GROUPING if parse(text, mark) is not None]) for text in marked]
    votes = [marks[0] for _, marks in possible if len(marks) == 1]
    two_way = [text for text, marks in possible if len(marks) == 2]
    return (max(GROUPING, key=votes.count) if votes else None), two_way
