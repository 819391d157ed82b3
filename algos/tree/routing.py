"""Sending rows down a tree."""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.compiling import called, inlined, vectorised
from algos.tree.layout import Nodes, Record, Records
from algos.work import in_place, kernel

UNSEEN = -1
"""In place of a branch: none of the node's training rows had this level, so the row stops here."""
LEVELS_AS_BITS = 63
ROWS_TOGETHER, STEPS_TOGETHER = 128, 4
FORK = np.dtype([("threshold", "f8"), ("feature", "u4"), ("first_child", "u4"), ("blanks_right", "?")], align=True)
"""A node of a tree that has only thresholds. A leaf is its own first child, and no value is above its NaN."""
NODES_PER_ROW = 4
"""With more, copying a tree into forks takes longer than it saves."""


@inlined
def branch_of(test: Record, levels: Records, value: float) -> int:
    if np.isnan(value):
        return test.blank_branch
    if test.levels_start == test.levels_stop:
        return int(value > test.threshold)
    if test.known_bits:
        bit = int(value) & LEVELS_AS_BITS  # the code of a new level, -1, becomes the top bit, which is never set
        return test.right_bits >> bit & 1 if test.known_bits >> bit & 1 else UNSEEN
    low, high = np.int64(test.levels_start), np.int64(test.levels_stop)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if levels[middle].code <= value else (low, middle)
    return levels[low].branch if levels[low].code == value else UNSEEN


@in_place()
def find_branches(tests: Records, levels: Records, node: int, values: Floats, branches: Ints) -> None:
    for i in range(len(values)):
        branches[i] = branch_of(tests[node], levels, values[i])


@kernel()
def descend(tests: Records, levels: Records, X: Floats, rows: Ints, ends: Ints) -> None:
    """Write the node where each of `rows` ends into `ends[row]`, using up `rows`.

    A block of rows goes down a level at a time, so that the processor can fetch for many rows at once.
    """
    takes_short_cut = len(levels) == 0 and len(rows) * NODES_PER_ROW > len(tests)
    forks = _as_forks(tests[: len(tests) * takes_short_cut])
    nodes = np.empty(ROWS_TOGETHER, np.uint32)
    for start in range(0, len(rows), ROWS_TOGETHER):
        moving = rows[start : start + ROWS_TOGETHER]
        if takes_short_cut:
            _follow_forks(forks, X, moving, nodes, ends)
        else:
            _follow_tests(tests, levels, X, moving, ends)


@called
def _follow_tests(tests: Records, levels: Records, X: Floats, moving: Ints, ends: Ints) -> None:
    for row in moving:
        ends[row] = 0
    n_moving = len(moving) if tests[0].n_children else 0
    while n_moving:
        n_moved = np.uint64(0)
        for i in range(n_moving):
            row, test = moving[i], tests[ends[moving[i]]]
            branch = branch_of(test, levels, X[row, np.uint32(test.feature)])
            if branch != UNSEEN:
                ends[row], moving[n_moved] = test.first_child + branch, row
                n_moved += np.uint64(1)
        n_moving = 0
        for row in moving[:n_moved]:
            moving[np.uint64(n_moving)] = row
            n_moving += tests[ends[row]].n_children > 0


@kernel()
def _as_forks(tests: Records) -> Records:
    forks = np.empty(len(tests), FORK)
    for node in range(len(tests)):
        fork, test, splits = forks[node], tests[node], tests[node].n_children > 0
        fork.threshold, fork.feature = test.threshold, max(test.feature, 0)
        fork.first_child = test.first_child if splits else node
        fork.blanks_right = splits & (test.blank_branch == 1)
    return forks


