"""P(x_j | class) for the two kinds of column: a table of counts for categories, a bell curve for numbers.

Each kind holds all its columns in flat arrays. `add_logs` adds ln P(x_j | k), for the given columns,
to a (rows, K) array of totals.
"""

from dataclasses import dataclass, replace

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.errors import FitError
from algos.moments import Moments, class_moments
from algos.schema import Schema
from algos.work import kernel


@dataclass(frozen=True)
class CountTables:
    """P(level | k) = (count + α) / (the class's rows with a value + α · levels)."""

    columns: Ints
    starts: Ints
    """Column j's levels are the rows starts[j] : starts[j + 1] of the arrays below."""
    counts: Floats
    """(levels, K)."""
    logs: Floats

    @classmethod
    def learn(cls, X: Floats, y: Ints, n_classes: int, schema: Schema, alpha: float) -> CountTables:
        n_levels = schema.n_levels
        columns, starts = np.flatnonzero(n_levels), np.append(0, np.cumsum(n_levels))
        counts = np.zeros((starts[-1], n_classes))
        if not len(columns):
            return cls(columns, starts, counts, counts)
        _count(X, y, columns, starts, counts)
        return cls(columns, starts, counts, counts).smoothed(alpha)

    def smoothed(self, alpha: float) -> CountTables:
        sizes = np.diff(self.starts)[self.columns]
        totals = np.repeat(np.add.reduceat(self.counts, self.starts[self.columns]), sizes, axis=0)
        # A class that never shows the column has 0/0. Any smoothing at all makes its levels equally likely.
        added = np.where(totals == 0, 1, alpha)
        with np.errstate(divide="ignore"):
            logs = np.log((self.counts + added) / (totals + added * np.repeat(sizes, sizes)[:, None]))
        return replace(self, logs=logs)

    def of(self, column: int) -> slice:
        return slice(self.starts[column], self.starts[column + 1])

    def add_logs(self, X: Floats, columns: Ints, totals: Floats) -> None:
        _add_table_logs(X, columns, self.starts, self.logs, totals)


@dataclass(frozen=True)
class BellCurves:
    """p(x | k) = exp(−(x − μ)² / 2σ²) / √(2πσ²). The arrays are (K, all columns)."""

    columns: Ints
    """The number columns that vary. A constant or all-blank one says nothing about the class."""
    moments: Moments
    means: Floats
    variances: Floats
    borrowed: Flags
    """Where a class has under two values, and so takes the whole column's variance (and with none, its mean)."""
    floored: Flags
    """Where a class's variance was raised to the floor."""
    log_peaks: Floats
    """ln 1/√(2πσ²)."""
    falls: Floats
    """−1 / 2σ²."""

    @classmethod
    def learn(cls, X: Floats, y: Ints, n_classes: int, schema: Schema, ddof: int, floor: float) -> BellCurves:
        with np.errstate(all="ignore"):
            moments = class_moments(X, y, n_classes)
            overall = moments.merged()
        if not np.isfinite(overall.squares).all():
            name = schema.names[int(np.argmin(np.isfinite(overall.squares)))]
            raise FitError(f"The values of {name!r} are so large that their squares overflow: rescale it.")
        spread = overall.squares / np.maximum(overall.counts - ddof, 1)
        borrowed = moments.counts < 2
        own = np.where(borrowed, spread, moments.squares / np.maximum(moments.counts - ddof, 1))
        variances = np.maximum(own, np.maximum(floor * spread, np.finfo(np.float64).tiny))
        means = np.where(moments.counts > 0, moments.means, overall.means)
        columns = np.flatnonzero((spread > 0) & (schema.n_levels == 0))
        log_peaks = -0.5 * np.log(2 * np.pi * variances)
        return cls(columns, moments, means, variances, borrowed, variances > own, log_peaks, -0.5 / variances)

    def add_logs(self, X: Floats, columns: Ints, totals: Floats) -> None:
        _add_bell_logs(X, columns, self.means, self.falls, self.log_peaks, totals)


@kernel()
def _count(X: Floats, y: Ints, columns: Ints, starts: Ints, counts: Floats) -> None:
    for i in range(len(X)):
        for j in columns:
            if X[i, j] >= 0:
                counts[starts[j] + int(X[i, j]), y[i]] += 1


@kernel()
def _add_table_logs(X: Floats, columns: Ints, starts: Ints, logs: Floats, totals: Floats) -> None:
    for i in range(len(X)):
        for j in columns:
            if X[i, j] >= 0:  # False for a blank and for an unseen level: both are skipped.
                level = starts[j] + int(X[i, j])
                for k in range(totals.shape[1]):
                    totals[i, k] += logs[level, k]


@kernel()
def _add_bell_logs(X: Floats, columns: Ints, means: Floats, falls: Floats, log_peaks: Floats, totals: Floats) -> None:
    for i in range(len(X)):
        for k in range(totals.shape[1]):
            total = 0.0
            for j in columns:
                if not np.isnan(X[i, j]):
                    total += log_peaks[k, j] + falls[k, j] * (X[i, j] - means[k, j]) ** 2
            totals[i, k] += total
