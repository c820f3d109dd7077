"""Checks that arrays fit a domain, and brings them to the form that the statistics take."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explorer.common import checks
from explorer.common.arrays import Array, Shape
from explorer.common.errors import InputError
from explorer.common.words import written
from explorer.testers.numerics.sparse_table import Table

Fit = Callable[[Sequence[Array], Shape], list[Array]]


def exactly(arrays: Sequence[Array], shape: Shape) -> list[Array]:
    if arrays[0].shape != shape:
        raise InputError(
            f"The data has shape {arrays[0].shape}, but the plan is for {shape[0]:,} categories. "
            "Give one entry for each category, with 0 for those not seen, or plan again with another n.",
            "n",
        )
    return list(arrays)


def with_pooled(arrays: Sequence[Array], shape: Shape) -> list[Array]:
    (values,), (n,) = arrays, shape
    if values.shape not in (shape, (n + 1,)):
        raise InputError(
            f"The data has shape {values.shape}, but the reference has {n:,} categories. Give one entry "
            "for each, in the reference's order, and at most one more for all other labels together.",
            "reference",
        )
    return [np.pad(values, (0, n + 1 - len(values)))]


def at_most(arrays: Sequence[Array], shape: Shape) -> list[Array]:
    found = arrays[0].shape
    if any(values.shape != found for values in arrays):
        raise InputError(
            f"The two data sets have the shapes {found} and {arrays[1].shape}. "
            "List the same categories in the same order in both, with 0 for those not seen.",
            "counts",
        )
    if len(found) != len(shape):
        form = "a list with one entry for each category" if len(shape) == 1 else "a table of rows by columns"
        raise InputError(f"The data has shape {found}. Give {form}.", "counts")
    if any(size > limit for size, limit in zip(found, shape, strict=True)):
        raise InputError(
            f"The data has {written(found)} categories, but the plan allows {written(shape)}. "
            "Plan again with a larger n.",
            "n",
        )
    return list(arrays)


def is_sparse(values: Any) -> bool:
    return hasattr(values, "tocoo")  # asking SciPy would import scipy.sparse for everyone


def sparse_table(values: Any, shape: Shape) -> Table:
    at_most([values], shape)
    cells = values.tocoo(copy=True)
    cells.data = checks.counts(cells.data)
    cells.sum_duplicates()
    cells.eliminate_zeros()
    return Table(cells.row.astype(np.int64), cells.col.astype(np.int64), cells.data)
