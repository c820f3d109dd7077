"""The sample random walk: from counts, draw the category's kind by its posterior, then fresh counts.

Its matrix passes through the two or three kinds, so its rank is that small and the kinds' own chain
has the same eigenvalues.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.lower_bounds.mixtures import Mixture


@dataclass(frozen=True, eq=False)
class Walk:
    mixture: Mixture

    @cached_property
    def between_kinds(self) -> Floats:
        return self.mixture.means(self.mixture.posterior)

    @cached_property
    def spectral_gap(self) -> float:
        # Built from the moves alone: 1 − λ would lose a tiny gap to rounding.
        moves = self.between_kinds * (1 - np.eye(len(self.between_kinds)))
        laplacian = np.diag(moves.sum(axis=1)) - np.sqrt(moves * moves.T)
        return float(np.clip(np.linalg.eigvalsh(laplacian)[1], 0, 1))

    def likely_states(self, most: int) -> Ints:
        """Counts (data sets × states) that span the bulk of the law, in rising order of their total."""
        rates, sets = self.mixture.rates, self.mixture.rates.shape[1]
        low = max(int(rates.min() - 3.3 * np.sqrt(rates.min())), 0)
        high = int(rates.max() + 3.3 * np.sqrt(rates.max())) + 2
        axis = np.arange(low, high + 1, -((low - high - 1) // int(most ** (1 / sets))))
        states = np.stack(np.meshgrid(*[axis] * sets, indexing="ij")).reshape(sets, -1)
        return states[:, np.argsort(states.sum(axis=0), kind="stable")]

    def matrix(self, states: Array) -> Floats:
        """Entry (a, b) is the chance of a step from state a to state b."""
        given_kind = np.exp(self.mixture.log_joint(states)) / self.mixture.weights[:, None]
        return self.mixture.posterior(states).T @ given_kind

    def mixing(self, start: Array, steps: Ints) -> Floats:
        """The total variation distance from the stationary law after each number of steps (1 or more)."""
        weights, first = self.mixture.weights, self.mixture.posterior(np.reshape(start, (-1, 1)))[:, 0]
        kinds = np.array([first @ np.linalg.matrix_power(self.between_kinds, step - 1) for step in steps])
        excess = kinds / weights - 1
        by_kind = self.mixture.means(lambda counts: np.abs(excess @ self.mixture.posterior(counts)))
        return weights @ by_kind / 2

    def simulate(self, steps: int, rng: np.random.Generator) -> Ints:
        """Counts (steps × data sets) of one walk that starts from the stationary law."""
        chances, path = self.mixture.weights, []
        for point in rng.random(steps):
            path.append(rng.poisson(self.mixture.rates[np.cumsum(chances)[:-1].searchsorted(point, "right")]))
            chances = self.mixture.posterior(path[-1][:, None])[:, 0]
        return np.array(path)
