"""Names for the array types, and arrays in batches."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Item = TypeVar("Item", bound=np.generic)


def batches(rows: NDArray[Item], size: int) -> list[NDArray[Item]]:
    """Of `size` rows each, but for the last."""
    return np.split(rows, range(size, len(rows), size))
