"""From exact values on a grid of rates, to corners that also cover all the rates between."""

from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats


class Averages(NamedTuple):
    """Binomial means on a grid; or, for each box of it, how far they can sag from their interpolation."""

    cell: Floats  # of the cell's term f
    step: Floats  # of Δ − c, where Δ is what one more row adds to f
    squared_step: Floats


def at_corners(boxes: Array, axes: tuple[int, ...]) -> Array:
    """For each grid point, the greatest value among the boxes that meet there."""
    for axis in axes:
        along = np.moveaxis(boxes, axis, 0)
        corners = np.concatenate([along[:1], np.maximum(along[:-1], along[1:]), along[-1:]])
        boxes = np.moveaxis(corners, 0, axis)
    return boxes


def pessimistic(
    rates: Floats, exact: Averages, sags: Averages, axes: tuple[int, ...]
) -> tuple[Floats, Floats]:
    """The corners' means, and their variance terms for the sample whose rate runs along the last axis."""
    sag = Averages(*(at_corners(each, axes) for each in sags))
    per_row = (exact.squared_step + sag.squared_step + (np.abs(exact.step) + sag.step) ** 2) / 2
    # Where one of two straight lines rises and the other falls, their product bulges above its chord.
    bulge = np.diff(rates) * np.maximum(-np.diff(per_row), 0) / 4
    return exact.cell - sag.cell, rates * per_row + at_corners(bulge, (-1,))
