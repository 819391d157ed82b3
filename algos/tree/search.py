"""The search at one node: each feature offers its best split, and one of them wins."""

import numpy as np

from algos.arrays import Ints
from algos.tree.categories import best_subset, branch_per_level, sum_levels
from algos.tree.compiling import inlined, pasted
from algos.tree.impurity import add_row, combine, weight_of
from algos.tree.layout import ERROR, SLACK, Plan, Record, Records, Scratch, Table
from algos.tree.narrowing import FEATURES_AT_ONCE, narrows, sort_promising_rows, survey
from algos.tree.records import Verdict
from algos.tree.sorting import clear, rank_of, row_of, sort_rows
from algos.tree.thresholds import BLANKS, PASSED, SCORED, WHOLE, best_threshold, given_threshold, tie_margin

USABLE = Verdict.LOWER_SCORE.value
"""The verdict on a split that has passed its own checks, until it is compared with the others."""
C45_AVERAGE_MARGIN = 1e-3


@inlined
def next_seed(seed: np.uint64, step: int) -> np.uint64:
    """SplitMix64: a random-looking number that depends only on its arguments."""
    z = seed + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


@inlined
def random_below(seed: np.uint64, step: int, limit: int) -> int:
    # The complement keeps these draws apart from the seeds that the same node hands to its children.
    return int(np.int64(next_seed(~seed, step) >> np.uint64(33))) * limit >> 31


@pasted
def search(
    table: Table,
    plan: Plan,
    scratch: Scratch,
    node: Record,
    rows: Ints,
    tally: Record,
    forced: int,
    choice: float,
    lenient: bool,
) -> int:
    """Fill `scratch.splits`, and return the position of the winner or -1. A node split by hand tries only `forced`."""
    splits, best, levels_start, tally.n_tried = scratch.splits, -np.inf, 0, 0
    n_drawn, within_reach = 0, -np.inf
    # A forest draws more than `max_features` only if none of those can split the node.
    while tally.n_tried < len(splits) and (tally.n_tried < plan.max_features or best == -np.inf):
        if tally.n_tried == n_drawn:
            n_drawn = max(n_drawn + 1, min(n_drawn + FEATURES_AT_ONCE, min(plan.max_features, len(splits))))
            for place in range(tally.n_tried, n_drawn):
                feature = splits[place].feature = (
                    forced if node.by_hand else draw_feature(plan, scratch.features, node, place)
                )
                if narrows(table, plan, scratch, node, feature):
                    within_reach = max(within_reach, survey(table, plan, scratch, node, feature, rows, place))
        split = splits[tally.n_tried]
        split.lenient, split.levels_start = lenient, levels_start
        given, bar = choice if node.by_hand else np.nan, -np.inf if plan.keep_losers else max(best, within_reach)
        keys = _sorted_keys(table, plan, scratch, node, split.feature, rows, tally.n_tried, bar)
        score_feature(table, plan, scratch, node, keys, split, given, bar)
        if node.by_hand:
            return 0 if split.gain > -np.inf else -1
        best = max(best, split.gain) if split.verdict == USABLE else best
        tally.n_tried, levels_start = tally.n_tried + 1, levels_start + split.n_present
        if best > node.impurity - tie_margin(table, node) / 2 and not plan.keep_losers:
            break  # nothing can beat a split into pure children
    return choose(table, plan, node, splits[: tally.n_tried], tally)


@inlined
def draw_feature(plan: Plan, features: Ints, node: Record, n_drawn: int) -> int:
    """The next feature to try: in column order, or in a forest at random without replacement."""
    if plan.max_features >= len(features):
        return n_drawn
    if n_drawn == 0:
        for feature in range(len(features)):
            features[feature] = feature
    pick = n_drawn + random_below(node.seed, n_drawn, len(features) - n_drawn)
    features[n_drawn], features[pick] = features[pick], features[n_drawn]
    return features[n_drawn]


@pasted
def _sorted_keys(
    table: Table, plan: Plan, scratch: Scratch, node: Record, feature: int, rows: Ints, place: int, bar: float
) -> Ints:
    """The node's rows in the order of a feature, or at least those among which a cut could gain more than `bar`."""
    clear(scratch.sums[PASSED])
    if len(scratch.in_order):
        return scratch.in_order[feature, node.start :][: len(rows)]
    if narrows(table, plan, scratch, node, feature):
        return scratch.keys[: sort_promising_rows(table, scratch, node, feature, rows, place, bar)]
    sort_rows(table, scratch, feature, rows, scratch.keys[: len(rows)])
    return scratch.keys[: len(rows)]


