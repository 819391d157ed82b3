"""Where the independence assumption fails: how strongly two features go together within the classes.

Each kind of pair has its usual measure, from 0 (independent) to 1 (either gives the other away): the correlation
|r| for two numbers, the correlation ratio η for a number and a category, and Cramér's V for two categories. Squared,
each is a share of the most that it could be, so the classes' values are averaged as squares, weighted by their rows.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from algos.arrays import Floats, Ints
from algos.bayes.model import NaiveBayes
from algos.bayes.tables import separations
from algos.moments import Moments, class_moments
from algos.work import in_turn

MOST_COLUMNS = 16
MOST_LEVELS = 30
MOST_ROWS = 10_000


@dataclass(frozen=True)
class Link:
    columns: tuple[int, int]
    """A category comes before a number."""
    by_class: Floats
    """Each class's own measure; a correlation keeps its sign."""
    strength: float
    chance: float
    """The probability of a link this strong between independent features, by the χ² approximation."""


@dataclass(frozen=True)
class Dependence:
    columns: tuple[int, ...]
    """Those examined: the ones that tell the classes apart best, without categories of very many levels."""
    n_rows: int
    links: tuple[Link, ...]
    """Strongest first."""

    @property
    def real(self) -> tuple[Link, ...]:
        """The links that chance does not explain, at 5% for all the pairs together."""
        return tuple(link for link in self.links if link.chance < 0.05 / len(self.links))


def dependence(model: NaiveBayes, X: Floats, y: Ints) -> Dependence:
    n_levels = model.schema_.n_levels
    usable = [j for j in np.argsort(-separations(model), kind="stable").tolist() if n_levels[j] <= MOST_LEVELS]
    usable = [j for j in usable if n_levels[j] > 1 or j in model.curves_.columns]
    columns = sorted(usable[:MOST_COLUMNS])
    rows = np.sort(np.random.default_rng(0).permutation(len(X))[:MOST_ROWS])
    X, y = np.asfortranarray(X[rows]), y[rows]
    pairs = [(a, b) if n_levels[a] or not n_levels[b] else (b, a) for a, b in combinations(columns, 2)]
    links = in_turn(lambda pair: _link(model, X, y, *pair), pairs)
    return Dependence(tuple(columns), len(X), tuple(sorted(links, key=lambda link: -link.strength)))


def joint_counts(model: NaiveBayes, X: Floats, y: Ints, a: int, b: int) -> tuple[Floats, Floats]:
    """(K, levels of a, levels of b) rows as they are, and as they would be if a and b were independent."""
    first, second, y = _both_known(X, y, a, b)
    shape = len(model.classes_), *model.schema_.n_levels[[a, b]]
    cells = np.ravel_multi_index((y, first.astype(np.int64), second.astype(np.int64)), shape)
    seen = np.bincount(cells, minlength=math.prod(shape)).reshape(shape).astype(np.float64)
    totals = np.maximum(seen.sum(axis=(1, 2), keepdims=True), 1)
    return seen, seen.sum(axis=2, keepdims=True) * seen.sum(axis=1, keepdims=True) / totals


def level_moments(model: NaiveBayes, X: Floats, y: Ints, category: int, number: int) -> Moments:
    """The number's moments at each level of the category, as (levels, K) arrays."""
    levels, values, y = _both_known(X, y, category, number)
    shape = int(model.schema_.n_levels[category]), len(model.classes_)
    groups = class_moments(values[:, None], levels.astype(np.int64) * shape[1] + y, math.prod(shape))
    return Moments(*(array.reshape(shape) for array in groups))


def outlines(model: NaiveBayes, link: Link) -> tuple[Floats, Floats]:
    """(K, points, 2) rings two deviations out for two numbers: as the model has them, and with the correlation."""
    turn = np.linspace(0, 2 * np.pi, 61)
    means = model.curves_.means[:, None, link.columns]
    radii = 2 * np.sqrt(model.curves_.variances[:, None, link.columns])

    def rings(correlations: Floats) -> Floats:
        second = np.cos(turn - np.arccos(correlations)[:, None])
        return means + radii * np.stack([np.broadcast_to(np.cos(turn), second.shape), second], axis=-1)

    return rings(np.zeros_like(link.by_class)), rings(link.by_class)


def _link(model: NaiveBayes, X: Floats, y: Ints, a: int, b: int) -> Link:
    # Each kind gives, for each class: its rows, its measure, the most that φ² = χ²/rows can be, and χ²'s freedom.
    if model.schema_.levels[a] is None:
        rows, measures, most, freedom = _correlations(X, y, len(model.classes_), a, b)
    elif model.schema_.levels[b] is None:
        rows, measures, most, freedom = _correlation_ratios(level_moments(model, X, y, a, b))
    else:
        rows, measures, most, freedom = _cramers_v(*joint_counts(model, X, y, a, b))
    strength = math.sqrt(rows @ measures**2 / max(rows.sum(), 1))
    chi_square = float(np.sum(np.maximum(rows - 1, 0) * most * measures**2))
    return Link((a, b), measures, strength, _chi_square_tail(chi_square, freedom.sum()))


def _correlations(X: Floats, y: Ints, n_classes: int, a: int, b: int) -> tuple[Floats, Floats, Floats, Floats]:
    first, second, y = _both_known(X, y, a, b)
    values = np.column_stack([first, second])
    counts, means, squares = class_moments(values, y, n_classes)
    products = np.bincount(y, (values - means[y]).prod(axis=1), n_classes).astype(np.float64)
    sizes = np.sqrt(squares).prod(axis=1)
    return counts[:, 0], np.clip(_ratio(products, sizes), -1, 1), np.ones(n_classes), np.sign(sizes)


def _correlation_ratios(levels: Moments) -> tuple[Floats, Floats, Floats, Floats]:
    counts, _, squares = levels.merged()
    explained = np.maximum(squares - levels.squares.sum(axis=0), 0)
    freedom = np.sign(squares) * ((levels.counts > 0).sum(axis=0) - 1.0)
    return counts, np.sqrt(_ratio(explained, squares)), np.ones(len(counts)), freedom


def _cramers_v(seen: Floats, expected: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    rows = seen.sum(axis=(1, 2))
    down, across = (np.maximum(seen.any(axis=axis).sum(axis=1) - 1.0, 0) for axis in (2, 1))
    chi_square = _ratio((seen - expected) ** 2, expected).sum(axis=(1, 2))
    most = np.minimum(down, across)
    return rows, np.sqrt(_ratio(chi_square, rows * most)), most, down * across


def _chi_square_tail(value: float, freedom: float) -> float:
    """By Wilson and Hilferty's rule, that the cube root of χ² / freedom is nearly normal."""
    if freedom == 0:
        return 1.0
    variance = 2 / (9 * freedom)
    return math.erfc(((value / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(2 * variance)) / 2


def _both_known(X: Floats, y: Ints, a: int, b: int) -> tuple[Floats, Floats, Ints]:
    known = ~(np.isnan(X[:, a]) | np.isnan(X[:, b]))
    return X[known, a], X[known, b], y[known]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0)
