"""Turns callers' arguments into clean values, or says what is wrong with them."""

import math
import sys
from numbers import Real
from typing import Any

import numpy as np

from explorer.common.arrays import Floats, Ints
from explorer.common.errors import InputError

ALPHAS = 1e-12, 0.999  # short of 0 and 1, where χ²'s critical value is infinite or 0
FINITE = -sys.float_info.max, sys.float_info.max
MAX_CATEGORIES = 1_000_000  # a chosen limit: a dense array of them takes 8 MB
MAX_TOTAL = 2**53  # beyond this, floats no longer hold every whole number


def number(value: Any, field: str, words: str, low: float, high: float) -> float:
    slack = 1e-7  # so that a limit still passes after rounding, or as a 32-bit float
    is_number = isinstance(value, Real) and not isinstance(value, bool) and _is_finite(value)
    if not (is_number and low - slack * abs(low) <= float(value) <= high + slack * abs(high)):
        raise InputError(f"{words} is {_shown(value)}. Choose a number from {low:g} to {high:g}.", field)
    return min(max(float(value), low), high)


def whole(value: Any, field: str, words: str, low: int, high: float = math.inf) -> int:
    numeric = isinstance(value, Real) and not isinstance(value, bool)
    if not (numeric and low <= value <= high and value % 1 == 0):
        span = f"from {low:,} to {high:,}" if high < math.inf else f"of {low:,} or more"
        raise InputError(f"{words} is {_shown(value)}. Choose a whole number {span}.", field)
    return int(value)


def within(value: Any, field: str, words: str, limits: tuple[Any, Any]) -> Any:
    """A whole number if the lower limit is an int."""
    return (whole if isinstance(limits[0], int) else number)(value, field, words, *limits)


def fraction(text: str) -> Any:
    """The value of text such as 0.25 or 1/3. Other text stays as it is, for a check to refuse."""
    above, is_divided, below = text.partition("/")
    try:
        return float(above) / (float(below) if is_divided else 1)
    except (ValueError, ZeroDivisionError):
        return text


def seed(value: Any) -> int:
    return whole(value, "seed", "The seed", 0)


def categories(value: Any) -> int:
    return whole(value, "n", "The number of categories n", 2, MAX_CATEGORIES)


def alpha(value: Any) -> float:
    return number(value, "alpha", "The level α (alpha)", *ALPHAS)


def choice(value: Any, field: str, options: Any) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"There is no {field} {value!r}. Choose one of: {', '.join(options)}.", field)
    return value


def counts(values: Any) -> Ints:
    array = numbers(values, "counts")
    if (array % 1 != 0).any():
        raise InputError(
            f"The counts include the fraction {array[array % 1 != 0].flat[0]:g}. "
            "Give whole numbers of rows, not shares or weights.",
            "counts",
        )
    if array.sum(dtype=float) > MAX_TOTAL:
        raise InputError(f"The counts add up to more than {MAX_TOTAL:,}. Test a random subset.", "counts")
    return array.astype(np.int64)


def probabilities(values: Any, field: str) -> Floats:
    array = numbers(values, field).astype(float)
    total = array.sum()
    if array.ndim == 1 and abs(total - 1) > 1e-13:
        total = math.fsum(array)  # slower, but what a reference is divided by must not depend on its order
    if abs(total - 1) > 1e-6:
        raise InputError(f"The {field} must add up to 1, not {total:g}. Divide by the sum.", field)
    # NumPy's samplers refuse an entry that rounding took past 1.
    return np.minimum(array, 1) if abs(total - 1) < 1e-12 else array / total


def numbers(values: Any, field: str) -> Any:
    try:
        array = np.asarray(values)
        array = np.array(array.tolist()) if array.dtype == object else array
    except ValueError:
        raise InputError(f"The rows of the {field} differ in length. Give a full array.", field) from None
    if array.dtype.kind not in "iuf":
        raise InputError(f"The {field} must be numbers. Give one number for each category.", field)
    if not np.isfinite(array).all() or (hasattr(values, "filled") and np.any(values.mask)):
        raise InputError(
            f"The {field} must not hold NaN, infinity or gaps. Write 0 where there is none.", field
        )
    if (array < 0).any():
        raise InputError(f"The {field} must not be negative, as {array.min():g} is. Give 0 or more.", field)
    return array


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except OverflowError:  # a whole number beyond any float
        return False


def _shown(value: Any) -> str:
    return str(value) if isinstance(value, Real) else repr(value)
