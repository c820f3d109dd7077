"""Codes the samples of a single test: which variables get bins, which are refused, and what is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.common import InputError, Note
from explorer.common.words import listed, quoted
from explorer.tables.arrow import cells_of
from explorer.tables.coding.bins import Bins
from explorer.tables.coding.coder import Coder
from explorer.tables.coding.coding import MISSING, Coding
from explorer.tables.coding.edges import bins_at, check_count
from explorer.tables.coding.fitting import fit, unfitted
from explorer.tables.coding.missing import look_missing, missing_note
from explorer.tables.coding.variable import MOST_LABEL_VALUES, Variable, is_too_stray
from explorer.tables.counting.tally import Entries, coded
from explorer.tables.dataset import Reference
from explorer.tables.notation import Habits, Tally
from explorer.tables.source import UNNAMED, ReadOptions
from explorer.tables.values import DAY, written


class Sample(NamedTuple):
    name: str
    variable_names: tuple[str, ...]
    entries: Entries
    habits: Habits
    are_observations: bool = False  # and not a list of counts, whose labels are categories as they stand
    expected: Reference | None = None
    source: int = 0
    declared: Sequence[Mapping[str, float | None]] = ({}, {})  # for each variable, by its file


def in_categories(
    samples: list[Sample], options: ReadOptions, fixed: Sequence[Coding], notes: list[Note]
) -> tuple[tuple[Coding, ...], list[Sample]]:
    """A coding for each variable, and the samples with its labels. `fixed` is empty, or a protocol's."""
    named = (sample for sample in samples if sample.variable_names != (UNNAMED,))
    names = next(named, samples[0]).variable_names
    settled = [unfitted(name, options, fixed[axis] if fixed else None) for axis, name in enumerate(names)]
    variables = [
        Variable(coding.name, [_tally(sample, axis) for sample in samples], coding.missing)
        for axis, coding in enumerate(settled)
    ]
    if not any(coding.bins for coding in settled):
        chosen = _chosen_bins(variables, samples, options, notes)
        settled = [replace(coding, bins=bins) for coding, bins in zip(settled, chosen, strict=True)]
    fitted = [fit(variable, coding) for variable, coding in zip(variables, settled, strict=True)]
    notes += [note for each in fitted for note in each.notes]
    samples = [
        _coded(sample, [each.coders[index] for each in fitted], notes) for index, sample in enumerate(samples)
    ]
    codings = tuple(_as_seen(each.coding, samples, axis, notes) for axis, each in enumerate(fitted))
    return codings, samples


def _tally(sample: Sample, axis: int) -> Tally:
    key = sample.entries.keys[axis]
    present = np.flatnonzero(np.bincount(key.codes))
    cells, rows = cells_of(key.texts).take(present), sample.entries.sums(axis)[present]
    return Tally(sample.name, cells, rows, sample.habits, sample.source, declared=sample.declared[axis])


def _chosen_bins(
    variables: list[Variable], samples: list[Sample], options: ReadOptions, notes: list[Note]
) -> list[Bins | None]:
    """Only a variable that is compared, between samples or with another, can give its own edges."""
    is_compared = len(variables) * len(samples) > 1
    are_observations = any(sample.are_observations for sample in samples)
    is_open = options.bins is None and not options.shape and are_observations
    chosen: list[Bins | None] = [None] * len(variables)
    if isinstance(options.bins, str):
        chosen = _at_edges(variables, bins_at(options.bins))
    elif options.bins:
        check_count(options.bins)
        if not is_compared:
            cause = "Bins of equal share would decide the verdict on a single sample"
            raise InputError(f"{cause}. Give their edges, such as 0,10,20.", "bins")
        if not any(variable.quantity for variable in variables):
            raise _nothing_to_bin(variables)
        chosen = [variable.bins(options.bins) for variable in variables]
    elif is_open and is_compared:
        chosen = [variable.bins(None) for variable in variables]
    for variable, bins in zip(variables, chosen, strict=True):
        if are_observations and not bins:
            _check_categories(variable, options, is_compared, notes)
    return chosen


def _at_edges(variables: list[Variable], given: Bins) -> list[Bins | None]:
    """Of two variables, only one that the edges divide takes them."""
    if len(variables) == 1:
        return [given]
    chosen = [
        given if each.quantity == given.quantity and np.ptp(given.places(each.values)) else each.bins(None)
        for each in variables
    ]
    measured = [each for each in variables if each.is_measured]
    if len(measured) == 1 and chosen[variables.index(measured[0])] is not given:
        name, quantity, values = measured[0].name, measured[0].quantity or "number", measured[0].values
        span = f"{written(values[0], quantity)} to {written(values[-1], quantity)}"
        cause = f"These edges do not divide {quoted(name)}, which runs from {span}"
        raise InputError(f"{cause}. Choose others.", "bins")
    if not any(chosen):
        raise _nothing_to_bin(variables)
    return chosen


def _nothing_to_bin(variables: list[Variable]) -> InputError:
    names = listed([variable.name for variable in variables])
    cause = f"There are no numbers, dates or times for these bins to divide in {names}"
    return InputError(f"{cause}. Choose other bins, or none.", "bins", "columns")


