"""Cells of text in rows and columns: what every format is turned into first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algolens.data.limits import check_shape
from algolens.data.phrases import SHOWN, listed, quoted
from algolens.data.table import DataError, Reading
from algos.arrays import Flags, Ints
from algos.work import in_parallel

MARGIN = 100
"""Rows and columns allowed beyond the limits until titles, totals and empty columns have been taken away."""
BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Grid:
    columns: list[pa.Array]
    """Trimmed text; a blank cell is the empty string."""
    row_numbers: Ints
    """Where each row is in the file, counted from 1 as a spreadsheet would show it."""
    lengths: Ints
    """How many cells each row had before it was padded with blanks."""
    reading: Reading
    names: list[str] | None = None
    """None while the header, if there is one, is still among the rows."""
    categories: frozenset[int] = frozenset()
    """The positions of columns that the file itself declares to be categories."""

    @classmethod
    def of_columns(cls, columns: Iterable[pa.Array], reading: Reading, lengths: Ints | None = None) -> Grid:
        trimmed = in_parallel(_trimmed, columns)
        if not trimmed:
            raise DataError("The file is empty.")
        n_rows = len(trimmed[0])
        check_shape(n_rows, len(trimmed), MARGIN)
        lengths = np.full(n_rows, len(trimmed)) if lengths is None else lengths
        return cls(trimmed, np.arange(1, n_rows + 1), lengths, reading)

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]], reading: Reading) -> Grid:
        """Rows of any lengths. They are packed in batches, since Python's own strings take ten times the memory."""
        rows, batches, n_rows, width = iter(rows), [pa.array([], pa.list_(pa.string()))], 0, 0
        while batch := list(islice(rows, BATCH_CELLS // width if width else MARGIN)):
            n_rows, width = n_rows + len(batch), max(width, *map(len, batch))
            check_shape(n_rows, width, MARGIN)
            batches.append(pa.array(batch, batches[0].type))
        packed = pa.concat_arrays(batches)
        starts, lengths = packed.offsets.to_numpy()[:-1], packed.value_lengths().to_numpy()
        columns = (packed.values.take(pa.array(starts + j, mask=lengths <= j)) for j in range(width))
        return cls.of_columns(columns, reading, lengths)

    @property
    def n_rows(self) -> int:
        return len(self.row_numbers)

    def rows(self, start: int, stop: int) -> list[tuple[str, ...]]:
        return list(zip(*(column[start:stop].to_pylist() for column in self.columns), strict=True))

    def between(self, start: int, stop: int) -> Grid:
        columns = [column[start:stop] for column in self.columns]
        return replace(
            self, columns=columns, row_numbers=self.row_numbers[start:stop], lengths=self.lengths[start:stop]
        )

    def without(self, unwanted: Flags) -> Grid:
        if not unwanted.any():
            return self
        kept = ~unwanted
        columns = [column.filter(kept) for column in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[kept], lengths=self.lengths[kept])

    def narrowed(self, width: int) -> Grid:
        return replace(self, columns=self.columns[:width])

    def where(self, rows: Flags | slice) -> str:
        """Some rows in words: "rows 4 and 9"."""
        numbers = self.row_numbers[rows]
        return f"row{'s' * (len(numbers) > 1)} {listed([f'{n:,}' for n in numbers[:SHOWN]], len(numbers))}"

    def cite(self, start: int, stop: int) -> str:
        """The same, with the words of the first of them."""
        words = " ".join(filter(None, self.rows(start, start + 1)[0]))
        return f"{self.where(slice(start, stop))} ({quoted(words)}{' …' * (stop - start > 1)})"


def _trimmed(cells: pa.Array) -> pa.Array:
    cells = cells.fill_null("")
    # Read as signed bytes, every space, control and non-ASCII character is at most 32: most columns have none.
    has_spaces = np.frombuffer(cells.buffers()[2] or b"", np.int8).min(initial=127) <= ord(" ")
    return pc.utf8_trim_whitespace(cells) if has_spaces else cells


def flags(answers: pa.Array) -> Flags:
    return answers.to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_filled(cells: pa.Array) -> Flags:
    return pc.binary_length(cells).to_numpy() > 0
