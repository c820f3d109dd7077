"""Threshold laws that a user chooses: a shape on a band, or any distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.testers.thresholds import FixedThreshold, RandomThreshold

FAR = 1e-6  # an endless law is cut off at this quantile
CLOSE = 1e-4  # to the law's own distribution function
MOST_SPLITS = 18  # after which a jump is as good as vertical
MOST_KNOTS = 2000


def shaped(low: float, high: float, shares: Sequence[float] | Floats) -> RandomThreshold | FixedThreshold:
    """With these shares of the thresholds, up to a factor, in equal parts of the band."""
    if low == high:
        return FixedThreshold(low)
    levels = np.cumsum([0, *shares])
    knots = np.linspace(low, high, len(levels))
    return RandomThreshold(tuple(knots.tolist()), tuple((levels / levels[-1]).tolist()))


def moved(law: RandomThreshold, low: float, high: float) -> RandomThreshold | FixedThreshold:
    """The same shape on another band."""
    if low == high:
        return FixedThreshold(low)
    knots = np.interp(law.knots, (law.knots[0], law.knots[-1]), (low, high))
    return RandomThreshold(tuple(knots.tolist()), law.levels)


def following(law: Any) -> RandomThreshold | FixedThreshold:
    """From a number, or from a distribution with `cdf` and `ppf`."""
    if not hasattr(law, "cdf") or not hasattr(law, "ppf"):
        if isinstance(law, int | float | np.number):
            return FixedThreshold(checks.number(law, "threshold", "The threshold", *checks.FINITE))
        cause = f"A threshold's law needs cdf and ppf, which {type(law).__name__} lacks."
        raise InputError(f"{cause} Give one such as scipy.stats.norm(50, 10), or a number.", "law")
    cdf, ppf = np.vectorize(law.cdf, [float]), np.vectorize(law.ppf, [float])
    knots = np.unique(ppf(np.linspace(FAR, 1 - FAR, 17)))
    if not np.isfinite([knots, cdf(knots)]).all():
        raise InputError("The law's cdf or ppf gives no finite number. Check its parameters.", "law")
    if len(knots) == 1:
        return FixedThreshold(float(knots[0]))
    if cdf(knots[0]) > CLOSE:  # it begins with a jump
        knots = np.append(knots[0] - FAR * np.ptp(knots), knots)
    levels = cdf(knots)
    for _ in range(MOST_SPLITS):
        thirds = np.ravel(
            knots[:-1] + np.outer([1 / 3, 2 / 3], np.diff(knots))
        )  # a middle can fit by symmetry
        found = cdf(thirds)
        is_off = np.abs(found - np.interp(thirds, knots, levels)) > CLOSE
        if not is_off.any() or len(knots) > MOST_KNOTS:
            break
        knots, order = np.unique(np.append(knots, thirds[is_off]), return_index=True)
        levels = np.append(levels, found[is_off])[order]
    if np.diff(levels).min() < -CLOSE or levels[-1] - levels[0] < 0.99:
        raise InputError(
            "The law's cdf does not rise from 0 to 1 along its ppf. Check that they match.", "law"
        )
    levels = np.maximum.accumulate(levels - levels[0])
    return RandomThreshold(tuple(knots.tolist()), tuple((levels / levels[-1]).tolist()))
