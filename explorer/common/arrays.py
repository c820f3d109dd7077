"""Names for the array types that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Array = NDArray[Any]
Shape = tuple[int, ...]


class LabelledArray(np.ndarray):
    """One number for each label. A slice or a result of arithmetic has no labels."""

    labels: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: Floats, labels: tuple[str, ...]) -> "LabelledArray":
        array = values.view(cls)
        array.labels = labels
        return array

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()]
