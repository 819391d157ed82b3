"""What-if edits: a list of small actions replayed over a table, which itself never changes.

An edit is a JSON list, so that it can travel in a link. Rows are named by their index in the original table, and
added rows continue that numbering; columns are named by position.

    ["add", [[value, ...], ...]]          new rows
    ["set", [[row, column, value], ...]]  new cell values
    ["erase", [row, ...]]
    ["noise", column, share, seed]        give that share of the rows another of the column's values
    ["clear"]                             erase every row
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from algolens.data.limits import MAX_NUMBER
from algolens.data.preprocessing import is_numeric
from algolens.data.table import DataError

type Edit = list[Any]


def apply_edits(original: pd.DataFrame, edits: Sequence[Edit]) -> pd.DataFrame:
    frame, next_row = original, len(original)
    try:
        for edit in _with_adds_joined(edits):
            match edit:
                case ["add", rows]:
                    frame = _add(frame, rows, next_row)
                    next_row += len(rows)
                case ["set", cells]:
                    frame = _set(frame, cells)
                case ["erase", rows]:
                    frame = frame.drop(index=rows, errors="ignore")
                case ["noise", column, share, seed]:
                    frame = _add_noise(frame, frame.columns[column], share, seed)
                case ["clear"]:
                    frame = frame.iloc[:0]
                case _:
                    raise ValueError
    except ValueError, TypeError, LookupError, OverflowError:
        raise DataError("These edits do not fit this table.") from None
    return frame


def _with_adds_joined(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Points are added one click at a time, and fifty rows cost no more to add than one."""
    for is_add, run in groupby(edits, lambda edit: edit[0] == "add"):
        alike = list(run)
        yield from [["add", [row for _, rows in alike for row in rows]]] if is_add else alike


def plain(value: Any) -> Any:
    """A cell as JSON holds it."""
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value


def cells_like(column: pd.Series, values: Sequence[Any], index: Sequence[int]) -> pd.Series:
    """Values typed as the column is. Whole numbers stay whole for as long as they can."""
    if not is_numeric(column):
        # An edit made while the column was read as numbers holds 3.0 for the label 3.
        labels = [int(value) if isinstance(value, float) and value.is_integer() else value for value in values]
        return pd.Series(labels, index=index, dtype=object).astype("str")
    numbers = pd.Series(values, index=index, dtype=np.float64)
    known = numbers.to_numpy()[~np.isnan(numbers.to_numpy())]
    if (np.abs(known) > MAX_NUMBER).any():
        raise DataError(f"A cell cannot be beyond ±{MAX_NUMBER:g}.")
    whole = column.dtype.kind != "f" and ((known % 1 == 0) & (np.abs(known) < 2**53)).all()
    return numbers.astype("Int64") if whole else numbers


def _add(frame: pd.DataFrame, rows: list[list[Any]], first_row: int) -> pd.DataFrame:
    index = range(first_row, first_row + len(rows))
    columns = zip(frame.columns, zip(*rows, strict=True), strict=True)
    return pd.concat([frame, pd.DataFrame({name: cells_like(frame[name], cells, index) for name, cells in columns})])


def _set(frame: pd.DataFrame, cells: list[list[Any]]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for position in {column for _, column, _ in cells}:
        name = frame.columns[position]
        changed = {row: value for row, column, value in cells if column == position and row in frame.index}
        new = cells_like(frame[name], list(changed.values()), list(changed))
        frame[name] = pd.concat([frame[name].drop(index=new.index), new])
    return frame


def _add_noise(frame: pd.DataFrame, name: str, share: float, seed: int) -> pd.DataFrame:
    codes, values = pd.factorize(frame[name], sort=True)
    if len(values) < 2:
        return frame
    # RandomState's streams are frozen for good, so a stored link keeps its meaning.
    random = np.random.RandomState(seed)
    known = np.flatnonzero(codes >= 0)
    chosen = random.permutation(known)[: max(1, round(share * len(known)))]
    column = frame[name].copy()
    column.iloc[chosen] = values[(codes[chosen] + random.randint(1, len(values), len(chosen))) % len(values)]
    frame = frame.copy(deep=False)
    frame[name] = column
    return frame
