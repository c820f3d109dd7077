"""Which way a difference points, and how big it is in rates. None of it needs a seed."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
import scipy

from explorer.common import Floats, Ints
from explorer.simulation.estimates import Z_95, Estimate, wilson


@dataclass(frozen=True)
class Effect:
    """One label's rate in the second group against the first, or in the data against the reference.

    Attributes
    ----------
    first, second : Estimate
        The two rates.
    difference : Estimate
        The second less the first.
    ratio : Estimate
        The second over the first. It is infinite where the first is 0.

    Examples
    --------
    >>> old, new = {"yes": 400, "no": 9600}, {"yes": 600, "no": 9400}
    >>> effect = explorer.analyse("closeness", old, new, epsilon=0.01, rho=0.1).effects["yes"]
    >>> round(effect.difference.value, 3), round(effect.ratio.low, 2)
    (0.02, 1.33)
    """

    first: Estimate
    second: Estimate
    difference: Estimate
    ratio: Estimate

    def reversed(self) -> "Effect":
        """The first group against the second.

        Returns
        -------
        Effect

        Examples
        --------
        >>> old, new = {"yes": 40, "no": 60}, {"yes": 80, "no": 20}
        >>> result = explorer.analyse("closeness", old, new, epsilon=0.1, rho=0.1)
        >>> result.effects["yes"].reversed().ratio.value
        0.5
        """
        (effect,) = effects_between(*(np.array(astuple(each))[:, None] for each in (self.second, self.first)))
        return effect


def rates(counts: Ints, rows: int) -> Floats:
    """Their values, low ends and high ends, by Wilson's interval."""
    share = counts / rows
    low, high = wilson(share, rows)
    return np.stack([share, np.clip(low, 0, share), np.clip(high, share, 1)])


def effects_between(first: Floats, second: Floats) -> list[Effect]:
    """From two sets of `rates`. The intervals recover each rate's variance from its own ends (MOVER)."""
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    below, above = np.hypot(b - b_low, a_high - a), np.hypot(b_high - b, a - a_low)
    difference = np.clip([b - a, b - a - below, b - a + above], -1, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = _least_ratio(b, b_low, a, a_high), 1 / _least_ratio(a, a_low, b, b_high)
        ratio = np.stack([np.where(a + b > 0, b / a, 1), low, high])
    return [
        Effect(*(Estimate(*each[:, index].tolist()) for each in (first, second, difference, ratio)))
        for index in range(len(a))
    ]


def _least_ratio(top: Floats, top_low: Floats, bottom: Floats, bottom_high: Floats) -> Any:
    """The ratio r at which the interval of top − r·bottom just reaches 0."""
    room, product = top_low * (2 * top - top_low), top * bottom
    root = np.sqrt(np.maximum(product**2 - room * bottom_high * (2 * bottom - bottom_high), 0))
    return np.where(room > 0, room / (product + root), 0)


def chance_of_lying_higher(first: Ints, second: Ints) -> Estimate:
    """That a row of the second group lies above one of the first, with ties split. The labels are in order.

    The variance is DeLong's, and the interval is on the scale of the log odds.
    """
    shares = first / first.sum(), second / second.sum()
    below_in_first, below_in_second = (np.cumsum(each) - each / 2 for each in shares)
    value = float(shares[1] @ below_in_first)
    variance = shares[1] @ (below_in_first - value) ** 2 / second.sum()
    variance += shares[0] @ (1 - below_in_second - value) ** 2 / first.sum()
    if not 1e-9 < value < 1 - 1e-9 or variance < 1e-18:  # as uncertain as a rate in the smaller group
        rows = int(min(first.sum(), second.sum()))
        return Estimate(*rates(np.array([value * rows]), rows)[:, 0].tolist())
    reach = Z_95 * np.sqrt(variance) / (value * (1 - value))
    low, high = scipy.special.expit(scipy.special.logit(value) + np.array([-reach, reach])).tolist()
    return Estimate(value, low, high)
