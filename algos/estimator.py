"""What every model shares: scikit-learn's interface on the outside, encoded matrices on the inside.

A model is a `@dataclass(kw_only=True, eq=False)` whose fields are its settings. A classifier supplies `_fit` and
`score_encoded`; a regressor supplies `_fit` and `predict_encoded`.
"""

import dataclasses
import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np

from algos.arrays import Data, Flags, Floats, Ints, Labels
from algos.errors import FitError
from algos.grid import Grid
from algos.schema import Schema, encode_classes, encode_numbers
from algos.settings import field_names, settings_of
from algos.vectors import dot


@dataclasses.dataclass(kw_only=True, eq=False)
class Estimator:
    takes_any_table: ClassVar[bool] = False
    """Whether text columns and blanks are taken as they are. If not, every cell must be a finite number."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in field_names(self)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise FitError(f"{type(self).__name__} has no setting {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def encode(self, X: Data) -> Floats:
        """Rows as the model sees them: floats, with categories as codes and blanks as NaN."""
        if "schema_" not in vars(self):
            raise FitError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return self._checked(self.schema_.encode(X))

    def _begin_fit(self, X: Data, has_target: Flags) -> Floats:
        """Check the settings, forget any earlier fit and learn the columns. Rows without a target are left out."""
        for name, declared in settings_of(self).items():
            declared.check(name, getattr(self, name))
        # A scikit-learn pipeline leaves a note on its last step while fitting, and expects to find it again.
        notes = {name: note for name, note in vars(self).items() if name.startswith("_parent_")}
        self.__dict__ = self.get_params() | notes
        self.schema_, matrix = Schema.learn(X)
        self.n_features_in_ = matrix.shape[1]
        if len(matrix) != len(has_target):
            raise FitError(f"X has {len(matrix)} rows but y has {len(has_target)}.")
        if not has_target.any():
            raise FitError("No row has a target value.")
        if not self.takes_any_table and self.schema_.has_categories:
            name = self.schema_.names[int(np.argmax(self.schema_.n_levels > 0))]
            raise FitError(f"{type(self).__name__} needs numbers, but {name!r} holds categories: encode it first.")
        return self._checked(matrix if has_target.all() else matrix[has_target])

    def _checked(self, matrix: Floats) -> Floats:
        # One quick pass clears nearly every table: a finite sum of squares rules out blanks and infinities.
        if math.isfinite(dot(matrix.ravel(), matrix.ravel())):
            return matrix
        unusable = np.isinf(matrix) if self.takes_any_table else ~np.isfinite(matrix)
        if unusable.any():
            name = self.schema_.names[int(np.argmax(unusable.any(axis=0)))]
            what = "an infinity" if np.isinf(matrix).any() else "blanks"
            raise FitError(f"{name!r} holds {what}, which {type(self).__name__} cannot take.")
        if not self.takes_any_table:
            raise FitError("The values are so large that their squares overflow: rescale the features.")
        return matrix

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        classifies = isinstance(self, Classifier)
        return Tags(
            estimator_type="classifier" if classifies else "regressor",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
            input_tags=InputTags(allow_nan=self.takes_any_table, string=self.takes_any_table),
        )


class Classifier(Estimator, ABC):
    def fit(self, X: Data, y: Data) -> Self:
        classes, codes = encode_classes(y)
        has_class = codes >= 0
        matrix = self._begin_fit(X, has_class)
        if len(classes) < 2:
            raise FitError("Every row has the same class, so there is nothing to tell apart.")
        self.classes_: Labels = classes
        self._fit(matrix, codes[has_class])
        return self

    @abstractmethod
    def _fit(self, X: Floats, y: Ints) -> None:
        """Learn from encoded rows and class codes 0 .. K-1."""

    @abstractmethod
    def score_encoded(self, X: Floats) -> Floats:
        """(rows, K) scores. The highest is the prediction, and the first class wins a tie."""

    def score_grid(self, grid: Grid) -> Floats:
        """(y, x, K) scores. Models override this where the grid's shape offers a short cut."""
        return grid.evaluate(self.score_encoded)

    @property
    def scores_are_probabilities(self) -> bool:
        """True if each row's scores are shares that sum to 1; false if they are signed, like w·x + b."""
        return hasattr(self, "predict_proba")

    def class_scores(self, X: Data) -> Floats:
        return self.score_encoded(self.encode(X))

    def predict(self, X: Data) -> Labels:
        winners = self.class_scores(X).argmax(axis=1)
        return self.classes_[winners]

    def score(self, X: Data, y: Data) -> float:
        """Accuracy."""
        return float(np.mean(self.predict(X) == np.asarray(y).ravel()))


class Regressor(Estimator, ABC):
    def fit(self, X: Data, y: Data) -> Self:
        numbers = encode_numbers(y)
        has_value = ~np.isnan(numbers)
        self._fit(self._begin_fit(X, has_value), numbers[has_value])
        return self

    @abstractmethod
    def _fit(self, X: Floats, y: Floats) -> None:
        """Learn from encoded rows and their target values."""

    @abstractmethod
    def predict_encoded(self, X: Floats) -> Floats: ...

    def predict_grid(self, grid: Grid) -> Floats:
        """(y, x) predictions."""
        return grid.evaluate(self.predict_encoded)[..., 0]

    def predict(self, X: Data) -> Floats:
        return self.predict_encoded(self.encode(X))

    def score(self, X: Data, y: Data) -> float:
        """R², the share of the target's variance that the model explains."""
        actual = encode_numbers(y)
        return float(1 - np.sum((actual - self.predict(X)) ** 2) / np.sum((actual - actual.mean()) ** 2))
