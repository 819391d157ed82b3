"""The split of a category: a branch for each level (ID3, C4.5), or the best way to part the levels in two (CART)."""

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.compiling import called, inlined, pasted
from algos.tree.impurity import add_row, combine, n_log_n, purity, purity_of_sides, weight_of
from algos.tree.layout import SLACK, Plan, Record, Scratch, Table
from algos.tree.sorting import clear, rank_of, row_of, sort_keys
from algos.tree.thresholds import LEFT, SCORED, split_info, tie_margin

FEW_LEVELS = 8
"""Up to this many, CART tries every subset."""
CLASSES_ORDERED_BY = 4
FINEST_RANK = 2**30 - 1
BLANK = -1


@called
def sum_levels(table: Table, scratch: Scratch, node: Record, keys: Ints, split: Record) -> None:
    """List the levels that are present, with the sums of each. Blanks, if they are among the keys, are one more."""
    level_sums, cases, a_row_of = scratch.level_sums, scratch.cases, scratch.spare
    for level in range(min(len(keys), table.n_levels[split.feature] + 1)):
        for k in range(level_sums.shape[1]):
            level_sums[level, k] = 0.0
    last, rank = np.uint64(0), rank_of(keys[0])
    for key in keys:
        last, rank = last + np.uint64(rank_of(key) != rank), rank_of(key)
        a_row_of[last] = row = row_of(key)
        add_row(table, node, level_sums[last], cases[row])
    split.n_present = last + 1
    for level in range(split.n_present):
        code = table.columns[split.feature, a_row_of[level]]
        scratch.levels[split.levels_start + level].code = BLANK if np.isnan(code) else int(code)


@called
def branch_per_level(table: Table, plan: Plan, scratch: Scratch, node: Record, split: Record) -> None:
    after = size_terms = 0.0
    n_large = 0
    for level in range(split.n_present):
        weight = weight_of(table, scratch.level_sums[level])
        after += purity(table, plan.criterion, scratch.level_sums[level])
        size_terms += n_log_n(table, weight)
        n_large += weight >= split.min_branch - SLACK
        scratch.levels[split.levels_start + level].branch = level
    # C4.5 asks for two large branches only. So does a limit of one row, which fractional cases would otherwise break.
    if n_large >= (2 if plan.c45 or split.min_branch <= 1 else split.n_present):
        split.gain = (after - purity(table, plan.criterion, scratch.sums[SCORED])) / node.weight
        split.split_info = split_info(table, scratch, node, size_terms)


@pasted
def best_subset(table: Table, plan: Plan, scratch: Scratch, node: Record, split: Record, given: float) -> None:
    if split.n_present <= FEW_LEVELS:
        _try_every_subset(table, plan, scratch, node, split, given)
        return
    # For a mean or two classes, the best subset is a prefix of the levels in order of their mean (Breiman et al.).
    # With more classes there is no such short cut, so the order by each of the commonest classes' share is tried.
    scored = scratch.sums[SCORED]
    for k in range(len(scored)):
        if (_place_among(scored, k) < CLASSES_ORDERED_BY and scored[k] > 0) if table.n_classes > 2 else k == 1:
            order = scratch.keys[: split.n_present]
            _sort_levels(table, scratch, k, order)
            _try_prefixes(table, plan, scratch, node, split, order)


@called
def _try_every_subset(table: Table, plan: Plan, scratch: Scratch, node: Record, split: Record, given: float) -> None:
    """A subset is a number with one bit for each level on the left. The last level stays on the right."""
    scored, left, best = scratch.sums[SCORED], scratch.sums[LEFT], 0
    before = purity(table, plan.criterion, scored)
    clear(left)
    for subset in range(1, 1 << (split.n_present - 1)):
        # Counting up by one turns the lowest bits off, as far as the first that turns on.
        level = 0
        while not subset >> level & 1:
            combine(left, left, -1.0, scratch.level_sums[level])
            level += 1
        combine(left, left, 1.0, scratch.level_sums[level])
        if np.isnan(given) or subset == given:
            after = purity_of_sides(table, plan.criterion, scored, left, split.min_branch - SLACK)
            gain = (after - before) / node.weight
            if gain > split.gain + tie_margin(table, node):
                split.gain, best = gain, subset
    for level in range(split.n_present):
        scratch.levels[split.levels_start + level].branch = 1 - (best >> level & 1)


@called
def _try_prefixes(table: Table, plan: Plan, scratch: Scratch, node: Record, split: Record, order: Ints) -> None:
    scored, left, n_left = scratch.sums[SCORED], scratch.sums[LEFT], 0
    before = purity(table, plan.criterion, scored)
    clear(left)
    for i in range(len(order) - 1):
        combine(left, left, 1.0, scratch.level_sums[row_of(order[i])])
        after = purity_of_sides(table, plan.criterion, scored, left, split.min_branch - SLACK)
        gain = (after - before) / node.weight
        if gain > split.gain + tie_margin(table, node):
            split.gain, n_left = gain, i + 1
    if n_left:
        for i in range(len(order)):
            scratch.levels[split.levels_start + row_of(order[i])].branch = i >= n_left


@called
def _sort_levels(table: Table, scratch: Scratch, k: int, order: Ints) -> None:
    """Keys for the levels, sorted by the share of class k or by mean target, which is rounded to a whole rank."""
    means = scratch.spare_weights
    low, high = np.inf, -np.inf
    for level in range(len(order)):
        means[level] = scratch.level_sums[level, k] / weight_of(table, scratch.level_sums[level])
        low, high = min(low, means[level]), max(high, means[level])
    for level in range(len(order)):
        order[level] = int((means[level] - low) / (high - low) * FINEST_RANK if high > low else 0.0) << 32 | level
    sort_keys(order, FINEST_RANK, scratch.spare, scratch.buckets)


@inlined
def _place_among(counts: Floats, k: int) -> int:
    place = 0
    for other in range(len(counts)):
        place += counts[other] > counts[k] or (counts[other] == counts[k] and other < k)
    return place
