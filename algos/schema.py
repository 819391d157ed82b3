"""The one gate for input: any table becomes a matrix of floats, and any target becomes codes or numbers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from algos.arrays import Data, Floats, Ints, Labels
from algos.errors import FitError
from algos.work import kernel

UNSEEN = -1.0
"""The code of a category that the training rows never showed. A blank is NaN."""


@dataclass(frozen=True)
class Schema:
    """The columns that a model was fitted on. A category is stored as its position in `levels`."""

    names: tuple[str, ...]
    levels: tuple[Labels | None, ...]
    """Each category column's sorted levels; None for a column of numbers."""
    named: bool
    """Whether the names came from a DataFrame, and so can be matched against another."""

    @classmethod
    def learn(cls, X: Data) -> tuple[Schema, Floats]:
        table = _as_table(X)
        if 0 in table.shape:
            raise FitError("There must be at least one row and one feature to learn from.")
        named = isinstance(X, pd.DataFrame)
        names = tuple(map(str, X.columns)) if named else _numbered(table.shape[1])
        if isinstance(table, np.ndarray):
            return cls(names, (None,) * len(names), named), _as_matrix(table)
        codes, levels = zip(*(_learn_column(column) for _, column in table.items()), strict=True)
        return cls(names, levels, named), _as_matrix(np.column_stack(codes))

    def encode(self, X: Data) -> Floats:
        if self.named and isinstance(X, pd.DataFrame) and tuple(map(str, X.columns)) != self.names:
            X = X.rename(columns=str)
            if absent := [name for name in self.names if name not in X.columns]:
                raise FitError(f"The column {absent[0]!r} is missing: the model was fitted with it.")
            X = X[list(self.names)]
        table = _as_table(X)
        if table.shape[1] != len(self.names):
            raise FitError(f"The model was fitted on {len(self.names)} features, not {table.shape[1]}.")
        if isinstance(table, np.ndarray) and not self.has_categories:
            return _as_matrix(table)
        columns = zip(self.names, pd.DataFrame(table).items(), self._codes, strict=True)
        return _as_matrix(np.column_stack([_encode_column(name, c, levels) for name, (_, c), levels in columns]))

    @cached_property
    def _codes(self) -> list[dict[Any, int] | None]:
        return [None if own is None else {label: at for at, label in enumerate(pd.Index(own))} for own in self.levels]

    @cached_property
    def has_categories(self) -> bool:
        return any(levels is not None for levels in self.levels)

    @property
    def n_levels(self) -> Ints:
        """Levels in each column; 0 marks a column of numbers."""
        return np.array([0 if levels is None else len(levels) for levels in self.levels], dtype=np.int64)


def encode_classes(y: Data) -> tuple[Labels, Ints]:
    """The sorted classes, and each row's position among them (-1 where the class is blank)."""
    if not isinstance(y, pd.Series):
        y = np.asarray(y, dtype=None if isinstance(y, np.ndarray) else object).ravel()
        if y.dtype == np.int64 and (n_classes := _count_codes(codes := y.copy())):
            return np.arange(n_classes), codes
    codes, found = pd.factorize(y)
    classes = np.asarray(found)
    if classes.dtype == object and pd.api.types.infer_dtype(classes) in ("integer", "floating", "boolean"):
        classes = np.array(classes.tolist())
    try:
        order = np.argsort(classes)
    except TypeError:
        raise FitError("The classes mix text and numbers, so they cannot be put in order.") from None
    # The extra last entry is where a blank's code, -1, lands.
    return classes[order], np.append(np.argsort(order), -1)[codes]


@kernel()
def _count_codes(y: Ints) -> int:
    """K if the classes are already 0 .. K-1, as they are from the dashboard; otherwise 0."""
    seen, n_seen, highest = np.zeros(len(y), np.bool_), 0, -1
    for code in y:
        if not 0 <= code < len(y):
            return 0
        n_seen, highest = n_seen + (not seen[code]), max(highest, code)
        seen[code] = True
    return n_seen if n_seen == highest + 1 else 0


def encode_numbers(y: Data) -> Floats:
    """A regression target, with NaN where it is blank."""
    numbers = _encode_column("The target", pd.Series(np.asarray(y).ravel()), None)
    if np.isinf(numbers).any():
        raise FitError("The target holds an infinity.")
    return np.array(numbers)


@lru_cache(8)
def _numbered(n_columns: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(n_columns))


def _as_table(X: Data) -> pd.DataFrame | np.ndarray:
    """An array if every column holds numbers, which is the quick path; otherwise a DataFrame."""
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "fiub":
        return X
    if not isinstance(X, pd.DataFrame):
        if np.ndim(X) != 2:
            raise FitError("X must be a table: one row for each case and one column for each feature.")
        X = pd.DataFrame(X)
    X = X.infer_objects()
    return X.to_numpy(np.float64, na_value=np.nan) if all(dtype.kind in "fiu" for dtype in X.dtypes) else X


def _as_matrix(values: np.ndarray) -> Floats:
    # Numba compiles a kernel anew for each memory layout, and again for read-only arrays: give it just one kind.
    matrix = np.ascontiguousarray(values, np.float64)
    return matrix if matrix.flags.writeable else matrix.copy()


def _learn_column(column: pd.Series) -> tuple[Floats, Labels | None]:
    if column.dtype == "str" and column.isna().all():
        # It is still a category, so that a label met later is an unseen level rather than an error.
        return np.full(len(column), np.nan), np.array([""], dtype=object)
    if column.dtype.kind in "fiu" or column.isna().all():
        return column.astype(np.float64).to_numpy(), None
    codes, levels = pd.factorize(column, sort=True)
    return np.where(codes < 0, np.nan, codes), np.asarray(levels)


def _encode_column(name: str, column: pd.Series, levels: dict[Any, int] | None) -> Floats:
    if levels is not None:
        # Each label is looked up once. The extra last entry is where a blank's code, -1, lands.
        cells = column.array
        codes, found = (cells.codes, cells.categories) if column.dtype == "category" else pd.factorize(cells)
        return np.array([*(levels.get(label, UNSEEN) for label in found.tolist()), np.nan])[codes]
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except TypeError, ValueError:
        raise FitError(f"{name} must hold numbers, but it holds text.") from None
