"""Which columns changed? Each is a sequential test of closeness, and all share one seed."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from explorer.analysis import dataset_to_result, sentences
from explorer.analysis.codebook import Codebook
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import InputError, Note
from explorer.common.table import Table, tag
from explorer.common.words import counted, listed, named, number, percent, when
from explorer.simulation import Estimate
from explorer.tables import Dataset, Reading
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.counting.all_columns import CountedColumns
from explorer.tables.rare_labels import unnamed_columns

Status = Literal["changed", "steady", "undecided", "skipped"]
STATUSES: dict[bool | None, Status] = {True: "changed", False: "steady", None: "undecided"}
COUNT_THEM = "to test that too, count the missing (count_missing)"


@dataclass(frozen=True, eq=False)
class ColumnResult:
    """One column of a comparison.

    Attributes
    ----------
    status : {"changed", "steady", "undecided", "skipped"}
    distance : Estimate or None
        Between the two sources, over the column's categories. None where it is skipped.
    result : Result or None
        Its full verdict.
    remark : str
        Why it is skipped, or else what moved most.
    new_labels : tuple of str
        Seen in the second table only, the commonest first.
    missing : tuple of float
        Each table's share of missing answers.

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

    @property
    def distance(self) -> Estimate | None:
        return self.result.distance if self.result else None


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two tables, column by column. Made by `compare`.

    Attributes
    ----------
    columns : dict of str to ColumnResult
        The greatest distance first, and the skipped ones last.
    protocol : TableProtocol
    notes : tuple
        On the reading. Each has a `text`.

    Examples
    --------
    >>> import pyarrow
    >>> old, new = (pyarrow.table({"size": sizes * 100}) for sizes in (["S", "M"], ["S", "XL"]))
    >>> explorer.compare(old, new, epsilon=0.2, rho=0.1, seed=7).summary()[0]
    '1 of 1 column changed.'
    """

    columns: dict[str, ColumnResult]
    protocol: TableProtocol
    tables: CountedColumns
    is_planned_here: bool  # so its labels and bins came from these tables
    settings_tried: int = 1

    @property
    def rows(self) -> tuple[int, ...]:
        return self.tables.rows

    @property
    def notes(self) -> tuple[Note, ...]:
        return *self.tables.notes, *(note for column in self.tables.columns.values() for note in column.notes)

    def without_rare_labels(self) -> "Comparison":
        return comparison(
            unnamed_columns(self.tables), self.protocol, self.is_planned_here, self.settings_tried
        )

    def summary(self) -> list[str]:
        """The headline, what was compared, and what ρ means for the whole."""
        tally, protocol = Counter(column.status for column in self.columns.values()), self.protocol
        count = len(self.columns) - tally["skipped"]
        headline = f"{tally['changed']:,} of {counted(count, 'column')} changed"
        headline += (
            when(tally["undecided"], f", and {tally['undecided']:,} cannot be decided from these rows") + "."
        )
        sizes = " against ".join(
            f"{named(name)} ({counted(rows, 'row')})"
            for name, rows in zip(self.tables.names, self.rows, strict=True)
        )
        skipped = when(tally["skipped"], f", with {counted(tally['skipped'], 'more column')} skipped")
        meaning = (
            f"{sizes}{skipped}. Steady means no change as large as ε = {number(protocol.epsilon)} in the "
            "binned or pooled column."
        )
        if self.settings_tried > 1:
            return [headline, meaning, sentences.exploratory(self.settings_tried)]
        promise = f"{sentences.SHARING_LABS} give a column opposite verdicts"
        promise += f" at most {percent(protocol.rho)} of the time (simulated)"
        if count > 1:
            needed = protocol.rho / count
            promise += f", so on average for at most {number(count * protocol.rho, 2)} of these {count:,}"
            promise += f". The same promise for the whole report needs ρ = {number(needed, 2)}"
            promise += when(
                needed < protocol.testers[0].procedure.least, ", which is less than can be planned"
            )
        guessed = ("the labels", "the bins") if self.is_planned_here else ()
        return [headline, meaning, f"{promise}.{sentences.needs_protocol(guessed)}"]

    def table(self) -> Table:
        """A row for each column."""
        rows = []
        for name, column in self.columns.items():
            distance = column.distance
            size = (
                (f"{distance.value:.3f}", f"{distance.low:.3f} to {distance.high:.3f}")
                if distance
                else ("", "")
            )
            rows.append((name, column.status, *size, column.remark))
        return Table(("Column", "Status", "Distance", "95% interval", "What moved most"), tuple(rows))

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints as JSON."""
        columns = {
            name: {
                "status": column.status,
                "distance": asdict(column.distance) if column.distance else None,
                "threshold": column.result.look.threshold if column.result else None,
                "remark": column.remark,
                "new_labels": list(column.new_labels),
                "missing": list(column.missing),
            }
            for name, column in self.columns.items()
        }
        settings = {name: getattr(self.protocol, name) for name in ("epsilon", "rho", "margin", "seed")}
        return {
            "columns": columns,
            **settings,
            "rows": list(self.rows),
            "fingerprint": self.protocol.fingerprint(),
            "notes": [note.text for note in self.notes],
        }

    def warnings(self) -> list[Note]:
        """The notes that could bear on a status."""
        return [note for note in self.notes if note.severity != "routine"]

    def text(self) -> str:
        """The summary, the table and the new labels."""
        new = [
            f"New in {named(name)}: {listed(column.new_labels)}."
            for name, column in self.columns.items()
            if column.new_labels
        ]
        return "\n".join([*self.summary(), self.table().text(len(self.columns)), *new])

    def __repr__(self) -> str:
        return "\n".join([self.text(), *(f"Note: {note.text}" for note in self.warnings())])

    def _repr_html_(self) -> str:
        headline, *others = *self.summary(), *(f"Note: {note.text}" for note in self.warnings())
        paragraphs = "".join(tag("p", text) for text in others)
        return tag("h3", headline) + paragraphs + self.table().html(len(self.columns))


