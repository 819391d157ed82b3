"""How the trees vote on one row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.forest.models import Forest
from algos.work import in_turn


@dataclass(frozen=True, eq=False)
class Poll:
    trees: Ints
    """The trees that were asked."""
    outputs: Floats
    """(trees, classes): a 1 for the tree's class, or its leaf's shares if voting is soft. In a regression, one
    column of predictions."""
    times_drawn: Ints
    """How often each tree's bootstrap sample holds the row."""

    @property
    def ballots(self) -> Ints | Floats:
        """Each tree's own answer: a class code or a number."""
        return self.outputs[:, 0] if self._is_regression else self.outputs.argmax(axis=1)

    @cached_property
    def _running_totals(self) -> Floats:
        return np.cumsum(self.outputs, axis=0)

    @property
    def totals(self) -> Floats:
        """The tally: each class's votes, or the sum of the predictions."""
        return self._running_totals[-1]

    @cached_property
    def running(self) -> Floats:
        """(trees, classes) shares of the vote after each tree; in a regression, the mean so far."""
        return self._running_totals / np.arange(1, len(self.trees) + 1)[:, None]

    @property
    def means(self) -> Floats:
        return self.running[-1]

    @property
    def standings(self) -> Ints:
        """The classes from most votes to fewest. The first class wins a tie."""
        return np.argsort(-self.means, kind="stable")

    @property
    def is_tied(self) -> bool:
        return int(np.sum(self.means == self.means.max())) > 1

    def first(self, n_trees: int) -> Poll:
        return self._among(slice(n_trees))

    def out_of_bag(self) -> Poll:
        """The poll of the trees that never saw the row. There may be none."""
        return self._among(self.times_drawn == 0)

    def _among(self, asked: slice | Flags) -> Poll:
        return replace(self, trees=self.trees[asked], outputs=self.outputs[asked], times_drawn=self.times_drawn[asked])

    @property
    def _is_regression(self) -> bool:
        return self.outputs.shape[1] == 1


def poll(forest: Forest, row: Floats, training_row: int | None = None) -> Poll:
    """Ask every tree about an encoded row. `training_row` is its place among the training rows, if it has one."""
    trees, X = range(forest.n_estimators), row[None].copy()
    outputs = np.concatenate([forest.outputs(tree, X) for tree in trees])
    drawn = [0] * len(trees) if training_row is None else in_turn(lambda tree: forest.in_bag(tree)[training_row], trees)
    return Poll(np.array(trees), outputs, np.array(drawn, dtype=np.int64))
