"""What the readers return. All of it is frozen and can cross a process boundary."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.common import Ints, Note
from explorer.tables.coding.coding import Coding


@dataclass(frozen=True)
class Reading:
    """What was understood of one source. `rows` and `left_out` count observations, not lines."""

    name: str
    format: str
    sheet: str | None
    header_line: int  # 0 for none
    shape: str
    columns: tuple[str, ...]
    count_column: str | None
    group_column: str | None
    rows: int
    left_out: int
    analysed: tuple[str, ...] = ()  # the names of its variables and of any groups, whatever its shape


@dataclass(frozen=True, eq=False)
class Dataset:
    """Counts by label.

    `codings` has one entry per variable, shared by the samples. `counts` has one entry per sample:
    an int64 array aligned with `labels[0]` or, for two variables, a `scipy.sparse.coo_array`.
    """

    codings: tuple[Coding, ...]
    counts: tuple[Any, ...]
    sample_names: tuple[str, ...]
    readings: tuple[Reading, ...]
    notes: tuple[Note, ...]
    expected: "Reference | None" = None  # from a column beside the counts

    @property
    def labels(self) -> tuple[tuple[str, ...], ...]:
        return tuple(coding.labels for coding in self.codings)

    @property
    def variable_names(self) -> tuple[str, ...]:
        return tuple(coding.name for coding in self.codings)

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(int(sample.sum()) for sample in self.counts)

    def margins(self) -> list[Ints]:
        """For each variable, its labels' rows: samples × labels."""
        if len(self.labels) == 1:
            return [np.stack(self.counts)]
        return [self.counts[0].sum(axis=other)[None] for other in (1, 0)]


@dataclass(frozen=True)
class Preview:
    """The head of a source. Each of `columns` is unique, and is understood by ReadOptions."""

    name: str
    format: str
    sheets: tuple[str, ...]
    sheet: str | None
    header_line: int  # 0 for none
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    shape: str | None  # None where it is ambiguous
    count_column: str | None
    fits: tuple[tuple[int, int], ...] = ()  # the (samples, variables) that it can be read as
    evident: tuple[int, int] | None = None  # the one of those that needs no guess, if any
    has_expected: bool = False  # counts, beside the observed ones


@dataclass(frozen=True)
class Reference:
    """A distribution by label: the labels are sorted, and the probabilities sum to 1."""

    labels: tuple[str, ...]
    probabilities: tuple[float, ...]
    notes: tuple[Note, ...] = field(default=(), compare=False)
    name: str = field(default="", compare=False)