def _check_categories(variable: Variable, options: ReadOptions, is_compared: bool, notes: list[Note]) -> None:
    """Refuses observations that have no bins and are no categories, unless the user lets them through."""
    name, cells = quoted(variable.name), variable.cells
    are_days = variable.quantity == "date" and not (variable.values % DAY).any()
    is_calendar = are_days or variable.quantity == "time"  # one sample may be tested over its days or hours
    wanted = "a number of bins" if is_compared else "the edges of bins, such as 0,10,20"
    if variable.is_measured and (variable.never_repeats or not is_calendar):
        likeness, cure = "measurements", f"Give {wanted}, or choose another column"
        is_let_through = bool(options.shape) or options.bins == 0
    elif variable.never_repeats:
        likeness, cure, is_let_through = "IDs", "Choose a column of categories", bool(options.shape)
    else:
        is_open = options.bins is None and not options.shape
        if is_open and is_compared and len(variable.values) > MOST_LABEL_VALUES:
            text = f"{name} was read as {len(cells):,} categories. If it holds measurements, choose bins."
            notes.append(Note(text, ("bins",)))
        return
    bins = ["bins"] if variable.quantity and not variable.holds_ids else []
    if bins and likeness == "IDs":
        cure += f" or, if they are measurements, give {wanted}"
    cause = f"{name} looks like {likeness}: {len(cells):,} different values in {variable.rows:,} rows"
    cause += f", such as {listed(cells[:3].to_pylist())}."
    if not is_let_through:
        through = "If they are categories, choose the shape 'rows', for one row per observation."
        settings = [*bins, "columns", "shape"] if likeness == "measurements" else ["columns", "shape", *bins]
        raise InputError(f"{cause} {cure}. {through}", *settings)
    notes.append(Note(f"{cause} They were counted as categories, as chosen.", tuple(bins)))


def _coded(sample: Sample, coders: list[Coder], notes: list[Note]) -> Sample:
    entries, keys = sample.entries, []
    is_kept = np.ones(len(entries.counts), bool)
    for key, coder in zip(entries.keys, coders, strict=True):
        labels, places = coder.apply(cells_of(key.texts))
        keys.append(coded(labels, places[key.codes]))
        is_missing = keys[-1].among({MISSING})
        if rows := entries.counts[is_missing].sum():
            gone = Entries([key], entries.counts).where(is_missing)
            cells = gone.keys[0].present()
            if coder.coding.bins:
                _check_strays(sample, gone, coder.coding)
            notes.append(missing_note(sample.name, coder.coding, rows, entries.counts.sum(), cells))
        is_kept &= coder.coding.count_missing | ~is_missing
    kept = Entries(keys, entries.counts).where(is_kept)
    if entries.counts.any() and not kept.counts.any():
        cause = f"{sample.name}: no observations are left, since every label is missing"
        raise InputError(f"{cause}. Choose other columns, or count the missing.", "columns", "count_missing")
    is_binned = any(coder.coding.bins for coder in coders)
    return sample._replace(entries=kept, expected=None if is_binned else sample.expected)


def _check_strays(sample: Sample, gone: Entries, coding: Coding) -> None:
    """A few words among measurements are missing values. Many show that the column was misread."""
    assert coding.bins
    (key,) = gone.keys
    strays = gone.where(~look_missing(cells_of(key.texts), coding.missing)[key.codes])
    if is_too_stray(strays.total, sample.entries.total - gone.total + strays.total):
        cause = f"{quoted(coding.name)} cannot be binned: too many cells are not {coding.bins.quantity}s"
        cause += f", such as {listed(sorted(strays.keys[0].present())[:3])}"
        cure = "Write them as the others are, name them as missing, or choose another column or other bins."
        raise InputError(f"{sample.name}: {cause}. {cure}", "missing", "columns", "bins")


def _as_seen(coding: Coding, samples: list[Sample], axis: int, notes: list[Note]) -> Coding:
    """With the categories that are left. Empty bins stay, for another lab may fill them."""
    seen = {label for sample in samples for label in sample.entries.keys[axis].present()}
    labels = [label for label in coding.labels if label != MISSING]
    unseen = [] if coding.bins else [label for label in labels if label not in seen]
    if unseen:
        text = f"No row is left of {listed(unseen)} in {quoted(coding.name)}: each lacks its other label."
        notes.append(Note(text))
    if coding.bins and len(samples) == len(samples[0].entries.keys) == 1:
        unseen = _empty_ends(coding.bins, seen, notes)
    elif coding.bins and len(filled := seen - {MISSING}) == 1:
        cause = (
            f"All values of {quoted(coding.name)} lie in {quoted(min(filled))}, which hides any difference"
        )
        raise InputError(f"{cause}. Choose other edges, or plan a new protocol with this data.", "bins")
    dropped = set(unseen)
    labels = [label for label in labels if label not in dropped]
    return replace(coding, labels=(*labels, *seen.intersection([MISSING])))


def _empty_ends(bins: Bins, seen: set[str], notes: list[Note]) -> list[str]:
    """In a single sample, an empty open bin would refute uniformity."""
    ends = bins.labels[0], bins.labels[-1]
    empty = [end for end in ends if end not in seen]
    for end in ends:
        if end in empty:
            text = f"The open bin {quoted(end)} is empty, and is no category unless n makes room for it."
            notes.append(Note(text, ("bins", "n"), "routine"))
        elif empty:
            text = f"The open bin {quoted(end)} has rows, so it is a category. A bin lacks its upper edge."
            notes.append(Note(text, ("bins",)))
    return empty
