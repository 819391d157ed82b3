"""Vector operations for the compiled solvers. Numba's own would call on SciPy, or allocate."""

import numpy as np
from numba.extending import register_jitable

from algos.arrays import Floats
from algos.work import in_place
from algos.work import kernel as compiled

LINE = 8
"""The numbers in one line of the processor's cache."""


@in_place(fastmath={"contract", "reassoc"})
def dot(x: Floats, z: Floats) -> float:
    total = 0.0
    for t in range(len(x)):
        total += x[t] * z[t]
    return total


@in_place(fastmath={"contract"})
def add(x: Floats, multiple: float, z: Floats) -> None:
    """x ← x + multiple × z."""
    for t in range(len(x)):
        x[t] += multiple * z[t]


@register_jitable
def lined_up(n_rows: int, length: int) -> Floats:
    """Empty rows, each of whole cache lines and at least this long. A read that straddles two lines costs double."""
    padded = (length + LINE - 1) // LINE * LINE
    room = np.empty(n_rows * padded + LINE)
    start = (LINE - int(room.ctypes.data) // 8 % LINE) % LINE
    return room[start : start + n_rows * padded].reshape(n_rows, padded)


@compiled(nogil=False)
def transposed(X: Floats) -> Floats:
    """Lined up, with zeros for padding."""
    columns = lined_up(X.shape[1], len(X))
    for t in range(columns.shape[1]):
        for k in range(X.shape[1]):
            columns[k, t] = X[t, k] if t < len(X) else 0.0
    return columns
