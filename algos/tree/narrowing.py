"""Finding, without sorting, the stretch of a feature in which its best Gini cut must lie. Only that is then sorted.

Count each class in a few ranges of the feature. That gives the exact gain of a cut between two ranges. It also bounds
the gain of any cut inside one: at best, all the range's rows of a class fall on one side, and all its other rows on the
other. (The gain is convex in the counts, so nothing in between is higher.) A range whose bound is below a gain that is
already known holds no winner, so the tree is the same as if every row were sorted.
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


@inlined
def may_narrow(plan: Plan) -> bool:
    return plan.criterion == GINI and not (plan.keep_losers or plan.spreads)


@inlined
def worth_narrowing(table: Table, node: Record, feature: int) -> bool:
    many_rows = node.n_rows >= FEWEST_RANGES * ROWS_PER_COUNT * table.n_classes
    return many_rows and table.is_plain[feature] and not node.by_hand


@called
def sort_promising_rows(
    table: Table, plan: Plan, scratch: Scratch, node: Record, feature: int, rows: Ints, bar: float
) -> int:
    """Put their keys in `scratch.keys`, and return how many they are. `PASSED` sums up the rows below them."""
    highest, wanted = table.blank_rank[feature] - 1, min(len(rows) // (ROWS_PER_COUNT * table.n_classes), MOST_RANGES)
    shift = max(0, bit_length(highest) - bit_length(wanted - 1))
    n_ranges, ranks, below = (highest >> shift) + 1, ranks_for(table, feature, len(rows)), scratch.range_sums
    _count_below(scratch, rows, ranks, shift, n_ranges, table.n_classes)
    first, last = _promising_ranges(table, plan, scratch, node, n_ranges, bar)
    if first > last:
        return 0
    for k in range(table.n_classes):
        scratch.sums[PASSED, k] = below[k, first]
    keys, n_keys = scratch.keys, np.uint64(0)
    lowest, span = first << shift, np.uint64((last + 1 - first) << shift)
    for row in rows:
        keys[n_keys] = key_of(ranks[row], row)
        n_keys += np.uint64(np.uint64(np.int64(ranks[row]) - lowest) < span)  # a lower rank wraps round to a huge one
    sort_keys(keys[:n_keys], highest, scratch.spare, scratch.buckets)
    return int(np.int64(n_keys))


@called
def _count_below(scratch: Scratch, rows: Ints, ranks: Ints, shift: int, n_ranges: int, n_classes: int) -> None:
    """`range_sums[k, r]` becomes the weight of class k below range r. The row after the classes' is their total."""
    below, cases, total = scratch.range_sums, scratch.cases, scratch.range_sums[n_classes]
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


@inlined
def _promising_ranges(
    table: Table, plan: Plan, scratch: Scratch, node: Record, n_ranges: int, bar: float
) -> tuple[int, int]:
    """The first and the last range whose bound reaches both `bar` and the best cut between ranges."""
    sums, n_classes = scratch.range_sums, table.n_classes
    total, at_start, bound = sums[n_classes], sums[n_classes + 1, :n_ranges], sums[n_classes + 2]
    for r in range(n_ranges):
        at_start[r] = bound[r] = 0.0
    # With two classes, the second adds as much as the first.
    for k in range(1 if n_classes == 2 else n_classes):
        _add_class(sums[k], total, scratch.sums[WHOLE, k] / node.weight, node.weight, at_start, bound)
    times = 2 if n_classes == 2 else 1
    floor = bar / times
    for r in range(n_ranges):
        allowed = min(total[r], node.weight - total[r]) >= plan.min_leaf - SLACK
        floor = max(floor, at_start[r] if allowed else -np.inf)
    floor -= 100 * tie_margin(table, node)
    first, last = 0, n_ranges - 1
    while first <= last and bound[first] < floor:
        first += 1
    while first < last and bound[last] < floor:
        last -= 1
    return first, last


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