@pasted
def score_feature(
    table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, split: Record, given: float, bar: float
) -> None:
    """Fill in `split` from the node's sorted keys."""
    split.gain, split.penalty, split.score, split.threshold, split.n_present = -np.inf, 0.0, 0.0, np.nan, 0
    split.blank_branch, split.n_cuts, split.min_branch, split.verdict = -1, 0, plan.min_leaf, Verdict.ONE_VALUE.value
    split.last_left_rank = -1
    if len(keys) == 0 or rank_of(keys[0]) == rank_of(keys[-1]):
        return
    n_known = _set_blanks_aside(table, plan, scratch, node, keys, split.feature)
    scored = keys[:n_known] if plan.fractional else keys
    if rank_of(scored[0]) == rank_of(scored[-1]):
        return
    split.verdict = Verdict.SMALL_BRANCH.value
    c45 = plan.c45 and not split.lenient
    if split.lenient:
        split.min_branch = 1.5 * SLACK
    if table.n_levels[split.feature]:
        sum_levels(table, scratch, node, scored, split)
        if plan.multiway:
            branch_per_level(table, plan, scratch, node, split)
        else:
            best_subset(table, plan, scratch, node, split, given)
    elif not np.isnan(given):
        given_threshold(table, plan, scratch, node, keys, n_known, split, given)
    else:
        if c45:
            tenth_of_a_class = 0.1 * weight_of(table, scratch.sums[SCORED]) / table.n_classes
            split.min_branch = max(plan.min_leaf, min(tenth_of_a_class, 25.0))
        best_threshold(table, plan, scratch, node, keys, n_known, split, bar)
    if split.gain > -np.inf:
        _rate(plan, node, split, c45)


@inlined
def _set_blanks_aside(table: Table, plan: Plan, scratch: Scratch, node: Record, keys: Ints, feature: int) -> int:
    sums, n_known = scratch.sums, len(keys)
    clear(sums[BLANKS])
    while rank_of(keys[n_known - 1]) == table.blank_rank[feature]:
        n_known -= 1
        add_row(table, node, sums[BLANKS], scratch.cases[row_of(keys[n_known])])
    combine(sums[SCORED], sums[WHOLE], -1.0 if plan.fractional else 0.0, sums[BLANKS])
    return n_known


@inlined
def _rate(plan: Plan, node: Record, split: Record, c45: bool) -> None:
    """Turn a gain into the score that the features compete on."""
    split.verdict = Verdict.IMPOSED.value if split.lenient else USABLE
    if not c45:
        split.score = split.gain
        # The error rate is flat for most cuts, and following those would peel the rows off one at a time.
        if plan.criterion == ERROR and split.gain * node.weight < SLACK and not split.lenient:
            split.verdict = Verdict.NO_GAIN.value
        return
    if split.n_cuts:
        split.penalty = np.log2(split.n_cuts) / node.weight
        if split.gain - split.penalty < SLACK:
            split.verdict = Verdict.NO_GAIN.value if split.gain < SLACK else Verdict.BELOW_PENALTY.value
    split.score = (split.gain - split.penalty) / split.split_info


@inlined
def choose(table: Table, plan: Plan, node: Record, splits: Records, tally: Record) -> int:
    """The position of the winning split, or -1. The first of equals wins."""
    if plan.c45:
        tally.average_gain = _average_gain(table, splits)
        for split in splits:
            if split.verdict == USABLE:
                if not split.gain - split.penalty >= tally.average_gain - C45_AVERAGE_MARGIN:
                    split.verdict = Verdict.BELOW_AVERAGE.value
                elif split.score <= SLACK:
                    split.verdict = Verdict.NO_GAIN.value
    margin = SLACK if plan.c45 else tie_margin(table, node)
    winner, to_beat = -1, -np.inf
    for i in range(len(splits)):
        if splits[i].verdict == USABLE and splits[i].score > to_beat:
            winner, to_beat = i, splits[i].score + margin
    for i in range(len(splits)):
        if splits[i].verdict == USABLE and splits[i].score >= to_beat - 2 * margin:
            splits[i].verdict = Verdict.BEST.value if i == winner else Verdict.TIED.value
    return winner


@inlined
def _average_gain(table: Table, splits: Records) -> float:
    """Categories with very many levels would inflate it, so they count only if every feature is one. NaN if none do."""
    many = 0.3 * len(table.target) - SLACK
    all_have_many = True
    for n_levels in table.n_levels:
        all_have_many &= n_levels >= max(many, 1)
    gains = n_counted = 0.0
    for split in splits:
        if split.verdict == USABLE and (all_have_many or table.n_levels[split.feature] < max(many, 1)):
            gains += split.gain - split.penalty
            n_counted += 1
    return gains / n_counted
