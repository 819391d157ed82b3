"""A tree on a grid. Its regions are rectangles, so they are found once each rather than cell by cell."""

from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.grid import Grid
from algos.tree.layout import Records
from algos.tree.routing import UNSEEN, branch_of
from algos.work import in_place

PATCH = np.dtype([("node", "i4"), ("top", "i4"), ("bottom", "i4"), ("left", "i4"), ("right", "i4")])
HELD, ALONG_Y, ALONG_X = range(3)


class Canvas(NamedTuple):
    """A grid as the compiled code reads it, with room for its rectangles."""

    axis_of: Ints
    """For each feature: HELD, ALONG_Y or ALONG_X."""
    offset: Ints
    """Where each feature's values start: its one held value, or its value at each position of its axis."""
    values: Floats
    height: int
    width: int
    waiting: Records
    patches: Records

    @classmethod
    def of(cls, grid: Grid) -> Canvas:
        axis_of, offset, values = np.full(len(grid.held), HELD), np.arange(len(grid.held)), [grid.held]
        for along, axis in ((ALONG_X, grid.x), (ALONG_Y, grid.y)):
            for column, positions in zip(axis.columns, axis.values.T, strict=True):
                axis_of[column], offset[column] = along, sum(map(len, values))
                values.append(positions)
        height, width = grid.shape
        room = np.empty((2, height * width), PATCH)
        return cls(axis_of, offset, np.concatenate(values, dtype=np.float64), height, width, *room)


def find_patches(tests: Records, levels: Records, canvas: Canvas) -> Records:
    """Rectangles that tile the grid, each with the node where its points end. They last until the canvas's next use."""
    return canvas.patches[: _find_patches(tests, levels, canvas)]


@in_place()
def _find_patches(tests: Records, levels: Records, canvas: Canvas) -> int:
    waiting, whole = canvas.waiting, canvas.waiting[0]
    whole.node, whole.top, whole.bottom, whole.left, whole.right = 0, 0, canvas.height, 0, canvas.width
    n_waiting, n_patches = 1, 0
    while n_waiting:
        n_waiting -= 1
        patch = waiting[n_waiting]
        node, top, bottom, left, right = patch.node, patch.top, patch.bottom, patch.left, patch.right
        test = tests[node]
        axis = canvas.axis_of[test.feature] if test.n_children else HELD
        values = canvas.values[canvas.offset[test.feature] :]
        start, stop = (top, bottom) if axis == ALONG_Y else (left, right) if axis == ALONG_X else (0, 1)
        while start < stop:
            # The next run of positions that all take the same branch.
            branch, end = branch_of(test, levels, values[start]) if test.n_children else UNSEEN, start + 1
            while end < stop and branch_of(test, levels, values[end]) == branch:
                end += 1
            if branch == UNSEEN:
                piece, n_patches = canvas.patches[n_patches], n_patches + 1
            else:
                piece, n_waiting = waiting[n_waiting], n_waiting + 1
            piece.node = node if branch == UNSEEN else test.first_child + branch
            piece.top, piece.bottom = (start, end) if axis == ALONG_Y else (top, bottom)
            piece.left, piece.right = (start, end) if axis == ALONG_X else (left, right)
            start = end
    return n_patches


@in_place()
def paint(patches: Records, outputs: Floats, picture: Floats) -> None:
    """Add each node's outputs to its rectangle of a (channels, y, x) picture."""
    for patch in patches:
        for k in range(outputs.shape[1]):
            output = outputs[patch.node, k]
            for y in range(patch.top, patch.bottom if output else patch.top):
                line = picture[k, y, patch.left : patch.right]
                for x in range(len(line)):
                    line[x] += output


def ends_on_grid(tests: Records, levels: Records, grid: Grid) -> Ints:
    """(y, x): the node where each point of the grid ends."""
    picture = np.zeros((1, *grid.shape))
    paint(find_patches(tests, levels, Canvas.of(grid)), np.arange(float(len(tests)))[:, None], picture)
    return picture[0].astype(np.int64)
