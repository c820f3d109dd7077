"""Match the samples of the sources by label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.common import InputError, Note
from explorer.common.errors import after_notes
from explorer.common.words import counted, quoted
from explorer.tables import limits
from explorer.tables.coding.coding import Coding
from explorer.tables.counting.categories import Sample, in_categories
from explorer.tables.counting.samples import read_samples
from explorer.tables.counting.tally import Entries
from explorer.tables.dataset import Dataset, Reading
from explorer.tables.formats.grid import Report, part
from explorer.tables.formats.opening import opened
from explorer.tables.layout.guessing import FITS
from explorer.tables.source import Frame, ReadOptions, Source

SHOWN_LABELS = 6  # fit on a line or two


def read_dataset(
    sources: Sequence[Source | Frame],
    options: ReadOptions,
    fixed: Sequence[Coding] = (),
    *,
    samples: int,
    variables: int,
    progress: Report | None = None,
) -> Dataset:
    """Count one sample of one or two variables, or, for `samples=2`, 2 to 12 samples of one variable.

    `fixed` has any codings of a protocol or a reference, one for each variable.
    `progress` is called on this thread with a rising fraction, and cancels by raising CancelledError.
    """
    if (samples, variables) not in FITS:
        raise InputError(f"Cannot read {samples} samples of {variables} variables.")
    _check_number(sources, samples)
    report = progress or (lambda fraction: None)
    report(0)
    read: list[Sample] = []
    readings: list[Reading] = []
    notes: list[Note] = []
    for index, source in enumerate(sources):
        one_column_each = len(options.columns) == len(sources) > 1
        own = replace(options, columns=(options.columns[index],)) if one_column_each else options
        own_report = part(report, index, len(sources))
        with after_notes(notes), opened(source, own) as grid, after_notes(grid.notes):
            wanted = samples if len(sources) == 1 else 1
            new, reading = read_samples(grid, wanted, variables, own_report)
        read += [sample._replace(source=index) for sample in new]
        readings.append(reading)
        notes += grid.notes
    if len({sample.name for sample in read}) < len(read):
        read = [sample._replace(name=f"{sample.name} ({number})") for number, sample in enumerate(read, 1)]
    with after_notes(notes):
        codings, read = in_categories(read, options, fixed, notes)
    report(1)
    for index, reading in enumerate(readings):
        rows = sum(sample.entries.total for sample in read if sample.source == index)
        readings[index] = replace(reading, rows=rows, left_out=reading.left_out + reading.rows - rows)
    labels, names = tuple(coding.labels for coding in codings), tuple(sample.name for sample in read)
    counts = tuple(_aligned(sample.entries, labels) for sample in read)
    notes += [_counted_note(name, labels, own) for name, own in zip(names, counts, strict=True)]
    expected = read[0].expected if len(read) == 1 else None
    return Dataset(codings, counts, names, tuple(readings), tuple(dict.fromkeys(notes)), expected)


def _check_number(sources: Sequence[Source | Frame], samples: int) -> None:
    noun = "file" if all(isinstance(source, Source) for source in sources) else "data set"
    if not sources or samples == 1 < len(sources):
        wanted = f"one {noun}" if samples == 1 else f"one {noun} or more"
        raise InputError(f"This test takes {wanted}, not {len(sources)}.")
    if len(sources) > limits.SAMPLES:
        cause = f"{len(sources)} {noun}s are more than the limit of {limits.SAMPLES} groups"
        raise InputError(f"{cause}. Choose the groups to compare, or join them and test independence.")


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
