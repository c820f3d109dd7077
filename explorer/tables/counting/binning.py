"""Put counted measurements into bins that all samples share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.common import Floats, InputError, Note
from explorer.common.words import counted, listed, quoted
from explorer.tables.coding.bins import USUAL_BINS, Bins, equal_bins
from explorer.tables.coding.spellings import tried
from explorer.tables.counting.samples import Sample
from explorer.tables.counting.tally import Coded, Entries
from explorer.tables.dataset import Reading
from explorer.tables.edges import FixedBins, bins_at, check_count
from explorer.tables.notation import (
    LEAST_READABLE,
    Habits,
    are_comparable,
    best_readings,
    doubt,
    fitting_forms,
    unit_note,
    unit_of,
)
from explorer.tables.source import ReadOptions
from explorer.tables.values import Quantity, cells_of, values_of, written


class Counted(NamedTuple):
    """What one source gave."""

    samples: list[Sample]
    reading: Reading
    habits: Habits


def binned(
    sources: list[Counted], options: ReadOptions, notes: list[Note]
) -> tuple[list[Counted], FixedBins]:
    """The sources with bins for labels, and those bins: empty where none were chosen or needed."""
    variables, chosen = len(sources[0].samples[0].entries.keys), options.bins
    if isinstance(chosen, int):
        check_count(chosen)
    if chosen == 0:
        return sources, (None,) * variables
    if isinstance(chosen, tuple):
        if len(chosen) != variables:
            raise InputError(f"The bins are for {counted(len(chosen), 'variable')}. Choose others.", "bins")
        fixed = chosen
    else:
        fixed = tuple(_bins_for(sources, axis, options) for axis in range(variables))
        if chosen and not any(fixed):
            names = listed(sources[0].samples[0].variable_names)
            cause = f"There are no numbers, dates or times for these bins to divide in {names}"
            raise InputError(f"{cause}. Choose other bins, or none.", "bins", "columns")
        if not any(fixed):
            return sources, ()
    for axis, bins in enumerate(fixed):
        if bins:
            if len(set(bins.labels)) < len(bins.labels):
                cause = "The bins' edges are too close to be written apart"
                raise InputError(f"{cause}. Choose fewer bins, or subtract a base from the values.", "bins")
            notes.append(_edges_note(sources[0].samples[0], axis, bins))
            notes += _unit_notes(sources, axis) if bins.quantity == "number" else []
            sources = [_in_bins(source, axis, bins, notes) for source in sources]
    return sources, fixed


def bin_labels(bins: Bins, samples: Sequence[Sample], notes: list[Note]) -> tuple[str, ...]:
    """Empty bins stay, for another lab may fill them. An empty open end would refute uniformity, though."""
    labels = bins.labels
    if len(samples) > 1 or len(samples[0].entries.keys) > 1:
        return labels
    ends = {labels[0], labels[-1]}
    empty = ends - set(samples[0].entries.keys[0].present())
    for end in sorted(ends):
        if end in empty:
            text = f"The open bin {quoted(end)} is empty, and is no category unless n makes room for it."
            notes.append(Note(text, ("bins", "n"), "routine"))
        elif empty:
            text = f"The open bin {quoted(end)} has rows, so it is a category. A bin lacks its upper edge."
            notes.append(Note(text, ("bins",)))
    return tuple(label for label in labels if label not in empty)


def _bins_for(sources: list[Counted], axis: int, options: ReadOptions) -> Bins | None:
    samples = [sample for source in sources for sample in source.samples]
    is_needed, chosen = any(axis in sample.measured_axes for sample in samples), options.bins
    if not (is_needed or chosen):
        return None
    entries, given = samples[0].entries, bins_at(chosen) if isinstance(chosen, str) else None
    is_alone, weights = len(entries.keys) == 1, entries.sums(axis)
    if given and is_alone:
        return given
    if is_alone and len(samples) == 1:
        cause = "Bins of equal share would decide the verdict on a single sample"
        raise InputError(f"{cause}. Give their edges, such as 0,10,20.", "bins")
    measures = tried(entries.keys[axis].texts, weights, sources[0].habits)
    if measures is None:
        if is_needed:
            raise _unreadable(samples[0], axis, "numbers, dates or time")
        return None
    quantity = measures.quantity
    values = _values(sources[0], axis, quantity, [])[0]
    known = np.isfinite(values) & (weights > 0)
    values, weights = values[known], weights[known]
    if not len(values):
        raise _unreadable(samples[0], axis, quantity)
    # Of two variables, only one that the choice suits follows it.
    if given and given.quantity == quantity and np.ptp(given.places(values)):
        return given
    count = chosen if isinstance(chosen, int) else USUAL_BINS
    if given and is_needed and len(samples[0].measured_axes) == 1:
        cause = f"These edges do not divide {quoted(samples[0].variable_names[axis])}"
        ends = " to ".join(written(end, quantity) for end in (values.min(), values.max()))
        raise InputError(f"{cause}, which runs from {ends}. Choose others.", "bins")
    if is_needed or (not given and (is_alone or len(values) > count)):
        return equal_bins(quantity, values, count, weights)
    return None


def _values(source: Counted, axis: int, quantity: Quantity, notes: list[Note]) -> list[Floats]:
    """For each sample, the value of each of its texts. One source has one way of writing them."""
    texts = [sample.entries.keys[axis].texts for sample in source.samples]
    every = cells_of(sorted(set().union(*texts)))
    if not (forms := fitting_forms(every, quantity, source.habits)):
        return [np.full(len(own), np.nan) for own in texts]
    readings = best_readings(every, quantity, forms)
    if note := doubt(every, quantity, readings):
        where = f"{source.reading.name}: in {quoted(source.samples[0].variable_names[axis])}"
        notes.append(replace(note, text=f"{where}, {note.text}"))
    return [values_of(cells_of(own), quantity, next(iter(readings))) for own in texts]


def _unit_notes(sources: list[Counted], axis: int) -> list[Note]:
    samples = [sample for source in sources for sample in source.samples]
    units = [unit_of(cells_of(sample.entries.keys[axis].present())) for sample in samples]
    if are_comparable(units):
        return []
    return [unit_note(samples[0].variable_names[axis], [sample.name for sample in samples], units)]


def _in_bins(source: Counted, axis: int, bins: Bins, notes: list[Note]) -> Counted:
    samples, lost = [], 0
    all_values = _values(source, axis, bins.quantity, notes)
    for sample, values in zip(source.samples, all_values, strict=True):
        entries, keys = sample.entries, list(sample.entries.keys)
        readable = np.isfinite(values)[keys[axis].codes]
        strays = entries.where(~readable)
        if strays.total > (1 - LEAST_READABLE) * entries.total + 1 or strays.total == entries.total:
            raise _unreadable(sample, axis, bins.quantity, strays.keys[axis].present())
        if strays.total:
            text = f"{sample.name}: left out {counted(strays.total, 'row')} without a {bins.quantity} in "
            text += f"{quoted(sample.variable_names[axis])}: {listed(sorted(strays.keys[axis].present()))}."
            notes.append(Note(text, ("missing",)))
        keys[axis] = Coded(list(bins.labels), bins.places(values)[keys[axis].codes])
        samples.append(sample._replace(entries=Entries(keys, entries.counts).where(readable), expected=None))
        lost += strays.total
    reading = replace(
        source.reading, rows=source.reading.rows - lost, left_out=source.reading.left_out + lost
    )
    return source._replace(samples=samples, reading=reading)


def _unreadable(sample: Sample, axis: int, quantity: str, strays: Sequence[str] = ()) -> InputError:
    cause = f"{quoted(sample.variable_names[axis])} cannot be binned: too many cells are not {quantity}s"
    cause += f", such as {listed(sorted(strays)[:3])}" if strays else ""
    cure = "Write them as the others are, name them as missing, or choose another column or other bins."
    return InputError(f"{sample.name}: {cause}. {cure}", "missing", "columns", "bins")


def _edges_note(first: Sample, axis: int, bins: Bins) -> Note:
    edges = ", ".join(written(edge, bins.quantity) for edge in bins.edges)
    text = f"{quoted(first.variable_names[axis])} was put into bins with the edges {edges}."
    return Note(f"{text} The test sees no difference within a bin.", ("bins",), "routine")
