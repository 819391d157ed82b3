"""More than two classes, from machines that only tell two apart.

One-vs-rest   K machines, each class against all others. The highest score f(x) wins.
One-vs-one    K(K - 1)/2 machines, one for each pair. Each casts a vote; a tie goes to the higher sum of margins.

Two classes need one machine. Its positive side (y = +1, f(x) > 0) is always the later class, as in a pair.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from algos.arrays import Floats, Ints
from algos.work import in_parallel, in_turn, kernel

SCHEMES = {"ovr": "one-vs-rest", "ovo": "one-vs-one"}
REST = -1
WORTH_THREADS = 1_000_000
"""Multiplications in one machine's fit above which the other cores repay the cost of waking them."""


@dataclass(frozen=True, eq=False)
class Task:
    """One two-class problem."""

    positive: int
    negative: int
    """A class, or REST."""
    y: Ints
    """The class of every training row. Tasks share it, so that thousands of pairs take no room."""
    takes_every_row: bool

    @property
    def rows(self) -> Ints:
        """The training rows that take part, rising."""
        if self.takes_every_row:
            return np.arange(len(self.y))
        return _rows_of(self.y, self.positive, self.negative)

    @property
    def signs(self) -> Floats:
        """+1 or -1 for each of `rows`."""
        return (self.take(self.y) == self.positive) * 2.0 - 1.0

    def take(self, values: np.ndarray) -> np.ndarray:
        """The task's rows of an array that has one entry for each training row."""
        return values if self.takes_every_row else values.take(self.rows, axis=0)


@dataclass(frozen=True)
class Ballot:
    """How the machines settled one row."""

    decisions: Floats
    """Each machine's f(x)."""
    choices: Ints
    """The class that each machine prefers, or REST."""
    votes: Ints
    """How many machines chose each class."""
    margins: Floats
    """For each class, the sum of f(x) in its favour."""
    tied: tuple[int, ...]
    """The classes that share the most votes, if several do; the margins then decide."""
    winner: int


@dataclass(frozen=True, eq=False)
class Machines[Fit]:
    """Fitted machines, and the rule that turns their values f(x) into one score for each class."""

    scheme: str
    """One of "binary", "ovr" and "ovo"."""
    n_classes: int
    tasks: list[Task]
    fits: list[Fit]

    def scores(self, decisions: Floats) -> Floats:
        """(..., machines) values of f(x) -> (..., K) scores whose first maximum is the prediction.

        One-vs-one scores are the votes plus the margins squeezed below a third, too little to outweigh a vote.
        """
        if self.scheme == "ovr":
            return decisions
        if self.scheme == "binary":
            return np.concatenate([-decisions, decisions], axis=-1)
        by_machine = np.ascontiguousarray(np.moveaxis(decisions, -1, 0))
        scores = np.empty((self.n_classes, *by_machine.shape[1:]))
        _score_pairs(by_machine.reshape(len(by_machine), -1), *self._sides, scores.reshape(len(scores), -1))
        return np.moveaxis(scores, 0, -1)

    def scores_of(self, decide: Callable[[Floats], Floats], X: Floats) -> Floats:
        """Scores of rows, given `decide`: rows -> (rows, machines). In batches, as 100 classes make 4,950 pairs."""
        batch = max(1, 4_000_000 // len(self.tasks))
        if len(X) <= batch:
            return self.scores(decide(X))
        return np.concatenate([self.scores(decide(X[at : at + batch])) for at in range(0, len(X), batch)])

    def ballot(self, decisions: Floats) -> Ballot:
        """The working of one row, from each machine's f(x)."""
        choices = np.where(decisions > 0, *self._sides)
        votes = np.bincount(choices[choices != REST], minlength=self.n_classes)
        margins: Floats = np.zeros(self.n_classes)
        for side, sign in zip(self._sides, (1, -1), strict=True):
            np.add.at(margins, side[side != REST], sign * decisions[side != REST])
        leaders = tuple(np.flatnonzero(votes == votes.max()).tolist())
        winner = int(self.scores(decisions).argmax())
        return Ballot(decisions, choices, votes, margins, leaders if len(leaders) > 1 else (), winner)

    @cached_property
    def _sides(self) -> tuple[Ints, Ints]:
        return np.array([task.positive for task in self.tasks]), np.array([task.negative for task in self.tasks])


def fit_machines[Fit](
    fit: Callable[[Task], Fit], y: Ints, n_classes: int, scheme: str, *, cost: float
) -> Machines[Fit]:
    """Fit each two-class problem of `scheme`. `cost` is a rough count of the multiplications in one fit."""
    if n_classes == 2:
        task = Task(1, 0, y, True)
        return Machines("binary", 2, [task], [fit(task)])
    if scheme == "ovr":
        tasks = [Task(positive, REST, y, True) for positive in range(n_classes)]
    else:
        tasks = [Task(positive, negative, y, False) for negative, positive in combinations(range(n_classes), 2)]
    return Machines(scheme, n_classes, tasks, (in_parallel if cost > WORTH_THREADS else in_turn)(fit, tasks))


@kernel(nogil=False)
def _rows_of(y: Ints, positive: int, negative: int) -> Ints:
    rows, n_rows = np.empty(len(y), np.int64), 0
    for row in range(len(y)):
        rows[n_rows] = row
        n_rows += (y[row] == positive) | (y[row] == negative)
    return rows[:n_rows].copy()


@kernel()
def _score_pairs(decisions: Floats, positives: Ints, negatives: Ints, scores: Floats) -> None:
    """Both tables have a column for each row of data, so that every loop runs along memory."""
    for start in range(0, scores.shape[1], 512):
        count = min(512, scores.shape[1] - start)
        votes, margins = np.zeros((len(scores), count)), np.zeros((len(scores), count))
        for machine in range(len(positives)):
            values = decisions[machine, start:]
            for side, sign in ((positives[machine], 1.0), (negatives[machine], -1.0)):
                for t in range(count):
                    votes[side, t] += (values[t] > 0) == (sign > 0)
                    margins[side, t] += sign * values[t]
        for k in range(len(scores)):
            out = scores[k, start:]
            for t in range(count):
                out[t] = votes[k, t] + margins[k, t] / (3 * (abs(margins[k, t]) + 1))
