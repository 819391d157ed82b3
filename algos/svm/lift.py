"""The kernel trick made visible: two features lifted into three dimensions, where a plane can cut out a ring."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algos.arrays import Floats
from algos.polygons import plane_in_box
from algos.svm.model import SVM


@dataclass(frozen=True)
class FeatureMap:
    """A map φ, and the kernel that gives φ(x)·φ(z) without it."""

    phi: Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]
    kernel: Callable[[Floats, Floats], float]

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack(self.phi(X[:, 0], X[:, 1]))


MAPS = {
    "bowl": FeatureMap(lambda a, b: (a, b, a**2 + b**2), lambda x, z: float(x @ z + (x @ x) * (z @ z))),
    "square": FeatureMap(lambda a, b: (a**2, b**2, np.sqrt(2) * a * b), lambda x, z: float((x @ z) ** 2)),
}


@dataclass(frozen=True, eq=False)
class Lift:
    """The same linear SVM, fitted before and after the lift."""

    feature_map: FeatureMap
    flat: Floats
    lifted: Floats
    model: SVM
    flat_correct: int
    lifted_correct: int

    @classmethod
    def fit(cls, feature_map: FeatureMap, X: Floats, signs: Floats, C: float) -> Lift:
        lifted = feature_map(X)
        before, after = (SVM(kernel="linear", C=C).fit(points, signs) for points in (X, lifted))
        correct = int(np.sum(before.predict(X) == signs)), int(np.sum(after.predict(lifted) == signs))
        return cls(feature_map, X, lifted, after, *correct)

    def both_ways(self, first: int, second: int) -> tuple[float, float]:
        """Two rows' dot product in the lifted space, and their kernel value in the flat one."""
        long_way = float(self.lifted[first] @ self.lifted[second])
        return long_way, self.feature_map.kernel(self.flat[first], self.flat[second])

    def flat_products(self, first: int, second: int) -> Floats:
        """The 2 × 2 dot products of two rows before the lift, which are all that the kernel needs."""
        pair = self.flat[[first, second]]
        return pair @ pair.T

    def plane(self) -> Floats:
        """The corners, in order, of the part of the boundary that lies within the lifted points' box."""
        w, b = self.model.coef_[0], self.model.intercept_[0]
        return plane_in_box(w, b, self.lifted.min(axis=0), self.lifted.max(axis=0))
