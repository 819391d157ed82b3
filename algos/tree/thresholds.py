"""The best threshold of a numeric feature: sweep over the sorted rows, moving one at a time from right to left."""

import math

import numpy as np

from algos.arrays import Floats, Ints
from algos.tree.compiling import called, inlined, pasted
from algos.tree.impurity import add_row, n_log_n, purity, purity_from_terms, purity_of_sides, term, total, weight_of
from algos.tree.layout import ENTROPY, ERROR, GINI, SLACK, SQUARED_ERROR, WHOLE_ENTROPY, Plan, Record, Scratch, Table
from algos.tree.records import Verdict
from algos.tree.sorting import rank_of, row_of

SCORED, BLANKS, LEFT, WHOLE, PASSED = range(5)
"""The rows of `Scratch.sums`. SCORED is the WHOLE node, less its BLANKS if those are fractional cases.

PASSED are the rows that `narrowing` has put on the left before the sweep begins.
"""

C45_CLOSEST_VALUES = 1e-5


@inlined
def tie_margin(table: Table, node: Record) -> float:
    """Gains closer than this differ by rounding alone."""
    return 1e-11 if table.n_classes else 1e-11 * node.impurity


@pasted
def best_threshold(
    table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, n_known: int, split: Record, bar: float
) -> None:
    """Blanks sort last, so the first sweep has them on the right. If they learn a side, a second has them left.

    A cut that gains no more than `bar` cannot win, so it may be passed over.
    """
    learns = n_known < len(keys) and not plan.fractional
    column, c45 = table.columns[split.feature], plan.c45 and not split.lenient
    for blanks_left in range(1 + learns):
        swept = keys if learns and not blanks_left else keys[:n_known]
        gains = scratch.gains[blanks_left, : len(swept) - 1]
        if plan.keep_losers:
            for i in range(len(gains)):
                gains[i] = -np.inf
        _start_sweep(scratch.sums, blanks_left)
        cut = _sweep(table, plan, scratch, node, swept, gains, split.min_branch - SLACK, bar)
        n_cuts = 0
        if c45 and cut >= 0:
            split.verdict = Verdict.TOO_CLOSE.value
            cut, n_cuts = _c45_cut(column, swept, gains)
        if cut >= 0 and gains[cut] > split.gain + tie_margin(table, node):
            split.gain, split.row_below, split.row_above = gains[cut], row_of(keys[cut]), row_of(keys[cut + 1])
            split.blank_branch, split.n_cuts = 1 - blanks_left if learns else -1, n_cuts
            split.last_left_rank = rank_of(keys[cut])
            if c45:
                split.split_info = _split_info(table, scratch, node, swept[: cut + 1], blanks_left)


@called
def given_threshold(
    table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, n_known: int, split: Record, threshold: float
) -> None:
    sums = scratch.sums
    learns = n_known < len(keys) and not plan.fractional
    for blanks_left in range(1 + learns):
        _start_sweep(sums, blanks_left)
        n_left = blanks_left * (len(keys) - n_known)
        for key in keys[:n_known]:
            if table.columns[split.feature, row_of(key)] <= threshold:
                add_row(table, node, sums[LEFT], scratch.cases[row_of(key)])
                n_left += 1
        if 0 < n_left < (len(keys) if learns else n_known):
            after = purity_of_sides(table, plan.criterion, sums[SCORED], sums[LEFT], 0.0)
            gain = (after - purity(table, plan.criterion, sums[SCORED])) / node.weight
            if gain > split.gain + tie_margin(table, node):
                split.gain, split.threshold, split.blank_branch = gain, threshold, 1 - blanks_left if learns else -1


@inlined
def threshold_of(table: Table, split: Record) -> float:
    """A sweep works on ranks. The values lie far off in memory, so only the winner's are fetched."""
    if split.last_left_rank < 0:
        return split.threshold
    return midpoint(table.columns[split.feature, split.row_below], table.columns[split.feature, split.row_above])


@inlined
def midpoint(below: float, above: float) -> float:
    """If `above` is a blank, the cut parts every known value from the blanks."""
    if math.isnan(above):
        return np.inf
    middle = below / 2 + above / 2
    return middle if middle < above else below


@inlined
def _start_sweep(sums: Floats, blanks_left: int) -> None:
    for k in range(sums.shape[1]):
        sums[LEFT, k] = sums[BLANKS if blanks_left else PASSED, k]


@called
def _sweep(
    table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, gains: Floats, min_branch: float, bar: float
) -> int:
    """Return the best cut, counted by the key before it, or -1. `gains` gets its gain, and any others to be kept."""
    if plan.criterion == SQUARED_ERROR or (plan.criterion == GINI and table.n_classes == 2):
        return _sweep_means(table, plan, scratch, node, keys, gains, min_branch, bar)
    # Naming the criterion gives each one a compiled loop of its own.
    if plan.criterion == GINI:
        return _sweep_classes(table, plan, GINI, scratch, node, keys, gains, min_branch, bar)
    if plan.criterion == ENTROPY and not plan.spreads:
        return _sweep_classes(table, plan, WHOLE_ENTROPY, scratch, node, keys, gains, min_branch, bar)
    return _sweep_classes(table, plan, plan.criterion, scratch, node, keys, gains, min_branch, bar)