def comparison(
    tables: CountedColumns, protocol: TableProtocol, is_planned_here: bool, settings_tried: int = 1
) -> Comparison:
    codings = [coding for coding in protocol.codebook.codings if coding.name in tables.columns]
    judged = {coding.name: _judged(tables, coding, protocol, settings_tried) for coding in codings}
    if not any(column.result for column in judged.values()):
        cause = f"No column can be compared, since one table has no answers in {listed(list(judged))}"
        raise InputError(f"{cause}. Choose others, or count the missing.", "columns", "count_missing")
    ranked = sorted(judged.items(), key=lambda item: -item[1].distance.value if item[1].distance else 0)
    skipped = {name: ColumnResult("skipped", reason) for name, reason in tables.skipped.items()}
    return Comparison(dict(ranked) | skipped, protocol, tables, is_planned_here, settings_tried)


def _judged(tables: CountedColumns, coding: Coding, protocol: TableProtocol, tried: int) -> ColumnResult:
    column = tables.columns[coding.name]
    counts, new = [coding.pool(rows) for rows in column.counts], tuple(column.new_labels)
    missing = tuple(rows[MISSING] / rows.total() for rows in counts)
    left_out = when(any(missing) and not coding.count_missing, f"missing: {_change(missing)}")
    if not all(map(coding.tested_rows, counts)):
        status: Status = "skipped" if min(missing) == 1 else "undecided"
        return ColumnResult(status, f"{left_out}; {COUNT_THEM}", None, new, missing)
    dataset = _dataset(tables, coding, counts)
    (labels,), shares = dataset.labels, np.array([rows / rows.sum() for rows in dataset.counts])
    own = Protocol(
        protocol.tester_for(coding, len(labels)), protocol.seed, codebook=Codebook(dataset.codings)
    )
    result = replace(
        dataset_to_result.analysis(dataset, own), is_fixed_beforehand=False, settings_tried=tried
    )
    most = np.abs(shares[1] - shares[0]).argmax()
    moved = "nothing" if np.array_equal(*shares) else f"{labels[most]}: {_change(shares[:, most])}"
    status, remarks = STATUSES[result.reject], [moved, left_out]
    if not result.reject and (doubts := _what_could_hide_a_change(coding, counts, protocol)):
        status, remarks = "undecided", [*doubts, left_out]
    if not result.reject and left_out and abs(missing[0] - missing[1]) >= protocol.epsilon / 2:
        status, remarks = "undecided", [left_out, COUNT_THEM]
    remark = "; ".join(filter(None, [*remarks, when(new, f"new: {listed(new, 4)}")]))
    return ColumnResult(status, remark, result, new, missing)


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
    return Dataset((replace(coding, labels=tuple(labels)),), arrays, tables.names, tuple(readings), notes)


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
