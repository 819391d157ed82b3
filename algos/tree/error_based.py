"""C4.5's pruning, as Weka's J48 does it: judge each subtree by a pessimistic estimate of its errors."""

from statistics import NormalDist

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.tree.compiling import inlined
from algos.tree.grower import Grower
from algos.tree.layout import SLACK, Nodes
from algos.tree.records import Cut, Pruning, Stop
from algos.tree.training import Training
from algos.tree.tree import Tree, make_leaves
from algos.work import in_place, report

COLLAPSE_MARGIN = 1e-3
SIMPLER_WINS_BY = 0.1
"""A smaller tree is preferred even if its estimate is higher by this much."""


def collapse(tree: Tree, protected: Flags) -> tuple[Tree, tuple[Cut, ...]]:
    """Remove the subtrees that make no fewer training errors than a leaf would. C4.5 does this even when unpruned."""
    as_leaf = tree.weight - tree.counts.max(axis=1)
    as_subtree, n_leaves = tree.sum_below(as_leaf * tree.is_leaf), tree.leaves_below
    useless = (as_subtree >= as_leaf - COLLAPSE_MARGIN) & ~tree.is_leaf & ~protected
    collapsed = tree.cut(useless, Stop.PRUNED)
    return collapsed, tuple(
        Cut(node, "collapse", "cut", as_leaf[node], as_subtree[node], int(n_leaves[node]), tree.weight[node])
        for node in np.flatnonzero(useless & collapsed.live).tolist()
    )


@inlined
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The weight times the upper end of a confidence interval for the error rate."""
    if weight < SLACK:
        return 0.0
    if errors >= 1:
        return _wilson_errors(weight, errors, z)
    if_none = weight * (1 - confidence ** (1 / weight))
    # Below one error the normal approximation fails, so this follows a straight line up from the exact value at none.
    return if_none + errors * (max(_wilson_errors(weight, 1.0, z), 1.0) - if_none)


@inlined
def _wilson_errors(n: float, errors: float, z: float) -> float:
    if errors + 0.5 >= n:
        return n
    f = (errors + 0.5) / n
    return n * (f + z * z / (2 * n) + z * np.sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n)


@in_place()
def _estimate(nodes: Nodes, top: int, confidence: float, z: float, stack: Ints) -> tuple[float, float, float, int]:
    """A node's training errors and estimated errors as a leaf; its subtree's estimated errors and leaves."""
    top_errors = as_leaf = as_subtree = 0.0
    stack[0], n_waiting, n_leaves = top, 1, 0
    while n_waiting:
        n_waiting -= 1
        node = stack[n_waiting]
        facts, test = nodes.facts[node], nodes.tests[node]
        if node == top or test.n_children == 0:
            errors = facts.weight - nodes.counts[node, int(facts.value)]
            estimate = estimated_errors(facts.weight, errors, confidence, z)
            if node == top:
                top_errors, as_leaf = errors, estimate
            if test.n_children == 0:
                as_subtree, n_leaves = as_subtree + estimate, n_leaves + 1
        for branch in range(test.n_children):
            stack[n_waiting] = test.first_child + branch
            n_waiting += 1
    return top_errors, as_leaf, as_subtree, n_leaves


class _Pruner:
    def __init__(self, tree: Tree, training: Training, confidence: float, protected: Flags) -> None:
        self.training, self.confidence, self.protected = training, float(confidence), protected
        self.z = NormalDist().inv_cdf(1 - confidence)
        self.nodes = Nodes(*(array.copy() for array in tree.nodes))
        self.trial = self.nodes._replace(facts=tree.nodes.facts.copy(), counts=tree.counts.copy())
        self.tree = Tree(self.nodes, tree.fractional)
        self.stack = np.empty(len(tree), np.int64)
        self.grower = Grower(training.table, training.plan._replace(keep_tests=True), sorts_afresh=True)
        # A branch that blanks have learnt was chosen for one node's rows, and cannot be handed another's.
        self.may_raise = training.plan.c45 and (tree.fractional or not tree.nodes.facts["saw_blanks"].any())

    def run(self) -> list[Cut]:
        """Children first. A node that is raised has new rows below it, so it is pruned again."""
        cuts: list[Cut] = []
        n_children = self.nodes.tests["n_children"]
        n_splits = np.count_nonzero(n_children)
        waiting = [(0, self.training.rows, self.training.weights, False)] if n_children[0] else []
        while waiting:
            node, rows, weights, children_done = waiting.pop()
            if not children_done:
                waiting.append((node, rows, weights, True))
                if splits := [child for child in reversed(self.tree.children(node)) if n_children[child]]:
                    handed = self.training.hand_down(self.tree, node, rows, weights, splits)
                    waiting.extend((*child_and_rows, False) for child_and_rows in handed)
            elif not self.protected[node]:
                report(min(1.0, len(cuts) / n_splits))
                cuts.append(cut := self._compare(node, rows, weights))
                if cut.outcome == "cut":
                    make_leaves(self.nodes.tests, self.nodes.facts, node, Stop.PRUNED)
                elif cut.outcome == "raised":
                    self.nodes.tests[node] = self.nodes.tests[cut.branch]
                    self.grower.send_through(self.nodes, node, rows, weights)
                    waiting.append((node, rows, weights, False))
        return cuts

    def _compare(self, node: int, rows: Ints, weights: Floats) -> Cut:
        errors, as_leaf, as_subtree, n_leaves = _estimate(self.nodes, node, self.confidence, self.z, self.stack)
        children = self.tree.children(node)
        sizes = self.tree.weight[children.start : children.stop]
        heaviest = children[np.flatnonzero(sizes >= sizes.max() - SLACK)[-1]]
        as_branch = None
        if self.may_raise and self.tree.feature[heaviest] < 0:
            as_branch = as_leaf
        elif self.may_raise and self.grower.send_through(self.trial, heaviest, rows, weights):
            as_branch = _estimate(self.trial, heaviest, self.confidence, self.z, self.stack)[2]
        margin, if_raised = SIMPLER_WINS_BY + SLACK, np.inf if as_branch is None else as_branch
        return Cut(
            node=node,
            kind="error_based",
            outcome="cut"
            if as_leaf <= min(as_subtree, if_raised) + margin
            else "raised"
            if if_raised <= as_subtree + margin
            else "kept",
            as_leaf=as_leaf,
            as_subtree=as_subtree,
            n_leaves=n_leaves,
            weight=float(self.tree.weight[node]),
            errors=errors,
            as_branch=as_branch,
            branch=None if as_branch is None else heaviest,
        )


def prune_by_estimates(tree: Tree, training: Training, confidence: float, protected: Flags) -> tuple[Tree, Pruning]:
    pruner = _Pruner(tree, training, confidence, protected)
    cuts = tuple(pruner.run())
    return Tree(pruner.nodes, tree.fractional), Pruning("error_based", cuts, z=pruner.z)
