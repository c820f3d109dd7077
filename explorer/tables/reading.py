"""Match the samples of the sources by label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.common import InputError, Note
from explorer.common.errors import after_notes
from explorer.common.words import counted, listed, quoted
from explorer.tables import limits
from explorer.tables.coding.spellings import matching_note, same_values
from explorer.tables.counting.binning import Counted, bin_labels, binned
from explorer.tables.counting.samples import Sample, read_samples
from explorer.tables.counting.tally import Entries, coded
from explorer.tables.dataset import Dataset
from explorer.tables.formats.grid import Report, part
from explorer.tables.formats.opening import opened
from explorer.tables.labels import label_notes
from explorer.tables.layout.guessing import FITS
from explorer.tables.source import UNNAMED, Frame, ReadOptions, Source

SHOWN_LABELS = 6  # fit on a line or two


def read_dataset(
    sources: Sequence[Source | Frame],
    options: ReadOptions,
    *,
    samples: int,
    variables: int,
    progress: Report | None = None,
) -> Dataset:
    """Count one sample of one or two variables, or, for `samples=2`, 2 to 12 samples of one variable.

    `progress` is called on this thread with a rising fraction, and cancels by raising CancelledError.
    """
    if (samples, variables) not in FITS:
        raise InputError(f"Cannot read {samples} samples of {variables} variables.")
    _check_number(sources, samples)
    report = progress or (lambda fraction: None)
    report(0)
    read: list[Counted] = []
    notes: list[Note] = []
    for index, source in enumerate(sources):
        one_column_each = len(options.columns) == len(sources) > 1
        own = replace(options, columns=(options.columns[index],)) if one_column_each else options
        own_report = part(report, index, len(sources))
        with after_notes(notes), opened(source, own) as grid, after_notes(grid.notes):
            wanted = samples if len(sources) == 1 else 1
            new, reading = read_samples(grid, wanted, variables, own_report, samples * variables > 1)
        read.append(Counted(new, reading, grid.habits))
        notes += grid.notes
    with after_notes(notes):
        read, bins = binned(read, options, notes)
    all_samples = [sample for source in read for sample in source.samples]
    if variables == 1 and not any(bins):
        all_samples = _spelt_alike(all_samples, notes)
    seen = [[set(sample.entries.keys[axis].present()) for sample in all_samples] for axis in range(variables)]
    labels = tuple(
        bin_labels(own_bins, all_samples, notes) if own_bins else tuple(sorted(set().union(*sets)))
        for sets, own_bins in zip(seen, bins or (None,) * variables, strict=True)
    )
    for axis in labels:
        report(1)
        notes += label_notes(axis)
    names = [sample.name for sample in all_samples]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    notes += [] if any(bins) else _unshared_notes(names, seen[0])
    counts = tuple(_aligned(sample.entries, labels) for sample in all_samples)
    notes += [_counted_note(name, labels, own) for name, own in zip(names, counts, strict=True)]
    named = (sample for sample in all_samples if sample.variable_names != (UNNAMED,))
    return Dataset(
        labels=labels,
        counts=counts,
        sample_names=tuple(names),
        variable_names=next(named, all_samples[0]).variable_names,
        readings=tuple(source.reading for source in read),
        notes=tuple(dict.fromkeys(notes)),
        expected=all_samples[0].expected if len(all_samples) == 1 else None,
        bins=bins,
    )


def _check_number(sources: Sequence[Source | Frame], samples: int) -> None:
    noun = "file" if all(isinstance(source, Source) for source in sources) else "data set"
    if not sources or samples == 1 < len(sources):
        wanted = f"one {noun}" if samples == 1 else f"one {noun} or more"
        raise InputError(f"This test takes {wanted}, not {len(sources)}.")
    if len(sources) > limits.SAMPLES:
        cause = f"{len(sources)} {noun}s are more than the limit of {limits.SAMPLES} groups"
        raise InputError(f"{cause}. Choose the groups to compare, or join them and test independence.")


def _spelt_alike(samples: list[Sample], notes: list[Note]) -> list[Sample]:
    """A value that several samples write differently takes the spelling of the first."""
    alike = samples[:1]
    known: set[str] = set()
    for sample in samples[1:]:
        known.update(alike[-1].entries.keys[0].present())
        (key,) = sample.entries.keys
        if spelling := same_values(key.present(), known):
            note = matching_note(spelling)
            notes.append(replace(note, text=f"{sample.name}: {note.text}"))
            key = coded([spelling.get(label, label) for label in key.texts], key.codes)
        alike.append(sample._replace(entries=Entries([key], sample.entries.counts)))
    return alike


def _counted_note(name: str, labels: tuple[tuple[str, ...], ...], counts: Any) -> Note:
    """A misread file shows at a glance in its first labels."""
    values, places = (counts, [range(len(counts))]) if len(labels) == 1 else (counts.data, counts.coords)
    shown = [
        " with ".join(quoted(axis[at[cell]]) for axis, at in zip(labels, places, strict=True)) + f" {count:,}"
        for cell, count in enumerate(values[:SHOWN_LABELS])
    ]
    more = f" and {len(values) - len(shown):,} more" if len(values) > len(shown) else ""
    return Note(
        f"{name}: counted {counted(int(values.sum()), 'row')}: {', '.join(shown)}{more}.", severity="routine"
    )


def _unshared_notes(names: list[str], seen: list[set[str]]) -> list[Note]:
    uses = Counter(label for labels in seen for label in labels)
    apart = [name for name, labels in zip(names, seen, strict=True) if all(uses[x] == 1 for x in labels)]
    if len(names) == 1 or not apart:
        return []
    if len(names) == 2:
        return [Note("The two samples have no label in common. Check that both write labels alike.")]
    return [Note(f"No other sample has any label of {listed(apart)}. Check that all write labels alike.")]


def _aligned(entries: Entries, labels: tuple[tuple[str, ...], ...]) -> Any:
    positions = []
    for key, axis in zip(entries.keys, labels, strict=True):
        position = {label: index for index, label in enumerate(axis)}
        positions.append(np.array([position.get(text, -1) for text in key.texts])[key.codes])
    if len(labels) == 1:
        return np.bincount(positions[0], entries.counts, len(labels[0])).astype(np.int64)
    from scipy.sparse import coo_array

    table = coo_array((entries.counts.astype(np.int64), tuple(positions)), shape=tuple(map(len, labels)))
    table.sum_duplicates()  # also sorts the cells, so that the file's order leaves no trace
    table.eliminate_zeros()
    return table
