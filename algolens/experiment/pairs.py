"""Two columns of the training rows as labels, for the entropy page."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from algolens.data.preprocessing import as_floats, is_numeric
from algolens.data.table import DataError
from algolens.experiment.problem import Problem
from algos import DecisionTree
from algos.tree.records import Explanation

FEW_VALUES = 6
"""A column of numbers with no more values than this is taken as it is."""
MOST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class Labelled:
    name: str
    codes: np.ndarray
    levels: list[str]
    treatment: str = ""
    """What was done to the column, to follow its name in a sentence."""


@dataclass(frozen=True, eq=False)
class Pair:
    x: Labelled
    y: Labelled
    n_blank: int
    """The rows left out for a blank in either column."""

    @classmethod
    def of(cls, problem: Problem, x_name: str, y_name: str, groups: int) -> Pair:
        """Numbers are cut into `groups` of equal size. With 0, X is cut where a tree cuts it, and Y in halves."""
        x, y = (problem.frame[name].iloc[problem.train] for name in (x_name, y_name))
        known = x.notna() & y.notna()
        if not known.any():
            raise DataError("No training row has a value in both of these columns.")
        x, y = x[known], y[known]
        of_y = _labelled(y, groups or 2)
        root = _root(x, of_y) if _needs_cutting(x) and not groups else None
        if root and root.chosen and root.chosen.threshold is not None:
            of_x = _cut(x, np.array([root.chosen.threshold]), "is cut where the tree cuts it")
        else:
            of_x = _labelled(x, groups or 2)
        return cls(of_x, of_y, int((~known).sum()))

    def tree_root(self) -> Explanation | None:
        """The root of an ID3 tree that predicts Y from X; None if Y has one value."""
        return _root(pd.Series(self.x.codes).astype(str), self.y)


def _root(x: pd.Series, y: Labelled) -> Explanation | None:
    if len(y.levels) < 2:
        return None
    return DecisionTree(algorithm="id3", max_depth=1).fit(x.to_frame(), y.codes).explain(0)


def _needs_cutting(column: pd.Series) -> bool:
    return is_numeric(column) and column.nunique() > FEW_VALUES


def _labelled(column: pd.Series, groups: int) -> Labelled:
    if _needs_cutting(column):
        edges = np.unique(np.quantile(as_floats(column), np.arange(1, groups) / groups, method="lower"))
        return _cut(column, edges, "is cut into groups of about equal size")
    counts = column.value_counts()
    if len(counts) <= MOST_LEVELS:
        codes, levels = pd.factorize(column, sort=True)
        return Labelled(str(column.name), codes, [str(level) for level in levels])
    kept = counts.index[: MOST_LEVELS - 1]
    rare = f"{len(counts) - len(kept):,}"
    levels = [*map(str, kept), f"({rare} others)"]
    return Labelled(
        str(column.name), kept.get_indexer(column) % MOST_LEVELS, levels, f"has its {rare} rarest levels pooled"
    )


def _cut(column: pd.Series, edges: np.ndarray, treatment: str) -> Labelled:
    present, codes = np.unique(np.searchsorted(edges, as_floats(column)), return_inverse=True)
    levels = [*(f"≤ {edge:.10g}" for edge in edges), f"> {edges[-1]:.10g}"]
    levels[1:-1] = [f"{low:.10g} to {high:.10g}" for low, high in pairwise(edges)]
    return Labelled(str(column.name), codes, [levels[at] for at in present], treatment)
