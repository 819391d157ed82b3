"""The decision tree and the regression tree: how their settings become a grown and pruned tree.

ID3   the highest information gain;  a branch for each level
C4.5  the highest gain ratio among the features with at least average gain;  fractional cases;  pruned
CART  the largest drop in Gini index (or entropy, error rate, squared error);  always two branches
"""

from dataclasses import dataclass, replace

import numpy as np

from algos.arrays import Data, Flags, Floats, Ints
from algos.estimator import Classifier, Regressor
from algos.grid import Grid
from algos.settings import choice, setting
from algos.tree import cost_complexity, error_based, holding_out, overrides
from algos.tree.fitted import FittedTree
from algos.tree.grower import make_table
from algos.tree.layout import CRITERIA, Plan
from algos.tree.preparing import find_bins, usual_values
from algos.tree.records import AlphaChoice, AlphaPath, Cut, Pruning
from algos.tree.reduced_error import prune_on_validation
from algos.tree.settings import PRUNING_HELP, AlgorithmSettings, TreeSettings
from algos.tree.training import Training
from algos.tree.tree import Tree
from algos.work import in_turn

NO_LIMIT = 2**31 - 1


@dataclass(kw_only=True, eq=False)
class TreeModel(FittedTree, TreeSettings):
    def overrides_with(self, node: int, column: int | None = None, threshold: float | None = None) -> str:
        """A value for `overrides` that also splits this node on a column, or without a column makes it a leaf.

        Without a threshold the column takes its best split. For a CART category, `threshold` is a `Subset.choice`.
        """
        path = tuple(self.grown_.branch_into(step) for step in self.grown_.ancestry(node)[1:])
        return overrides.added(self.overrides, overrides.Override(path, column, threshold))

    def alpha_path(self) -> AlphaPath:
        return cost_complexity.alpha_path(*self._before_pruning()[:2])

    def cross_validate_alpha(self) -> AlphaChoice:
        """The cross-validated error along the α path, from the training rows alone."""
        return self.pruning_.choice or cost_complexity.cross_validate(
            self.alpha_path(), self.training_, self.random_state
        )

    def plan(self, criterion: str, multiway: bool, X: Floats) -> Plan:
        n_features, fractional = X.shape[1], self.missing_method == "fractional"
        min_leaf = float(self.min_samples_leaf or (2 if self.is_c45 else 1))
        return Plan(
            criterion=CRITERIA[criterion],
            multiway=multiway,
            c45=self.is_c45,
            fractional=fractional,
            max_depth=NO_LIMIT if self.max_depth is None else int(self.max_depth),
            min_split=max(float(self.min_samples_split), 2 * min_leaf),
            min_leaf=min_leaf,
            min_gain=float(self.min_gain),
            max_features=n_features,
            forced=overrides.forced_splits(self.overrides, n_features),
            spreads=fractional and bool(np.isnan(X).any()),
            keep_losers=self.is_c45,
        )

    def _fit_tree(self, X: Floats, y: Floats | Ints, n_classes: int, criterion: str, multiway: bool) -> None:
        n_levels, plan = self.schema_.n_levels, self.plan(criterion, multiway, X)
        self.fill_ = usual_values(X, n_levels) if self.missing_method == "fill" else None
        X = self._filled(X)
        bins = find_bins(X, n_levels, self.max_bins) if self.max_bins else {}
        if bins:
            X = np.column_stack([bins[j].tops_of_rows() if j in bins else X[:, j] for j in range(X.shape[1])])
        table = make_table(X, y, n_levels, n_classes, plan.criterion)
        rows = np.arange(len(X))
        if self.pruning_method == "reduced_error":
            rows = rows[~holding_out.held_back(table.target, self.validation_fraction, self.random_state)]
        self.grow_from(Training(table, plan, rows, np.ones(len(rows)), bins=bins))

    def grow_from(self, training: Training) -> None:
        self.training_, self.pruning_ = training, Pruning("none")
        stages = [self._grow] if self.pruning_method == "none" and not self.is_c45 else [self._grow, self._prune]
        in_turn(lambda stage: stage(), stages)

    def _grow(self) -> None:
        self.tree_ = self.grown_ = self.training_.grow()

    def _prune(self) -> None:
        tree, protected, collapsed = self._before_pruning()
        self.tree_, pruning = self._pruned(tree, protected)
        self.pruning_ = replace(pruning, cuts=collapsed + pruning.cuts)

    def _before_pruning(self) -> tuple[Tree, Flags, tuple[Cut, ...]]:
        """The tree to prune, the nodes to spare for a split set by hand at or below them, and C4.5's collapses."""
        protected = self.grown_.sum_below(self.grown_.by_hand) > 0
        tree, collapsed = error_based.collapse(self.grown_, protected) if self.is_c45 else (self.grown_, ())
        return tree, protected, collapsed

    def _pruned(self, tree: Tree, protected: Flags) -> tuple[Tree, Pruning]:
        if self.pruning_method == "reduced_error":
            held_back = np.setdiff1d(np.arange(len(self.training_.table.target)), self.training_.rows)
            return prune_on_validation(tree, self.training_, held_back, protected)
        if self.pruning_method != "cost_complexity":
            return tree, Pruning("none")
        if self.ccp_alpha is not None:
            return cost_complexity.prune_at_alpha(tree, self.ccp_alpha, protected)
        chosen = self.cross_validate_alpha()
        pruned, pruning = cost_complexity.prune_at_alpha(tree, chosen.path.alphas[chosen.one_se], protected)
        return pruned, replace(pruning, choice=chosen)


