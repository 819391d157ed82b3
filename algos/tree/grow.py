"""The loop that grows every tree.

    take a node:  sum up its rows;  stop if a limit says so;
                  else score the features, keep the best split, and give each child its rows.

It works through a stack of waiting nodes and can pause between any two, so a long fit can report and be abandoned.
"""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.compiling import inlined, large_kernel, pasted
from algos.tree.divide import divide_rows, write_test
from algos.tree.impurity import summarise
from algos.tree.layout import SLACK, Nodes, Pending, Plan, Record, Scratch, Table
from algos.tree.records import Stop, Verdict
from algos.tree.search import next_seed, search
from algos.tree.sorting import copy, keep_in_order
from algos.tree.thresholds import WHOLE, tie_margin

CELLS_BETWEEN_PAUSES = 10_000_000
MAKE_LEAF = -1
"""In place of the feature of a split that was set by hand."""
BY_HAND, BY_HAND_WITHOUT_LIMITS, FREE = range(3)
"""The searches that are tried in turn at a node that was split by hand. Any other node has only the last."""


@large_kernel
def advance(table: Table, plan: Plan, nodes: Nodes, pending: Pending, scratch: Scratch) -> None:
    """Grow until no node waits, or it is time for a pause, or an array is too short."""
    tally, n_cells = pending.tally[0], 0
    most_children = 0 if plan.keep_tests else len(scratch.level_sums)
    while tally.n_waiting and n_cells < CELLS_BETWEEN_PAUSES:
        if tally.n_nodes + most_children > len(nodes.tests) or tally.n_levels + most_children > len(nodes.levels):
            return
        number = pending.nodes[tally.n_waiting - 1]
        node, test = nodes.facts[number], nodes.tests[number]
        rows = pending.rows[node.start : node.start + node.n_rows]
        weights = pending.weights[node.start : node.start + node.n_rows]
        n_cells += len(rows) * plan.max_features

        summarise(table, plan.criterion, rows, weights, node, nodes.counts[number])
        if len(rows) == 0:
            node.value = nodes.facts[node.parent].value
        if not plan.keep_tests:
            test.feature, test.threshold, test.first_child, test.n_children, test.blank_branch = -1, np.nan, 0, 0, -1
            test.levels_start = test.levels_stop = tally.n_levels
            test.known_bits = test.right_bits = 0
            node.stop = _decide(table, plan, nodes, pending, scratch, number, rows)
        if test.n_children == 0:
            tally.n_waiting -= 1
            tally.settled += node.weight
            continue

        if not divide_rows(table, plan, scratch, pending, node, test, nodes.levels):
            return
        if node.depth + 1 < plan.max_depth:
            keep_in_order(scratch, node.start, node.n_rows, test.n_children)
        if not plan.keep_tests:
            test.first_child = tally.n_nodes
            tally.n_nodes += test.n_children
            tally.n_levels = test.levels_stop
            if test.blank_branch < 0:
                test.blank_branch = _heaviest_branch(scratch, test.n_children)
        _queue_children(nodes, pending, scratch, number)


@pasted
def _decide(table: Table, plan: Plan, nodes: Nodes, pending: Pending, scratch: Scratch, number: int, rows: Ints) -> int:
    """Give the node a test, or return the reason why it is a leaf."""
    node, counts, tally = nodes.facts[number], nodes.counts[number], pending.tally[0]
    limit, tally.n_tried = _limit_reached(table, plan, node, counts), 0
    forced, given, attempt = 0, np.nan, FREE
    for override in plan.forced:
        if override.seed == node.seed and node.depth < plan.max_depth and len(rows):
            forced, given = override.feature, override.choice
            attempt = BY_HAND if np.isnan(given) else BY_HAND_WITHOUT_LIMITS
    winner = -1
    while winner < 0 and attempt <= FREE:
        node.by_hand = attempt != FREE
        if node.by_hand and forced == MAKE_LEAF:
            return Stop.BY_HAND.value
        if limit and not node.by_hand:
            return limit
        _prepare(table, pending, scratch, node, counts, rows)
        winner = search(table, plan, scratch, node, rows, tally, forced, given, attempt == BY_HAND_WITHOUT_LIMITS)
        attempt += 1
    if winner < 0:
        for split in scratch.splits:
            if split.verdict != Verdict.ONE_VALUE.value:
                return Stop.NO_USABLE_SPLIT.value
        return Stop.IDENTICAL_ROWS.value
    if scratch.splits[winner].gain < plan.min_gain - tie_margin(table, node) and not node.by_hand:
        return Stop.LOW_GAIN.value
    tally.last_left_rank = scratch.splits[winner].last_left_rank
    write_test(table, plan, scratch, scratch.splits[winner], nodes.tests[number], nodes.levels)
    return Stop.NOT_A_LEAF.value


@inlined
def _prepare(table: Table, pending: Pending, scratch: Scratch, node: Record, counts: Floats, rows: Ints) -> None:
    weights, cases = pending.weights[node.start :], scratch.cases
    for i in range(len(rows)):
        cases[rows[i]].weight = weights[i]
    if table.n_classes:
        copy(counts, scratch.sums[WHOLE])
    else:
        scratch.sums[WHOLE, 0], scratch.sums[WHOLE, 1] = node.weight, 0.0


@inlined
def _limit_reached(table: Table, plan: Plan, node: Record, counts: Floats) -> int:
    if node.n_rows == 0:
        return Stop.EMPTY.value
    if node.weight - counts[int(node.value)] < SLACK if table.n_classes else node.impurity == 0:
        return Stop.PURE.value
    if node.depth >= plan.max_depth:
        return Stop.MAX_DEPTH.value
    if node.weight < plan.min_split - SLACK:
        return Stop.TOO_FEW_ROWS.value
    return Stop.NOT_A_LEAF.value


@inlined
def _heaviest_branch(scratch: Scratch, n_children: int) -> int:
    heaviest = 0
    for branch in range(n_children):
        if scratch.branch_weights[branch] > scratch.branch_weights[heaviest]:
            heaviest = branch
    return heaviest


@inlined
def _queue_children(nodes: Nodes, pending: Pending, scratch: Scratch, number: int) -> None:
    """The children take the node's place on the stack, with the first on top."""
    node, test, tally = nodes.facts[number], nodes.tests[number], pending.tally[0]
    tally.n_waiting -= 1
    start = node.start
    for branch in range(test.n_children - 1, -1, -1):
        child = nodes.facts[test.first_child + branch]
        child.parent, child.depth, child.seed = number, node.depth + 1, next_seed(node.seed, branch)
        child.start, child.n_rows, child.saw_blanks = start, scratch.branch_rows[branch], False
        start += child.n_rows
        pending.nodes[tally.n_waiting] = test.first_child + branch
        tally.n_waiting += 1
