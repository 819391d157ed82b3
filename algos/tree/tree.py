"""A finished tree: flat arrays, indexed by node number. The root is 0, and a child's number is above its parent's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.schema import Schema
from algos.tree.conditions import Condition
from algos.tree.layout import Nodes, Records
from algos.tree.records import Stop, Summary
from algos.tree.routing import TRAFFIC, VISIT, VISITORS, count_traffic, find_ends, mix_outputs, visit
from algos.work import in_place


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: Nodes
    fractional: bool
    """Whether a blank is spread over all the branches."""

    def __len__(self) -> int:
        """The length of the arrays, which counts the nodes that are no longer `live`."""
        return len(self.nodes.tests)

    @property
    def feature(self) -> Ints:
        """The column that each node asks about; -1 at a leaf."""
        return self.nodes.tests["feature"]

    @property
    def threshold(self) -> Floats:
        """NaN for a category; infinite for a split into "not missing" and "missing"."""
        return self.nodes.tests["threshold"]

    @property
    def parent(self) -> Ints:
        return self.nodes.facts["parent"]

    @property
    def depth(self) -> Ints:
        return self.nodes.facts["depth"]

    @property
    def weight(self) -> Floats:
        return self.nodes.facts["weight"]

    @property
    def n_rows(self) -> Ints:
        return self.nodes.facts["n_rows"]

    @property
    def counts(self) -> Floats:
        return self.nodes.counts

    @property
    def value(self) -> Floats:
        """The mean target, or the position of the commonest class."""
        return self.nodes.facts["value"]

    @property
    def impurity(self) -> Floats:
        return self.nodes.facts["impurity"]

    @property
    def stop(self) -> Ints:
        """Each node's `Stop`."""
        return self.nodes.facts["stop"]

    @property
    def by_hand(self) -> Flags:
        return self.nodes.facts["by_hand"]

    @cached_property
    def is_leaf(self) -> Flags:
        return self.nodes.tests["n_children"] == 0

    @cached_property
    def live(self) -> Flags:
        """False for the nodes that were cut away. They keep their numbers."""
        return self.below(0)

    @cached_property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.live & self.is_leaf)

    @cached_property
    def leaves_below(self) -> Ints:
        return self.sum_below(self.is_leaf).astype(np.int64)

    @cached_property
    def split_order(self) -> Ints:
        """The nodes that split, level by level and from left to right."""
        splits = np.flatnonzero(self.live & ~self.is_leaf)
        return splits[np.lexsort((self.nodes.tests["first_child"][splits], self.depth[splits]))]

    @cached_property
    def outputs(self) -> Floats:
        """What each node predicts: (nodes, classes) shares, or (nodes, 1) means."""
        if self.counts.shape[1] == 0:
            return self.value[:, None].copy()
        source = np.where(self.weight > 0, np.arange(len(self)), self.parent)
        return self.counts[source] / self.weight[source, None]

    def children(self, node: int) -> range:
        test = self.nodes.tests[node]
        return range(test["first_child"], test["first_child"] + test["n_children"])

    def ancestry(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [int(node)]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def branch_into(self, node: int) -> int:
        """Which of its parent's children this is."""
        return int(node - self.nodes.tests["first_child"][self.parent[node]])

    def below(self, node: int) -> Flags:
        """The node and all its descendants."""
        marks = np.zeros(len(self), np.bool_)
        marks[node] = True
        _pass_down(self.nodes.tests, marks)
        return marks

    def sum_below(self, values: Floats | Flags) -> Floats:
        """For each node, the sum of `values` over it and its descendants."""
        sums = values.astype(np.float64)
        _pass_up(self.nodes.tests, sums)
        return sums

    def summary(self, node: int) -> Summary:
        facts = self.nodes.facts[node]
        weight, value, impurity = float(facts["weight"]), float(facts["value"]), float(facts["impurity"])
        return Summary(weight, int(facts["n_rows"]), self.counts[node].copy(), value, impurity)

    def condition(self, node: int, schema: Schema) -> Condition:
        """What a row must meet to get from the node's parent to the node."""
        parent, branch = self.parent[node], self.branch_into(node)
        threshold, column, _, n_children, blank_branch, start, stop, *_ = self.nodes.tests[parent].item()
        blanks = branch == blank_branch and not self.fractional and bool(self.nodes.facts["saw_blanks"][parent])
        name, levels = schema.names[column], schema.levels[column]
        if levels is None:
            above, at_most = (threshold, np.inf) if branch else (-np.inf, threshold)
            return Condition(name, column, above, at_most, blanks=blanks)
        listed = self.nodes.levels[start:stop]
        taken = listed[branch : branch + 1] if n_children > 2 else listed[listed["branch"] == branch]
        return Condition(name, column, levels=tuple(levels[taken["code"]].tolist()), blanks=blanks)

    def cut(self, where: Flags | Ints, stop: Stop) -> Tree:
        """The tree with these nodes made into leaves."""
        tests, facts = self.nodes.tests.copy(), self.nodes.facts.copy()
        chosen = np.arange(len(self))[where]
        make_leaves(tests, facts, chosen[~self.is_leaf[chosen]], stop)
        return Tree(self.nodes._replace(tests=tests, facts=facts), self.fractional)

    def impurity_drops(self, n_features: int) -> Floats:
        """How much each feature's splits lower the impurity, per row at the root."""
        drops = np.zeros(n_features)
        add_impurity_drops(self.nodes.tests, self.nodes.facts, self.live, drops)
        return drops

    def ends(self, X: Floats) -> Ints:
        """The node where each row ends. A blank that is spread counts as following the largest branch."""
        return find_ends(self.nodes.tests, self.nodes.levels, X)

    def predict(self, X: Floats) -> Floats:
        if not (self.fractional and np.isnan(X).any()):
            return self.outputs.take(self.ends(X), axis=0)
        mixed = np.zeros((len(X), self.outputs.shape[1]))
        mix_outputs(self.nodes, self.fractional, self.outputs, X, np.empty(VISITORS * len(self), VISIT), mixed)
        return mixed

    def visits(self, row: Floats) -> Records:
        visits = np.empty(len(self), VISIT)
        return visits[: visit(self.nodes, self.fractional, row[None], visits)]

    def traffic(self, X: Floats, y: Floats | Ints) -> Records:
        """For each node: the `weight` of these rows that arrives, their `loss` at a leaf, and what the split `saved`.

        The loss is the weight of the misclassified rows, or the sum of squared errors.
        """
        traffic = np.zeros(len(self), TRAFFIC)
        count_traffic(self.nodes, self.fractional, X, y.astype(np.float64), np.empty(len(self), VISIT), traffic)
        return traffic


def make_leaves(tests: Records, facts: Records, where: Ints | int, stop: Stop) -> None:
    tests["feature"][where], tests["threshold"][where], tests["n_children"][where] = -1, np.nan, 0
    facts["stop"][where] = stop


@in_place()
def _pass_down(tests: Records, marks: Flags) -> None:
    for node in range(len(tests)):
        for branch in range(tests[node].n_children):
            marks[tests[node].first_child + branch] |= marks[node]


@in_place()
def _pass_up(tests: Records, sums: Floats) -> None:
    for node in range(len(tests) - 1, -1, -1):
        for branch in range(tests[node].n_children):
            sums[node] += sums[tests[node].first_child + branch]


@in_place(nogil=False)
def add_impurity_drops(tests: Records, facts: Records, live: Flags, drops: Floats) -> None:
    for node in range(len(tests)):
        if live[node] and tests[node].n_children:
            drop = facts[node].weight * facts[node].impurity
            for child in facts[tests[node].first_child :][: tests[node].n_children]:
                drop -= child.weight * child.impurity
            drops[tests[node].feature] += max(drop, 0.0) / facts[0].weight
