"""The reading keywords that `analyse` and `compare` share."""

from collections.abc import Collection, Sequence
from os import PathLike
from typing import Any

from explorer.common import InputError
from explorer.tables.source import Source


def check_keywords(keywords: Collection[str], allowed: Collection[str]) -> None:
    for name in keywords:
        if name not in allowed:
            raise InputError(f"There is no keyword {name!r}. Choose from: {', '.join(allowed)}.", name)


def with_sheets(data: Sequence[Any], sheet: Any) -> tuple[Sequence[Any], Any]:
    """The data and the sheet for all of it. Several sheets make a source each, of one file or of as many."""
    sheets = sheet if isinstance(sheet, list | tuple) else [sheet]
    if len(sheets) < 2:
        return data, sheets[0] if sheets else None
    paths = [*data] * len(sheets) if len(data) == 1 else data
    if len(paths) != len(sheets) or not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError(
            f"{len(sheets)} sheets need one workbook, or one each. Give that, or one sheet.", "sheet"
        )
    return [Source(path, sheet=str(name)) for path, name in zip(paths, sheets, strict=True)], None
