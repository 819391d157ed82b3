"""The one or two features that a boundary is drawn over, and the values at which the others are held."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algolens.data.preprocessing import as_floats, is_numeric, typical_value
from algolens.experiment.inputs import Inputs
from algolens.experiment.problem import Problem
from algolens.experiment.split import stratified_sample
from algos.arrays import Floats, Ints
from algos.grid import Grid, GridAxis

CELLS = 200
MOST_BANDS = 16
PADDING = 0.08


@dataclass(frozen=True)
class Axis:
    """A numeric axis runs in the file's units. A category axis has a band of width 1 around 0, 1, 2 ..."""

    feature: str
    low: float
    high: float
    levels: tuple[str, ...] | None = None
    n_hidden_levels: int = 0

    @classmethod
    def over(cls, problem: Problem, feature: str) -> Axis:
        # The unedited rows count too, so the picture holds still while points are erased.
        original, edited = problem.dataset.table.frame[feature], problem.frame[feature]
        if not is_numeric(original):
            counts = pd.concat([original, edited]).value_counts()
            levels = tuple(sorted(counts.nlargest(MOST_BANDS).index))
            return cls(feature, -0.5, len(levels) - 0.5, levels, len(counts) - len(levels))
        values = as_floats(original.dropna())
        low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
        share = PADDING if len(values) >= 10 else 0.4
        if len(values) < 10 and 0 < low <= high - low:
            # A textbook draws its few points with the origin in view, where a solver's first lines pass.
            low, share = 0.0, 0.3
        pad = share * high - share * low or max(1.0, abs(low) * share)
        now = np.append(as_floats(edited.dropna()), low)
        return cls(feature, float(min(low - pad, now.min() - pad / 8)), float(max(high + pad, now.max() + pad / 8)))

    def centres(self, cells: int = CELLS) -> Floats:
        """Where along the axis the model is asked."""
        if self.levels is not None:
            return np.arange(len(self.levels), dtype=np.float64)
        return self.low + (np.arange(cells) + 0.5) * (self.high / cells - self.low / cells)

    def values(self, cells: int = CELLS) -> Any:
        """The feature's value at each centre."""
        return self.centres(cells) if self.levels is None else pd.array(self.levels, dtype="str")

    def place(self, column: pd.Series) -> Floats:
        """Where values lie along the axis; NaN for a blank or a level without a band."""
        if self.levels is None:
            return as_floats(column)
        bands = pd.Index(self.levels).get_indexer(column)
        return np.where(bands < 0, np.nan, bands)

    def value_at(self, position: float) -> float | str:
        """The value under the pointer, no finer than a pixel."""
        if self.levels is None:
            return round(position, 3 - int(np.floor(np.log10(self.high - self.low))))
        return self.levels[int(np.clip(round(position), 0, len(self.levels) - 1))]


@dataclass(frozen=True, eq=False)
class Plane:
    x: Axis
    y: Axis | None
    """None when there is only one feature."""
    held: Mapping[str, Any]
    """The value of each other feature. If there are any, the picture is a slice."""

    @classmethod
    def through(cls, problem: Problem, x: str, y: str | None, row: pd.DataFrame | None = None) -> Plane:
        """The plane of two features, through the typical training row or through a given one."""
        values = typical_row(problem) if row is None else {name: row[name].iloc[0] for name in problem.features}
        held = {name: value for name, value in values.items() if name not in (x, y)}
        return cls(axis_of(problem, x), axis_of(problem, y) if y else None, held)

    @property
    def axes(self) -> list[Axis]:
        return [self.x, self.y] if self.y else [self.x]

    @property
    def key(self) -> Hashable:
        return self.x, self.y, repr(self.held)

    def values_at(self, x: float, y: float) -> dict[str, Any]:
        """Every feature's value at a point of the picture."""
        return {**self.held, **{axis.feature: axis.value_at(at) for axis, at in zip(self.axes, (x, y), strict=False)}}

    def grid(self, inputs: Inputs, cells: int = CELLS) -> Grid:
        """The plane in the model's own encoding."""
        return inputs.memo((self.key, cells), lambda: self._encode(inputs, cells))

    def _encode(self, inputs: Inputs, cells: int) -> Grid:
        corner = pd.DataFrame([self.values_at(self.x.low, self.y.low if self.y else 0)])
        moving = [
            GridAxis(
                inputs.columns_of(axis.feature), inputs.encode_feature(pd.Series(axis.values(cells), name=axis.feature))
            )
            for axis in self.axes
        ]
        still = GridAxis(np.zeros(0, dtype=np.intp), np.zeros((1, 0)))
        return Grid(inputs.encode(corner)[0], moving[0], moving[1] if self.y else still)


def axis_of(problem: Problem, feature: str) -> Axis:
    return problem.memo(("axis", feature), lambda: Axis.over(problem, feature))


def typical_row(problem: Problem) -> dict[str, Any]:
    def find() -> dict[str, Any]:
        rows = problem.X.iloc[problem.train] if len(problem.train) else problem.dataset.table.frame[problem.features]
        return {str(name): typical_value(column) for name, column in rows.items()}

    return problem.memo("typical row", find)


def features_by_promise(problem: Problem) -> list[str]:
    """The features in the order they are worth plotting: the sample's own choice, then the most telling."""

    def rank() -> list[str]:
        rows = problem.train[stratified_sample(problem.strata[problem.train], 2000, 0)]
        target = _bins(pd.Series(problem.y[rows])) if problem.is_regression else problem.strata[rows]
        named = [problem.dataset.opening.get(axis) for axis in "xy"]
        promise = {str(name): _promise(column, target) for name, column in problem.X.iloc[rows].items()}
        ranked = sorted(promise, key=lambda name: (named.index(name) if name in named else 2, -promise[name]))
        # A book draws a table's first column across and its second up.
        return ranked if problem.dataset.sample else [*sorted(ranked[:2], key=problem.features.index), *ranked[2:]]

    # Ranked before any edit, so that adding a point cannot swap the axes under the pointer.
    return problem.dataset.memo(("promise", problem.target, problem.question.features), rank)


def _bins(column: pd.Series) -> Ints:
    groups = np.ceil(column.rank(pct=True) * 8) if is_numeric(column) else column
    return pd.factorize(groups, use_na_sentinel=False)[0]


def _promise(column: pd.Series, target: Ints) -> float:
    """Chi-squared beyond chance, marked down for what a plot cannot show: blanks and long lists of levels."""
    if not len(column):
        return 0.0
    bins = _bins(column)
    counts = np.zeros((bins.max() + 1, target.max() + 1))
    np.add.at(counts, (bins, target), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(bins)
    chi_squared = np.sum((counts - expected)[expected > 0] ** 2 / expected[expected > 0])
    beyond_chance = max(chi_squared - (counts.shape[0] - 1) * (counts.shape[1] - 1), 1e-3)
    # A number with many values spreads the points out, which makes the better picture.
    spread = 1.5 if is_numeric(column) and column.nunique() > 8 else 1.0 if len(counts) <= MOST_BANDS else 0.05
    return float(beyond_chance * spread * column.notna().mean() ** 4)
