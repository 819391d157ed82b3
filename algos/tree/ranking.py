"""Replacing each value by its place in its column. A tree needs only the order, and small integers sort quickly."""

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.work import in_parallel, in_place, kernel, listening

MOST_COUNTED = 1024


def rank_columns(columns: Floats) -> tuple[Ints, Ints]:
    """Each value's place among its column's distinct values, and each column's rank for a blank."""
    ranks, blank_rank = np.empty(columns.shape, np.uint32), np.empty(len(columns), np.int64)
    at_once = max(1, 40_000 // columns.shape[1])

    unranked = np.flatnonzero(~_rank_whole_numbers(columns, ranks, blank_rank))

    def rank_some(start: int) -> None:
        some = unranked[start : start + at_once]
        values = columns.take(some, axis=0)
        # A NaN would put NumPy's vectorised sort out of action; fmin turns it into infinity.
        _rank(columns, some, np.fmin(values, np.inf, out=values).argsort(), ranks, blank_rank)

    with listening(None):
        in_parallel(rank_some, range(0, len(unranked), at_once))
    return ranks, blank_rank


@in_place()
def _rank(columns: Floats, features: Ints, orders: Ints, ranks: Ints, blank_rank: Ints) -> None:
    for at, feature in enumerate(features):
        n_distinct, previous = 0, -np.inf
        for row in orders[at]:
            value = columns[feature, row]
            n_distinct += value > previous
            ranks[feature, row] = n_distinct - (not np.isnan(value))
            previous = value
        blank_rank[feature] = n_distinct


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
