"""The one record of how a variable's cells become categories. Counts and protocols hold it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.tables.coding.bins import Bins

MISSING, OTHER = "(missing)", "(other)"


def summed(labels: Iterable[str], rows: Iterable[Any]) -> Counter[str]:
    """The rows of each label, where a label may recur."""
    sums = Counter[str]()
    for label, count in zip(labels, rows, strict=True):
        sums[label] = sums.get(label, 0) + count
    return sums


@dataclass(frozen=True)
class Coding:
    name: str
    labels: tuple[str, ...] = ()  # of all categories, in order: bins or labels, and any OTHER and MISSING
    bins: Bins | None = None
    missing: tuple[str, ...] = ()  # the codes that the user named, beside the usual words
    count_missing: bool = False  # as a category; otherwise those rows are left out
    bins_pool_labels: bool = False  # a single test would keep these whole numbers apart
    skipped: str = ""  # why a comparison leaves the column out

    def pool(self, rows: Mapping[str, int]) -> Counter[str]:
        """From rows by label. Those of labels that have no category of their own go to OTHER."""
        kept = {*self.labels, MISSING}
        return summed([label if label in kept else OTHER for label in rows], rows.values())

    def tested_rows(self, rows: Mapping[str, int]) -> int:
        return sum(rows.values()) - (0 if self.count_missing else rows.get(MISSING, 0))
