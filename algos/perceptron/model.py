"""The perceptron: predict the sign of w·x + b, and learn only from mistakes."""

from dataclasses import dataclass

import numpy as np

from algos.arrays import Data, Floats, Ints, Labels
from algos.errors import FitError
from algos.linear import LinearClassifier
from algos.multiclass import SCHEMES, Task, fit_machines
from algos.perceptron.rule import Problem, learn, most_noise
from algos.perceptron.run import PerceptronRun
from algos.settings import choice, seed, setting, switch

MOST_DUAL_ROWS = 2_000
MOST_ROWS_FOR_EVERY_TRY = 1_000
EPOCHS_RECORDED = 10_000


@dataclass(kw_only=True, eq=False)
class Perceptron(LinearClassifier):
    form: str = choice(
        "primal",
        {"primal": "primal", "dual": "dual"},
        label="Form",
        help="Both make the same updates: the primal keeps w, the dual keeps a count α for each row.",
        main=True,
    )
    eta0: float = setting(
        1.0,
        label="Learning rate η",
        help="From a zero start it only rescales w and b: the line and the mistakes stay the same.",
        offered=(0.01, 0.1, 0.2, 0.5, 1.0, 2.0, 10.0),
        within=(1e-6, 1e3),
    )
    max_iter: int = setting(
        1_000,
        label="Most epochs",
        help="If no line separates the classes, only this limit ends the run.",
        offered=(1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000),
        within=(1, 1_000_000),
        main=True,
    )
    shuffle: bool = switch(
        False,
        label="Shuffle each epoch",
        help="Another order of the rows usually ends at another line.",
        main=True,
    )
    pocket: bool = switch(
        False,
        label="Pocket",
        help="Keeps the weights with the fewest errors so far, since on overlapping classes the last can be poor.",
        main=True,
    )
    multi_class: str = choice(
        "ovr",
        SCHEMES,
        label="More than two classes",
        help="A class in the middle cannot be cut from all the rest by one line, but may be from each in turn.",
    )
    random_state: int = seed(help="Another seed takes the rows in another order.", applies=lambda model: model.shuffle)

    def _fit(self, X: Floats, y: Ints) -> None:
        if self.form == "dual" and len(X) > MOST_DUAL_ROWS:
            raise FitError(
                f"The dual form keeps a Gram matrix of every pair of rows, and takes at most {MOST_DUAL_ROWS:,} rows. "
                "The primal form makes the same updates."
            )
        gram = X @ X.T if self.form == "dual" else np.empty((0, 0))
        noise = most_noise(X, float(self.eta0), int(self.max_iter))

        def fit_one(task: Task) -> PerceptronRun:
            rows = task.rows
            # Each try for the pocket is a pass over all rows, so a large table tries a few dozen times an epoch.
            pocket_every = 1 if len(rows) <= MOST_ROWS_FOR_EVERY_TRY else len(rows) // 100
            problem = Problem(
                X,
                rows,
                task.signs,
                gram,
                rate=float(self.eta0),
                epochs=int(self.max_iter),
                shuffle=bool(self.shuffle),
                pocket_every=pocket_every if self.pocket else 0,
                mistakes=np.zeros(min(self.max_iter, EPOCHS_RECORDED), np.int32),
                most_noise=noise,
            )
            return PerceptronRun(problem, learn(problem, self.random_state))

        self.machines_ = fit_machines(fit_one, y, len(self.classes_), self.multi_class, cost=self.max_iter * X.size)
        self.runs_: list[PerceptronRun] = self.machines_.fits
        self.n_updates_ = sum(run.trace.n_steps for run in self.runs_)
        self._adopt(np.concatenate([run.weights_at(run.trace.n_steps) for run in self.runs_]))

    def combine(self, decisions: Floats) -> Floats:
        return self.machines_.scores(decisions)

    def predict(self, X: Data) -> Labels:
        rows = self.encode(X)
        if len(self.classes_) == 2:
            return self.classes_.take(self.decide(rows)[:, 0] > 0)
        return self.classes_[self.score_encoded(rows).argmax(axis=1)]

    def decision_function(self, X: Data) -> Floats:
        scores = self.class_scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores
