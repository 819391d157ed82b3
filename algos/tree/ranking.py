"""Replacing each value by its place in its column. A tree needs only the order, and small integers sort quickly."""

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.work import in_parallel, kernel, listening

MOST_COUNTED = 1024
LARGEST = np.finfo(np.float64).max


def rank_columns(columns: Floats) -> tuple[Ints, Ints]:
    """Each value's place among its column's distinct values, and each column's rank for a blank."""
    ranks, blank_rank = np.empty(columns.shape, np.uint32), np.empty(len(columns), np.int64)
    at_once = max(1, 40_000 // columns.shape[1])

    unranked = np.flatnonzero(~_rank_whole_numbers(columns, ranks, blank_rank))

    def rank_some(start: int) -> None:
        some = unranked[start : start + at_once]
        orders = _near_orders(columns, some)
        for at in np.flatnonzero(~_rank(columns, some, orders, ranks, blank_rank)):
            # A stable sort is quick on values that are almost in order.
            orders[at] = orders[at][columns[some[at], orders[at]].argsort(kind="stable")]
            _rank(columns, some[at : at + 1], orders[at : at + 1], ranks, blank_rank)

    with listening(None):
        in_parallel(rank_some, range(0, len(unranked), at_once))
    return ranks, blank_rank


def _near_orders(columns: Floats, features: Ints) -> Ints:
    """`argsort`, three times as fast: each value's last bits are replaced by its row, and the values are sorted.

    Values that differ only in those bits may come out in the wrong order.
    """
    row_bits = (1 << columns.shape[1].bit_length()) - 1
    tagged = _tag(columns, features, row_bits)
    tagged.view(np.float64).sort()
    tagged &= row_bits
    return tagged


@kernel()
def _tag(columns: Floats, features: Ints, row_bits: int) -> Ints:
    tagged = np.empty((len(features), columns.shape[1]), np.int64)
    for at in range(len(features)):
        column = columns[features[at]]
        for row in range(len(column)):
            value = column[row] if column[row] < LARGEST else LARGEST  # so a blank sorts last
            tagged[at, row] = np.float64(value).view(np.int64) & ~row_bits | row
    return tagged


@kernel()
def _rank(columns: Floats, features: Ints, orders: Ints, ranks: Ints, blank_rank: Ints) -> Flags:
    """Returns the features whose order was right. Only their ranks are."""
    in_order = np.empty(len(features), np.bool_)
    for at, feature in enumerate(features):
        n_distinct, n_descents, previous = 0, 0, -np.inf
        for row in orders[at]:
            value = columns[feature, np.uint64(row)]
            is_known = not np.isnan(value)
            n_distinct += value > previous
            n_descents += is_known & (not value >= previous)
            ranks[feature, np.uint64(row)] = n_distinct - is_known
            previous = value
        blank_rank[feature], in_order[at] = n_distinct, n_descents == 0
    return in_order


@kernel()
def _rank_whole_numbers(columns: Floats, ranks: Ints, blank_rank: Ints) -> Flags:
    """Codes and counts need no sorting: it is enough to note which occur. Returns the columns that were such."""
    ranked = np.empty(len(columns), np.bool_)
    for feature in range(len(columns)):
        column, below, highest = columns[feature], np.zeros(MOST_COUNTED + 1, np.uint32), 0
        ranked[feature] = True
        for value in column:
            if 0 <= value < MOST_COUNTED and value == int(value):
                below[int(value) + 1], highest = 1, max(highest, int(value) + 1)
            elif not np.isnan(value):
                ranked[feature] = False
                break
        if ranked[feature]:
            for number in range(highest):
                below[number + 1] += below[number]
            for row in range(len(column)):
                ranks[feature, row] = below[highest if np.isnan(column[row]) else int(column[row])]
            blank_rank[feature] = below[highest]
    return ranked
