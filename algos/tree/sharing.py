"""Growing one large tree on several cores: split its top, grow each branch as a tree of its own, and join them.

The result is the same, node for node, as if one core had grown it.
"""

from dataclasses import dataclass, field

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.grower import Grower
from algos.tree.layout import Nodes, Plan, Records, Table, copy_records
from algos.tree.routing import find_branches
from algos.work import CORES, in_parallel

FEWEST_CELLS = 100_000
"""With fewer values than this to search, sharing a tree out costs more than it saves."""
LARGEST_SHARE = 1.1 / CORES
"""A branch with more of the rows would keep the other cores waiting, so it is split first."""
DEEPEST = CORES.bit_length() + 2


@dataclass(eq=False)
class _Branch:
    rows: Ints
    weights: Floats
    seed: int
    depth: int
    nodes: Nodes = field(init=False)
    children: list[_Branch] = field(default_factory=list)

    def grow(self, grower: Grower) -> None:
        self.nodes = Nodes(*map(copy_records, grower.grow(self.rows, self.weights, self.seed, self.depth)))

    def divide(self, table: Table, plan: Plan, most_rows: float, deepest: int) -> list[_Branch]:
        """Split until the parts are small enough, and return those that have still to grow."""
        if self.depth >= deepest or len(self.rows) <= most_rows:
            return [self]
        self.grow(Grower(table, plan._replace(max_depth=self.depth + 1), sorts_afresh=True))
        tests, levels, facts, _ = self.nodes
        if len(tests) > 1:
            sides = np.empty(len(self.rows), np.int32)
            find_branches(tests, levels, 0, table.columns[tests["feature"][0]][self.rows], sides)
            for side, seed in enumerate(facts["seed"][1:]):
                taken = np.flatnonzero(sides == side)
                self.children.append(_Branch(self.rows[taken], self.weights[taken], seed, self.depth + 1))
        return [part for child in self.children for part in child.divide(table, plan, most_rows, deepest)]

    def joined(self) -> Nodes:
        return _joined(self.nodes, [child.joined() for child in self.children]) if self.children else self.nodes


def grow_shared(table: Table, plan: Plan, rows: Ints, weights: Floats, seed: int) -> Nodes:
    splits_in_two = not (plan.spreads or (plan.multiway and table.n_levels.any()))
    pays = splits_in_two and len(rows) * plan.max_features >= FEWEST_CELLS
    deepest = min(DEEPEST, plan.max_depth - 2) if pays else 0
    root = _Branch(rows, weights, seed, 0)
    parts = sorted(root.divide(table, plan, LARGEST_SHARE * len(rows), deepest), key=lambda part: -len(part.rows))
    in_parallel(lambda part: part.grow(Grower(table, plan)), parts)
    return root.joined()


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
