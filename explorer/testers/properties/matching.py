"""Counts or probabilities that carry labels, as a Series or a mapping does, laid out by those labels."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from explorer.common import Array, InputError, Shape
from explorer.common.arrays import LabelledArray
from explorer.common.labels import OR_MORE, label_of, respellings
from explorer.common.series import (
    VALUE_COUNTS_NAMES,
    ends_in_sums,
    flattened,
    has_default_index,
    is_by_size,
    is_numbered,
    is_pandas,
)
from explorer.common.words import listed, quoted

Check = Callable[[Any], Array]  # refuses what are no counts, or no probabilities
COUNT = re.compile(rf"(≥ ?|>= ?)?(\d{{1,18}})(\+|{OR_MORE})?", re.ASCII)  # one, or all from it upwards
MARGIN_NAMES = ("all", "total", "sum")


def labels_of(values: Any, known: Collection[str] = ()) -> list[str] | None:
    """None where there are no labels. An index that may number the rows counts if its labels are `known`."""
    if isinstance(values, Mapping):
        return list(map(label_of, values))
    if isinstance(values, LabelledArray):
        return list(values.labels) or None
    if not is_pandas(values, "Series") or not values.index.is_unique:
        return None
    is_column = values.name is not None and values.name not in VALUE_COUNTS_NAMES
    if not is_numbered(values.index) or not (is_column or has_default_index(values)):
        return list(map(label_of, values.index))
    labels = list(map(label_of, values.index)) if known else []
    return labels if labels and set(labels).issubset(known) else None


def names_of_labels(given: Sequence[Any]) -> list[str]:
    """The columns that `value_counts()` or `crosstab()` counted."""
    axes = [axis for values in given if is_pandas(values, "Series", "DataFrame") for axis in values.axes]
    return [label_of(name) for axis in axes for name in axis.names]


def numbers_of(values: Any) -> Any:
    return list(values.values()) if isinstance(values, Mapping) else values


def placed(values: Any, places: Array, size: int, check: Check) -> Array:
    """One entry for each of `size` places, and a last one for all other labels together."""
    numbers = check(numbers_of(values))
    if numbers.ndim != 1:
        raise InputError("A label has several numbers. Give one for each label.", "counts")
    result = np.zeros(size + 1, numbers.dtype)
    np.add.at(result, places, numbers)
    return result


def places_of(labels: Sequence[str], order: Sequence[str]) -> Array:
    """Each label's index in `order`, however it is spelt there, or else one past the end."""
    place = {label: index for index, label in enumerate(order)}
    place |= {label: place[known] for label, known in respellings(labels, order).items()}
    return np.array([place.get(label, len(order)) for label in labels], int)


def places_in_reference(labels: Sequence[str], order: Sequence[str]) -> Array:
    """Likewise, but where `order` runs from 0 to a tail such as "7 or more", that takes all larger counts."""
    places, start = places_of(labels, order), len(order) - 1
    if order[-1] != f"{start}{OR_MORE}" or list(order[:-1]) != list(map(str, range(start))):
        return places
    for index in np.flatnonzero(places > start).tolist():
        count = COUNT.fullmatch(labels[index])
        if count and int(count[2]) >= start:
            places[index] = start
        elif count and (count[1] or count[3]):
            raise InputError(
                f"The data's label {quoted(labels[index])} spans several of the reference's, which go up to "
                f"{quoted(order[-1])}. Give the reference n = {int(count[2]) + 1} categories.",
                "n",
                "reference",
            )
    return places


def on_union(given: Sequence[Any], check: Check) -> list[Any]:
    """Data sets over all of their labels, or by position if one has none."""
    known = {label for values in given for label in labels_of(values) or ()}
    labels = [own for values in given if (own := labels_of(values, known)) is not None]
    if len(labels) < len(given):
        sizes = [len(values) for values in given if hasattr(values, "__len__") and not labels_of(values)]
        cure = "Give both as Series or mappings, or both as lists in one order."
        return [by_position(values, max(sizes, default=0), "the other data set", cure) for values in given]
    union: list[str] = []
    for own in labels:
        respelt = respellings(own, union)
        union = list(dict.fromkeys([*union, *(label for label in own if label not in respelt)]))
    if len(given) == 2 and _are_slices(*given):
        return list(given)
    return [
        placed(values, places_of(own, union), len(union), check)[:-1]
        for values, own in zip(given, labels, strict=True)
    ]


def _are_slices(first: Any, second: Any) -> bool:
    """Whether they are two parts of a frame's column called "count", which still have its row numbers."""
    for part in (first, second):
        if not (is_pandas(part, "Series") and part.name in VALUE_COUNTS_NAMES and is_numbered(part.index)):
            return False
    if len(first) != len(second) or first.index.isin(second.index).any():
        return False
    if is_by_size(first) and is_by_size(second):
        cause = "The two Series share no label, so their indexes may only number the rows of a frame."
        raise InputError(f"{cause} Pass `.to_list()` to go by position, or `.to_dict()` by label.", "counts")
    return True


def by_position(values: Any, size: int, other: str, cure: str) -> Any:
    """Beside `size` categories without labels. The order of a mapping or of `value_counts()` is no guide."""
    labels = labels_of(values)
    if labels is None or not (isinstance(values, Mapping) or is_by_size(values)):
        return values
    orders = [[str(number) for number in range(start, start + size)] for start in (0, 1)]
    fitting = [order for order in orders if set(labels).issubset(order)]
    if len(fitting) == 1 and len(set(labels)) == len(labels):
        by_label = dict(zip(labels, numbers_of(values), strict=True))
        return [by_label.get(label, 0) for label in fitting[0]]
    is_sorted = is_pandas(values, "Series") and values.index.is_monotonic_increasing  # as by `sort_index()`
    if is_sorted and len(values) >= size:
        return values
    raise InputError(f"The labels {listed(labels, 4)} cannot be matched: {other} has none. {cure}", "counts")


def as_table(values: Any, shape: Shape, check: Check) -> Any:
    """A cross-tab without its margins, or counts by pairs of labels, whichever way round fits the plan."""
    if is_pandas(values, "DataFrame"):
        table = _without_margins(values)
    elif isinstance(values, Mapping) or (is_pandas(values, "Series") and values.index.nlevels == 2):
        table = _from_pairs(flattened(values), check)
    else:
        return values
    height, width = table.shape
    return table.T if height > shape[0] or width > shape[1] else table


def _without_margins(frame: Any) -> Any:
    for _ in range(2):
        is_named = len(frame) > 1 and label_of(frame.index[-1]).strip(", ").lower() in MARGIN_NAMES
        if is_named and ends_in_sums(frame):
            frame = frame.iloc[:-1]
        frame = frame.T
    return frame


def _from_pairs(items: list[tuple[Any, Any]], check: Check) -> Any:
    from scipy.sparse import coo_array

    if not items or not all(isinstance(key, tuple) and len(key) == 2 for key, _ in items):
        raise InputError("A table needs two labels for each number. Give pairs as the keys.", "counts")
    keys, numbers = zip(*items, strict=True)
    places = [np.unique([label_of(key[axis]) for key in keys], return_inverse=True)[1] for axis in (0, 1)]
    return coo_array((check(numbers), tuple(places)))
