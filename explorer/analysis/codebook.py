"""What a protocol fixes of the data itself, so that a second lab reads its file in the same way."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from explorer.common import InputError, Note, Shape
from explorer.common.labels import respellings
from explorer.common.words import listed, quoted
from explorer.tables import Dataset, ReadOptions
from explorer.tables.edges import FixedBins
from explorer.tables.labels import FEWEST_NAMED

MOST_LABELS = 1000  # more would bury the protocol, and are likelier to name people


@dataclass(frozen=True)
class Codebook:
    columns: tuple[str, ...]
    labels: tuple[
        tuple[str, ...], ...
    ]  # for each variable; without rare ones, and empty where there are too many
    shape: str
    is_shape_chosen: bool = False
    count_column: str | None = None
    group_column: str | None = None
    groups: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    bins: FixedBins = ()

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions) -> "Codebook":
        first = dataset.readings[0]
        labels = tuple(axis if len(axis) <= MOST_LABELS else () for axis in _common_labels(dataset))
        chosen = first.count_column, first.group_column, options.groups, options.missing
        return cls(
            _columns(dataset, options), labels, first.shape, bool(options.shape), *chosen, dataset.bins
        )

    def read(self, reader: Callable[[ReadOptions], Dataset], options: ReadOptions) -> Dataset:
        """The user's own options come first, bins apart. A file laid out otherwise is read as it stands."""
        own = replace(options, missing=tuple(dict.fromkeys([*self.missing, *options.missing])))
        if self.bins:
            is_swapped = len(self.bins) == 2 and _folded(options.columns) == _folded(self.columns)[::-1]
            own = replace(own, bins=self.bins[:: -1 if is_swapped else 1])
        # Forced upon a list of counts, the shape "rows" would count each of its lines once, in silence.
        shape = self.shape if self.is_shape_chosen or self.shape != "rows" else None
        layout: dict[str, Any] = {"shape": shape, "count_column": self.count_column}
        choice: dict[str, Any] = {
            "columns": self.columns,
            "group_column": self.group_column,
            "groups": self.groups,
        }
        for fixed in (layout | choice, choice):
            try:
                return reader(replace(own, **{name: getattr(own, name) or fixed[name] for name in fixed}))
            except InputError:
                continue
        return reader(own)

    def differences(self, dataset: Dataset, options: ReadOptions, n: Shape) -> list[Note]:
        columns, notes = _columns(dataset, replace(options, columns=())), []
        is_named = not any(name.isdecimal() for name in self.columns)
        if is_named and not {name.casefold() for name in self.columns} <= _names_used(dataset):
            text = f"The protocol is about {listed(self.columns)}, but {listed(columns)} was read."
            notes.append(Note(f"{text} Check that they mean the same.", ("columns",)))
        known = {label for axis in self.labels for label in axis}
        # Rare labels are never listed, so they are pointed out only where n has no room for them.
        has_room = all(map(operator.le, sorted(map(len, dataset.labels)), sorted(n)))
        seen = _common_labels(dataset) if has_room else dataset.labels
        for name, axis in zip(dataset.variable_names, seen, strict=True) if all(self.labels) else ():
            respelt = {label for own in self.labels for label in respellings(axis, own)}
            if new := [label for label in axis if label not in known and label not in respelt]:
                text = f"{quoted(name)} has labels that the protocol lacks: {listed(new)}."
                notes.append(Note(f"{text} Check their spelling, or name them as missing.", ("missing",)))
        if self.bins and options.bins is not None:
            notes.append(Note("The protocol fixes the bins, whatever is chosen.", ("bins",), "routine"))
        if extra := [code for code in options.missing if code not in self.missing]:
            notes.append(Note(f"The protocol does not name {listed(extra)} as missing.", ("missing",)))
        return notes


def _common_labels(dataset: Dataset) -> list[tuple[str, ...]]:
    """Bins name nobody, however few rows they hold."""
    common = []
    for axis, (labels, margin) in enumerate(zip(dataset.labels, dataset.margins(), strict=True)):
        is_kept = (margin.sum(axis=0) >= FEWEST_NAMED) | any(dataset.bins[axis : axis + 1])
        common.append(tuple(compress(labels, is_kept)))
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
