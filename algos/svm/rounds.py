"""SMO as a replayable run, on any number of rows.

A small problem is one round, in which every row may move. A large one is solved in rounds on some of the rows that
violate the KKT conditions; the rest catch up at the end of each. No table of all kernel values is ever held.
"""

import math
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.blas import one_blas_thread
from algos.moments import cancelled
from algos.multiclass import Task
from algos.replay import Ending, Replay, run
from algos.svm.head_start import head_start
from algos.svm.kernels import LINEAR, Kernel
from algos.svm.smo import DUAL, GOAL, HOPELESS, LOG, NEARLY, VIOLATION, rounding_error, take_steps
from algos.svm.sums import WORTH_SHARING, KernelSums
from algos.svm.working_set import MOST_WORKING_ROWS, WorkingSet, fill_rows
from algos.vectors import LINE, lined_up
from algos.work import CORES, in_parallel, listening, report

ONE_ROUND_ROWS = 1500
FROM_ZERO_ROWS, FROM_ZERO_CELLS = 1000, 20_000
"""Up to either size a linear machine starts from α = 0 too, so that its whole run can be watched."""
MANY_FEATURES = 100
"""With this many, a kernel value is too dear to work out again in each round, so one round takes twice the rows."""
MOST_FREE_ROWS = 2000
"""Every free row joins the working set, unless there are more than this."""
SETTLING = 0.2
"""Below this violation, a round seldom pushes new rows into violation."""


