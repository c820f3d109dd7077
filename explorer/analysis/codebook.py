"""What a protocol fixes of the data itself, so that a second lab reads its file in the same way."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from explorer.common import InputError, Note, Shape
from explorer.common.documents import require
from explorer.common.words import listed, quoted
from explorer.tables import Dataset, ReadOptions
from explorer.tables.coding.bins import USUAL_BINS
from explorer.tables.coding.coding import Coding
from explorer.tables.labels import FEWEST_NAMED, MOST_NAMED

Reader = Callable[[ReadOptions, Sequence[Coding]], Dataset]


@dataclass(frozen=True)
class Codebook:
    """Either kind of protocol holds one: the codings, and the choices that led to their columns.

    It holds no filter of rows: each lab has its own, and its values may name somebody.
    """

    codings: tuple[Coding, ...]
    columns: tuple[str, ...] = ()
    group_column: str | None = None
    groups: tuple[str, ...] = ()
    shape: str = "rows"
    is_shape_chosen: bool = False
    count_column: str | None = None

    def __post_init__(self) -> None:
        require(self.codings, "It has no columns.")

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions, lists_labels: bool) -> "Codebook":
        """It lists no rare labels, and none at all where they are too many."""
        codings = tuple(
            replace(coding, labels=labels if lists_labels and len(labels) <= MOST_NAMED else ())
            for coding, labels in zip(dataset.codings, _common_labels(dataset), strict=True)
        )
        first = dataset.readings[0]
        choices = _columns(dataset, options), first.group_column, options.groups
        return cls(codings, *choices, first.shape, bool(options.shape), first.count_column)

    @property
    def missing(self) -> tuple[str, ...]:
        return self.codings[0].missing

    @property
    def count_missing(self) -> bool:
        return self.codings[0].count_missing

    @property
    def has_bins(self) -> bool:
        return any(coding.bins for coding in self.codings)

    def read(self, reader: Reader, options: ReadOptions) -> Dataset:
        """The user's own options come first, bins apart. A file laid out otherwise is read as it stands."""
        own = replace(
            options,
            missing=tuple(dict.fromkeys([*self.missing, *options.missing])),
            count_missing=self.count_missing or options.count_missing,
            bins=USUAL_BINS if self.has_bins else options.bins or 0,  # tells the layout of measurements
        )
        chosen = (options.group_column, *options.columns) if options.group_column else options.columns
        is_swapped = len(self.codings) == 2 and _folded(chosen) == _folded(self.columns)[::-1]
        codings = self.codings[::-1] if is_swapped else self.codings
        # Forced upon a list of counts, the shape "rows" would count each of its lines once, in silence.
        shape = self.shape if self.is_shape_chosen or self.shape != "rows" else None
        layout: dict[str, Any] = {"shape": shape, "count_column": self.count_column}
        choice: dict[str, Any] = {
            "columns": self.columns,
            "group_column": self.group_column,
            "groups": self.groups,
        }
        refusals = []
        for fixed in (layout | choice, choice, {}):
            try:
                filled_in = {name: getattr(own, name) or fixed[name] for name in fixed}
                return reader(replace(own, **filled_in), codings)
            except InputError as refusal:
                refusals.append(refusal)
        # One that is not about the layout comes from an attempt that found the columns.
        about_values = [each for each in refusals if not (layout | choice).keys() & set(each.note.settings)]
        raise (about_values or refusals)[-1]

    def differences(self, dataset: Dataset, options: ReadOptions, n: Shape) -> list[Note]:
        columns, notes = _columns(dataset, replace(options, columns=())), []
        is_named = not any(name.isdecimal() for name in self.columns)
        if is_named and not {name.casefold() for name in self.columns} <= _names_used(dataset):
            text = f"The protocol is about {listed(self.columns)}, but {listed(columns)} was read."
            notes.append(Note(f"{text} Check that they mean the same.", ("columns",)))
        known = {label for coding in self.codings for label in coding.labels}
        # Rare labels are never listed, so they are pointed out only where n has no room for them.
        has_room = all(map(operator.le, sorted(map(len, dataset.labels)), sorted(n)))
        seen = _common_labels(dataset) if has_room else dataset.labels
        lists_labels = all(coding.labels for coding in self.codings)
        for name, axis in zip(dataset.variable_names, seen, strict=True) if lists_labels else ():
            if new := [label for label in axis if label not in known]:
                text = f"{quoted(name)} has labels that the protocol lacks: {listed(new)}."
                notes.append(Note(f"{text} Check their spelling, or name them as missing.", ("missing",)))
        if self.has_bins and options.bins is not None:
            notes.append(Note("The protocol fixes the bins, whatever is chosen.", ("bins",), "routine"))
        if extra := [code for code in options.missing if code not in self.missing]:
            notes.append(Note(f"The protocol does not name {listed(extra)} as missing.", ("missing",)))
        if options.count_missing and not self.count_missing:
            notes.append(Note("The protocol leaves missing answers out.", ("count_missing",)))
        return notes


def _common_labels(dataset: Dataset) -> list[tuple[str, ...]]:
    """Bins name nobody, however few rows they hold."""
    common = []
    for coding, margin in zip(dataset.codings, dataset.margins(), strict=True):
        is_kept = (margin.sum(axis=0) >= FEWEST_NAMED) | bool(coding.bins)
        common.append(tuple(compress(coding.labels, is_kept)))
    return common


def _columns(dataset: Dataset, options: ReadOptions) -> tuple[str, ...]:
    """By name, as `ReadOptions` takes them: one for all sources, or one for each."""
    first = dataset.readings[0]
    if any(reading.shape == "one-row" for reading in dataset.readings):  # its columns are the labels
        return options.columns
    if len(dataset.readings) > 1:
        names = [reading.columns[0] for reading in dataset.readings]
        return tuple(names if len(set(names)) > 1 else names[:1])
    has_columns_of_counts = first.shape != "rows" and first.count_column is None
    return (options.columns or first.columns[:1]) if has_columns_of_counts else first.columns


def _folded(names: tuple[str, ...]) -> list[str]:
    return [name.casefold() for name in names]


def _names_used(dataset: Dataset) -> set[str]:
    return {name.casefold() for reading in dataset.readings for name in reading.columns}
