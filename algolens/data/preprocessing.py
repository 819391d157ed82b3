"""Filling, scaling and one-hot encoding, for the models that need finite numbers. Learnt on training rows only."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from algos.arrays import Floats, Ints

MOST_LEVELS = 20
"""A category keeps a column for this many of its commonest levels; rarer ones share all zeros."""


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "fiu"


def as_floats(column: pd.Series) -> Floats:
    return column.to_numpy(np.float64, na_value=np.nan)


def typical_value(column: pd.Series) -> float | str:
    """The median, or the commonest level (the first in sorted order on a tie). NaN if every cell is blank."""
    known = column.dropna()
    if known.empty:
        return np.nan
    return float(np.median(as_floats(known))) if is_numeric(column) else known.mode().iloc[0]


@dataclass(frozen=True)
class NumberStep:
    feature: str
    fill: float
    centre: float
    spread: float

    @classmethod
    def learn(cls, column: pd.Series, scale: bool) -> NumberStep:
        fill = float(np.nan_to_num(typical_value(column)))
        if not scale:
            return cls(str(column.name), fill, 0.0, 1.0)
        values = np.nan_to_num(as_floats(column), nan=fill)
        if values.min() == values.max():
            return cls(str(column.name), fill, fill, 1.0)
        # Moments are taken in units of the largest value, so that 1e300 does not overflow.
        unit = np.abs(values).max()
        return cls(str(column.name), fill, unit * np.mean(values / unit), unit * np.std(values / unit))

    @property
    def names(self) -> list[str]:
        return [self.feature]

    def apply(self, column: pd.Series) -> Floats:
        return ((np.nan_to_num(as_floats(column), nan=self.fill) - self.centre) / self.spread)[:, None]


@dataclass(frozen=True)
class CategoryStep:
    feature: str
    fill: float | str
    levels: tuple[str, ...]
    """The levels with a 0/1 column. Of two levels only the second has one: the first would just mirror it."""
    n_rare: int

    @classmethod
    def learn(cls, column: pd.Series) -> CategoryStep:
        codes, found = pd.factorize(column, sort=True)
        commonest_first = found[np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")].tolist()
        kept = sorted(commonest_first[:MOST_LEVELS])
        # A wholly blank feature still gets a column, of zeros, so that every feature can be drawn and explained.
        levels = tuple(kept[len(kept) == 2 :]) or ("",)
        return cls(str(column.name), commonest_first[0] if kept else np.nan, levels, len(found) - len(kept))

    @property
    def names(self) -> list[str]:
        return [f"{self.feature} = {level}" for level in self.levels]

    def apply(self, column: pd.Series) -> Floats:
        codes, found = pd.factorize(column)
        # The extra last row is where a blank's code, -1, lands.
        labels = np.array([*found.tolist(), self.fill], dtype=object)
        return (labels[:, None] == np.array(self.levels, dtype=object)).astype(np.float64)[codes]


@dataclass(frozen=True)
class Preprocessor:
    steps: tuple[NumberStep | CategoryStep, ...]
    scale: bool

    @classmethod
    def learn(cls, rows: pd.DataFrame, scale: bool = True) -> Preprocessor:
        steps = (NumberStep.learn(c, scale) if is_numeric(c) else CategoryStep.learn(c) for _, c in rows.items())
        return cls(tuple(steps), scale)

    @cached_property
    def names(self) -> list[str]:
        """A name for each output column, in the user's words."""
        return [name for step in self.steps for name in step.names]

    @cached_property
    def sources(self) -> Ints:
        """For each output column, the position of the feature that it came from."""
        return np.repeat(np.arange(len(self.steps)), [len(step.names) for step in self.steps])

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        matrix = np.hstack([step.apply(rows[step.feature]) for step in self.steps])
        return pd.DataFrame(matrix, columns=self.names, copy=False)

    @cached_property
    def centres(self) -> Floats:
        """An output column is (value − centre) / spread."""
        return np.array([step.centre if isinstance(step, NumberStep) else 0.0 for step in self.steps])[self.sources]

    @cached_property
    def spreads(self) -> Floats:
        return np.array([step.spread if isinstance(step, NumberStep) else 1.0 for step in self.steps])[self.sources]

    def in_file_units(self, weights: Floats, bias: float) -> tuple[Floats, float]:
        """The same line w·x + b, written for unscaled values."""
        unscaled = weights / self.spreads
        return unscaled, float(bias - unscaled @ self.centres)
