"""What a pandas object, or a mapping of counts, shows about itself. pandas is never imported."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

VALUE_COUNTS_NAMES = ("count", "proportion")


def is_pandas(value: Any, *classes: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, name) for name in classes))


def is_numbered(index: Any) -> bool:
    """Whether an index could just number the rows."""
    return index.name is None and index.dtype.kind in "iu"


def has_default_index(series: Any) -> bool:
    index = series.index
    return is_pandas(index, "RangeIndex") and (index.name, index.start, index.step) == (None, 0, 1)


def is_by_size(series: Any) -> bool:
    """Whether it is named and ordered as `value_counts()` leaves it."""
    return series.name in VALUE_COUNTS_NAMES and series.is_monotonic_decreasing


def ends_in_sums(frame: Any) -> bool:
    """Whether the last row is the sum of the others."""
    numbers = np.array(frame.to_numpy().tolist())  # nullable integers come as objects
    return numbers.dtype.kind in "iuf" and np.allclose(numbers[:-1].sum(axis=0), numbers[-1], 1e-12, 0)


def flattened(counts: Any) -> list[tuple[Any, Any]]:
    """The keys and values of a mapping or Series. A nested mapping has pairs as its keys."""
    items = []
    for key, value in counts.items():
        if isinstance(value, Mapping) or is_pandas(value, "Series"):
            items += [((key, inner), count) for inner, count in value.items()]
        else:
            items.append((key, value))
    return items
