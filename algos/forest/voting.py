"""Adding up what the trees say. Every sum runs over the trees in order, so it is the same on any number of cores."""

from collections.abc import Sequence

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.forest.bagging import Member
from algos.grid import Grid
from algos.tree.layout import Records
from algos.tree.regions import Canvas, find_patches, paint
from algos.tree.routing import descend
from algos.work import CORES, in_parallel, in_place, kernel

FEWEST_ROWS_APART, MOST_ROWS_TOGETHER = 1_000, 10_000


def tally(members: Sequence[Member], as_votes: bool, width: int, X: Floats, voters: Flags | None = None) -> Floats:
    """(rows, width) sums of votes or outputs. `voters` is (trees, rows): which trees have a say on which rows."""
    sums = np.zeros((len(X), width))
    size = min(max(-(-len(X) // CORES), FEWEST_ROWS_APART), MOST_ROWS_TOGETHER)

    def tally_some(start: int) -> None:
        some = slice(start, start + size)
        rows, their_sums = X[some], sums[some]
        everyone, room = np.ones(len(rows), np.bool_), np.empty((3, len(rows)), np.uint32)
        for tree, member in enumerate(members):
            _cast(*member, as_votes, rows, everyone if voters is None else voters[tree, some], room, their_sums)

    in_parallel(tally_some, range(0, len(X), size))
    return sums


@kernel()
def _cast(
    tests: Records, levels: Records, outputs: Floats, as_votes: bool, X: Floats, asked: Flags, room: Ints, sums: Floats
) -> None:
    asked_rows, rows, ends, n_asked = room[0], room[1], room[2], 0
    for row in range(len(X)):
        asked_rows[n_asked] = rows[n_asked] = row
        n_asked += asked[row]
    descend(tests, levels, X, rows[:n_asked], ends)
    for row in asked_rows[:n_asked]:
        if as_votes:
            sums[row, np.uint32(outputs[ends[row], 0])] += 1.0
        else:
            for k in range(outputs.shape[1]):
                sums[row, k] += outputs[ends[row], k]


def tally_on_grid(members: Sequence[Member], as_votes: bool, width: int, grid: Grid) -> Floats | Ints:
    """(y, x, width) sums, by painting each tree's rectangles."""
    canvas, (n_down, n_across) = Canvas.of(grid), grid.shape
    if as_votes:
        # Whole numbers add up exactly, so it is enough to note where each vote begins and ends.
        corners = np.zeros((n_down + 1, n_across + 1, width), np.int32)
        for tests, levels, votes in members:
            _mark_corners(find_patches(tests, levels, canvas), votes, corners)
        return corners.cumsum(axis=0, out=corners).cumsum(axis=1, out=corners)[:-1, :-1]
    picture = np.zeros((width, n_down, n_across))
    for tests, levels, outputs in members:
        paint(find_patches(tests, levels, canvas), outputs, picture)
    return np.moveaxis(picture, 0, -1)


@in_place()
def _mark_corners(patches: Records, votes: Floats, corners: Ints) -> None:
    for patch in patches:
        vote = int(votes[patch.node, 0])
        corners[patch.top, patch.left, vote] += 1
        corners[patch.top, patch.right, vote] -= 1
        corners[patch.bottom, patch.left, vote] -= 1
        corners[patch.bottom, patch.right, vote] += 1
