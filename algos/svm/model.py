"""The support vector machine: the boundary with the widest margin, at a price C for each unit of violation.

    minimise   ½‖w‖² + C Σ ξ_t
    subject to y_t (w·φ(x_t) + b) ≥ 1 - ξ_t and ξ_t ≥ 0

It is solved through its dual, which gives f(x) = Σ α_t y_t K(x_t, x) + b. The rows with α > 0 are the support vectors.
"""

from dataclasses import dataclass

import numpy as np

from algos.arrays import Data, Floats, Ints
from algos.errors import FitError
from algos.estimator import Classifier
from algos.grid import Grid
from algos.multiclass import REST, SCHEMES, Task, fit_machines
from algos.replay import Ending
from algos.settings import choice, setting
from algos.svm.kernels import KERNELS, LINEAR, Kernel
from algos.svm.machine import Machine
from algos.svm.rounds import Problem
from algos.svm.scorer import Scorer
from algos.vectors import dot


@dataclass(kw_only=True, eq=False)
class SVM(Classifier):
    kernel: str = choice(
        "rbf",
        KERNELS,
        label="Kernel",
        help="Linear draws a straight boundary; watch the others bend it around the classes.",
        main=True,
    )
    C: float = setting(
        1.0,
        label="C, the price of a violation",
        help="Raise it and the margin narrows, with fewer rows inside; a hard margin allows none.",
        offered=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, np.inf),
        names={np.inf: "hard margin"},
        within=(1e-9, 1e12),
        main=True,
    )
    gamma: float | str = setting(
        "scale",
        label="Gamma",
        help="Raise it and each support vector's reach shrinks, until the boundary wraps single rows.",
        offered=("scale", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
        names={"scale": "from the data"},
        within=(1e-12, 1e9),
        applies=lambda svm: svm.kernel != "linear",
        main=True,
    )
    degree: int = setting(
        3,
        label="Degree",
        help="Degree 2 draws ellipses and hyperbolas; each further degree allows another bend.",
        offered=range(1, 9),
        within=(1, 15),
        applies=lambda svm: svm.kernel == "poly",
        main=True,
    )
    coef0: float = setting(
        0.0,
        label="Constant r",
        help="At 0 a polynomial has only its top-degree terms; above 0 the lower ones join in.",
        offered=(-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 5.0),
        within=(-1e3, 1e3),
        applies=lambda svm: svm.kernel in ("poly", "sigmoid"),
    )
    multi_class: str = choice(
        "ovo",
        SCHEMES,
        label="More than two classes",
        help="One machine for each pair of classes, or for each class against the rest: watch where regions meet.",
    )
    tol: float = setting(
        1e-6,
        label="Tolerance",
        help="The run ends when no KKT condition is violated by more than this; loosen it and the duality gap opens.",
        offered=(1e-9, 1e-6, 1e-3, 0.01, 0.1),
        within=(1e-9, 1.0),
    )
    max_iter: int = setting(
        1_000_000,
        label="Most steps",
        help="Each machine stops here even if it has not converged, and says so.",
        offered=(1, 10, 100, 1000, 10_000, 100_000, 1_000_000),
        within=(1, 10_000_000),
    )

    def _fit(self, X: Floats, y: Ints) -> None:
        self.gamma_ = self._choose_gamma(X)
        self.kernel_ = Kernel(list(KERNELS).index(self.kernel), self.gamma_, int(self.degree), float(self.coef0))
        # Shifting the rows changes only a linear machine's b, and far from the origin rounding would drown the rest.
        centre = X.mean(axis=0) if self.kernel == "linear" else np.zeros(X.shape[1])
        X = X - centre if self.kernel == "linear" else X.copy()
        diagonal = self.kernel_.diagonal(X)
        if not np.abs(diagonal).max() < 1e150:
            raise FitError("The kernel's values overflow: scale the features, or lower gamma or the degree.")

        def fit_one(task: Task) -> Machine:
            problem = Problem(
                task, task.signs, X, centre, self.kernel_, task.take(diagonal), float(self.C), float(self.tol)
            )
            machine = Machine(problem, problem.solve(self.max_iter))
            if machine.run.ending == Ending.NO_OPTIMUM:
                raise FitError(self._no_hard_margin(task))
            return machine

        n_classes = len(self.classes_)
        rows_each = len(X) if self.multi_class == "ovr" else 2 * len(X) / n_classes
        self.machines_ = fit_machines(fit_one, y, n_classes, self.multi_class, cost=rows_each**2 * X.shape[1])
        self.scorer_ = Scorer(self.kernel_, self.machines_, [machine.solution for machine in self.machines_.fits])
        self.intercept_ = self.scorer_.biases

    def _choose_gamma(self, X: Floats) -> float:
        if self.gamma != "scale":
            return float(self.gamma)
        variance = 0.0 if self.kernel == "linear" else _variance(X)
        return 1 / (X.shape[1] * variance) if variance > 1e-300 else 1.0

    def _no_hard_margin(self, task: Task) -> str:
        other = "the other classes" if task.negative == REST else f"“{self.classes_[task.negative]}”"
        return (
            f"There is no hard margin: with the {KERNELS[self.kernel]} kernel, “{self.classes_[task.positive]}” and "
            f"{other} overlap, or come too close to measure a gap. "
            "Choose a finite C, which lets rows violate the margin."
        )

    @property
    def support_(self) -> Ints:
        """The training rows that are support vectors of any machine, rising."""
        return self.scorer_.support

    @property
    def coef_(self) -> Floats:
        """(machines, features): each machine's w."""
        if self.kernel_.kind != LINEAR:
            raise AttributeError("Only the linear kernel has a weight for each feature.")
        return self.scorer_.weights

    @property
    def n_iter_(self) -> Ints:
        return np.array([machine.run.n_steps for machine in self.machines_.fits])

    @property
    def converged_(self) -> bool:
        return all(machine.run.ending == Ending.CONVERGED for machine in self.machines_.fits)

    def decision_function(self, X: Data) -> Floats:
        """f(x) for two classes, positive for the second; otherwise a score for each class."""
        scores = self.class_scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def score_encoded(self, X: Floats) -> Floats:
        return self.scorer_.score_encoded(X)

    def score_grid(self, grid: Grid) -> Floats:
        return self.scorer_.score_grid(grid)


def _variance(X: Floats) -> float:
    offsets = X.ravel() - X.sum() / X.size
    return dot(offsets, offsets) / X.size
