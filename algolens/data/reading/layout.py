"""Finding the table in a grid: without its titles, units, totals and footnotes, and with its rows lined up."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algolens.data.phrases import counted
from algolens.data.reading import numbers
from algolens.data.reading.grid import Grid, flags, is_filled, matches
from algolens.data.reading.header import Top
from algolens.data.reading.options import ReadOptions
from algolens.data.reading.totals import without_totals
from algolens.data.table import DataError

FEW_LONG_ROWS = 0.01
_RULE = r"[-=:+ ]{3,}|```\w*|"


def find_table(grid: Grid, options: ReadOptions, notes: list[str]) -> Grid:
    grid = _close_gaps(_without_empty_rows(grid, notes), notes)
    top = Top(grid)
    expected = {name for name, _ in options.types} if options.to_score else set()
    header, start = top.locate(options.header)
    if header is None and options.header is None and expected & set(top.block.rows[start]):
        header, start = start, start + 1
    first = start if header is None else header
    if first:
        notes.append(f"Skipped {grid.cite(0, first)}, above the table.")
    if start > first + 1:
        notes.append(f"Skipped {grid.cite(first + 1, start)}, which holds units or types rather than data.")
    body = grid.between(start, grid.n_rows)
    if header is None:
        names = [""] * top.usual_length
        notes.append("The first row looks like data, so the columns are named by their position.")
    else:
        names = list(top.block.rows[header][: grid.lengths[header]])
        body = _without_repeated_header(body, top.block.rows[header], notes)
        names = _fit_names(names, body, top.usual_length)
    body = _lined_up(without_totals(body, top, notes), names, notes)
    return replace(body, reading=replace(grid.reading, header=header is not None))


def _without_empty_rows(grid: Grid, notes: list[str]) -> Grid:
    """Blank rows, and the rules and fences that are drawn around a table in plain text."""
    empty = np.arange(grid.n_rows)
    for j, column in enumerate(grid.columns):
        cells = column.take(empty) if j else column
        empty = empty[flags(pc.equal(pc.utf8_ltrim(cells, "-=:+ "), "")) | flags(pc.starts_with(cells, "```"))]
    for column in grid.columns:
        empty = empty[matches(column.take(empty), _RULE)]
    if len(empty) == grid.n_rows:
        raise DataError("Every cell of the table is blank.")
    unwanted = np.zeros(grid.n_rows, bool)
    unwanted[empty] = True
    kept = np.flatnonzero(~unwanted)
    inside = unwanted.copy()
    inside[: kept[0]] = inside[kept[-1] :] = False
    if inside.any():
        notes.append(f"Skipped {grid.where(inside)}, with nothing in {'it' if inside.sum() == 1 else 'them'}.")
    return grid.without(unwanted) if inside.any() else grid.between(kept[0], kept[-1] + 1)


def _close_gaps(grid: Grid, notes: list[str]) -> Grid:
    """Tabs typed twice to line the columns up leave rows of many lengths, each with the same number of values."""
    if grid.reading.separator != "\t" or np.ptp(grid.lengths) == 0:
        return grid
    filled = np.array([is_filled(column) for column in grid.columns])
    n_filled = filled.sum(axis=0)
    tabular = n_filled > 1
    in_place = (filled[:, tabular] == filled[:, tabular][:, :1]).all()
    if in_place or np.ptp(n_filled[tabular]) or not np.ptp(grid.lengths[tabular]):
        return grid
    notes.append("The columns are lined up with tabs, so several tabs in a row count as one.")
    rows = ([cell for cell in row if cell] for row in grid.rows(0, grid.n_rows))
    return replace(Grid.of_rows(rows, grid.reading), row_numbers=grid.row_numbers)


def _fit_names(names: list[str], body: Grid, usual_length: int) -> list[str]:
    """R and pandas leave out the name above their row labels, so the header is one cell short."""
    if len(names) == usual_length - 1 and body.n_rows:
        first, last = body.columns[0], body.columns[usual_length - 1]
        if is_filled(last).any() and len(first.unique()) == body.n_rows:
            return ["", *names]
    if body.reading.separator == " " and len(names) > usual_length and body.n_rows:
        raise DataError(
            f"The header has {len(names)} words, but the rows have {usual_length} cells. "
            "Put names that hold a space in quotes, or separate the columns by commas."
        )
    return names + [""] * (usual_length - len(names))


def _without_repeated_header(body: Grid, header: tuple[str, ...], notes: list[str]) -> Grid:
    """Files that were joined end to end each bring their header."""
    repeats = np.ones(body.n_rows, bool)
    for column, name in zip(body.columns, header, strict=True):
        repeats &= flags(pc.equal(column, name))
        if not repeats.any():
            return body
    if not np.isnan(numbers.parse(pa.array(header), ".").values).any():
        return body
    notes.append(f"Skipped {body.where(repeats)}, where the header comes again.")
    return body.without(repeats)


def _lined_up(body: Grid, names: list[str], notes: list[str]) -> Grid:
    """Which cell of an overlong row is the extra one cannot be known, so such a row is never read."""
    width = len(names)
    long = np.zeros(body.n_rows, bool)
    for column in body.columns[width:]:
        long |= is_filled(column)
    if long.sum() > FEW_LONG_ROWS * body.n_rows:
        raise DataError(
            f"The table has {counted(width, 'column')}, but there are more cells than that in {body.where(long)}. "
            "Put quotes around any cell that holds the separator, or choose another separator."
        )
    if long.any():
        notes.append(f"Skipped {body.where(long)}, with more cells than the table has columns.")
    body = body.without(long).narrowed(width)
    n_used = next((j + 1 for j in reversed(range(width)) if is_filled(body.columns[j]).any()), 0)
    if (short := body.lengths < n_used).any():
        if body.reading.separator == " ":
            raise DataError(
                f"The table has {counted(width, 'column')}, but there are fewer cells than that in "
                f"{body.where(short)}. Between spaces, write ? for a blank and quote a label of several words."
            )
        notes.append(f"Cells are missing at the end of {body.where(short)}; they are read as blank.")
    return replace(body, names=names)
