"""The paper's hard instances. Each category draws its kind independently, and its counts are Poisson."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.common import Floats, InputError, checks
from explorer.lower_bounds import mixtures
from explorer.lower_bounds.walk import Walk
from explorer.simulation import Truth
from explorer.testers import MAX_ROWS


def _biased(n: int, m: int, epsilon: float, xi: float) -> tuple[list[float], list[list[float]]]:
    return [0.5, 0.5], [[(1 + xi) / n], [(1 - xi) / n]]


def _hidden(n: int, m: int, epsilon: float, xi: float) -> tuple[list[float], list[list[float]]]:
    up, down = ((2 * epsilon + side) / (2 * (n - m)) for side in (xi, -xi))
    light = (n - m) / (2 * n)
    return [m / n, light, light], [[(1 - epsilon) / m] * 2, [up, down], [down, up]]


@dataclass(frozen=True)
class Definition:
    kinds: Callable[[int, int, float, float], tuple[list[float], list[list[float]]]]  # chances and masses
    largest_xi: Callable[[float], float]
    most_rows: Callable[[int], int]


DEFINITIONS = {
    "uniformity": Definition(_biased, lambda epsilon: 1, lambda n: MAX_ROWS),  # Definition 3.2
    "closeness": Definition(_hidden, lambda epsilon: 2 * epsilon, lambda n: n - 1),  # Definition F.1
}


@dataclass(frozen=True)
class HardInstance:
    """A random truth behind a lower bound, at distance ξ/2 from the null. Made by `hard_instance`.

    Attributes
    ----------
    property, n, m, epsilon, xi
        As given to `hard_instance`.
    spectral_gap : float
        Of one category's sample random walk (the paper's Definitions 3.7 and F.7).

    Examples
    --------
    >>> hard = explorer.hard_instance("uniformity", n=1000, m=10_000, epsilon=0.2, xi=0.2)
    >>> round(hard.spectral_gap, 1)
    0.7
    """

    property: str
    n: int
    m: int
    epsilon: float
    xi: float

    @cached_property
    def mixture(self) -> mixtures.Mixture:
        chances, masses = DEFINITIONS[self.property].kinds(self.n, self.m, self.epsilon, self.xi)
        return mixtures.Mixture(np.array(chances), self.m * np.array(masses))

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.mixture)

    @cached_property
    def spectral_gap(self) -> float:
        """Of the sample random walk (Definitions 3.7 and F.7)."""
        return self.walk.spectral_gap

    def information(self, xi: float) -> float:
        """A bound on what the sample says about whether this ξ or another is true (Lemmas E.1 and F.4).

        Parameters
        ----------
        xi : float
            The other bias.

        Returns
        -------
        float
            In nats: n times the mutual information between one category's counts and a fair choice of ξ.

        Examples
        --------
        >>> hard = explorer.hard_instance("uniformity", n=1000, m=10_000, epsilon=0.2, xi=0.2)
        >>> hard.information(0.199) < 0.01 < hard.information(0.18)
        True
        """
        other = replace(self, xi=_checked_xi(self.property, self.epsilon, xi))
        return self.n * mixtures.information(self.mixture, other.mixture)

    def masses(self, rng: np.random.Generator) -> Floats:
        """One instance (data sets × categories). Its masses add up to about 1."""
        kinds = rng.choice(len(self.mixture.weights), self.n, p=self.mixture.weights)
        return self.mixture.rates.T[:, kinds] / self.m

    def truth(self, rng: np.random.Generator) -> Truth:
        """One instance, scaled to distributions."""
        return tuple(each / each.sum() for each in self.masses(rng) + 1e-300)


def hard_instance(property: str, *, n: int, m: int, epsilon: float, xi: float) -> HardInstance:
    """The paper's hard instance of uniformity (Definition 3.2) or closeness (Definition F.1).

    Parameters
    ----------
    property : {"uniformity", "closeness"}
    n : int
        The number of categories.
    m : int
        The rows of each data set. Closeness needs m < n.
    epsilon : float
        The tolerance ε.
    xi : float
        The bias ξ: up to 1 for uniformity, and 2ε for closeness.

    Returns
    -------
    HardInstance

    Examples
    --------
    >>> explorer.hard_instance("closeness", n=1000, m=100, epsilon=0.2, xi=0.1)
    HardInstance(property='closeness', n=1000, m=100, epsilon=0.2, xi=0.1)
    """
    definition = DEFINITIONS[checks.choice(property, "property", DEFINITIONS)]
    n = checks.whole(n, "n", "The number of categories n", 2, MAX_ROWS)
    m = checks.whole(m, "m", "The number of rows m", 1, MAX_ROWS)
    epsilon = checks.number(epsilon, "epsilon", "The tolerance ε (epsilon)", 1e-6, 1)
    if m > definition.most_rows(n):
        raise InputError(
            f"Definition F.1 makes about m of the n categories heavy, so it needs fewer rows ({m:,}) than "
            f"categories ({n:,}). Lower m or raise n. With more rows, uniformity's instance gives the bound.",
            "m",
        )
    return HardInstance(property, n, m, epsilon, _checked_xi(property, epsilon, xi))


def _checked_xi(property: str, epsilon: float, xi: float) -> float:
    words = "No mass may be negative, and the bias ξ (xi)"
    return checks.number(xi, "xi", words, 0, DEFINITIONS[property].largest_xi(epsilon))
