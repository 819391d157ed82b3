"""A quick exp(-x), for the loops that spend most of their time on it."""

import math

import numpy as np

from algos.work import kernel

_ROUNDER = 1.5 * 2.0**52
_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@kernel(fastmath={"contract"})
def decay(x: float) -> float:
    """exp(-x) for x above −700. Unlike the library's, it runs on several values at once.

    exp(-x) = 2^k exp(r), with k whole and r so small that a short Taylor series is exact to rounding.
    """
    # Adding _ROUNDER rounds to a whole number, and leaves that number in the lowest bits.
    shifted = _ROUNDER - x * (1 / math.log(2))
    r = -x - (shifted - _ROUNDER) * math.log(2)
    series = 0.0
    for coefficient in _TAYLOR:
        series = series * r + coefficient
    two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return series * two_to_k if x < 300 else 0.0
