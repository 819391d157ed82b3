"""Weighted sums of kernel values, Σ_s weight_s K(centre_s, x): a machine's score without its bias."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.grid import Grid, GridAxis
from algos.svm.kernels import EXPONENTIAL, RBF, Kernel, kernel_rows, shape
from algos.vectors import add, lined_up, transposed
from algos.work import CORES, in_parallel, in_place
from algos.work import kernel as compiled

Terms = tuple[Ints, Ints, Floats]

POINTS_AT_ONCE = 512
CELLS_AT_ONCE = 5120
"""So many cells of the points, transposed, stay in the processor's nearest cache while every centre visits them."""
FEWEST_POINTS = 160
"""With fewer at once, starting each loop costs more than the cache saves."""
WORTH_SHARING, VALUES_PER_JOB = 200_000, 2_000_000
LARGEST_EXPONENT = 50
"""Beyond this, splitting the RBF kernel into factors would cost it digits."""


@dataclass(frozen=True, eq=False)
class KernelSums:
    """Several sums over shared centres, so that a support vector of many machines is compared with x only once.

    Term t adds `weights[t]` × K(`centres[centre_of[t]]`, x) to sum `sum_of[t]`. Terms are in order of centre.
    """

    kernel: Kernel
    centres: Floats
    centre_of: Ints
    sum_of: Ints
    weights: Floats
    n_sums: int

    @classmethod
    def single(cls, kernel: Kernel, centres: Floats, weights: Floats) -> KernelSums:
        return cls(kernel, centres, np.arange(len(weights)), np.zeros(len(weights), np.int64), weights, 1)

    def at(self, X: Floats) -> Floats:
        """(rows, sums)."""
        if len(X) * len(self.centres) <= WORTH_SHARING:
            return self._at(X).T
        if self.kernel.kind == RBF:
            own, theirs = (self.kernel.gamma * np.einsum("ij,ij->i", rows, rows) for rows in (self.centres, X))
            if max(own.max(), theirs.max()) < LARGEST_EXPONENT:
                # exp(-γ‖x - z‖²) = exp(-γ‖x‖²) exp(2γ x·z) exp(-γ‖z‖²), and a product is cheaper than a distance.
                middle = self.kernel._replace(kind=EXPONENTIAL, gamma=-2 * self.kernel.gamma)
                weights = self.weights * np.exp(-own)[self.centre_of]
                return replace(self, kernel=middle, weights=weights).at(X) * np.exp(-theirs)[:, None]
        # An equal number of jobs for each core: none then waits for another's last.
        n_jobs = CORES * math.ceil(len(X) * len(self.centres) / (VALUES_PER_JOB * CORES))
        return np.hstack(in_parallel(self._at, np.array_split(X, min(n_jobs, math.ceil(len(X) / FEWEST_POINTS))))).T

    def on_grid(self, grid: Grid) -> Floats:
        """(y, x, sums)."""
        held = np.ones(len(grid.held), bool)
        held[grid.x.columns] = held[grid.y.columns] = False
        return self._rbf_on_grid(grid, held) if self.kernel.kind == RBF else self._dot_on_grid(grid, held)

    def _at(self, X: Floats) -> Floats:
        sums = np.zeros((self.n_sums, len(X)))
        block = max(FEWEST_POINTS, min(POINTS_AT_ONCE, CELLS_AT_ONCE // X.shape[1] // 32 * 32))
        _add_in_blocks(self.kernel, self.centres, (self.centre_of, self.sum_of, self.weights), X, block, sums)
        return sums

    def _rbf_on_grid(self, grid: Grid, held: Flags) -> Floats:
        """exp(-γ‖x - z‖²) is a product of one factor for each axis, so a whole grid is one matrix product."""
        along = partial(_rbf_factors, self.kernel, self.centres)
        across = along(grid.x)
        down = along(grid.y) * along(GridAxis(np.flatnonzero(held), grid.held[None, held]))
        sums = np.empty((self.n_sums, *grid.shape))
        by_sum = np.split(np.argsort(self.sum_of), np.cumsum(np.bincount(self.sum_of, minlength=self.n_sums))[:-1])
        for terms, out in zip(by_sum, sums, strict=True):
            centres = self.centre_of[terms]
            np.matmul(down[centres].T * self.weights[terms], across[centres], out=out)
        return np.moveaxis(sums, 0, -1)

    def _dot_on_grid(self, grid: Grid, held: Flags) -> Floats:
        """The held features add a constant to each dot product, so however many they are, they act as one."""
        centres = np.column_stack([self.centres[:, ~held], self.centres[:, held] @ grid.held[held]])
        narrow = KernelSums(self.kernel, centres.copy(), self.centre_of, self.sum_of, self.weights, self.n_sums)
        position = np.cumsum(~held) - 1
        x, y = (GridAxis(position[axis.columns], axis.values) for axis in (grid.x, grid.y))
        return Grid(np.ones(centres.shape[1]), x, y).evaluate(narrow.at)


def _rbf_factors(kernel: Kernel, centres: Floats, axis: GridAxis) -> Floats:
    """(centres, positions): the kernel on this axis's columns alone."""
    factors = np.zeros((len(centres), len(axis.values)))
    for column, values in zip(axis.columns, axis.values.T, strict=True):
        factors += (centres[:, column, None] - values) ** 2
    shape(kernel, factors.reshape(-1))
    return factors


@compiled()
def _add_in_blocks(kernel: Kernel, centres: Floats, terms: Terms, X: Floats, block: int, sums: Floats) -> None:
    for start in range(0, len(X), block):
        columns = transposed(X[start : start + block])
        _add_terms(kernel, centres, terms, columns, lined_up(2, columns.shape[1]), sums, start)


@in_place()
def _add_terms(
    kernel: Kernel, centres: Floats, terms: Terms, columns: Floats, values: Floats, sums: Floats, start: int
) -> None:
    (centre_of, sum_of, weights), term = terms, 0
    for first in range(0, len(centres), 2):
        second = min(first + 1, len(centres) - 1)
        kernel_rows(kernel, centres[first], centres[second], columns, values[0], values[1])
        while term < len(weights) and centre_of[term] <= second:
            add(sums[sum_of[term], start : start + values.shape[1]], weights[term], values[centre_of[term] - first])
            term += 1
