"""The round values at which a slider stops."""

import math
from functools import lru_cache

_MANTISSAS = (*range(10, 20), *range(20, 50, 2), *range(50, 100, 5))


@lru_cache(maxsize=32, typed=True)
def stops(low: float, high: float) -> list[float]:
    """Round values: evenly spaced from 0, or else in their logarithm. They are whole if `low` is an int."""
    if low == 0:
        return even_stops(high, 160)
    values = {float(f"{mantissa}e{power}") for mantissa in _MANTISSAS for power in range(-10, 10)}
    whole = isinstance(low, int)
    return sorted(int(v) if whole else v for v in values if low <= v <= high and (v % 1 == 0 or not whole))


def even_stops(high: float, most: int) -> list[float]:
    step = round_step(high or 1, most)
    return [float(f"{step * k:.6g}") for k in range(int(high / step + 1e-6) + 1)]


def round_step(span: float, most: int) -> float:
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= most)