@called
def _sweep_means(
    table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, gains: Floats, min_branch: float, bar: float
) -> int:
    """A cut lowers the sum of squares by W s² / (W_left W_right), where s = Σ (y − ȳ) over the left rows.

    With two classes, the Gini index is twice the variance of a target of 0s and 1s, so this serves it too.
    """
    scored, left = scratch.sums[SCORED], scratch.sums[LEFT]
    weight, weight_left = weight_of(table, scored), weight_of(table, left)
    mean = scored[1] / weight
    s = left[1] - weight_left * mean
    origin = 0.0 if table.n_classes else node.value
    scale = (2 if table.n_classes else 1) * weight / node.weight
    cut, to_beat, margin = -1, -np.inf, tie_margin(table, node)
    cases, scaled_bar = scratch.cases, bar / scale
    for i in range(len(gains)):
        case = cases[row_of(keys[i])]
        weight_left += case.weight
        s += case.weight * (case.target - origin - mean)
        weight_right = weight - weight_left
        # gain > bar, multiplied out: most cuts fail, and are spared the division.
        if s * s > scaled_bar * weight_left * weight_right and _may_cut(keys, i, weight_left, weight_right, min_branch):
            gains[i] = gain = scale * s * s / (weight_left * weight_right)
            if gain > to_beat:
                cut, to_beat, scaled_bar = i, gain + margin, scaled_bar if plan.keep_losers else gain / scale
    return cut


@inlined
def _sweep_classes(
    table: Table,
    plan: Plan,
    criterion: int,
    scratch: Scratch,
    node: Record,
    keys: Ints,
    gains: Floats,
    min_branch: float,
    bar: float,
) -> int:
    """A row that changes sides changes only its own class's term in each side's purity."""
    scored, left, cases = scratch.sums[SCORED], scratch.sums[LEFT], scratch.cases
    # No cut lies among the rows that share the lowest value, or the highest. In a sparse column, those are most.
    start, stop = 0, len(gains)
    while stop and rank_of(keys[stop - 1]) == rank_of(keys[stop]):
        stop -= 1
    while start < stop and rank_of(keys[start]) == rank_of(keys[start + 1]):
        left[np.uint32(cases[row_of(keys[start])].target)] += cases[row_of(keys[start])].weight
        start += 1
    weight, weight_left = total(scored), total(left)
    before, node_weight, scale = purity(table, criterion, scored), node.weight, 1 / node.weight
    terms_left = terms_right = 0.0
    for k in range(len(scored)):
        terms_left += term(table, criterion, left[k])
        terms_right += term(table, criterion, scored[k] - left[k])
    cut, to_beat, margin = -1, -np.inf, tie_margin(table, node)
    keys, gains = keys[start:], gains[start:stop]
    for i in range(len(gains)):
        case = cases[row_of(keys[i])]
        label, moved = np.uint32(case.target), case.weight
        was_left, was_right = left[label], scored[label] - left[label]
        left[label] = was_left + moved
        weight_left += moved
        weight_right = weight - weight_left
        if criterion == ERROR:
            after = purity_of_sides(table, ERROR, scored, left, min_branch)
        else:
            terms_left += term(table, criterion, was_left + moved) - term(table, criterion, was_left)
            terms_right += term(table, criterion, was_right - moved) - term(table, criterion, was_right)
            if criterion == GINI:
                # gain <= bar, multiplied out, as above.
                needed = before + bar * node_weight
                if terms_left * weight_right + terms_right * weight_left <= needed * weight_left * weight_right:
                    continue
            after = purity_from_terms(table, criterion, terms_left, weight_left)
            after += purity_from_terms(table, criterion, terms_right, weight_right)
        gain = (after - before) * scale
        if gain > bar and _may_cut(keys, i, weight_left, weight_right, min_branch):
            gains[i] = gain
            if gain > to_beat:
                cut, to_beat, bar = start + i, gain + margin, bar if plan.keep_losers else gain
    return cut


@inlined
def _may_cut(keys: Ints, i: int, weight_left: float, weight_right: float, min_branch: float) -> bool:
    return rank_of(keys[i]) != rank_of(keys[i + 1]) and weight_left >= min_branch and weight_right >= min_branch


@called
def _c45_cut(column: Floats, keys: Ints, gains: Floats) -> tuple[int, int]:
    """Strike out cuts between near-equal values. Of the rest: the first that no later one clearly beats; how many."""
    cut, to_beat, n_cuts = -1, -np.inf, 0
    for i in range(len(gains)):
        if column[row_of(keys[i])] + C45_CLOSEST_VALUES >= column[row_of(keys[i + 1])]:
            gains[i] = -np.inf
        n_cuts += gains[i] > -np.inf
        if gains[i] > to_beat:
            cut, to_beat = i, gains[i] + SLACK
    return cut, n_cuts


@inlined
def _split_info(table: Table, scratch: Scratch, node: Record, left_keys: Ints, blanks_left: int) -> float:
    left = total(scratch.sums[BLANKS]) if blanks_left else 0.0
    for key in left_keys:
        left += scratch.cases[row_of(key)].weight
    return split_info(table, scratch, node, n_log_n(table, left) + n_log_n(table, total(scratch.sums[SCORED]) - left))


@inlined
def split_info(table: Table, scratch: Scratch, node: Record, branch_terms: float) -> float:
    """The entropy of the branch sizes, given Σ w log w over the branches. Fractional cases are one more branch."""
    set_aside = node.weight - total(scratch.sums[SCORED])
    return (n_log_n(table, node.weight) - branch_terms - n_log_n(table, set_aside)) / node.weight
