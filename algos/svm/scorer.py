"""From each machine's f(x) to class scores, for rows and for grids."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from algos.arrays import Floats, Ints
from algos.grid import Grid, GridAxis
from algos.multiclass import REST, Machines
from algos.svm.kernels import LINEAR, Kernel
from algos.svm.sums import KernelSums
from algos.work import in_turn

DECISIONS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Scorer:
    scores_are_probabilities: ClassVar[bool] = False

    kernel: Kernel
    machines: Machines[Any]
    solutions: list[Any]
    """A `Solution` for each machine. With the linear kernel, anything that has a `w` and a `b` will do."""

    def replacing(self, machine: int, solution: Any) -> Scorer:
        """The model as it would be with one machine in another state, such as an earlier step."""
        return replace(self, solutions=[*self.solutions[:machine], solution, *self.solutions[machine + 1 :]])

    @cached_property
    def weights(self) -> Floats:
        return np.array([solution.w for solution in self.solutions])

    @cached_property
    def biases(self) -> Floats:
        return np.array([solution.b for solution in self.solutions])

    @cached_property
    def support(self) -> Ints:
        return np.unique(np.concatenate([solution.support_rows for solution in self.solutions]))

    def decide(self, X: Floats) -> Floats:
        """(rows, machines): each machine's f(x)."""
        return (X @ self.weights.T if self.kernel.kind == LINEAR else self._sums.at(X)) + self.biases

    def decide_grid(self, grid: Grid) -> Floats:
        """(y, x, machines)."""
        if self.kernel.kind == LINEAR:
            return grid.evaluate_additive(self.decide)
        decisions = self._sums.on_grid(grid)
        decisions += self.biases
        return decisions

    def score_encoded(self, X: Floats) -> Floats:
        return self.machines.scores_of(self.decide, X)

    def score_grid(self, grid: Grid) -> Floats:
        def score_band(start: int) -> Floats:
            rows = GridAxis(grid.y.columns, grid.y.values[start : start + band])
            return self.machines.scores(self.decide_grid(Grid(grid.held, grid.x, rows)))

        band = max(1, DECISIONS_AT_ONCE // (grid.shape[1] * len(self.solutions)))
        bands = in_turn(score_band, range(0, grid.shape[0], band))
        return bands[0] if len(bands) == 1 else np.concatenate(bands)

    def clearance_grid(self, grid: Grid) -> Floats:
        """(K, y, x): each class's least y f(x) over its machines. Above 1, a point is clear of all their margins."""
        clearance = np.full((self.machines.n_classes, *grid.shape), np.inf)
        for task, scores in zip(self.machines.tasks, np.moveaxis(self.decide_grid(grid), -1, 0), strict=True):
            np.minimum(clearance[task.positive], scores, out=clearance[task.positive])
            if task.negative != REST:
                np.minimum(clearance[task.negative], -scores, out=clearance[task.negative])
        return clearance

    @cached_property
    def _sums(self) -> KernelSums:
        solutions = self.solutions
        rows = np.concatenate([solution.support_rows for solution in solutions])
        weights = np.concatenate([solution.beta[solution.support] for solution in solutions])
        machine_of = np.repeat(np.arange(len(solutions)), [len(solution.support) for solution in solutions])
        order = np.argsort(rows, kind="stable")
        centres, centre_of = solutions[0].problem.X[self.support], np.searchsorted(self.support, rows[order])
        return KernelSums(self.kernel, centres, centre_of, machine_of[order], weights[order], len(solutions))
