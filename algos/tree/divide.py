"""Carrying out a split: the node gets its test, and its rows go to its children."""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.categories import BLANK
from algos.tree.compiling import called, inlined, pasted
from algos.tree.layout import SLACK, Pending, Plan, Record, Records, Scratch, Table
from algos.tree.routing import LEVELS_AS_BITS, UNSEEN, branch_of
from algos.tree.sorting import clear, copy, ranks_for
from algos.tree.thresholds import threshold_of

MOST_BRANCHES_KEPT_EMPTY = 100
"""A multiway split has a branch for every level in the training set, unless there are more levels than this."""


@inlined
def write_test(table: Table, plan: Plan, scratch: Scratch, split: Record, test: Record, levels: Records) -> None:
    test.feature, test.threshold, test.blank_branch = split.feature, threshold_of(table, split), split.blank_branch
    test.n_children, test.levels_stop = 2, test.levels_start
    n_levels = table.n_levels[split.feature]
    if n_levels == 0:
        return
    present = scratch.levels[split.levels_start : split.levels_start + split.n_present]
    has_blanks = present[-1].code == BLANK
    every_level = plan.multiway and n_levels <= MOST_BRANCHES_KEPT_EMPTY
    n_listed = n_levels if every_level else len(present) - has_blanks
    for i in range(n_listed):
        level = levels[test.levels_start + i]
        level.code = i if every_level else present[i].code
        level.branch = i if every_level else present[i].branch
        if n_levels <= LEVELS_AS_BITS and not plan.multiway:
            test.known_bits |= 1 << level.code
            test.right_bits |= np.int64(level.branch) << level.code
    test.levels_stop += n_listed
    if plan.multiway:
        test.n_children = n_listed + has_blanks
    if has_blanks:
        test.blank_branch = n_listed if plan.multiway else present[-1].branch


@pasted
def divide_rows(
    table: Table, plan: Plan, scratch: Scratch, pending: Pending, node: Record, test: Record, levels: Records
) -> bool:
    """Replace the node's rows by its children's, last child first. False if that cannot be done (yet)."""
    rows = pending.rows[node.start : node.start + node.n_rows]
    weights = pending.weights[node.start : node.start + node.n_rows]
    if pending.tally[0].last_left_rank >= 0:
        n_blanks = _assign_by_rank(table, plan, test, pending.tally[0].last_left_rank, rows, scratch.branch)
    else:
        n_blanks = _assign_branches(table.columns[test.feature], plan, test, levels, rows, scratch.branch)
    node.saw_blanks, pending.tally[0].stranded = n_blanks > 0, n_blanks == UNSEEN
    if n_blanks == UNSEEN:
        return False
    if test.n_children == 2 and not (plan.fractional and n_blanks):
        _part_in_two(scratch, rows, weights)
        return True
    _measure_branches(scratch, rows, weights, test.n_children)
    return _deal_rows(scratch, pending, node.start, node.n_rows, test.n_children)


@called
def _assign_branches(column: Floats, plan: Plan, test: Record, levels: Records, rows: Ints, branches: Ints) -> int:
    """Note each row's branch. Fractional cases get the branch after the last.

    Return the number of blanks; or UNSEEN if the test was made for other rows, and has no branch for one of these.
    """
    n_blanks = 0
    for row in rows:
        branch = branch_of(test, levels, column[row])
        if np.isnan(column[row]):
            n_blanks += 1
            branch = test.n_children if plan.fractional else branch
        if branch == UNSEEN:
            return UNSEEN
        branches[row] = branch
    return n_blanks


@inlined
def _assign_by_rank(table: Table, plan: Plan, test: Record, last_left_rank: int, rows: Ints, branches: Ints) -> int:
    """The same for a threshold that was just found. Unlike the values, the ranks are still in the processor's cache."""
    ranks, blank = ranks_for(table, test.feature, len(rows)), table.blank_rank[test.feature]
    blank_branch, n_blanks = test.n_children if plan.fractional else test.blank_branch, 0
    for row in rows:
        branches[row] = blank_branch if ranks[row] == blank else int(ranks[row] > last_left_rank)
        n_blanks += ranks[row] == blank
    return n_blanks


@called
def _part_in_two(scratch: Scratch, rows: Ints, weights: Floats) -> None:
    """The usual case. Each row is written to both sides and kept in one, which leaves no branch to guess wrong."""
    left_rows, left_weights, branch = scratch.spare, scratch.spare_weights, scratch.branch
    n_right, weight, weight_right = np.uint64(0), 0.0, 0.0
    for i in range(len(rows)):
        row, row_weight, right, n_left = rows[i], weights[i], branch[rows[i]], np.uint64(i) - n_right
        rows[n_right] = left_rows[n_left] = row
        weights[n_right] = left_weights[n_left] = row_weight
        n_right, weight, weight_right = n_right + right, weight + row_weight, weight_right + row_weight * right
    copy(left_rows, rows[n_right:])
    copy(left_weights, weights[n_right:])
    scratch.branch_rows[0], scratch.branch_weights[0] = np.uint64(len(rows)) - n_right, weight - weight_right
    scratch.branch_rows[1], scratch.branch_weights[1] = n_right, weight_right


@inlined
def _measure_branches(scratch: Scratch, rows: Ints, weights: Floats, n_children: int) -> None:
    clear(scratch.branch_rows[: n_children + 1])
    clear(scratch.branch_weights[: n_children + 1])
    for i in range(len(rows)):
        scratch.branch_rows[scratch.branch[rows[i]]] += 1
        scratch.branch_weights[scratch.branch[rows[i]]] += weights[i]


@called
def _deal_rows(scratch: Scratch, pending: Pending, start: int, n_rows: int, n_children: int) -> bool:
    """A fractional case goes down every branch, with its share of the known weight. False if there is no room."""
    sizes, places = scratch.branch_rows, scratch.spare
    n_spread, known_weight, n_dealt = sizes[n_children], 0.0, 0
    for child in range(n_children - 1, -1, -1):
        known_weight += scratch.branch_weights[child]
        sizes[child] += n_spread if scratch.branch_weights[child] > SLACK * SLACK else 0
        places[child] = n_dealt
        n_dealt += sizes[child]
    pending.tally[0].rows_needed = start + n_rows + n_dealt
    if start + n_rows + n_dealt > len(pending.rows):
        return False
    rows, weights = pending.rows[start:], pending.weights[start:]
    dealt_rows, dealt_weights = rows[n_rows:], weights[n_rows:]
    for i in range(n_rows):
        child = scratch.branch[rows[i]]
        if child < n_children:
            place = np.uint64(places[child])
            dealt_rows[place], dealt_weights[place] = rows[i], weights[i]
            places[child] += 1
            continue
        for other in range(n_children):
            if scratch.branch_weights[other] > SLACK * SLACK:
                dealt_rows[places[other]] = rows[i]
                dealt_weights[places[other]] = weights[i] * (scratch.branch_weights[other] / known_weight)
                places[other] += 1
    copy(dealt_rows, rows[:n_dealt])
    copy(dealt_weights, weights[:n_dealt])
    return True
