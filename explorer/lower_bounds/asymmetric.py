"""A uniformity tester that is not symmetric, on the hard instance and along its walk on whole samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints


@dataclass(frozen=True)
class TiltedTester:
    """It accepts up to 0 on a mix of two statistics, each of mean 0 over instances and variance 1 in one.

    The symmetric one counts collisions. The other sets the first half of the categories against the second.
    The last axis of every array is the categories.
    """

    n: int
    rate: float  # m/n
    xi: float
    tilt: float  # 0: symmetric

    @cached_property
    def _rates(self) -> Floats:
        return self.rate * np.array([1 - self.xi, 1 + self.xi])

    def statistic(self, counts: Ints) -> Floats:
        deviations, shift, half = counts - self.rate, self.rate * self.xi, self.n // 2
        variance = np.mean(2 * self._rates**2 + 4 * self._rates * shift**2)
        symmetric = (deviations**2 - counts - shift**2).sum(axis=-1) / np.sqrt(self.n * variance)
        lopsided = (counts[..., :half].sum(axis=-1) - counts[..., -half:].sum(axis=-1)) / np.sqrt(
            2 * half * self.rate
        )
        angle = self.tilt * np.pi / 2
        return (np.cos(angle) * symmetric + np.sin(angle) * lopsided).round(9)

    def accepts(self, counts: Ints) -> Array:
        return self.statistic(counts) <= 0

    def instances(self, count: int, rng: np.random.Generator) -> Floats:
        """Each category's expected count (Definition 3.2)."""
        return rng.choice(self._rates, (count, self.n))

    def step(self, counts: Ints, rng: np.random.Generator) -> Ints:
        """Definition 3.7: guess an instance from the sample, and draw another sample from that."""
        low, high = self._rates
        log_odds = scipy.special.xlogy(counts, high) - scipy.special.xlogy(counts, low) - (high - low)
        return rng.poisson(np.where(rng.random(counts.shape) < scipy.special.expit(log_odds), high, low))

    def walk(self, counts: Ints, steps: int, rng: np.random.Generator) -> Floats:
        """The statistic at the start and after each step, along a new first axis."""
        values = [self.statistic(counts)]
        for _ in range(steps):
            counts = self.step(counts, rng)
            values.append(self.statistic(counts))
        return np.array(values)


def changes(statistics: Floats) -> Array:
    """For each step of a walk, whether the verdict changed."""
    return np.diff(statistics <= 0, axis=0)


def disagreement(accepted: Array) -> float:
    """Lemma 3.9's κ, from verdicts on instances × fresh samples."""
    samples, rates = accepted.shape[1], accepted.mean(axis=1)
    return float(np.mean(2 * rates * (1 - rates)) * samples / (samples - 1))