@dataclass(kw_only=True, eq=False)
class DecisionTree(TreeModel, AlgorithmSettings, Classifier):
    pruning: str = choice(
        "auto",
        {
            "auto": "the algorithm's own way",
            "none": "none",
            "cost_complexity": "cost-complexity",
            "error_based": "error-based",
            "reduced_error": "reduced-error",
        },
        label="Pruning",
        help=f"{PRUNING_HELP} Of the three algorithms, only C4.5 does so unasked.",
        main=True,
    )
    confidence: float | None = setting(
        0.25,
        label="Confidence",
        help="The lower it is, the more pessimistic the estimates of error, and the more is pruned.",
        offered=(0.001, 0.01, 0.05, 0.1, 0.25, 0.5, None),
        names={None: "unpruned"},
        within=(1e-6, 0.5),
        applies=lambda model: model.pruning_method == "error_based",
    )

    @property
    def is_c45(self) -> bool:
        return self.algorithm == "c4.5"

    @property
    def pruning_method(self) -> str:
        by_default = self.pruning == "auto" and self.is_c45 and not self.ccp_alpha
        return "error_based" if by_default else super().pruning_method

    def _fit(self, X: Floats, y: Ints) -> None:
        cart = self.algorithm == "cart"
        self._fit_tree(X, y, len(self.classes_), self.criterion if cart else "entropy", multiway=not cart)

    def _pruned(self, tree: Tree, protected: Flags) -> tuple[Tree, Pruning]:
        if self.pruning_method == "error_based" and self.confidence is not None:
            return error_based.prune_by_estimates(tree, self.training_, self.confidence, protected)
        return super()._pruned(tree, protected)

    def score_encoded(self, X: Floats) -> Floats:
        return self._outputs(X)

    def score_grid(self, grid: Grid) -> Floats:
        return self._outputs_on_grid(grid)

    def predict_proba(self, X: Data) -> Floats:
        return self.class_scores(X)


@dataclass(kw_only=True, eq=False)
class RegressionTree(TreeModel, Regressor):
    pruning: str = choice(
        "auto",
        {"auto": "none", "cost_complexity": "cost-complexity", "reduced_error": "reduced-error"},
        label="Pruning",
        help=PRUNING_HELP,
        main=True,
    )

    def _fit(self, X: Floats, y: Floats) -> None:
        self._fit_tree(X, y, 0, "squared_error", multiway=False)

    def predict_encoded(self, X: Floats) -> Floats:
        return self._outputs(X)[:, 0]

    def predict_grid(self, grid: Grid) -> Floats:
        return self._outputs_on_grid(grid)[..., 0]
