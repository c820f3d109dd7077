"""Lets a reader watch a statistic's own computation. Unless someone is recording, a note costs nothing."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Notes = dict[str, list[Any]]  # all the values that were noted under each name, in order
_notes: ContextVar[Notes | None] = ContextVar("notes", default=None)


def note(**values: Any) -> None:
    """The values must not be changed afterwards."""
    if (notes := _notes.get()) is not None:
        for name, value in values.items():
            notes[name].append(value)


@contextmanager
def recording() -> Iterator[Notes]:
    notes: Notes = defaultdict(list)
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)