class SmoState(NamedTuple):
    beta: Floats
    pull: Floats
    """As if β were still `settled`, except for the rows of the working set, which are up to date."""
    settled: Floats
    """β at the start of the round."""
    working: Flags
    """Whether each row is in the working set."""
    totals: Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """One machine's dual problem."""

    task: Task
    signs: Floats
    X: Floats
    """All the training rows, less `centre`."""
    centre: Floats
    kernel: Kernel
    diagonal: Floats
    """K(x, x) for each row of the task."""
    C: float
    tol: float

    @property
    def in_rounds(self) -> bool:
        is_dear = self.kernel.kind != LINEAR and self.X.shape[1] >= MANY_FEATURES
        return len(self.signs) > ONE_ROUND_ROWS * (2 if is_dear else 1)

    @property
    def has_head_start(self) -> bool:
        n, d = len(self.signs), self.X.shape[1]
        is_large = self.in_rounds or (n > FROM_ZERO_ROWS and n * d > FROM_ZERO_CELLS)
        return is_large and self.kernel.kind == LINEAR and np.inf > self.C and d < min(1000, n / 2)

    def solve(self, most_steps: int) -> Replay[SmoState]:
        n = len(self.signs)
        state = SmoState(np.zeros(n), self.signs.copy(), np.zeros(n), np.ones(n, bool), np.zeros(5))
        state.totals[VIOLATION], state.totals[GOAL] = 2, self.tol
        if self.has_head_start:
            self._start_ahead(state)
        if self.in_rounds:
            self._begin_round(state, *self.open_pulls(state.beta, state.pull, *self.bounds))
        outer = copy_context()
        with listening(lambda _: outer.run(report, self._share_done(state))):
            return run(self.advance, state, most_steps=most_steps, step_cost=500, log_width=len(LOG))

    def points(self, rows: Ints) -> Floats:
        """Training rows as they were given."""
        return cancelled(self.X[rows] + self.centre, np.abs(self.centre))

    def signed_gram(self) -> Floats:
        """y_s y_t K(x_s, x_t) for every pair of the task's rows. Only to be shown: the solver never holds it all."""
        points = self.points(self.task.rows)
        products = np.outer(self.signs, self.signs) * self.kernel.between(points, points)
        return cancelled(products, np.abs(products).max())

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and highest β of each row."""
        positive = self.signs > 0
        return np.where(positive, 0.0, -self.C), np.where(positive, self.C, 0.0)

    @staticmethod
    def open_pulls(beta: Floats, pull: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """The pulls of the rows whose β can rise, and of those whose β can fall. The rest are infinitely unwilling."""
        return np.where(beta < high, pull, -np.inf), np.where(beta > low, pull, np.inf)

    def advance(self, state: SmoState, steps: int, log: Floats) -> tuple[int, int]:
        points, (low, high) = self.task.take(self.X), self.bounds
        taken, ending = 0, Ending.RUNNING
        # One table serves every round: fresh memory is slow to touch.
        room = lined_up(1, (min(len(points), MOST_WORKING_ROWS) + LINE) ** 2)[0]
        while taken < steps and not ending:
            report(0)
            rows = np.flatnonzero(state.working)
            beta, pull = state.beta[rows], state.pull[rows]
            working = WorkingSet.of(rows, points, low, high, self.diagonal, room)
            if self.in_rounds and not self.has_head_start:
                self._fill_ahead(working, np.flatnonzero((working.low < beta) & (beta < working.high)))
            count, spent = take_steps(self.kernel, working, beta, pull, state.totals, steps - taken, log[taken:])
            taken += count
            state.beta[rows], state.pull[rows] = beta, pull
            if spent:
                state.pull[:], state.settled[:] = self.current_pulls(state, points), state.beta
                ending = self._end_or_go_on(state, low, high)
        return taken, ending.value

    def _fill_ahead(self, working: WorkingSet, free: Ints) -> None:
        """Steps use one core. Nearly every free row will take part in one, so all the cores fill those rows first."""
        if len(free) * len(working.rows) > WORTH_SHARING:
            in_parallel(partial(fill_rows, self.kernel, working), np.array_split(free, CORES))

    def current_pulls(self, state: SmoState, points: Floats | None = None) -> Floats:
        """Every row's pull, with the round's changes so far passed on to the rows outside the working set."""
        if not self.in_rounds:
            return state.pull
        points = self.task.take(self.X) if points is None else points
        changed = np.flatnonzero(state.beta != state.settled)
        changes = state.beta[changed] - state.settled[changed]
        if self.kernel.kind == LINEAR:
            return np.where(state.working, state.pull, state.pull - points @ (changes @ points[changed]))
        pull, outside = state.pull.copy(), np.flatnonzero(~state.working)
        pull[outside] -= KernelSums.single(self.kernel, points[changed], changes).at(points.take(outside, 0))[:, 0]
        return pull

    @one_blas_thread
    def _start_ahead(self, state: SmoState) -> None:
        points = self.task.take(self.X)
        state.beta[:] = state.settled[:] = head_start(points, self.signs, self.C)
        state.pull[:] -= points @ (state.beta @ points)
        state.totals[DUAL] = state.beta @ (self.signs + state.pull) / 2

    def _share_done(self, state: SmoState) -> float:
        """The number of steps is not known ahead, so progress is how far the violation has fallen from 2 to `tol`."""
        return math.log(min(2, max(self.tol, state.totals[VIOLATION])) / 2) / math.log(self.tol / 2)

    def _end_or_go_on(self, state: SmoState, low: Floats, high: Floats) -> Ending:
        rising, falling = self.open_pulls(state.beta, state.pull, low, high)
        violation = rising.max() - falling.min()
        noise = rounding_error(state.beta, self.diagonal)
        if np.inf == self.C and not noise <= HOPELESS:
            return Ending.NO_OPTIMUM
        if not violation > max(self.tol, noise):
            return Ending.CONVERGED if noise <= NEARLY and np.isfinite(violation) else Ending.DIVERGED
        if self.in_rounds:
            self._begin_round(state, rising, falling)
        return Ending.RUNNING

    def _begin_round(self, state: SmoState, rising: Floats, falling: Floats) -> None:
        """Choose the free rows, other strong pulls that can rise, and weak ones that can fall."""
        violation = rising.max() - falling.min()
        free = rising == falling
        bias = np.median(rising[free]) if free.any() else (rising.max() + falling.min()) / 2
        if (n_free := int(np.count_nonzero(free))) > MOST_FREE_ROWS:
            free[:] = False
        rising[free], falling[free] = -np.inf, np.inf
        n_rising, n_falling = int(np.count_nonzero(rising > bias)), int(np.count_nonzero(falling < bias))
        count = min(100 + 3 * max(n_rising, n_falling), 500 + n_free // 3, 1000)
        strongest, weakest = _lowest(-rising, count, n_rising), _lowest(falling, count, n_falling)
        state.working[:] = free
        state.working[strongest] = state.working[weakest] = True
        # Precision is wasted while rows outside are still in violation.
        holds_every_violator = rising[~state.working].max(initial=-np.inf) < falling[~state.working].min(initial=np.inf)
        is_last = holds_every_violator and (violation < SETTLING or self.kernel.kind == LINEAR)
        state.totals[GOAL] = self.tol if is_last else max(self.tol, violation / 10)


def _lowest(values: Floats, count: int, n_violators: int) -> Ints:
    """The rows of the `count` lowest values or, where violators are many, of every third or fourth, and so on.

    The very worst tend to lie together, and a round spent on them alone upsets the rows elsewhere.
    """
    stride = n_violators // count if n_violators >= 3 * count else 1
    rows = np.argpartition(values, stride * count - 1)[: stride * count]
    return rows if stride == 1 else rows[np.argsort(values[rows], kind="stable")[::stride]]
