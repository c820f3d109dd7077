"""A statement on the left, and its pictures on the right."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.charts.chart import Axis, Chart, Entry, Listing

COLUMNS = 5  # of twelve, for the statement


def stated(title: str, entries: Sequence[Entry], pictures: Sequence[Chart]) -> tuple[Chart, ...]:
    blank, height = Axis("", 0, 1, ticks=()), 12 // len(pictures)
    statement = Chart(title, blank, blank, (Listing(tuple(entries), None),), cell=(0, 0, 12, COLUMNS))
    placed = (
        replace(each, cell=(i * height, COLUMNS, height, 12 - COLUMNS)) for i, each in enumerate(pictures)
    )
    return statement, *placed
