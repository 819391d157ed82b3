"""Breiman's random forest: CART trees, each grown on a bootstrap sample with a fresh draw of features at every node.

A row is *out of bag* for the trees that never drew it. Their verdict on it estimates the error on new rows.
"""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from algos.arrays import Data, Flags, Floats, Ints
from algos.estimator import Classifier, Estimator, Regressor
from algos.forest.bagging import Bag, grow_members, tree_seeds
from algos.forest.voting import tally, tally_on_grid
from algos.grid import Grid
from algos.settings import choice, seed, setting, switch
from algos.tree.grower import make_table
from algos.tree.models import DecisionTree, RegressionTree, TreeModel
from algos.tree.routing import find_ends
from algos.tree.settings import CLASS_CRITERIA, depth_setting, leaf_setting
from algos.tree.training import Training
from algos.work import listening


def _features_setting(default: str) -> Any:
    return setting(
        default,
        label="Features per split",
        help="Fewer make the trees differ more but each one weaker; all of them is plain bagging.",
        offered=(1, 2, 3, 5, 10, "log2", "sqrt", "third", None),
        names={"log2": "log₂ of all", "sqrt": "square root of all", "third": "a third of all", None: "all (bagging)"},
        within=(1, 100_000),
        main=True,
    )


@dataclass(kw_only=True, eq=False)
class Forest(Estimator):
    takes_any_table = True

    n_estimators: int = setting(
        100,
        label="Trees",
        help="More trees never overfit; watch the out-of-bag error level off and the boundary grow smooth.",
        offered=(1, 2, 3, 5, 10, 20, 50, 100, 200, 500),
        within=(1, 2000),
        main=True,
    )
    max_features: int | str | None = _features_setting("sqrt")
    max_depth: int | None = depth_setting(main=True)
    min_samples_leaf: int = leaf_setting(1)
    bootstrap: bool = switch(
        True,
        label="Bootstrap",
        help="Without it every tree sees every row, so they differ less and no row is out of bag.",
    )
    max_samples: float = setting(
        1.0,
        label="Bootstrap size",
        help="The draws for each tree, as a share of the rows; with fewer, more rows are out of bag.",
        offered=(0.1, 0.25, 0.5, 0.75, 1.0),
        within=(0.001, 1.0),
        applies=lambda model: model.bootstrap,
    )
    random_state: int = seed(help="It fixes every draw of rows and features; a large forest hardly depends on it.")

    @property
    def max_features_(self) -> int:
        n = self.n_features_in_
        by_name: dict[Any, int] = {"sqrt": math.isqrt(n), "log2": n.bit_length() - 1, "third": n // 3, None: n}
        wanted: Any = by_name.get(self.max_features, self.max_features)
        return max(1, min(n, int(wanted)))

    @property
    def n_draws_(self) -> int:
        """The size of each tree's sample."""
        return self.bag_.n_draws or len(self.y_)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the drop in impurity, over all the trees."""
        drops = self.tree_importances_.sum(axis=0)
        return drops / (drops.sum() or 1.0)

    @property
    def oob_outputs_(self) -> Floats:
        """Each row's class shares, or (rows, 1) prediction, from the trees that never drew it; NaN if all did."""
        return self._out_of_bag[0]

    @property
    def oob_counts_(self) -> Ints:
        """For each training row, the trees that never drew it."""
        return self._out_of_bag[1]

    @property
    def n_never_oob_(self) -> int:
        return int(np.count_nonzero(self.oob_counts_ == 0))

    @property
    def oob_score_(self) -> float:
        """Accuracy or R² on the rows that were ever out of bag. NaN if none was."""
        judged = self.oob_counts_ > 0
        return self._score_of(self.oob_outputs_[judged], self.y_[judged]) if judged.any() else math.nan

    def in_bag(self, tree: int) -> Ints:
        """How often this tree drew each training row."""
        return self.bag_.counts(self.seeds_[tree])

    def leaves(self, tree: int, X: Floats) -> Ints:
        """The node of this tree where each encoded row ends."""
        return find_ends(self.members_[tree].tests, self.members_[tree].levels, np.ascontiguousarray(X))

    def outputs(self, tree: int, X: Floats) -> Floats:
        """What this tree adds to each encoded row's tally: a vote, class shares or a (rows, 1) prediction."""
        outputs = self.members_[tree].outputs[self.leaves(tree, X)]
        return (outputs == np.arange(self._width)).astype(np.float64) if self._as_votes else outputs

    def ballots(self, tree: int, X: Floats) -> Floats | Ints:
        """This tree's class code, or its prediction, for each encoded row."""
        outputs = self.members_[tree].outputs[self.leaves(tree, X)]
        if self._as_votes:
            return outputs[:, 0].astype(np.int64)
        return outputs.argmax(axis=1) if self._width > 1 else outputs[:, 0]

    def tree(self, tree: int) -> TreeModel:
        """One of the trees, grown again from its seed with all that `explain` needs."""
        model = self._one_tree()
        learnt = {
            name: value for name, value in vars(self).items() if name in ("schema_", "n_features_in_", "classes_")
        }
        vars(model).update(learnt, fill_=None)
        _, rows, weights = self.bag_.sample(self.seeds_[tree])
        model.grow_from(Training(self.table_, self.plan_, rows, weights, self.seeds_[tree]))
        return model

    def first(self, n_trees: int) -> Self:
        """The forest as it stood with this many trees."""
        return self._part(slice(n_trees))

    def only(self, tree: int) -> Self:
        return self._part(slice(tree, tree + 1))

    def _part(self, trees: slice) -> Self:
        part = copy.copy(self)
        part.seeds_, part.members_ = self.seeds_[trees], self.members_[trees]
        part.tree_importances_, part.n_estimators = self.tree_importances_[trees], len(part.members_)
        vars(part).pop("_out_of_bag", None)
        return part

    def _fit_forest(self, X: Floats, y: Floats | Ints, n_classes: int, criterion: str, groups: Ints) -> None:
        self.X_, self.y_ = X, y
        self._width = n_classes or 1
        plan = self._one_tree().plan(criterion, False, X)
        self.plan_ = plan._replace(max_features=self.max_features_)
        self.table_ = make_table(X, y, self.schema_.n_levels, n_classes, plan.criterion)
        n_draws = max(1, round(self.max_samples * len(X))) if self.bootstrap else None
        self.bag_ = Bag(np.argsort(groups, kind="stable"), np.append(0, np.cumsum(np.bincount(groups))), n_draws)
        self.seeds_ = tree_seeds(self.random_state, self.n_estimators)
        self.members_, self.tree_importances_, out_of_bag = grow_members(
            self.table_, self.plan_, self.bag_, self.seeds_, keep_shares=n_classes > 0 and not self._as_votes
        )
        with listening(None):
            self._out_of_bag = self._ask_out_of_bag(out_of_bag)

    @cached_property
    def _out_of_bag(self) -> tuple[Floats, Ints]:
        return self._ask_out_of_bag(np.array([self.in_bag(tree) == 0 for tree in range(len(self.members_))]))

    def _ask_out_of_bag(self, voters: Flags) -> tuple[Floats, Ints]:
        sums, counts = tally(self.members_, self._as_votes, self._width, self.X_, voters), voters.sum(axis=0)
        return sums / np.where(counts > 0, counts, np.nan)[:, None], counts

    def _mean_outputs(self, X: Floats) -> Floats:
        return tally(self.members_, self._as_votes, self._width, np.ascontiguousarray(X)) / len(self.members_)

    def _mean_outputs_on_grid(self, grid: Grid) -> Floats:
        return tally_on_grid(self.members_, self._as_votes, self._width, grid) / len(self.members_)

    @property
    def _as_votes(self) -> bool:
        return False

    def _one_tree(self) -> TreeModel:
        raise NotImplementedError

    def _score_of(self, outputs: Floats, y: Floats | Ints) -> float:
        raise NotImplementedError


@dataclass(kw_only=True, eq=False)
class RandomForest(Forest, Classifier):
    criterion: str = choice(
        "gini", CLASS_CRITERIA, label="Impurity", help="Gini and entropy give nearly the same forest."
    )
    class_weight: str | None = choice(
        None,
        {None: "as they come", "balanced": "balanced"},
        label="Classes in a bootstrap",
        help="Balanced draws every class equally often; watch the rare class's error fall and the others' rise.",
        applies=lambda model: model.bootstrap,
    )
    voting: str = choice(
        "hard",
        {"hard": "majority vote", "soft": "average the probabilities"},
        label="Voting",
        help="The two differ only where leaves are mixed, so limit the depth to see it.",
    )

    def _fit(self, X: Floats, y: Ints) -> None:
        groups = y if self.class_weight == "balanced" else np.zeros_like(y)
        self._fit_forest(X, y, len(self.classes_), self.criterion, groups)

    def score_encoded(self, X: Floats) -> Floats:
        return self._mean_outputs(X)

    def score_grid(self, grid: Grid) -> Floats:
        return self._mean_outputs_on_grid(grid)

    def predict_proba(self, X: Data) -> Floats:
        """The share of the votes, or with soft voting the mean of the leaves' class shares."""
        return self.class_scores(X)

    @property
    def _as_votes(self) -> bool:
        return self.voting == "hard"

    def _one_tree(self) -> DecisionTree:
        return DecisionTree(criterion=self.criterion, max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf)

    def _score_of(self, outputs: Floats, y: Floats | Ints) -> float:
        return float(np.mean(outputs.argmax(axis=1) == y))


@dataclass(kw_only=True, eq=False)
class RegressionForest(Forest, Regressor):
    max_features: int | str | None = _features_setting("third")

    def _fit(self, X: Floats, y: Floats) -> None:
        self._fit_forest(X, y, 0, "squared_error", np.zeros(len(y), np.int64))

    def predict_encoded(self, X: Floats) -> Floats:
        return self._mean_outputs(X)[:, 0]

    def predict_grid(self, grid: Grid) -> Floats:
        return self._mean_outputs_on_grid(grid)[..., 0]

    def _one_tree(self) -> RegressionTree:
        return RegressionTree(max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf)

    def _score_of(self, outputs: Floats, y: Floats | Ints) -> float:
        spread = float(np.var(y))
        return 1 - float(np.mean((outputs[:, 0] - y) ** 2)) / spread if spread else math.nan
