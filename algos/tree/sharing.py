"""Growing one large tree on several cores: split the root, grow each branch as a tree of its own, and join them.

The result is the same, node for node, as if one core had grown it.
"""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.grower import Grower
from algos.tree.layout import Nodes, Plan, Records, Table, copy_records
from algos.tree.routing import find_branches
from algos.work import CORES, in_parallel

FEWEST_CELLS = 100_000
"""With fewer values than this to search, sharing a node out costs more than it saves."""
DEEPEST = (CORES - 1).bit_length() + 1 if CORES > 1 else 0
"""Branches differ in size, so there should be about two for each core."""


def grow_shared(table: Table, plan: Plan, rows: Ints, weights: Floats, seed: int, depth: int = 0) -> Nodes:
    if not _pays_to_share(table, plan, len(rows), depth):
        return Nodes(*map(copy_records, Grower(table, plan).grow(rows, weights, seed, depth)))
    stump = Grower(table, plan._replace(max_depth=depth + 1), sorts_afresh=True).grow(rows, weights, seed, depth)
    if len(stump.tests) == 1:
        return Nodes(*map(copy_records, stump))
    branches = np.empty(len(rows), np.int32)
    find_branches(stump.tests, stump.levels, 0, table.columns[stump.tests["feature"][0]][rows], branches)

    def grow_branch(branch: int) -> Nodes:
        taken = np.flatnonzero(branches == branch)
        return grow_shared(table, plan, rows[taken], weights[taken], stump.facts["seed"][1 + branch], depth + 1)

    return _joined(stump, in_parallel(grow_branch, range(2)))


def _pays_to_share(table: Table, plan: Plan, n_rows: int, depth: int) -> bool:
    splits_in_two = not (plan.spreads or (plan.multiway and table.n_levels.any()))
    return splits_in_two and depth < min(DEEPEST, plan.max_depth - 2) and n_rows * plan.max_features >= FEWEST_CELLS


def _joined(stump: Nodes, subtrees: list[Nodes]) -> Nodes:
    """The root, its children, and then what is below each child in turn."""
    n_nodes, n_levels = len(stump.tests), len(stump.levels)
    for child, subtree in enumerate(subtrees, 1):
        _renumber(subtree, child, n_nodes - 1, n_levels)
        n_nodes, n_levels = n_nodes + len(subtree.tests) - 1, n_levels + len(subtree.levels)
    tests, levels, facts, counts = zip(stump, *subtrees, strict=True)
    return Nodes(_in_order(*tests), np.concatenate(levels), _in_order(*facts), _in_order(*counts))


def _renumber(subtree: Nodes, root: int, shift: int, levels_shift: int) -> None:
    """Its root becomes node `root`, a child of node 0, and its other nodes move up by `shift`."""
    tests, parents = subtree.tests, subtree.facts["parent"]
    tests["first_child"] += np.where(tests["n_children"], shift, 0)
    tests["levels_start"] += levels_shift
    tests["levels_stop"] += levels_shift
    parents[:] = np.where(parents, parents + shift, root)
    parents[0] = 0


def _in_order(stump: Records, *subtrees: Records) -> Records:
    pieces = [stump[:1], *(subtree[:1] for subtree in subtrees), *(subtree[1:] for subtree in subtrees)]
    return np.concatenate([piece.view(np.uint8) for piece in pieces]).view(stump.dtype)
