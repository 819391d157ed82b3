"""Telling the row of names from the titles above it and the data below."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from algolens.data.reading import numbers
from algolens.data.reading.grid import Grid, is_filled, matches
from algos.arrays import Flags, Floats

SAMPLE_ROWS = 200
SAMPLE_CELLS = 5_000
MOST_TITLE_ROWS = 40
MOST_UNIT_ROWS = 2
_UNITLESS = {"", "-", "–", "[-]", "class", "meta", "ignore"}
"""Dashes in a row of units, and the words in the row of roles that Orange writes."""
_COMMENT_MARKS = ("#", "%", "//")


@dataclass(frozen=True)
class Block:
    """Some rows of a grid, with what each cell holds."""

    rows: list[tuple[str, ...]]
    values: Floats
    filled: Flags
    is_word: Flags

    @classmethod
    def of(cls, grid: Grid, start: int, stop: int) -> Block:
        cells = pa.concat_arrays([column[start:stop] for column in grid.columns])
        values = numbers.parse(cells, ".").values
        is_word = np.isnan(values) & ~matches(cells, f"{numbers.MISSING}|{numbers.NO_NUMBER}")
        shape = len(grid.columns), -1
        return cls(
            grid.rows(start, stop), values.reshape(shape).T, is_filled(cells).reshape(shape).T, is_word.reshape(shape).T
        )

    @property
    def is_number(self) -> Flags:
        return ~np.isnan(self.values)


class Top:
    """The first rows of a grid. The later ones among them show what the data looks like."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        n_rows = min(max(SAMPLE_CELLS // len(grid.columns), 2 * MOST_TITLE_ROWS), SAMPLE_ROWS, grid.n_rows)
        self.block = block = Block.of(grid, 0, n_rows)
        n_filled = block.filled.sum(axis=1)
        # A line with one cell is a title or a footnote, however many of them there are.
        tabular = np.flatnonzero(n_filled >= min(2, int(n_filled.max())))
        later = tabular[len(tabular) // 2 :]
        self.usual_fill = float(np.median(n_filled[later]))
        self.usual_length = int(np.bincount(grid.lengths[later]).argmax())
        self.numeric = block.is_number[later].sum(axis=0) > block.is_word[later].sum(axis=0)
        self.labels = {
            j: Counter(row[j].casefold() for row in block.rows if row[j])
            for j in np.flatnonzero(~self.numeric & block.is_word[later].any(axis=0)).tolist()
        }

    def locate(self, header: bool | None) -> tuple[int | None, int]:
        """The position of the header, if there is one, and of the first row of data."""
        n_rows = len(self.block.rows)
        first = next((i for i in range(min(MOST_TITLE_ROWS, n_rows)) if self._spans_table(i)), 0)
        while first + 1 < n_rows and self._gives_way(first):
            first += 1
        if self._votes(first) < 0:
            # Sparse rows just above may be data with many blanks, or a header with few names.
            while first > 0 and self._adjoins(first - 1) and self.block.filled[first - 1].sum() > 1:
                votes = self._votes(first - 1)
                if votes == 0 or self.grid.lengths[first - 1] != self.grid.lengths[first]:
                    break
                first -= 1
                if votes > 0:
                    break
        if not (self._votes(first) >= 0 if header is None else header):
            return None, first
        start = first + 1
        while start < min(n_rows - 1, first + 1 + MOST_UNIT_ROWS) and self._holds_units(start):
            start += 1
        return first, start

    def recurs(self, j: int, cell: str, row: tuple[str, ...]) -> bool:
        """Whether a cell's label is also in its column in some row that differs from its own."""
        return self.labels[j][cell.casefold()] > self.block.rows.count(row)

    def _spans_table(self, i: int) -> bool:
        filled = self.block.filled[i]
        # The corner is empty above a column of row names.
        n_names = filled.sum() + (not filled[0] and filled[1:2].all())
        is_prose = self.grid.reading.separator == " " and (
            self.grid.lengths[i] > self.usual_length or self.block.rows[i][0] in _COMMENT_MARKS
        )
        lacks_corner = self.grid.lengths[i] == n_names == self.usual_length - 1 and self._adjoins_data(i)
        nearly_all = n_names >= 0.75 * self.usual_fill or lacks_corner
        return bool(nearly_all and n_names >= min(2, self.usual_fill) and not (is_prose and not self._adjoins_data(i)))

    def _adjoins(self, i: int) -> bool:
        """Whether no blank row lies between this row and the next."""
        return bool(np.diff(self.grid.row_numbers[i : i + 2]).tolist() == [1])

    def _adjoins_data(self, i: int) -> bool:
        return self._adjoins(i) and self._votes(i + 1) < 0 and self.block.rows[i][0] not in _COMMENT_MARKS

    def _gives_way(self, i: int) -> bool:
        """Whether the next row is the better header, so that this one is a caption or names groups of columns."""
        this, below = (set(self.block.rows[k]) - {""} for k in (i, i + 1))
        if not self._is_wordy(i + 1) or not self._spans_table(i + 1):
            return False
        return len(below) > len(this) + (not self.block.rows[i][0]) or (
            not self._adjoins(i) and len(below) >= len(this)
        )

    def _is_wordy(self, i: int) -> bool:
        """Words where the data has numbers, and nothing that the data has: names or units."""
        row = self.block.rows[i]
        return bool(
            self.block.is_word[i, self.numeric].any()
            and not self.block.is_number[i, self.numeric].any()
            and not any(row[j] and self.recurs(j, row[j], row) and self._repeats(j) for j in self.labels)
        )

    def _holds_units(self, i: int) -> bool:
        return self._is_wordy(i) or (bool(self.numeric.any()) and set(self.block.rows[i]) <= _UNITLESS)

    def _repeats(self, j: int) -> bool:
        return 2 * len(self.labels[j]) <= self.labels[j].total() + 2

    def _votes(self, i: int) -> int:
        """Above zero if the row looks like names, below zero if it looks like data. Each column has a say."""
        row, is_number = self.block.rows[i], self.block.is_number[i] & self.numeric
        votes = 2 * int(self.block.is_word[i, self.numeric].sum())
        if is_number.any() and len(self.block.rows) == 1:
            return -1
        votes += int(is_number.sum()) * (1 if self._is_numbering(i, is_number) else -2)
        for j in self.labels:
            if row[j]:
                votes += -1 if self.recurs(j, row[j], row) else int(self._repeats(j) and self.block.rows.count(row) < 2)
        return votes

    def _is_numbering(self, i: int, columns: Flags) -> bool:
        """Names such as 0, 1, 2 or 2019, 2020 rise in even steps and are unlike the numbers below them."""
        names, below = self.block.values[i, columns], self.block.values[i + 1 :, columns]
        steps = np.diff(names[np.isfinite(names)])
        if not len(steps) or steps[0] <= 0 or (steps != steps[0]).any() or any("." in c for c in self.block.rows[i]):
            return False
        fractional = (below != np.rint(below)) & ~np.isnan(below)
        unlike = (fractional.sum(axis=0) > len(below) / 2) | (np.abs(names) > 3 * np.abs(below)).all(axis=0)
        counts_up = steps[0] == 1 and (names[0] in (0, 1) or 1800 < names[0] < 2200)
        return bool(len(names) > 4 or (unlike.mean() >= 0.5 and (counts_up or len(names) > 2)))
