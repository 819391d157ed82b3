"""Reading a file: its bytes become a grid of text, the table is found in the grid, and its columns get types."""

import os
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from algolens.data.limits import MAX_BYTES, check_shape, check_size
from algolens.data.reading import arff, delimited, parquet, workbook
from algolens.data.reading.columns import to_frame
from algolens.data.reading.grid import Grid
from algolens.data.reading.layout import find_table
from algolens.data.reading.numbers import decimal_mark
from algolens.data.reading.options import ReadOptions
from algolens.data.roles import suggest_features, suggest_target
from algolens.data.table import DataError, Table

__all__ = ["ReadOptions", "read_table"]

type Source = str | os.PathLike[str] | IO[Any]


def read_table(source: Source, options: ReadOptions | None = None) -> Table:
    """Read delimited or aligned text, Excel, ARFF or Parquet. The content tells the format, not the name."""
    options = options or ReadOptions()
    notes: list[str] = []
    grid = _to_grid(_content(source), options, notes)
    if grid.names is None:
        grid = find_table(grid, options, notes)
    if not grid.n_rows:
        raise DataError("The file has column names but no rows of data.")
    grid = replace(grid, reading=replace(grid.reading, decimal=grid.reading.decimal or decimal_mark(grid, options)))
    frame = to_frame(grid, options, notes)
    check_shape(*frame.shape)
    if frame.columns.empty:
        raise DataError("Every cell of the table is blank.")
    if len(frame.columns) == 1 and not options.to_score:
        raise DataError(
            "Only one column was found, and learning takes a feature and a target. "
            "Separate the columns by commas, semicolons, tabs, bars or spaces."
        )
    target = suggest_target(frame)
    features, left_out = suggest_features(frame, target)
    return Table(frame, target, features, notes, left_out, grid.reading)


def _content(source: Source) -> bytes | str:
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                return _content(file)
        content = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"The file cannot be opened: {error.strerror or error}.") from None
    except UnicodeError:
        raise DataError("The file is not in the encoding that it was opened with. Open it in binary mode.") from None
    check_size(len(content))
    return content


def _to_grid(content: bytes | str, options: ReadOptions, notes: list[str]) -> Grid:
    encoding = None
    if isinstance(content, bytes):
        if content.startswith(workbook.SIGNATURES):
            return workbook.read(content, options, notes)
        if content.startswith(parquet.SIGNATURE):
            return parquet.read(content, notes)
        content, encoding = delimited.decode(content, options.encoding)
        if options.encoding is None and not encoding.startswith(("utf", "ascii")):
            notes.append(delimited.encoding_note(content, encoding))
    text = delimited.tidy(content)
    grid = arff.read(text) if arff.is_arff(text) else delimited.read(text, options, notes)
    return replace(grid, reading=replace(grid.reading, encoding=encoding))
