"""Ways to move a distribution q of one variable to a given total variation distance."""

import numpy as np
import scipy

from explorer.common import Array, Floats
from explorer.testers.properties import identity


def zipf(n: int) -> Floats:
    weights = 1 / np.arange(1, n + 1)
    return weights / weights.sum()


def balanced(q: Floats) -> Array:
    """Marks cells with about half the mass: every other one, unless one heavy cell unbalances that."""
    order = np.argsort(-q, kind="stable")
    marked = np.zeros(len(q), bool)
    marked[order[::2]] = True
    if q[marked].sum() > 0.62:
        marked[order] = np.cumsum(q[order]) - q[order] / 2 < 0.5
        marked[order[0]], marked[order[-1]] = True, False
    return marked


def lightest(q: Floats, count: int) -> Array:
    marked = np.zeros(len(q), bool)
    marked[np.argsort(q, kind="stable")[: max(count, 1)]] = True
    return marked


def moved(q: Floats, up: Array, distance: float, weights: Floats | None = None) -> Floats:
    """Moves `distance` of mass to the cells `up`, in proportion to the weights (q's own by default).

    Where the other cells hold too little, only the lightest cells gain.
    """
    if q[~up].sum() < distance:
        up = lightest(q, int(np.cumsum(np.sort(q)).searchsorted(1 - distance + 1e-12, "right")))
    weights = q + 1e-300 if weights is None else weights
    return along(q, np.where(up, weights, -weights), distance)


def along(q: Floats, direction: Floats, distance: float) -> Floats:
    """Gains and losses in proportion to `direction`. A cell that reaches 0 stays there."""
    gain, pull = np.maximum(direction, 0), np.where(q > 0, np.maximum(-direction, 0), 0)
    if distance <= 0:
        return q
    loss = pull / pull.sum() * distance
    while (loss > q).any():
        empty = loss >= q
        pull[empty] = 0
        loss = np.where(empty, q, pull * max(distance - q[empty].sum(), 0) / max(pull.sum(), 1e-300))
    return q - loss + gain / gain.sum() * loss.sum()


def half_up_half_down(q: Floats, distance: float) -> Floats:
    # Equal categories are interchangeable, and two blocks are easier to see than a comb.
    return moved(q, np.arange(len(q)) < len(q) / 2 if np.ptp(q) == 0 else balanced(q), distance)


def least_visible(q: Floats, distance: float) -> Floats:
    """Shifts in proportion to the clipped Pearson cell's weights, where its mean is least."""
    weights = q + identity.SMOOTHING / len(q)
    return moved(q, balanced(weights / weights.sum()), distance, weights)


def one_heavy(q: Floats, distance: float) -> Floats:
    return moved(q, lightest(q, 1), distance)


def few_heavy(q: Floats, distance: float) -> Floats:
    return moved(q, lightest(q, round(len(q) ** (1 / 3))), distance, q + 1e-9)


def missing(q: Floats, distance: float) -> Floats:
    order = np.argsort(-q, kind="stable")[::-1]
    loss = np.zeros(len(q))
    loss[order] = np.clip(distance - (np.cumsum(q[order]) - q[order]), 0, q[order])
    loss[order[-1]] = 0
    return along(q, np.where(loss > 0, -loss, q), distance)


def tilted(q: Floats, log_tilt: Floats, distance: float) -> Floats:
    """q·tiltˢ, normalised, with s chosen to reach the distance."""
    logs = np.where(q > 0, np.log(np.maximum(q, 1e-300)), -np.inf)

    def at(log_power: float) -> Floats:
        exponents = logs + np.exp(log_power) * log_tilt
        weights = np.exp(exponents - exponents.max())
        return weights / weights.sum()

    if distance < 1e-9:
        return q
    return at(scipy.optimize.brentq(lambda s: np.abs(at(s) - q).sum() / 2 - distance, -25, 20, xtol=1e-10))
