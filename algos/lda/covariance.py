"""The covariance that all classes share, Σ = S_w / (n − K), kept in a form that is easy to invert.

Each feature is first divided by its own within-class spread, so that neither shrinkage nor the test for a singular
matrix depends on the features' units. What remains is a correlation matrix R, stored by its eigenvectors.
"""

from dataclasses import dataclass

import numpy as np

from algos.arrays import Floats, Ints
from algos.moments import Moments

FLOOR = 1e-8
"""No eigenvalue of R is taken as smaller than this, so a direction in which no class varies is not divided by 0."""
CELLS_IN_CACHE = 32_768


@dataclass(frozen=True)
class SharedCovariance:
    degrees: int
    """n − K, the divisor of the scatter."""
    scales: Floats
    axes: Floats
    """(features, r) eigenvectors of R. Along any direction that they leave out, no class varies."""
    spreads: Floats
    """(r,) their eigenvalues."""
    shrinkage: float

    @classmethod
    def learn(cls, X: Floats, y: Ints, moments: Moments, shrinkage: float | str | None) -> SharedCovariance:
        n, d = X.shape
        degrees = max(n - len(moments.means), 1)
        scales = _scales(moments, degrees)
        if d <= n:
            spreads, axes = np.linalg.eigh(within_scatter(X, y, moments.means) / np.outer(scales, scales * degrees))
        else:
            spreads, axes = wide_eigh((X - moments.means[y]) / (scales * np.sqrt(degrees)))
        varies = spreads > FLOOR
        spreads, axes = spreads[varies], axes[:, varies]
        if isinstance(shrinkage, str):
            shrinkage = _ledoit_wolf((X - moments.means[y]) / scales, spreads * degrees / n)
        return cls(degrees, scales, axes, spreads, shrinkage or 0.0)

    @property
    def n_flat(self) -> int:
        """Directions along which no class varies. S_w is singular if there is one."""
        return len(self.scales) - len(self.spreads)

    def whiten(self, rows: Floats) -> Floats:
        """Rows in coordinates where each class is a ball of variance 1."""
        return self._times_power(rows / self.scales, -0.5)

    def as_weights(self, whitened: Floats) -> Floats:
        """For each direction u in those coordinates, the w with w·x = u·whiten(x)."""
        return self._times_power(whitened, -0.5) / self.scales

    def flat_part(self, rows: Floats) -> Floats:
        """What is left of each row, in units of `scales`, along the directions in which no class varies."""
        scaled = rows / self.scales
        return scaled - scaled @ self.axes @ self.axes.T

    def shrink(self, scatter: Floats, columns: Ints) -> Floats:
        """(1 − γ) S_w + γ diag(S_w), for the rows and columns of S_w that belong to these features."""
        return (1 - self.shrinkage) * scatter + self.shrinkage * self.degrees * np.diag(self.scales[columns] ** 2)

    def _times_power(self, rows: Floats, power: float) -> Floats:
        """Rows times a power of the shrunk matrix (1 − γ) R + γ I."""
        along = rows @ self.axes
        result = (along * ((1 - self.shrinkage) * self.spreads + self.shrinkage) ** power) @ self.axes.T
        if self.n_flat:
            result += (rows - along @ self.axes.T) * max(self.shrinkage, FLOOR) ** power
        return result


def wide_eigh(A: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues (rising) and eigenvectors of AᵀA from the smaller AAᵀ, which shares those that are not 0."""
    values, vectors = np.linalg.eigh(A @ A.T)
    real = values > values[-1] * 1e-13
    return values[real], A.T @ vectors[:, real] / np.sqrt(values[real])


def _scales(moments: Moments, degrees: int) -> Floats:
    """Each feature's standard deviation within the classes; failing that, between them; failing that, 1."""
    variances = moments.squares.sum(axis=0) / degrees
    if not variances.all():
        overall = moments.merged()
        variances = np.where(variances > 0, variances, overall.squares / overall.counts)
    return np.sqrt(np.where(variances > 0, variances, 1))


def within_scatter(X: Floats, y: Ints, means: Floats) -> Floats:
    """S_w = Σ (x − its class mean)(x − its class mean)ᵀ, a block of rows at a time so that they stay in the cache."""
    n, d = X.shape
    scatter, block = np.zeros((d, d)), max(CELLS_IN_CACHE // d, 4 * d)
    for start in range(0, n, block):
        offsets = means.take(y[start : start + block], axis=0)
        offsets -= X[start : start + block]
        scatter += offsets.T @ offsets
    return scatter


def _ledoit_wolf(Z: Floats, eigenvalues: Floats) -> float:
    """The shrinkage of Ledoit and Wolf: the sampling noise in C = ZᵀZ / n over C's distance from a multiple of I."""
    n, d = Z.shape
    size = np.sum(eigenvalues**2)
    noise = (np.mean(np.einsum("ij,ij->i", Z, Z) ** 2) - size) / n
    distance = size - eigenvalues.sum() ** 2 / d
    return float(np.clip(noise / distance, 0, 1)) if distance > FLOOR else 0.0
