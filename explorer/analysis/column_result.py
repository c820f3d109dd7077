"""One column of two tables: a sequential test of closeness, and what could hide a change from it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from explorer.analysis import dataset_to_result, finding_words
from explorer.analysis.codebook import Codebook
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.analysis.table_protocol import TableProtocol
from explorer.common.words import listed, percent, when
from explorer.simulation import Estimate
from explorer.tables import Dataset, Reading
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.counting.all_columns import CountedColumns

Status = Literal["changed", "steady", "undecided", "skipped"]
STATUSES: dict[bool | None, Status] = {True: "changed", False: "steady", None: "undecided"}
WITHOUT_UPPER_END = {"small": "present", "below": "unclear"}
COUNT_THEM = "to test that too, count the missing (count_missing)"


@dataclass(frozen=True, eq=False)
class ColumnResult:
    """One column of a comparison.

    Attributes
    ----------
    status : {"changed", "steady", "undecided", "skipped"}
    finding : {"large", "small", "present", "below", "unclear"} or None
        That of its `result`, but never "small" or "below" where pooled or missing answers could hide more.
    sentence : str
        Which way it moved and how far, in the data's own words.
    distance : Estimate or None
        Between the two sources, over the column's categories. None where it is skipped.
    result : Result or None
        Its full verdict.
    remark : str
        Why it is skipped, or else what moved most.
    new_labels : tuple of str
        Seen in the later table and not in the first, the commonest first.
    missing : tuple of float
        The two tables' shares of missing answers.
    table : str
        The later table's name.

    Examples
    --------
    >>> import pyarrow
    >>> old, new = (pyarrow.table({"size": sizes * 100}) for sizes in (["S", "M"], ["S", "XL"]))
    >>> column = explorer.compare(old, new, epsilon=0.2, rho=0.1, seed=7).columns["size"]
    >>> column.status, column.new_labels
    ('changed', ('XL',))
    """

    status: Status
    remark: str
    result: Result | None = None
    new_labels: tuple[str, ...] = ()
    missing: tuple[float, ...] = ()
    table: str = ""
    could_hide_more: bool = False

    @property
    def finding(self) -> str | None:
        if not self.result:
            return None
        word = self.result.finding
        return WITHOUT_UPPER_END.get(word, word) if self.could_hide_more else word

    @property
    def sentence(self) -> str:
        return finding_words.contrast(self.result.found) if self.result else ""

    @property
    def distance(self) -> Estimate | None:
        return self.result.distance if self.result else None


def judged(tables: CountedColumns, coding: Coding, protocol: TableProtocol, tried: int) -> ColumnResult:
    column = tables.columns[coding.name]
    counts, new = [coding.pool(rows) for rows in column.counts], tuple(column.new_labels)
    missing = tuple(rows[MISSING] / rows.total() for rows in counts)
    left_out = when(any(missing) and not coding.count_missing, f"missing: {_change(missing)}")
    if not all(map(coding.tested_rows, counts)):
        status: Status = "skipped" if min(missing) == 1 else "undecided"
        return ColumnResult(status, f"{left_out}; {COUNT_THEM}", None, new, missing, tables.names[1])
    dataset = _dataset(tables, coding, counts)
    (labels,), shares = dataset.labels, np.array([rows / rows.sum() for rows in dataset.counts])
    own = Protocol(
        protocol.tester_for(coding, len(labels)), protocol.seed, codebook=Codebook(dataset.codings)
    )
    result = replace(dataset_to_result.analysis(dataset, own), is_under_protocol=False, settings_tried=tried)
    most = np.abs(shares[1] - shares[0]).argmax()
    moved = "nothing" if np.array_equal(*shares) else f"{labels[most]}: {_change(shares[:, most])}"
    status, remarks = STATUSES[result.reject], [moved, left_out]
    doubts = _what_could_hide_a_change(coding, counts, protocol)
    do_gaps_differ = bool(left_out) and abs(missing[0] - missing[1]) >= protocol.epsilon / 2
    if not result.reject and doubts:
        status, remarks = "undecided", [*doubts, left_out]
    if not result.reject and do_gaps_differ:
        status, remarks = "undecided", [left_out, COUNT_THEM]
    remark = "; ".join(filter(None, [*remarks, when(new, f"new: {listed(new, 4)}")]))
    return ColumnResult(status, remark, result, new, missing, tables.names[1], bool(doubts) or do_gaps_differ)


def titles(tables: CountedColumns) -> tuple[str, ...]:
    """The tables' names within a sentence. A bare number says nothing, so it follows its column's name."""
    column = tables.options.group_column
    return tuple(f"{column} {name}" if column and name.isdecimal() else name for name in tables.names)


def _dataset(tables: CountedColumns, coding: Coding, counts: list[Counter[str]]) -> Dataset:
    """As a single test has it: all bins, and the other categories that have rows."""
    labels = list(coding.bins.labels if coding.bins else ())
    others = dict.fromkeys([*coding.labels[len(labels) :], OTHER, *[MISSING] * coding.count_missing])
    labels += [label for label in others if any(rows[label] for rows in counts)]
    arrays = tuple(np.array([rows[label] for label in labels], np.int64) for rows in counts)
    readings = []
    for name, format, rows in zip(tables.names, tables.formats, counts, strict=True):
        kept = coding.tested_rows(rows)
        readings.append(
            Reading(name, format, None, 1, "rows", (coding.name,), None, None, kept, rows.total() - kept)
        )
    notes = tables.columns[coding.name].notes
    return Dataset((replace(coding, labels=tuple(labels)),), arrays, titles(tables), tuple(readings), notes)


def _what_could_hide_a_change(
    coding: Coding, counts: list[Counter[str]], protocol: TableProtocol
) -> list[str]:
    if coding.bins_pool_labels:
        return ["its whole numbers seldom repeat; if they are amounts and not codes, choose bins"]
    if coding.bins and len({label for rows in counts for label in +rows} - {MISSING, OTHER}) == 1:
        return ["all its values lie in one bin; plan a new protocol with this data"]
    share = max(rows[OTHER] / coding.tested_rows(rows) for rows in counts)
    if protocol.most_pooled and share >= protocol.most_pooled:
        return [f"{'stray words' if coding.bins else 'labels too rare to compare'} hold {percent(share)}"]
    return []


def _change(shares: Any) -> str:
    return " → ".join(map(percent, shares))
