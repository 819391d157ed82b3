"""The arrays that the engine works on. Python allocates them all, so the compiled code only reads and writes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algos.arrays import Flags, Floats, Ints
from algos.tree.compiling import by_reference

type Records = NDArray[Any]
type Record = Any

GINI, ENTROPY, ERROR, SQUARED_ERROR = range(4)
WHOLE_ENTROPY = 4
"""Entropy where every count is known to be a whole number."""
CRITERIA = {"gini": GINI, "entropy": ENTROPY, "error": ERROR, "squared_error": SQUARED_ERROR}

SLACK = 1e-6
"""Weights closer than this are equal: fractional cases do not add up exactly. C4.5 allows its gains the same."""

TEST = np.dtype(
    [
        ("threshold", "f8"),  # a number goes to the first child if it is at most this, else to the second
        ("feature", "i4"),
        ("first_child", "i4"),  # a node's children are numbered consecutively
        ("n_children", "i4"),  # 0 at a leaf
        ("blank_branch", "i4"),
        ("levels_start", "i4"),  # a category's stretch of `Nodes.levels`; empty for a number
        ("levels_stop", "i4"),
        ("known_bits", "i8"),  # a short cut for CART: a bit for each level that is listed,
        ("right_bits", "i8"),  # and for each that goes to the second child
    ]
)
LEVEL = np.dtype([("code", "i4"), ("branch", "i4")])
FACTS = np.dtype(
    [
        ("weight", "f8"),
        ("value", "f8"),  # the mean target, or the commonest class
        ("impurity", "f8"),
        ("seed", "u8"),  # follows from the tree's seed and the path to the node
        ("start", "i4"),  # where the node's rows wait in `Pending.rows`
        ("n_rows", "i4"),
        ("parent", "i4"),
        ("depth", "i4"),
        ("stop", "i1"),
        ("saw_blanks", "?"),
        ("by_hand", "?"),
    ],
    align=True,
)
SPLIT = np.dtype(
    [
        ("gain", "f8"),  # minus infinity if the feature has no split to offer
        ("penalty", "f8"),
        ("split_info", "f8"),
        ("score", "f8"),  # what the features compete on: the gain, or C4.5's gain ratio
        ("threshold", "f8"),  # if it was given; see `threshold_of`
        ("row_below", "u4"),  # the rows on either side of a cut that a sweep found
        ("row_above", "u4"),
        ("min_branch", "f8"),
        ("feature", "i8"),
        ("blank_branch", "i4"),  # -1 unless one was learnt
        ("last_left_rank", "i4"),  # the threshold as a rank; -1 unless a sweep found it
        ("n_cuts", "i4"),
        ("levels_start", "i4"),  # a category's stretch of `Scratch.levels`
        ("n_present", "i4"),
        ("verdict", "i4"),
        ("lenient", "?"),  # whether the limits are ignored, as they may be for a split set by hand
    ],
    align=True,
)
CASE = np.dtype([("weight", "f8"), ("target", "f8")])
FORCED = np.dtype([("seed", "u8"), ("choice", "f8"), ("feature", "i8")])
TALLY = np.dtype(
    [
        ("n_nodes", "i8"),
        ("n_levels", "i8"),
        ("n_waiting", "i8"),
        ("rows_needed", "i8"),
        ("settled", "f8"),  # the weight that has reached a leaf
        ("n_tried", "i8"),  # features, at the latest node
        ("last_left_rank", "i8"),  # of the latest split
        ("average_gain", "f8"),
        ("stranded", "i8"),  # whether a row met a test with no branch for it
    ]
)


def copy_records(records: Records) -> Records:
    """As bytes: NumPy would copy them a field at a time."""
    return records.view(np.uint8).copy().view(records.dtype)


@by_reference
class Table(NamedTuple):
    """The training rows, a feature at a time."""

    columns: Floats
    ranks: Ints
    """Each value's place among its column's distinct values (or bins). Sorting small integers is quick."""
    ranks_by_row: Ints
    """The same, transposed."""
    blank_rank: Ints
    """One more than each column's highest rank, so blanks sort last."""
    n_levels: Ints
    """0 for a column of numbers."""
    is_plain: Flags
    """Whether each column holds numbers, and no blank."""
    target: Floats
    n_classes: int
    """0 for regression."""
    n_log_n: Floats
    """n log₂ n for whole numbers, to save entropy its logarithms."""


@by_reference
class Plan(NamedTuple):
    """How to grow."""

    criterion: int
    multiway: bool
    """One branch for each level of a category, rather than two subsets."""
    c45: bool
    fractional: bool
    """Whether a blank is spread over all branches. If not, it learns a branch."""
    max_depth: int
    min_split: float
    min_leaf: float
    min_gain: float
    max_features: int
    forced: Records = np.empty(0, FORCED)
    """Splits set by hand. Feature -1 makes a leaf; `choice` is a threshold, a subset's bits, or NaN for the best."""
    spreads: bool = False
    """Whether blanks are fractional and there are some. If not, every weight is a whole number."""
    keep_tests: bool = False
    """Send rows through the splits that are already there, and search for none."""
    keep_losers: bool = False
    """Note the gain of every cut. Growth alone needs only the cuts that beat the best so far."""


@by_reference
class Nodes(NamedTuple):
    tests: Records
    levels: Records
    facts: Records
    counts: Floats
    """(nodes, classes) weights."""


@by_reference
class Pending(NamedTuple):
    """The nodes that are still to be split, and their rows. The last node's rows come last."""

    nodes: Ints
    rows: Ints
    weights: Floats
    tally: Records


@by_reference
class Scratch(NamedTuple):
    """Room for the work on one node. *Sums* stand for a set of rows: class weights, or (weight, Σ weight × y)."""

    cases: Records
    """Each row's weight at this node, beside its target: the sweep then fetches both at once."""
    keys: Ints
    """The node's rows in the order of one feature; see `sorting`."""
    spare: Ints
    spare_weights: Floats
    buckets: Ints
    in_order: Ints
    """(features, rows) keys that are kept sorted from node to node; empty if each node sorts its own."""
    gains: Floats
    """(2, cuts): the gain of every cut of one feature, with blanks on the right and on the left."""
    sums: Floats
    range_sums: Floats
    """(a few features, classes + 3, ranges + 1); see `narrowing`."""
    level_sums: Floats
    levels: Records
    """For each category tried, the levels present at the node and the branch of each. Code -1 is a blank."""
    features: Ints
    splits: Records
    branch: Ints
    """Each row's branch."""
    branch_rows: Ints
    branch_weights: Floats
