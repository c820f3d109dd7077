"""The worst case over all distributions, as linear programmes, and the threshold laws that answer it.

With Poisson counts, a sum over cells has a mean and a variance that are linear in how many cells have
each rate. The unknowns are those numbers of cells, on a grid of rates.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.common import Floats
from explorer.testers.numerics import simplex
from explorer.testers.thresholds import RandomThreshold, ThresholdLaw

MARGIN = 0.98  # the formulas are first-order, so they aim a little under ρ
SPREAD = 2 / np.sqrt(3) / MARGIN  # E|Z − Z′| ≤ (2/√3)·sd(Z) for every Z
SOLVED_KNOTS = 12  # each is one programme to solve
LAW_KNOTS = 41  # interpolated between those, so they cost nothing


@dataclass(frozen=True)
class Design:
    """What a method makes of a number of rows: a law for each stage, and the ρ that they afford."""

    laws: tuple[ThresholdLaw, ...]
    rho: float
    constants: dict[str, Any] = field(default_factory=dict)  # the statistic's


@dataclass(frozen=True)
class Programme:
    """One column for each kind of cell."""

    cells: float
    masses: Floats  # rows of shares; over all cells each row adds up to 1
    distance: Floats  # what one such cell adds to the total variation distance
    mean: Floats
    variance: Floats

    def least_mean(self, distance: float) -> float:
        """The upper end of the gap. Its lower end, the null mean, is 0."""
        return max(float(self.hardest(distance) @ self.mean), 1e-9)

    def hardest(self, distance: float, noise: float = 0) -> Floats:
        """The cells of each kind that minimise mean − noise·variance at this distance."""
        matrix, size = self._constraints(self.distance / distance)
        totals = np.ones((1, len(matrix)))
        totals[0, -1] -= 1e-9  # the largest distance is otherwise only just feasible
        return simplex.minimise((self.mean - noise * self.variance) / size, matrix, totals)[1][0] / size

    def greatest_variances(self, means: Floats) -> Floats:
        """For each t, the greatest variance among distributions whose mean is at most t."""
        matrix, size = self._constraints(self.mean / means.max())
        slack = np.eye(len(matrix))[:, -1:]
        totals = np.ones((len(means), len(matrix)))
        totals[:, -1] = means / means.max() + 1e-9
        minima, _ = simplex.minimise(np.append(-self.variance / size, 0), np.hstack([matrix, slack]), totals)
        return np.maximum(-minima, 1e-12)

    def _constraints(self, last: Floats) -> tuple[Floats, Floats]:
        shares = np.vstack([np.full(len(last), 1 / self.cells), self.masses])
        # Scaled so that a cell with all the mass and one of a million light cells are both of order 1.
        size = shares.max(axis=0)
        return np.vstack([shares, last]) / size, size


def envelope(programme: Programme, gap: float, ahead: float = 0) -> tuple[Floats, Floats]:
    """Knots t across the gap, closest where σ changes fastest, and the greatest variance at t + ahead.

    With two or three categories the fixed total ties the counts together, and their variance rises a
    little sooner than that of Poisson counts. Looking ahead covers that.
    """
    solved = gap * np.linspace(0, 1, SOLVED_KNOTS) ** 3
    variances = programme.greatest_variances(solved + ahead)
    scale = np.sqrt(variances[0])
    knots = scale * np.expm1(np.linspace(0, np.log1p(gap / scale), LAW_KNOTS))
    # Between solved points, a power of t follows the concave envelope more closely than a chord.
    return knots, np.exp(np.interp(np.log(knots + scale), np.log(solved + scale), np.log(variances)))


def stabilised(knots: Floats, variances: Floats, **constants: Any) -> Design:
    """A threshold density proportional to 1/σ(t), which makes every mean equally risky.

    The error rates need no condition of their own: to first order each is at most 0.44 of this ρ.
    """
    sigma = np.sqrt(variances)
    length = np.concatenate([[0], np.cumsum(2 * np.diff(knots) / (sigma[1:] + sigma[:-1]))])
    law = RandomThreshold(tuple(knots.tolist()), tuple((length / length[-1]).tolist()))
    return Design((law,), float(SPREAD / length[-1]), constants)


def middle_half(programme: Programme, epsilon: float) -> Design:
    """The paper's law: uniform on the middle half of the gap (Algorithm 3, line 4)."""
    gap = programme.least_mean(epsilon)
    sigma = np.sqrt(programme.greatest_variances(np.array([gap]))[0])
    return Design((RandomThreshold.uniform(gap / 4, 3 * gap / 4),), float(SPREAD * sigma / (gap / 2)))


def ladder(*rungs: Any, steps: tuple[int, ...], fineness: int) -> Floats:
    """A grid that is geometric between its rungs. It moves continuously with them, and so do the plans."""
    logs = np.log(np.broadcast_arrays(*rungs))
    runs = [np.linspace(logs[i], logs[i + 1], k * fineness, endpoint=False) for i, k in enumerate(steps)]
    return np.exp(np.concatenate([*runs, logs[-1:]]))
