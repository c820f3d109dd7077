"""Fits one coding to all samples of a variable."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from explorer.common import InputError, Note
from explorer.common.words import listed, quoted
from explorer.tables.coding.bins import Bins
from explorer.tables.coding.coder import Coder
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.coding.missing import words_that_are_labels
from explorer.tables.coding.spellings import PLAIN, matching_note, plainness, same_values
from explorer.tables.coding.variable import Variable
from explorer.tables.labels import label_notes
from explorer.tables.notation import are_comparable, unit_note, unit_of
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
    return _with_bins(variable, settled, settled.bins) if settled.bins else _with_labels(variable, settled)


def in_order(labels: Collection[str]) -> tuple[str, ...]:
    """Numbers rise, and words follow the alphabet."""
    own = sorted(label for label in labels if label not in (OTHER, MISSING))
    if all(map(PLAIN.fullmatch, own)):
        own.sort(key=float)
    return *own, *(label for label in (OTHER, MISSING) if label in labels)


def _with_bins(variable: Variable, settled: Coding, bins: Bins) -> Fitted:
    if len(set(bins.labels)) < len(bins.labels):
        cause = f"The edges of the bins of {quoted(variable.name)} are too close to be written apart"
        raise InputError(f"{cause}. Choose fewer bins, or subtract a base from the values.", "bins")
    coding = replace(settled, labels=(*bins.labels, *([OTHER] if OTHER in settled.labels else [])))
    edges = ", ".join(written(edge, bins.quantity) for edge in bins.edges)
    text = f"{quoted(variable.name)} was put into bins with the edges {edges}."
    notes = [Note(f"{text} The test sees no difference within a bin.", ("bins",), "routine")]
    names, notations = [tally.name for tally in variable.tallies], variable.notations(bins.quantity)
    notes += [_on(variable, name, doubt) for name, (_, doubt) in zip(names, notations, strict=True) if doubt]
    units = [unit_of(tally.cells) for tally in variable.filled]
    if bins.quantity == "number" and not are_comparable(units):
        notes.append(unit_note(variable.name, names, units))
    return Fitted(coding, [Coder(coding, form=form) for form, _ in notations], notes)


def _with_labels(variable: Variable, settled: Coding) -> Fitted:
    known = {*settled.labels, *words_that_are_labels(variable.cells.to_pylist())}
    coder = Coder(settled, known)
    seen = [set(coder.labels(tally.cells.to_pylist())) - {MISSING} for tally in variable.tallies]
    shared, notes = set(settled.labels) - {OTHER, MISSING}, []
    coders = [coder] * len(seen)
    # The plainest sample lends its spellings to the others, whichever came first.
    for index in sorted(range(len(seen)), key=lambda index: plainness(seen[index])):
        if matches := same_values(seen[index], shared):
            coders[index] = replace(coder, matches=matches)
            seen[index] = {matches.get(label, label) for label in seen[index]}
            notes.append(_on(variable, variable.tallies[index].name, matching_note(matches)))
        shared |= seen[index]
    coding = replace(settled, labels=in_order(set().union(*seen)))
    for note in (*label_notes(coding.labels), *_unshared_notes(variable, seen)):
        notes.append(replace(note, text=f"In {quoted(variable.name)}, {note.text}"))
    return Fitted(coding, coders, notes)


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
