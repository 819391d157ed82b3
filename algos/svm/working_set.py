"""The rows that may move in a round of SMO, and the kernel values among them."""

from typing import NamedTuple

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.svm.kernels import Kernel, kernel_row
from algos.vectors import transposed
from algos.work import in_place
from algos.work import kernel as compiled

MOST_WORKING_ROWS = 2**12
"""A power of two, since SMO keeps a row's place in the last bits of a number."""


class WorkingSet(NamedTuple):
    """A row of `gram` is filled when first needed."""

    rows: Ints
    points: Floats
    columns: Floats
    low: Floats
    high: Floats
    diagonal: Floats
    gram: Floats
    filled: Flags

    @classmethod
    def of(cls, rows: Ints, points: Floats, low: Floats, high: Floats, diagonal: Floats, room: Floats) -> WorkingSet:
        """Some rows of a problem. `room` is memory for `gram`."""
        chosen = points.take(rows, 0)
        columns = transposed(chosen)
        gram = room[: len(rows) * columns.shape[1]].reshape(len(rows), -1)
        return cls(rows, chosen, columns, low[rows], high[rows], diagonal[rows], gram, np.zeros(len(rows), bool))


@compiled(inline="always")
def fill(kernel: Kernel, points: Floats, columns: Floats, gram: Floats, filled: Flags, t: int) -> None:
    if not filled[t]:
        kernel_row(kernel, points[t], columns, gram[t])
        filled[t] = True


@in_place()
def fill_rows(kernel: Kernel, working: WorkingSet, places: Ints) -> None:
    for t in places:
        fill(kernel, working.points, working.columns, working.gram, working.filled, t)
