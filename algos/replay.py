"""A trace is a replay: a run keeps a few checkpoints, and any step is recomputed from the nearest one.

An iterative solver is one function, `advance(state, steps, log) -> (steps taken, ending)`:

- `state` is a named tuple of arrays that holds everything that changes, counters included. It is updated in place.
- It takes `steps` steps, or fewer if the run ends. The result must not depend on how a run is cut into calls.
- If `log` has rows, row i receives the working of the call's i-th step.

Fitting and showing call the same function, so what is shown is what was computed.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from algos.arrays import Floats, Ints
from algos.work import report

type Advance[State: tuple[Any, ...]] = Callable[[State, int, Floats], tuple[int, int]]

OPERATIONS_PER_CHUNK = 5_000_000
MOST_CHECKPOINTS = 256
CHECKPOINT_BYTES = 4_000_000
FAR = 10
NO_LOG = np.empty((0, 0))


class Ending(IntEnum):
    """Why a run ended. A kernel returns the `.value`."""

    RUNNING = 0
    CONVERGED = 1
    CAPPED = 2
    DIVERGED = 3
    NO_OPTIMUM = 4
    """There is provably nothing to converge to, as with a hard margin on classes that overlap."""


@dataclass(frozen=True)
class Step[State: tuple[Any, ...]]:
    number: int
    """Counted from 1: step k leads from state k - 1 to state k."""
    before: State
    after: State
    logged: Floats


@dataclass(frozen=True, eq=False)
class Replay[State: tuple[Any, ...]]:
    advance: Advance[State]
    log_width: int
    checkpoints: list[State]
    """The states after 0, `spacing`, 2 × `spacing`, ... steps."""
    spacing: int
    n_steps: int
    ending: Ending
    final: State

    def state_at(self, step: int) -> State:
        """A copy of the state after `step` steps; 0 is the start."""
        return next(self.states_at([step]))

    def states_at(self, steps: Iterable[int]) -> Iterator[State]:
        """The same for rising steps, without going over any stretch twice."""
        at, state = -1, self.final
        for step in map(int, steps):
            if not 0 <= step <= self.n_steps:
                raise IndexError(f"The run has steps 0 to {self.n_steps}, not {step}.")
            nearest = min(step // self.spacing, len(self.checkpoints) - 1)
            if not nearest * self.spacing <= at <= step:
                at, state = nearest * self.spacing, _copy(self.checkpoints[nearest])
            if step > at:
                self.advance(state, step - at, NO_LOG)
                at = step
            yield _copy(state)

    def step(self, number: int) -> Step[State]:
        if not 1 <= number <= self.n_steps:
            raise IndexError(f"The run has steps 1 to {self.n_steps}, not {number}.")
        before = self.state_at(number - 1)
        after, log = _copy(before), np.zeros((1, self.log_width))
        self.advance(after, 1, log)
        return Step(number, before, after, log[0])

    def log(self, start: int, stop: int) -> Floats:
        """The working of the steps that lead from state `start` to state `stop`, a row each."""
        log = np.zeros((min(stop, self.n_steps) - start, self.log_width))
        if len(log):
            self.advance(self.state_at(start), len(log), log)
        return log

    def spread(self, count: int) -> Ints:
        """At most `count` steps from first to last, for a curve. Half of them crowd the start, where most happens."""
        if self.n_steps < count:
            return np.arange(self.n_steps + 1)
        steps = np.append(np.linspace(0, self.n_steps, count // 2), np.geomspace(1, self.n_steps, count // 2))
        steps = np.rint(steps).astype(np.int64)
        # A checkpoint needs no replay. Far into a long run, the nearest one is as good for a curve.
        is_far = (steps > FAR * self.spacing) & (steps < self.n_steps)
        return np.unique(np.where(is_far & (len(self.checkpoints) > 4 * FAR), steps - steps % self.spacing, steps))


def run[State: tuple[Any, ...]](
    advance: Advance[State], state: State, *, most_steps: int, step_cost: float, log_width: int
) -> Replay[State]:
    """Advance `state` until the solver ends the run or `most_steps` are taken.

    `step_cost`, a rough count of the multiplications in one step, sets how often progress is reported.
    """
    chunk = spacing = max(1, int(OPERATIONS_PER_CHUNK / step_cost))
    checkpoints = [_copy(state)]
    done = 0
    while True:
        taken, ending = advance(state, min(chunk, most_steps - done), NO_LOG)
        done += taken
        if ending or done == most_steps:
            return Replay(advance, log_width, checkpoints, spacing, done, Ending(ending or Ending.CAPPED), state)
        if done % spacing == 0:
            checkpoints.append(_copy(state))
            if len(checkpoints) > _room_for(state):
                checkpoints, spacing = checkpoints[::2], 2 * spacing
        report(done / most_steps)


def _room_for[State: tuple[Any, ...]](state: State) -> int:
    return min(MOST_CHECKPOINTS, max(4, CHECKPOINT_BYTES // sum(array.nbytes for array in state)))


def _copy[State: tuple[Any, ...]](state: State) -> State:
    return type(state)(*[array.copy() for array in state])
