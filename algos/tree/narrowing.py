"""Finding, without sorting, the stretch of a feature in which its best Gini cut must lie. Only that is then sorted.

Count each class in a few ranges of the feature. That gives the exact gain of a cut between two ranges. It also bounds
the gain of any cut inside one: at best, all the range's rows of a class fall on one side, and all its other rows on the
other. (The gain is convex in the counts, so nothing in between is higher.) A range whose bound is below a gain that is
already known holds no winner, so the tree is the same as if every row were sorted.

Several features are counted before any is sorted, since the best of them rules most of the others out altogether.
"""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.compiling import called, inlined, vectorised
from algos.tree.layout import GINI, SLACK, Plan, Record, Scratch, Table
from algos.tree.sorting import bit_length, clear, key_of, ranks_for, sort_keys
from algos.tree.thresholds import PASSED, WHOLE, tie_margin

MOST_RANGES = 256
ROWS_PER_COUNT = 3
"""A range has about this many rows for each class."""
FEWEST_RANGES = 6
FEATURES_AT_ONCE = 8


@inlined
def may_narrow(plan: Plan) -> bool:
    return plan.criterion == GINI and not (plan.keep_losers or plan.spreads)


@inlined
def narrows(table: Table, plan: Plan, scratch: Scratch, node: Record, feature: int) -> bool:
    many_rows = node.n_rows >= FEWEST_RANGES * ROWS_PER_COUNT * table.n_classes
    return many_rows and may_narrow(plan) and table.is_plain[feature] and not (node.by_hand or len(scratch.in_order))


@inlined
def _ranges(table: Table, feature: int, n_rows: int) -> tuple[int, int]:
    """How many of a rank's last bits to drop to get its range, and how many ranges that makes."""
    highest, wanted = table.blank_rank[feature] - 1, min(n_rows // (ROWS_PER_COUNT * table.n_classes), MOST_RANGES)
    shift = max(0, bit_length(highest) - bit_length(wanted - 1))
    return shift, (highest >> shift) + 1


@called
def survey(table: Table, plan: Plan, scratch: Scratch, node: Record, feature: int, rows: Ints, place: int) -> float:
    """Count and bound a feature's ranges. Returns a gain that some cut is sure to exceed."""
    sums, n_classes = scratch.range_sums[place % FEATURES_AT_ONCE], table.n_classes
    shift, n_ranges = _ranges(table, feature, len(rows))
    _count_below(scratch, sums, rows, ranks_for(table, feature, len(rows)), shift, n_ranges, n_classes)
    total, at_start, bound = sums[n_classes], sums[n_classes + 1, :n_ranges], sums[n_classes + 2]
    for r in range(n_ranges):
        at_start[r] = bound[r] = 0.0
    for k in range(n_classes // _times(table)):
        _add_class(sums[k], total, scratch.sums[WHOLE, k] / node.weight, node.weight, at_start, bound)
    best = -np.inf
    for r in range(n_ranges):
        allowed = min(total[r], node.weight - total[r]) >= plan.min_leaf - SLACK
        best = max(best, at_start[r] if allowed else -np.inf)
    return best * _times(table) - 100 * tie_margin(table, node)


@inlined
def _times(table: Table) -> int:
    """With two classes, the second adds as much to a gain as the first, so it is not worked out."""
    return 2 if table.n_classes == 2 else 1


@called
def sort_promising_rows(
    table: Table, scratch: Scratch, node: Record, feature: int, rows: Ints, place: int, bar: float
) -> int:
    """Put their keys in `scratch.keys`, and return how many they are. `PASSED` sums up the rows below them."""
    below, ranks = scratch.range_sums[place % FEATURES_AT_ONCE], ranks_for(table, feature, len(rows))
    shift, n_ranges = _ranges(table, feature, len(rows))
    bound, floor = below[table.n_classes + 2], bar / _times(table) - 100 * tie_margin(table, node)
    first, last = 0, n_ranges - 1
    while first <= last and bound[first] < floor:
        first += 1
    while first < last and bound[last] < floor:
        last -= 1
    if first > last:
        return 0
    for k in range(table.n_classes):
        scratch.sums[PASSED, k] = below[k, first]
    keys, n_keys = scratch.keys, np.uint64(0)
    lowest, span = first << shift, np.uint64((last + 1 - first) << shift)
    for row in rows:
        keys[n_keys] = key_of(ranks[row], row)
        n_keys += np.uint64(np.uint64(np.int64(ranks[row]) - lowest) < span)  # a lower rank wraps round to a huge one
    sort_keys(keys[:n_keys], table.blank_rank[feature], scratch.spare, scratch.buckets)
    return int(np.int64(n_keys))


@called
def _count_below(
    scratch: Scratch, below: Floats, rows: Ints, ranks: Ints, shift: int, n_ranges: int, n_classes: int
) -> None:
    """`below[k, r]` becomes the weight of class k below range r. The row after the classes' is their total."""
    cases, total = scratch.cases, below[n_classes]
    for k in range(n_classes + 1):
        clear(below[k, : n_ranges + 1])
    for row in rows:
        below[np.uint32(cases[row].target), np.uint64(ranks[row] >> shift) + np.uint64(1)] += cases[row].weight
    for k in range(n_classes):
        so_far = 0.0
        for r in range(n_ranges + 1):
            so_far += below[k, r]
            below[k, r] = so_far
            total[r] += so_far


@vectorised
def _add_class(own: Floats, total: Floats, share: float, weight: float, at_start: Floats, bound: Floats) -> None:
    """Add one class's part in the gain at the start of each range, and the most that it can be inside."""
    own_after, total_after = own[1:], total[1:]
    for r in range(len(at_start)):
        inside = own_after[r] - own[r]
        start = _gain(own[r], total[r], share, weight)
        end = _gain(own_after[r], total_after[r], share, weight)
        own_first = _gain(own_after[r], total[r] + inside, share, weight)
        own_last = _gain(own[r], total_after[r] - inside, share, weight)
        at_start[r] += start
        bound[r] += max(max(start, end), max(own_first, own_last))


@inlined
def _gain(own_left: float, weight_left: float, share: float, weight: float) -> float:
    """A class's part in the drop in Gini index: its surplus on the left, squared, over the weights of the sides."""
    surplus = own_left - share * weight_left
    # Weights are whole numbers here, so the product is below 1 only if a side is empty, and then there is no surplus.
    return surplus * surplus / max(weight_left * (weight - weight_left), 1.0)
