"""Fits one coding to all samples of a variable."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.common import InputError, Note
from explorer.common.words import listed, quoted
from explorer.tables.coding.bins import Bins
from explorer.tables.coding.coder import Coder
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.coding.matching import matched
from explorer.tables.coding.missing import words_that_are_labels
from explorer.tables.coding.spellings import BARE, PLAIN, matching_note, plain_spelling
from explorer.tables.coding.variable import Variable
from explorer.tables.labels import label_notes
from explorer.tables.notation import symbols_of
from explorer.tables.source import ReadOptions
from explorer.tables.values import written


class Fitted(NamedTuple):
    coding: Coding
    coders: list[Coder]  # for each sample
    notes: list[Note]


def unfitted(name: str, options: ReadOptions, fixed: Coding | None = None) -> Coding:
    """All that is settled before the data is seen: by the user, and by any protocol or reference."""
    fixed = fixed or Coding(name)
    missing = tuple(dict.fromkeys([*fixed.missing, *options.missing]))
    count_missing = options.count_missing or fixed.count_missing or MISSING in fixed.labels
    return replace(fixed, name=name, missing=missing, count_missing=count_missing)


def fit(variable: Variable, settled: Coding) -> Fitted:
    """Any `settled` labels keep their spelling, and are never taken for missing. It pools nothing."""
    try:
        if settled.bins:
            return _with_bins(variable, settled, settled.bins)
        return _with_labels(variable, settled)
    except InputError as error:
        raise InputError(f"In {quoted(variable.name)}, {error}", *error.note.settings) from error


def in_order(labels: Collection[str], declared: Sequence[str] = ()) -> tuple[str, ...]:
    """Those that are `declared` come first. Of the others, numbers rise, and words follow the alphabet."""
    own = sorted(label for label in labels if label not in (OTHER, MISSING))
    if all(map(PLAIN.fullmatch, own)):
        own.sort(key=float)
    places = {label: place for place, label in enumerate(declared)}
    own.sort(key=lambda label: places.get(label, len(places)))
    return *own, *(label for label in (OTHER, MISSING) if label in labels)


def _declared_order(labels: Collection[str], declared: Mapping[str, float | None]) -> list[str]:
    """Value labels stand where their numbers would, as at the two ends of a scale."""
    numbers = {plain_spelling(label): number for label, number in declared.items() if number is not None}
    if numbers and len(numbers) == len(declared):
        numbers = {label: float(label) for label in labels if PLAIN.fullmatch(label)} | numbers
        return sorted(numbers, key=numbers.__getitem__)
    return list(map(plain_spelling, declared))


def _with_bins(variable: Variable, settled: Coding, bins: Bins) -> Fitted:
    notation = variable.notation(bins)
    if notation.question:
        raise notation.question
    for tally in variable.filled if bins.quantity == "number" else ():
        if len(symbols := symbols_of(tally.cells)) > 1:
            raise InputError(f"{tally.name} mixes units ({listed(symbols)}). Convert them to one.")
    if len(set(bins.labels)) < len(bins.labels):
        cure = "Choose fewer bins, or subtract a base from the values."
        raise InputError(f"the edges of the bins are too close to be written apart. {cure}", "bins")
    coding = replace(settled, labels=(*bins.labels, *([OTHER] if OTHER in settled.labels else [])))
    edges = ", ".join(written(edge, bins.quantity) for edge in bins.edges)
    text = f"{quoted(variable.name)} was put into bins with the edges {edges}."
    notes = [Note(f"{text} The test sees no difference within a bin.", ("bins",), "routine")]
    for tally, values in zip(variable.filled, notation.values, strict=True):
        # A sample that is written unlike the edges shows how it was read.
        for place in np.flatnonzero(np.isfinite(values))[-1:]:
            cell, value = tally.cells[place].as_py(), written(values[place], bins.quantity)
            if not BARE.fullmatch(cell) or not cell.startswith(value[:4]):
                note = Note(f"{quoted(cell)} was read as {value}.", severity="routine")
                notes.append(_on(variable, tally.name, note))
    both = zip(notation.forms, variable.tallies, strict=True)
    return Fitted(coding, [Coder(coding, form=form, declared=tally.declared) for form, tally in both], notes)


def _with_labels(variable: Variable, settled: Coding) -> Fitted:
    known = {*settled.labels, *words_that_are_labels(variable.cells.to_pylist())}
    coder = Coder(settled, known)
    matches, seen = matched(variable.tallies, coder)
    both = zip(variable.tallies, matches, strict=True)
    notes = [_on(variable, tally.name, matching_note(own)) for tally, own in both if own]
    declared = {label: number for tally in variable.tallies for label, number in tally.declared.items()}
    labels = set[str]().union(*seen)
    coding = replace(settled, labels=in_order(labels, _declared_order(labels, declared)))
    for note in (*label_notes(coding.labels), *_unshared_notes(variable, seen)):
        notes.append(replace(note, text=f"In {quoted(variable.name)}, {note.text}"))
    return Fitted(coding, [replace(coder, matches=own) for own in matches], notes)


def _unshared_notes(variable: Variable, seen: list[set[str]]) -> Iterator[Note]:
    apart = [
        tally.name
        for tally, own in zip(variable.tallies, seen, strict=True)
        if own and all(own.isdisjoint(other) for other in seen if other is not own)
    ]
    if len(apart) == len(seen) == 2:
        yield Note("the two samples have no label in common. Check that both write labels alike.")
    elif apart and len(seen) > 2:
        yield Note(f"no other sample has any label of {listed(apart)}. Check that all write labels alike.")


def _on(variable: Variable, sample: str, note: Note) -> Note:
    return replace(note, text=f"{sample}: in {quoted(variable.name)}, {note.text}")
