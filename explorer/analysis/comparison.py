"""Which columns changed? Each is a sequential test of closeness, and all share one seed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from explorer.analysis import judging
from explorer.analysis.protocol import Protocol
from explorer.analysis.result import Result
from explorer.analysis.table_protocol import TableProtocol
from explorer.common import Note
from explorer.common.table import Table, tag
from explorer.common.words import counted, listed, named, number, percent, quoted, when
from explorer.simulation import Estimate
from explorer.tables import Dataset, Reading
from explorer.tables.columns.coding import MOST_REMEMBERED, ColumnCounts
from explorer.tables.columns.reading import CountedColumns
from explorer.tables.counting.measurements import matching_note
from explorer.tables.labels import is_total, spelling_notes
from explorer.tables.notation import are_comparable, unit_note

Status = Literal["changed", "steady", "undecided", "skipped"]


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
    names: tuple[str, ...]
    rows: tuple[int, ...]
    notes: tuple[Note, ...]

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
            for name, rows in zip(self.names, self.rows, strict=True)
        )
        skipped = when(tally["skipped"], f", with {counted(tally['skipped'], 'more column')} skipped")
        meaning = (
            f"{sizes}{skipped}. Steady means no change as large as ε = {number(protocol.epsilon)} in the "
            "binned or pooled column."
        )
        promise = (
            "Averaged over seeds, two labs give a column opposite verdicts at most "
            f"{percent(protocol.rho)} of the time"
        )
        if count > 1:
            needed = protocol.rho / count
            promise += f", so on average for at most {number(count * protocol.rho, 2)} of these {count:,}"
            promise += f". The same promise for the whole report needs ρ = {number(needed, 2)}"
            promise += when(
                needed < protocol.testers[0].procedure.least, ", which is less than can be planned"
            )
        return [headline, meaning, f"{promise}."]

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


def comparison(tables: CountedColumns, protocol: TableProtocol) -> Comparison:
    judged = {name: _judged(tables, both, protocol) for name, both in tables.counts.items()}
    ranked = sorted(judged.items(), key=lambda item: -item[1].distance.value if item[1].distance else 0)
    skipped = {name: ColumnResult("skipped", reason) for name, reason in tables.skipped.items()}
    rows = tuple(int(side.counts.sum()) for side in next(iter(tables.counts.values())))
    notes = (
        *tables.notes,
        *(note for column in judged.values() if column.result for note in column.result.dataset.notes),
    )
    return Comparison(dict(ranked) | skipped, protocol, tables.names, rows, notes)


def _judged(tables: CountedColumns, both: list[ColumnCounts], protocol: TableProtocol) -> ColumnResult:
    coding, counts = both[0].coding, np.array([side.counts for side in both])
    shown = np.asarray(counts.any(axis=0))
    shown[-1 if not shown[-1] else -2] |= shown.sum() < 2  # a constant column still needs two categories
    labels, counts = tuple(np.array(coding.categories, object)[shown]), counts[:, shown]
    readings = tuple(
        Reading(name, format, None, 1, "rows", (coding.name,), None, None, int(own.sum()), 0)
        for name, format, own in zip(tables.names, tables.formats, counts, strict=True)
    )
    notes = _notes(tables.names, both)
    dataset = Dataset((labels,), tuple(counts), tables.names, (coding.name,), readings, notes)
    result = replace(
        judging.analysis(dataset, Protocol(protocol.tester_for(coding), protocol.seed)),
        is_fixed_beforehand=False,
    )
    statuses: dict[bool | None, Status] = {True: "changed", False: "steady", None: "undecided"}
    shares, new = counts / counts.sum(axis=1, keepdims=True), _new_labels(*both)
    most = np.abs(shares[1] - shares[0]).argmax()
    moved = f"{labels[most]}: {percent(shares[0, most])} → {percent(shares[1, most])}"
    moved = "nothing" if np.array_equal(*shares) else moved
    return ColumnResult(statuses[result.reject], moved + when(new, f"; new: {listed(new, 4)}"), result, new)


def _notes(names: tuple[str, ...], both: list[ColumnCounts]) -> tuple[Note, ...]:
    column, bins, notes = both[0].coding.name, both[0].coding.bins, []
    for name, counts in zip(names, both, strict=True):
        if counts.doubt:
            notes.append(replace(counts.doubt, text=f"{name}: in {quoted(column)}, {counts.doubt.text}"))
        if counts.matches:
            note = matching_note(counts.matches)
            notes.append(replace(note, text=f"{name}: in {quoted(column)}, {note.text}"))
        if bins and counts.others:
            text = f"{name}: {named(column)} has cells that are no {bins.quantity}, such as "
            text += f"{listed(list(counts.others), 3)}. They count as a category."
            if not counts.counts[: len(bins.labels)].any():
                text += " Write the column alike in both tables: a spreadsheet may save dates as numbers."
            notes.append(Note(text, ("missing",)))
    if not are_comparable(units := [counts.unit for counts in both]):
        notes.append(unit_note(column, names, units))
    if not bins:
        notes += [replace(note, text=f"{named(column)}: {note.text}") for note in _label_notes(*both)]
    return tuple(notes)


def _label_notes(first: ColumnCounts, second: ColumnCounts) -> Iterator[Note]:
    old, new = first.seen_labels(), second.seen_labels()
    labels = sorted(old | new)
    yield from spelling_notes(labels)
    if old and new and old.isdisjoint(new):
        yield Note("The tables have no label in common. Check that both write labels alike.")
    if len(words := first.missing_words | second.missing_words) > 1:
        codes = listed(sorted(words - {""})) + when("" in words, " and empty cells")
        yield Note(f"Counted together as missing: {codes}. If one is a label, rename it.")
    totals = [label for label in labels if is_total(label) and label.lower() != "all"]
    if strays := totals + [label for label in labels if label == first.coding.name]:
        yield Note(f"Counted as labels: {listed(strays)}. Delete any rows of totals and repeated headers.")


def _new_labels(first: ColumnCounts, second: ColumnCounts) -> tuple[str, ...]:
    if first.coding.bins or len(first.others) >= MOST_REMEMBERED:  # then some of the first's are forgotten
        return ()
    return tuple(
        sorted(second.seen_labels() - first.seen_labels(), key=lambda label: (-second.others[label], label))
    )
