"""Short names for the array types that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.integer[Any]]
type Flags = NDArray[np.bool_]
type Labels = NDArray[Any]
# What a caller may pass as X or y: an array, nested lists, a DataFrame or a Series.
type Data = Any
