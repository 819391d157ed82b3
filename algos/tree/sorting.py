"""Putting a node's rows in the order of one feature, which is where a tree spends its time.

A *key* is one integer with a row's rank in its upper half and the row's number in its lower half. A single tree mostly
sorts every feature once and keeps them sorted as it divides the rows. A forest tries only a few features at each node,
so it sorts those few afresh, and only as far as `narrowing` asks.
"""

import numpy as np

from algos.arrays import Ints
from algos.tree.compiling import called, inlined, large_kernel, pasted, vectorised
from algos.tree.layout import Scratch, Table

FEW_KEYS, KEYS_AT_ONCE = 48, 16
SPARSE, CELLS_IN_CACHE = 8, 250_000
WIDEST_DIGIT = 11
N_BUCKETS = 1 << WIDEST_DIGIT


@inlined
def key_of(rank: int, row: int) -> int:
    return int(np.int64(rank) << 32 | np.int64(row))


@inlined
def row_of(key: int) -> int:
    return key & 0xFFFFFFFF


@inlined
def rank_of(key: int) -> int:
    return key >> 32


@pasted
def ranks_for(table: Table, feature: int, n_rows: int) -> Ints:
    """A few rows lie far apart in a column. Read by row, one fetch from memory serves the next features too."""
    scattered = n_rows * SPARSE < len(table.target) and table.ranks.size > CELLS_IN_CACHE
    return table.ranks_by_row[:, feature] if scattered else table.ranks[feature]


@inlined
def sort_rows(table: Table, scratch: Scratch, feature: int, rows: Ints, keys: Ints) -> None:
    ranks = ranks_for(table, feature, len(rows))
    for i in range(len(rows)):
        keys[i] = key_of(ranks[rows[i]], rows[i])
    sort_keys(keys, table.blank_rank[feature], scratch.spare, scratch.buckets)


@inlined
def sort_keys(keys: Ints, highest_rank: int, spare: Ints, buckets: Ints) -> None:
    if len(keys) <= FEW_KEYS:
        _sort_by_counting(keys, spare)
    else:
        _radix_sort(keys, highest_rank, spare[: len(keys)], buckets)


@vectorised
def _sort_by_counting(keys: Ints, unsorted: Ints) -> None:
    """A key's place is the number of keys below it. That is n² comparisons, but with no branch to guess wrong."""
    copy(keys, unsorted[: len(keys)])
    # The processor compares whole blocks at once, so the last block is filled up with keys that are below none.
    for i in range(KEYS_AT_ONCE):
        unsorted[len(keys) + i] = 1 << 62
    n_compared = (len(keys) + KEYS_AT_ONCE - 1) & -KEYS_AT_ONCE
    for i in range(len(keys)):
        key, place = unsorted[i], 0
        for j in range(n_compared):
            place += unsorted[j] < key
        keys[np.uint64(place)] = key


@called
def _radix_sort(keys: Ints, highest_rank: int, spare: Ints, buckets: Ints) -> None:
    """Order the keys by each digit of their ranks in turn, from the last digit to the first."""
    bits, widest = bit_length(highest_rank), min(bit_length(len(keys)) + 1, WIDEST_DIGIT)
    n_passes = max(1, (bits + widest - 1) // widest)
    digit = (bits + n_passes - 1) // n_passes
    for position in range(n_passes):
        _deal(keys, spare, 32 + position * digit, buckets[: 1 << digit])
        keys, spare = spare, keys
    if n_passes % 2:
        copy(keys, spare)


@inlined
def _deal(source: Ints, target: Ints, shift: int, buckets: Ints) -> None:
    """Order keys by the digit at `shift`, keeping equal ones in their order."""
    mask = np.uint64(len(buckets) - 1)
    clear(buckets)
    for i in range(len(source)):
        buckets[np.uint64(source[i] >> shift) & mask] += 1
    start = 0
    for bucket in range(len(buckets)):
        size = buckets[bucket]
        buckets[bucket] = start
        start += size
    for i in range(len(source)):
        key = source[i]
        digit = np.uint64(key >> shift) & mask
        place = buckets[digit]
        target[place], buckets[digit] = key, place + 1


@inlined
def bit_length(number: int) -> int:
    bits = 0
    while number:
        number >>= 1
        bits += 1
    return bits


@called
def keep_in_order(scratch: Scratch, start: int, n_rows: int, n_children: int) -> None:
    """Divide every feature's sorted keys among the children, whose rows lie last child first."""
    spare, branch, places = scratch.spare, scratch.branch, scratch.keys
    for feature in range(len(scratch.in_order)):
        keys = scratch.in_order[feature, start : start + n_rows]
        if rank_of(keys[0]) == rank_of(keys[n_rows - 1]):
            continue  # a feature with one value is never looked at again below here
        if n_children == 2:
            # Writing each key to both sides, and moving on in one, leaves no branch to guess wrong.
            n_right = np.uint64(0)
            for i in range(len(keys)):
                key = keys[i]
                keys[n_right] = spare[np.uint64(i) - n_right] = key
                n_right += branch[row_of(key)]
            copy(spare, keys[n_right:])
        else:
            place = 0
            for child in range(n_children - 1, -1, -1):
                places[child] = place
                place += scratch.branch_rows[child]
            for key in keys:
                spare[places[branch[row_of(key)]]] = key
                places[branch[row_of(key)]] += 1
            copy(spare, keys)


@vectorised
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """`target[:] = source[: len(target)]`, which Numba would take seconds to compile. Likewise `clear`."""
    for i in range(len(target)):
        target[i] = source[i]


@inlined
def clear(values: np.ndarray) -> None:
    for i in range(len(values)):
        values[i] = 0


@large_kernel
def put_in_order(table: Table, scratch: Scratch, rows: Ints) -> None:
    """Sort the root's rows by every feature that is to be kept sorted."""
    for feature in range(len(scratch.in_order)):
        sort_rows(table, scratch, feature, rows, scratch.in_order[feature, : len(rows)])
