"""A truth that the user drew, typed or loaded, laid on a domain."""

import math
from typing import Any

import numpy as np

from explorer.common import Floats, InputError
from explorer.simulation.truths.families import MAX_TABLE_CELLS
from explorer.testers import Domain


def bar_of(categories: int, bars: int) -> Any:
    """The bar that shows each category."""
    return np.arange(categories) * bars // categories


def from_weights(weights: Floats, domain: Domain) -> Floats:
    """A drawn bar gives the mean of a run of categories, which keep their proportions under the null."""
    if not (weights.min(initial=0) >= 0 and 0 < weights.sum() < np.inf):
        raise InputError("The own truth needs weights of 0 or more, and one above 0.", "family")
    if len(domain.shape) == 2:
        weights = weights.reshape(domain.shape)
    elif len(weights) < domain.shape[0]:
        bar = bar_of(domain.shape[0], len(weights))
        null = domain.reference + 1e-300
        weights = null / np.bincount(bar, null)[bar] * (weights * np.bincount(bar))[bar]
    return weights / weights.sum()


def stretched(shares: Floats, old: Domain, new: Domain) -> Floats:
    """The same picture over other numbers of categories. A truth at the null stays at the null."""
    if math.prod(new.shape) > MAX_TABLE_CELLS:
        raise InputError(f"A simulated table holds at most {MAX_TABLE_CELLS:,} cells. Lower n.", "n")
    if shares.ndim == 2:
        for axis, size in enumerate(new.shape):
            shares = np.apply_along_axis(_recut, axis, shares, size)
    else:
        inside, outside = np.split(shares, old.shape)
        shares = np.append(new.reference + _recut(inside - old.reference, new.shape[0]), outside)
    shares = np.maximum(shares, 0)
    return shares / shares.sum()


def _recut(masses: Floats, size: int) -> Floats:
    """Lays the masses side by side at equal widths, and cuts that strip into `size` equal parts."""
    cuts = np.linspace(0, len(masses), size + 1)
    return np.diff(np.interp(cuts, np.arange(len(masses) + 1), np.append(0, np.cumsum(masses))))
