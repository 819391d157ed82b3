"""What a set of α means: w and b, each row's margin, slack and KKT case, and the two objectives.

    primal   P = ½‖w‖² + C Σ ξ_t,  where the slack ξ_t = max(0, 1 - y_t f(x_t))
    dual     D = Σ α_t - ½‖w‖²,    where w = Σ α_t y_t φ(x_t)

D ≤ P always, and they meet at the optimum.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from algos.arrays import Floats, Ints
from algos.grid import Grid
from algos.svm.kernels import LINEAR
from algos.svm.rounds import Problem, SmoState
from algos.svm.smo import ROUNDING
from algos.svm.sums import KernelSums


class Case(IntEnum):
    """A row's KKT case, by its α. At the optimum, the case fixes which side of the margin the row is on."""

    CLEAR = 0
    """α = 0, and y f(x) ≥ 1."""
    ON_MARGIN = 1
    """0 < α < C, and y f(x) = 1."""
    INSIDE = 2
    """α = C, and 0 ≤ y f(x) ≤ 1."""
    WRONG_SIDE = 3
    """α = C, and y f(x) < 0."""


@dataclass(frozen=True, eq=False)
class Solution:
    """One machine at the end of its run, or on the way there. Arrays have an entry for each row of its task."""

    problem: Problem
    beta: Floats
    """α y."""
    pull: Floats

    @classmethod
    def of(cls, problem: Problem, state: SmoState) -> Solution:
        return cls(problem, state.beta, problem.current_pulls(state))

    @property
    def alpha(self) -> Floats:
        return np.abs(self.beta)

    @cached_property
    def support(self) -> Ints:
        """The positions of the support vectors, the rows with α > 0."""
        return np.flatnonzero(self.beta)

    @cached_property
    def support_rows(self) -> Ints:
        """The same, counted among all the training rows."""
        return self.problem.task.rows[self.support]

    @cached_property
    def w(self) -> Floats:
        """Σ α y x. It is the normal of the boundary only with the linear kernel."""
        beta, points = self.beta[self.support], self.problem.X[self.support_rows]
        w = beta @ points
        # Terms that cancel leave rounding dust, which would be printed as a weight.
        return np.where(np.abs(w) > ROUNDING * (np.abs(beta) @ np.abs(points)), w, 0.0)

    @cached_property
    def b(self) -> float:
        return self._centred_b - self._centring

    @property
    def free(self) -> Ints:
        """The positions of the rows with 0 < α < C, which lie on the margin."""
        return self.support[np.abs(self.beta[self.support]) < self.problem.C]

    @property
    def bias_range(self) -> tuple[float, float]:
        """The least and greatest b that the KKT conditions allow. Before the optimum, the least is the larger."""
        least, greatest = self._pull_range
        return least - self._centring, greatest - self._centring

    @property
    def violation(self) -> float:
        least, greatest = self._pull_range
        return max(0.0, least - greatest)

    @cached_property
    def scores(self) -> Floats:
        """f(x)."""
        return self.problem.signs - self.pull + self._centred_b

    @property
    def errors(self) -> Floats:
        """Platt's E = f(x) - y."""
        return self._centred_b - self.pull

    @property
    def margins(self) -> Floats:
        """y f(x)."""
        return self.problem.signs * self.scores

    @cached_property
    def slack(self) -> Floats:
        """ξ. A shortfall within the solver's tolerance is none: a large C would multiply it into the objective."""
        shortfall = 1 - self.margins
        return np.where(shortfall > self.problem.tol, shortfall, 0.0)

    @cached_property
    def cases(self) -> Ints:
        bounded = self.alpha == self.problem.C
        return (self.beta != 0).astype(np.int64) + bounded + (bounded & (self.margins < 0))

    @cached_property
    def norm_squared(self) -> float:
        """‖w‖² = ΣΣ β_s β_t K(x_s, x_t). A sigmoid kernel can make it negative."""
        if self.problem.kernel.kind == LINEAR:
            return float(self.w @ self.w)
        return float(self.beta @ (self.problem.signs - self.pull))

    @property
    def width(self) -> float | None:
        """2 / ‖w‖, in the kernel's space. None if w is zero, to rounding."""
        dust = 0.0 if self.problem.kernel.kind == LINEAR else 1e-12 * self.total_alpha
        return 2 / self.norm_squared**0.5 if self.norm_squared > dust else None

    @property
    def total_alpha(self) -> float:
        return float(self.alpha.sum())

    @property
    def total_slack(self) -> float:
        return float(self.slack.sum())

    @property
    def primal(self) -> float:
        """Infinite while a hard margin is still violated."""
        return self.norm_squared / 2 + (self.problem.C * self.total_slack if self.total_slack else 0.0)

    @property
    def dual(self) -> float:
        return self.total_alpha - self.norm_squared / 2

    @property
    def gap(self) -> float:
        return self.primal - self.dual

    def decide(self, X: Floats) -> Floats:
        """f(x) for any rows."""
        return (X @ self.w if self.problem.kernel.kind == LINEAR else self._sums.at(X)[:, 0]) + self.b

    def decide_grid(self, grid: Grid) -> Floats:
        """(y, x) values of f."""
        if self.problem.kernel.kind == LINEAR:
            return grid.evaluate_additive(self.decide)[..., 0]
        return self._sums.on_grid(grid)[..., 0] + self.b

    @cached_property
    def _sums(self) -> KernelSums:
        return KernelSums.single(self.problem.kernel, self.problem.X[self.support_rows], self.beta[self.support])

    @cached_property
    def _centred_b(self) -> float:
        """Each free row's pull is b. If there is none, b is only pinned to a range: take its middle, as LIBSVM does."""
        free = self.free
        return float(self.pull[free].sum() / len(free)) if len(free) else sum(self._pull_range) / 2

    @property
    def _centring(self) -> float:
        return float(self.w @ self.problem.centre) if self.problem.kernel.kind == LINEAR else 0.0

    @cached_property
    def _pull_range(self) -> tuple[float, float]:
        rising, falling = self.problem.open_pulls(self.beta, self.pull, *self.problem.bounds)
        return float(rising.max()), float(falling.min())
