"""Everything that a tree is grown from. It is kept, so that any node's search can be run again and shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.layout import Plan, Table
from algos.tree.preparing import Bins
from algos.tree.routing import find_branches
from algos.tree.sharing import grow_shared
from algos.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Training:
    table: Table
    plan: Plan
    rows: Ints
    """The rows of the table that the tree grows on: all, or a bootstrap sample, or all but those held back."""
    weights: Floats
    seed: int = 0
    bins: Mapping[int, Bins] = field(default_factory=dict)
    """By column. The table holds each bin's top value in place of the values in it."""

    def grow(self) -> Tree:
        tree = Tree(grow_shared(self.table, self.plan, self.rows, self.weights, self.seed), self.plan.fractional)
        if self.plan.c45 or self.bins:
            numeric = np.isfinite(tree.threshold)
            for column in np.unique(tree.feature[numeric]):
                movable = numeric & (tree.feature == column)
                tree.threshold[movable] = self.thresholds_for(column, tree.threshold[movable])
        return tree

    def thresholds_for(self, column: int, midpoints: Floats) -> Floats:
        """Where a cut is placed in the gap between two values: halfway, unless bins or C4.5 say otherwise."""
        if column in self.bins:
            return self.bins[column].edge_near(midpoints)
        if not self.plan.c45:
            return midpoints
        values = np.sort(self.table.columns[column])
        return np.where(np.isinf(midpoints), midpoints, values[np.searchsorted(values, midpoints, side="right") - 1])

    def values(self, column: int) -> Floats:
        return self.bins[column].values if column in self.bins else self.table.columns[column]

    def encoded(self, rows: Ints) -> Floats:
        return np.ascontiguousarray(self.table.columns.T[rows])

    def rows_at(self, tree: Tree, node: int) -> tuple[Ints, Floats]:
        rows, weights = self.rows, self.weights
        for child in tree.ancestry(node)[1:]:
            [(_, rows, weights)] = self.hand_down(tree, tree.parent[child], rows, weights, [child])
        return rows, weights

    def hand_down(
        self, tree: Tree, node: int, rows: Ints, weights: Floats, children: list[int]
    ) -> Iterator[tuple[int, Ints, Floats]]:
        """The rows and weights that each of these children gets from the node."""
        values, branches = self.table.columns[tree.feature[node]][rows], np.empty(len(rows), np.int32)
        find_branches(tree.nodes.tests, tree.nodes.levels, int(node), values, branches)
        spread = np.isnan(values) & tree.fractional
        for child in children:
            share = tree.weight[child] / tree.weight[node]
            taken = np.flatnonzero(np.where(spread, share > 0, branches == tree.branch_into(child)))
            yield child, rows[taken], weights[taken] * np.where(spread[taken], share, 1.0)
