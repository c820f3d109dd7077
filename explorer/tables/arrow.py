"""pyarrow as `pa` and `pc`, each imported on first use, since it would slow every start of the program."""

from __future__ import annotations

import re
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any


class _OnFirstUse:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.compute as pc
else:
    pa, pc = _OnFirstUse("pyarrow"), _OnFirstUse("pyarrow.compute")


def cells_of(texts: Sequence[str]) -> pa.Array:
    return pa.array(texts, pa.string())


def texts_like(cells: pa.Array, words: re.Pattern[str]) -> list[str]:
    """The cells that match in full, in any letter case. Fast, for there may be millions."""
    is_like = pc.match_substring_regex(cells, f"^(?:{words.pattern})$", ignore_case=True)
    return cells.filter(is_like).to_pylist()
