"""The simplex method for a batch of linear programmes with a few constraints and many columns.

A plan solves dozens of these. SciPy's `linprog` spends milliseconds setting up each one, which is too
slow for a moving slider.
"""

import numpy as np

from explorer.common import Floats

PENALTY = 1e7  # the cost of the artificial columns that form the first basis
MAX_PIVOTS = 150  # a guard against cycling, generous for so few constraints


def minimise(costs: Floats, matrix: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Minimises costs·x with matrix·x = total and x ≥ 0, for each row of `totals` (none negative).

    Returns the minima, and the solutions as rows.
    """
    (rows, columns), batch = matrix.shape, np.arange(len(totals))
    extended = np.hstack([matrix, np.eye(rows)]).T
    prices = np.append(costs, np.full(rows, PENALTY * np.abs(costs).max()))
    basis = np.tile(columns + np.arange(rows), (len(totals), 1))
    totals = totals[:, None]
    for pivots in range(MAX_PIVOTS + 1):
        inverse, held = np.linalg.inv(extended[basis]), prices[basis]
        values = np.maximum((totals @ inverse)[:, 0], 0)
        reduced = costs - (inverse @ held[..., None])[..., 0] @ matrix
        entering = reduced.argmin(axis=1)
        improves = reduced[batch, entering] < -1e-8 * np.abs(held * values).sum(axis=1)
        improves &= (basis != entering[:, None]).all(axis=1)
        if pivots == MAX_PIVOTS or not improves.any():
            break
        direction = (extended[entering, None] @ inverse)[:, 0]
        blocks = direction > 1e-11 * np.abs(direction).max(axis=1, keepdims=True)
        leaving = np.divide(values, direction, out=np.full_like(values, np.inf), where=blocks).argmin(axis=1)
        basis[improves, leaving[improves]] = entering[improves]
    solutions = np.zeros((len(totals), columns + rows))
    solutions[batch[:, None], basis] = values
    return solutions[:, :columns] @ costs, solutions[:, :columns]
