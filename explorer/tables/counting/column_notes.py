"""What the counting of one column in two tables has to tell."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.common import Note
from explorer.common.words import listed, named, quoted, when
from explorer.tables.coding.coding import MOST_REMEMBERED, ColumnCounts
from explorer.tables.coding.spellings import matching_note
from explorer.tables.labels import is_total, spelling_notes
from explorer.tables.notation import are_comparable, unit_note


def column_notes(names: tuple[str, ...], both: list[ColumnCounts]) -> tuple[Note, ...]:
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


def new_labels(first: ColumnCounts, second: ColumnCounts) -> dict[str, int]:
    """With their rows, the commonest first."""
    if first.coding.bins or len(first.others) >= MOST_REMEMBERED:  # then some of the first's are forgotten
        return {}
    rows = dict(zip(second.coding.labels, second.counts.tolist(), strict=False)) | second.others
    new = second.seen_labels() - first.seen_labels()
    return {label: rows[label] for label in sorted(new, key=lambda label: (-rows[label], label))}
