"""Solves a method's design for the rows, or for ε, that meet a ρ."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import scipy

from explorer.common import InputError, Shape
from explorer.testers.groups import overall_rho, pair_rho
from explorer.testers.planning.method import Method
from explorer.testers.planning.worst_case import Design

MAX_RHO = 0.5  # no test disagrees more than half the time
MAX_ROWS = 10**12  # a chosen limit, far below where floats stop holding every count

Options = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Search:
    method: Method
    shape: Shape
    options: Options = ()
    groups: int = 2  # with more, ρ is for their one verdict

    @property
    def step(self) -> int:
        return self.method.row_step(**dict(self.options))

    @property
    def fewest_rows(self) -> int:
        return 2 * self.step

    @property
    def least_epsilon(self) -> float:
        return dict(self.options).get("margin", 0) + self.method.least

    def design(self, rows: int, epsilon: float) -> Design:
        options = self.options if self.method.replicable else ()  # χ² shares Tuned's designs at any level
        return _design(self.method.design, self.shape, rows // self.step * self.step, epsilon, options)

    def rho(self, rows: int, epsilon: float) -> float:
        """What these rows afford."""
        return overall_rho(self.design(rows, epsilon).rho, self.groups)

    def rows(self, epsilon: float, rho: float) -> int:
        """The fewest rows that afford ρ."""
        rho = pair_rho(rho, self.groups)
        if self.method.solved_rows:
            exact = self.method.solved_rows(self.shape, epsilon, rho, **dict(self.options))
            rows = max(math.ceil(exact * (1 + 1e-12)), self.fewest_rows)
        else:
            rows = self._searched_rows(epsilon, rho)
        if rows >= MAX_ROWS:
            raise InputError(f"This needs more than {MAX_ROWS:,} rows. Raise ε, ρ or any repetitions.", "rho")
        return rows

    def _searched_rows(self, epsilon: float, rho: float) -> int:
        """To six digits, by secant steps on logarithms within a bracket."""
        low, high = self.fewest_rows - self.step, MAX_ROWS  # too few, and enough
        guess = (0.45 * math.sqrt(math.prod(self.shape)) / rho + 0.3 / rho**2) / epsilon**2
        slope, last = -0.8, None
        for attempt in range(200):
            step = self.step * 10 ** max(0, int(math.log10(guess)) - 5)
            rows = max(math.ceil(guess / step), low // step + 1) * step
            if rows >= high:
                rows = (high - 1) // step * step
            if rows <= low:
                break
            excess = math.log(self.design(rows, epsilon).rho / rho)
            low, high = (rows, high) if excess > 0 else (low, rows)
            if last:
                slope = min(max((excess - last[1]) / math.log(rows / last[0]), -3), -0.2)
                if 0 <= -excess < 0.8 * -slope * step / rows and abs(rows / last[0] - 1) < 0.1:
                    break  # one step fewer would clearly fail
            last = rows, excess
            guess = rows * math.exp(min(max(-excess / slope, -5), 5))
            if attempt > 12 or not low <= guess <= high:
                guess = math.sqrt(low * min(high, 100 * low))
        return high

    def epsilon(self, rows: int, rho: float, largest: float) -> float | None:
        """The least tolerance that these rows afford, or None if even the largest is beyond them."""
        rho = pair_rho(rho, self.groups)

        def excess(log_epsilon: float) -> float:
            return math.log(self.design(rows, min(math.exp(log_epsilon), largest)).rho / rho)

        low, high = math.log(self.least_epsilon), math.log(largest)
        if rows < self.fewest_rows or low > high or excess(high) > 0:
            return None
        if excess(low) <= 0:
            return self.least_epsilon
        return min(math.exp(scipy.optimize.brentq(excess, low, high, xtol=1e-7) + 2e-7), largest)


@lru_cache(maxsize=512)
def _design(
    design: Callable[..., Design], shape: Shape, rows: int, epsilon: float, options: Options
) -> Design:
    return design(shape, rows, epsilon, **dict(options))


def rounded_up(value: float, limit: float) -> float:
    """To three digits, upwards, so that a value quoted to the user is still affordable."""
    digits = 2 - math.floor(math.log10(value))
    return min(math.ceil(round(value * 10**digits, 6)) / 10**digits, limit)
