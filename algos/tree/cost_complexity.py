"""CART's pruning: find the subtree T with the least R(T) + α × leaves, where R = Σ impurity × share of the rows.

As α rises, the branch that saves least for each extra leaf, the *weakest link*, is the next to go.
"""

from dataclasses import replace

import numpy as np

from algos.arrays import Flags, Floats
from algos.errors import FitError
from algos.tree.compiling import inlined
from algos.tree.holding_out import folds
from algos.tree.layout import FORCED, Nodes, Records
from algos.tree.records import AlphaChoice, AlphaPath, Cut, Pruning, Stop
from algos.tree.training import Training
from algos.tree.tree import Tree
from algos.work import in_parallel, in_place

N_FOLDS = 10
SAME_ALPHA = 1 + 1e-9
"""Alphas within this factor differ by rounding alone."""

LINK = np.dtype(
    [
        ("as_leaf", "f8"),
        ("as_subtree", "f8"),
        ("alpha", "f8"),
        ("weakest_below", "f8"),  # the least alpha in the subtree, the node's own included
        ("saved", "f8"),  # the loss that the subtree saves on held-out rows
        ("own_saved", "f8"),
        ("n_leaves", "i8"),
        ("node", "i8"),
    ]
)


def weakest_links(tree: Tree, protected: Flags, saved: Floats | float = 0.0) -> Records:
    """The cuts from the whole tree down to its root, in order. Each is a LINK as it stood when it was cut."""
    links = np.zeros(len(tree), LINK)
    links["node"], links["own_saved"] = np.arange(len(tree)), saved
    links["as_leaf"] = tree.impurity * tree.weight / tree.weight[0]
    steps = np.empty(len(tree), LINK)
    steps = steps[: _cut_in_turn(tree.nodes, protected, links, steps)]
    rises = np.maximum.accumulate(steps["alpha"])
    # Links that are equally weak go together, under one α.
    new = np.append(True, rises[1:] > rises[:-1] * SAME_ALPHA)[: len(steps)]
    steps["alpha"] = rises[new][np.cumsum(new) - 1]
    return steps


@in_place()
def _cut_in_turn(nodes: Nodes, protected: Flags, links: Records, steps: Records) -> int:
    for node in range(len(links) - 1, -1, -1):
        _refresh(nodes, protected, links, node, nodes.tests[node].n_children)
    n_steps = 0
    while links[0].weakest_below < np.inf:
        node = 0
        while links[node].alpha > links[node].weakest_below:
            weakest, node = links[node].weakest_below, nodes.tests[node].first_child
            while links[node].weakest_below > weakest:
                node += 1
        steps[n_steps] = links[node]
        n_steps += 1
        n_children = 0
        while node >= 0:
            _refresh(nodes, protected, links, node, n_children)
            node = nodes.facts[node].parent
            n_children = nodes.tests[node].n_children
    return n_steps


@inlined
def _refresh(nodes: Nodes, protected: Flags, links: Records, node: int, n_children: int) -> None:
    link = links[node]
    link.as_subtree, link.n_leaves, link.saved, link.alpha, link.weakest_below = link.as_leaf, 1, 0.0, np.inf, np.inf
    if n_children == 0:
        return
    link.as_subtree, link.n_leaves, link.saved = 0.0, 0, link.own_saved
    for child in links[nodes.tests[node].first_child :][:n_children]:
        link.as_subtree += child.as_subtree
        link.n_leaves += child.n_leaves
        link.saved += child.saved
        link.weakest_below = min(link.weakest_below, child.weakest_below)
    if not protected[node]:
        saves = link.as_leaf - link.as_subtree
        link.alpha = saves / (link.n_leaves - 1) if saves > 1e-12 * link.as_leaf else 0.0
        link.weakest_below = min(link.weakest_below, link.alpha)


def alpha_path(tree: Tree, protected: Flags) -> AlphaPath:
    steps = weakest_links(tree, protected)
    whole = np.sum((tree.impurity * tree.weight)[tree.leaves]) / tree.weight[0]
    alphas = np.append(0.0, steps["alpha"])
    n_leaves = len(tree.leaves) - np.append(0, np.cumsum(steps["n_leaves"] - 1))
    impurities = whole + np.append(0.0, np.cumsum(steps["as_leaf"] - steps["as_subtree"]))
    last = np.append(alphas[1:] > alphas[:-1], True)
    return AlphaPath(alphas[last], n_leaves[last], impurities[last])


def cross_validate(path: AlphaPath, training: Training, seed: int) -> AlphaChoice:
    """Grow a tree without each fold of the training rows, and test it on that fold at every α of the path."""
    n_folds = min(N_FOLDS, len(training.rows))
    if n_folds < 2:
        raise FitError("Cross-validation needs at least two rows.")
    fold_of = folds(training.table.target[training.rows], n_folds, seed)
    # Each subtree is the best for a range of α, and is tried at that range's geometric middle.
    typical = np.append(np.sqrt(path.alphas[:-1]) * np.sqrt(path.alphas[1:]), np.inf)
    plan = training.plan._replace(forced=np.empty(0, FORCED))

    def errors_on(fold: int) -> Floats:
        inside, held = fold_of != fold, training.rows[fold_of == fold]
        tree = replace(training, plan=plan, rows=training.rows[inside], weights=training.weights[inside]).grow()
        traffic = tree.traffic(training.encoded(held), training.table.target[held])
        steps = weakest_links(tree, np.zeros(len(tree), np.bool_), traffic["saved"])
        still_saved = np.append(np.cumsum(steps["saved"][::-1])[::-1], 0.0)
        n_cut = np.searchsorted(steps["alpha"], typical, side="right")
        return np.maximum(traffic["loss"][0] - still_saved[n_cut], 0.0) / len(held)

    by_fold = np.array(in_parallel(errors_on, range(n_folds)))
    errors, scale = by_fold.mean(axis=0), by_fold.max() or 1.0
    standard_errors = scale * (by_fold / scale).std(axis=0, ddof=1) / np.sqrt(n_folds)
    lowest = int(np.flatnonzero(errors <= errors.min() * SAME_ALPHA)[-1])
    one_se = int(np.flatnonzero(errors <= (errors[lowest] + standard_errors[lowest]) * SAME_ALPHA)[-1])
    return AlphaChoice(path, errors, standard_errors, n_folds, lowest, one_se)


def prune_at_alpha(tree: Tree, alpha: float, protected: Flags) -> tuple[Tree, Pruning]:
    steps = weakest_links(tree, protected)
    gone = steps["alpha"] <= alpha * SAME_ALPHA
    pruned = tree.cut(steps["node"][gone], Stop.PRUNED)
    fields = (steps[name].tolist() for name in ("node", "as_leaf", "as_subtree", "n_leaves", "alpha"))
    cuts = tuple(
        Cut(node, "cost_complexity", "cut" if cut else "kept", as_leaf, as_subtree, n_leaves, weight, alpha=strength)
        for node, as_leaf, as_subtree, n_leaves, strength, weight, cut in zip(
            *fields, tree.weight[steps["node"]].tolist(), gone.tolist(), strict=True
        )
    )
    return pruned, Pruning("cost_complexity", cuts, alpha=float(alpha))
