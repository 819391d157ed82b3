"""Linear discriminant analysis.

Class k has mean m_k and prior π_k; m = Σ π_k m_k. The scatter within and between the classes is

    S_w = Σ_i (x_i − m_{y_i})(x_i − m_{y_i})ᵀ        S_b = Σ_k n π_k (m_k − m)(m_k − m)ᵀ

The discriminants are the directions w that maximise Fisher's ratio wᵀS_b w / wᵀS_w w: the solutions of
S_b w = λ S_w w. Taking each class as a Gaussian with the shared covariance Σ = S_w / (n − K), a row's score is

    δ_k(x) = (m_k − m)ᵀ Σ⁻¹ (x − m) − ½ (m_k − m)ᵀ Σ⁻¹ (m_k − m) + ln π_k

and the probabilities are the softmax of the scores.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algos.arrays import Data, Floats, Ints, Labels
from algos.blas import one_blas_thread
from algos.errors import FitError
from algos.estimator import Classifier
from algos.grid import Grid
from algos.lda.covariance import SharedCovariance
from algos.moments import cancelled, class_moments
from algos.probability import softmax
from algos.settings import Setting, setting

NEGLIGIBLE = 1e-10
"""A distance between class means, relative to the largest or to the classes' spread, that is only rounding."""


class _Priors(Setting):
    def allows(self, value: Any) -> bool:
        return np.ndim(value) == 1 or super().allows(value)


_PRIORS = _Priors(
    label="Priors",
    help="A number is the first class's prior: raise it and the boundary slides away from that class without turning.",
    offered=(None, "equal", 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99),
    names={None: "as in the data", "equal": "equal"},
    within=(1e-6, 1 - 1e-6),
    main=True,
)


@dataclass(kw_only=True, eq=False)
class LDA(Classifier):
    priors: Any = field(default=None, metadata={"setting": _PRIORS})
    """None for the classes' shares of the rows, "equal", the first class's prior, or one prior for each class."""
    shrinkage: float | str | None = setting(
        None,
        label="Shrinkage",
        help="Fades the correlations between features, which steadies the direction when rows are few.",
        offered=(None, "auto", 0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0),
        names={None: "none", "auto": "automatic"},
        within=(0.0, 1.0),
        main=True,
    )
    n_components: int | None = None
    """The most columns that `transform` returns. Predictions always use every discriminant."""

    @one_blas_thread
    def _fit(self, X: Floats, y: Ints) -> None:
        moments = class_moments(X, y, len(self.classes_))
        self.class_count_ = moments.counts[:, 0].astype(np.int64)
        self.means_ = moments.means
        self.priors_ = self._priors(self.class_count_ / len(X))
        self.xbar_ = cancelled(self.means_[0] + self.priors_ @ (self.means_ - self.means_[0]), np.abs(self.means_[0]))
        self.shared_ = SharedCovariance.learn(X, y, moments, self.shrinkage)

        centres = self.shared_.whiten(self.means_ - self.xbar_)
        self.coef_ = self.shared_.as_weights(centres)
        self.intercept_ = np.log(self.priors_) - 0.5 * (centres**2).sum(axis=1) - self.coef_ @ self.xbar_
        if len(centres) == 2:
            # Only δ_1 − δ_0 matters, so one row of weights serves.
            self.coef_, self.intercept_ = self.coef_[1:] - self.coef_[0], self.intercept_[1:] - self.intercept_[0]
        self._find_discriminants(centres, len(X))

    def _priors(self, shares: Floats) -> Floats:
        if self.priors is None:
            return shares
        if isinstance(self.priors, str):
            return np.full(len(shares), 1 / len(shares))
        if np.ndim(self.priors) == 0:
            return np.append(self.priors, (1 - self.priors) * shares[1:] / shares[1:].sum())
        given = np.asarray(self.priors, dtype=np.float64)
        if len(given) != len(shares) or not (np.isfinite(given) & (given > 0)).all():
            raise FitError(f"priors must be {len(shares)} numbers above 0, one for each class.")
        return given / given.sum()

    def _find_discriminants(self, centres: Floats, n: int) -> None:
        """Once each class is a ball, the best directions are simply those along which the class centres spread most."""
        _, lengths, directions = np.linalg.svd(centres * np.sqrt(self.priors_)[:, None], full_matrices=False)
        count = min(len(centres) - 1, int(np.sum(lengths > NEGLIGIBLE * max(lengths[0], 1))))
        directions = directions[:count]
        # A direction's sign is arbitrary: the first class goes on the low side.
        directions *= np.where(directions @ centres[0] > 0, -1.0, 1.0)[:, None]
        self.scalings_ = self.shared_.as_weights(directions).T
        self.eigenvalues_ = lengths[:count] ** 2 * n / self.shared_.degrees
        self.explained_variance_ratio_ = self.eigenvalues_ / self.eigenvalues_.sum()

    def discriminant_scores(self, X: Floats) -> Floats:
        """(rows, K) values of δ_k for encoded rows. With two classes, both less δ_0."""
        if len(self.classes_) == 2:
            return np.array([np.zeros(len(X)), self._log_odds(X)]).T
        scores = self.coef_ @ X.T
        scores += self.intercept_[:, None]
        return scores.T

    def _log_odds(self, X: Floats) -> Floats:
        return X @ self.coef_[0] + self.intercept_[0]

    def score_encoded(self, X: Floats) -> Floats:
        return softmax(self.discriminant_scores(X))

    def score_grid(self, grid: Grid) -> Floats:
        return softmax(grid.evaluate_additive(self.discriminant_scores))

    def decision_function(self, X: Data) -> Floats:
        """δ_k for each class; with two classes, the log-odds of the second."""
        rows = self.encode(X)
        return self._log_odds(rows) if len(self.classes_) == 2 else self.discriminant_scores(rows)

    def predict(self, X: Data) -> Labels:
        scores = self.decision_function(X)
        return self.classes_.take(scores > 0 if scores.ndim == 1 else scores.argmax(axis=1))

    def predict_proba(self, X: Data) -> Floats:
        return self.class_scores(X)

    def project(self, X: Floats, count: int | None = None) -> Floats:
        """Encoded rows along the first `count` discriminants, or all, in units of the spread within a class."""
        return (X - self.xbar_) @ self.scalings_[:, :count]

    def transform(self, X: Data) -> Floats:
        return self.project(self.encode(X), self.n_components)

    def fit_transform(self, X: Data, y: Data) -> Floats:
        return self.fit(X, y).transform(X)