@vectorised
def _follow_forks(forks: Records, X: Floats, moving: Ints, nodes: Ints, ends: Ints) -> None:
    """A row at a leaf stays there, so all can take several steps before those that have arrived are set aside."""
    n_moving = len(moving)
    for i in range(n_moving):
        nodes[i] = 0
    while n_moving:
        for _ in range(STEPS_TOGETHER):
            for i in range(n_moving):
                fork = forks[nodes[i]]
                value = X[moving[i], fork.feature]
                nodes[i] = fork.first_child + ((value > fork.threshold) | (np.isnan(value) & fork.blanks_right))
        n_kept = np.uint64(0)
        for i in range(n_moving):
            row, node = moving[i], nodes[i]
            ends[row], moving[n_kept], nodes[n_kept] = node, row, node
            n_kept += np.uint64(forks[node].first_child != node)
        n_moving = int(np.int64(n_kept))


def find_ends(tests: Records, levels: Records, X: Floats) -> Ints:
    """The node where each row ends: a leaf, unless the row has a level that is unseen at a node on its way."""
    ends = np.empty(len(X), np.uint32)
    descend(tests, levels, X, np.arange(len(X), dtype=np.uint32), ends)
    return ends.view(np.int32)


VISIT = np.dtype([("share", "f8"), ("node", "u4"), ("row", "u2"), ("ends", "?")], align=True)
VISITORS = 32
"""Rows that go down together, so that the processor has others to work on while it fetches for one."""


@in_place()
def visit(nodes: Nodes, fractional: bool, X: Floats, visits: Records) -> int:
    """List every node that each of a few rows reaches, parents first, and return how many visits there are."""
    for row in range(len(X)):
        _note(visits[row], row, 0, 1.0)
    n_done, n_visits, one = np.uint64(0), np.uint64(len(X)), np.uint64(1)
    while n_done < n_visits:
        here, test = visits[n_done], nodes.tests[visits[n_done].node]
        n_done, n_before = n_done + one, n_visits
        if test.n_children:
            value = X[here.row, np.uint32(test.feature)]
            if fractional and np.isnan(value):
                for child in range(test.first_child, test.first_child + test.n_children):
                    if nodes.facts[child].weight > 0:
                        share = here.share * nodes.facts[child].weight / nodes.facts[here.node].weight
                        _note(visits[n_visits], here.row, child, share)
                        n_visits += one
            else:
                branch = branch_of(test, nodes.levels, value)
                if branch != UNSEEN:
                    _note(visits[n_visits], here.row, test.first_child + branch, here.share)
                    n_visits += one
        here.ends = n_visits == n_before
    return int(np.int64(n_visits))


@inlined
def _note(entry: Record, row: int, node: int, share: float) -> None:
    entry.row, entry.node, entry.share = row, node, share


@in_place()
def mix_outputs(nodes: Nodes, fractional: bool, outputs: Floats, X: Floats, visits: Records, mixed: Floats) -> None:
    """Add up the outputs of all the leaves that each row is spread over."""
    for start in range(0, len(X), VISITORS):
        for here in visits[: visit(nodes, fractional, X[start : start + VISITORS], visits)]:
            if here.ends:
                for k in range(outputs.shape[1]):
                    mixed[start + here.row, k] += here.share * outputs[here.node, k]


TRAFFIC = np.dtype([("weight", "f8"), ("loss", "f8"), ("saved", "f8")])


@in_place()
def count_traffic(nodes: Nodes, fractional: bool, X: Floats, y: Floats, visits: Records, traffic: Records) -> None:
    """For each node: the weight that arrives, its loss as a leaf, and how much of that its split saves."""
    for row in range(len(X)):
        for here in visits[: visit(nodes, fractional, X[row : row + 1], visits)]:
            loss = _loss(nodes, here.node, y[row])
            traffic[here.node].weight += here.share
            traffic[here.node].loss += here.share * loss
            if here.node:
                parent = nodes.facts[here.node].parent
                traffic[parent].saved += here.share * (_loss(nodes, parent, y[row]) - loss)


@inlined
def _loss(nodes: Nodes, node: int, target: float) -> float:
    miss = target - nodes.facts[node].value
    return 1.0 if miss != 0 and nodes.counts.shape[1] else miss * miss
