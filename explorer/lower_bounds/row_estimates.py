"""What a plan's rows are measured against: the theorems' terms and two first-order estimates."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from explorer.common import Floats, Shape
from explorer.lower_bounds.mixtures import Mixture
from explorer.testers import Property, Search
from explorer.testers.planning.worst_case import SPREAD

NORMAL_SPREAD = 2 / math.sqrt(math.pi)  # E|Z − Z′| of a standard normal


@dataclass(frozen=True)
class Term:
    """Known only up to constants and logarithms."""

    formula: str
    size: Callable[[Shape], float]
    epsilon_power: float
    rho_power: float

    def __call__(self, shape: Shape, epsilon: float, rho: Floats | float) -> Any:
        return self.size(shape) / (epsilon**self.epsilon_power * rho**self.rho_power)


_ROOT = Term("√n/(ε²ρ)", lambda shape: math.sqrt(math.prod(shape)), 2, 1)
_COIN = Term("1/(ε²ρ²)", lambda shape: 1, 2, 2)
THEOREMS = {
    "uniformity": ("Theorem 1.3", (_ROOT, _COIN)),
    "identity": ("Theorem 1.3", (_ROOT, _COIN)),
    "closeness": (
        "Theorems 1.4 and 1.5",
        (_ROOT, _COIN, Term("∛(n²/(ε⁴ρ²))", lambda shape: shape[0] ** (2 / 3), 4 / 3, 2 / 3)),
    ),
    "independence": (
        "Theorem 1.6",
        (
            Term("√(n₁n₂)/(ε²ρ)", _ROOT.size, 2, 1),
            _COIN,
            Term("∛(n₁²n₂/(ε⁴ρ²))", lambda shape: (max(shape) ** 2 * min(shape)) ** (1 / 3), 4 / 3, 2 / 3),
        ),
    ),
}


def theorem_rate(property: str, shape: Shape, epsilon: float, rho: Floats | float) -> Any:
    """With constants of 1, and no logarithms."""
    _, terms = THEOREMS[property]
    return sum(term(shape, epsilon, rho) for term in terms)


def ordinary_rows(kind: Property, shape: Shape, epsilon: float, rho: float) -> int:
    """The rows at which the tuned statistic with a fixed threshold has both error rates ρ, to first order."""
    return Search(kind.methods["tuned"], shape).rows(epsilon, ordinary_rho(rho))


def ordinary_rho(error: float) -> float:
    """The ρ whose plan has a gap as many standard deviations wide as two such errors' normal quantiles."""
    return SPREAD / max(2 * float(scipy.special.ndtri(1 - error)), 0.1)


def information_reference(kind: Property, shape: Shape, epsilon: float, rho: float) -> float:
    """The rows at which half up, half down has the Fisher length that a random threshold needs.

    An estimate of the best possible, not a theorem. NaN where the family does not reach ε.
    """
    cells, sets = math.prod(size + 1 - kind.variables for size in shape), kind.data_sets  # less the margins
    if 2 * epsilon > sets:
        return math.nan

    def excess(log_rows: float) -> float:
        length = math.sqrt(cells) * _fisher_length(math.exp(log_rows) / cells, sets, 2 * epsilon / sets)
        return math.log(length * rho / NORMAL_SPREAD)

    guess = math.log(sets * (0.4 * math.sqrt(cells) / rho + 0.3 / rho**2) / epsilon**2)
    return math.exp(scipy.optimize.brentq(excess, guess - 2, guess + 2, xtol=1e-4))


def _fisher_length(rate: float, sets: int, largest_bias: float) -> float:
    """Of one category, as its rates rate·(1 ± bias) draw apart."""
    signs = np.array([[1, -1], [-1, 1]])[:, :sets]

    def speed(bias: float) -> float:
        mixture = Mixture(np.array([0.5, 0.5]), rate * (1 + bias * signs))

        def squared_score(counts: Floats) -> Floats:
            by_kind = (signs / (1 + bias * signs)) @ counts - rate * signs.sum(axis=1, keepdims=True)
            return (mixture.posterior(counts) * by_kind).sum(axis=0) ** 2

        return math.sqrt(mixture.means(squared_score, (6, 2.0)).mean())

    nodes, weights = np.polynomial.legendre.leggauss(8)
    return float(weights @ [speed(largest_bias * (node + 1) / 2) for node in nodes]) * largest_bias / 2
