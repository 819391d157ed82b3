"""A problem's rows as one kind of model takes them, and a plain account of what was done to them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from algolens.data.preprocessing import MOST_LEVELS, CategoryStep, NumberStep, Preprocessor
from algolens.data.table import DataError
from algolens.experiment.memo import Memo
from algolens.experiment.problem import Problem
from algolens.experiment.split import stratified_sample
from algos.arrays import Floats, Ints
from algos.schema import Schema

MOST_ENCODED_CELLS = 200_000_000


@dataclass(frozen=True)
class Needs:
    """What a model asks of its input."""

    numbers: bool
    scale: bool = False
    most_rows: int | None = None

    def on(self, n_rows: int) -> Needs:
        """Without a limit that so few rows do not reach, so that more models can share their inputs."""
        return replace(self, most_rows=None) if self.most_rows and n_rows <= self.most_rows else self


@dataclass(frozen=True, eq=False)
class Inputs:
    """Shared by every fit on the same rows, so that a change of setting repeats no preprocessing."""

    rows: pd.DataFrame
    """All of the problem's rows, features only."""
    train: Ints
    """Positions of the rows that the model is fitted on: its row i is the problem's row train[i]."""
    n_offered: int
    """Training rows before any sampling."""
    preprocessor: Preprocessor | None
    """None for models that take the table as it is."""
    memo: Memo = field(default_factory=lambda: Memo(6), repr=False)

    @classmethod
    def learn(cls, problem: Problem, needs: Needs, offered: Ints) -> Inputs:
        train = offered[stratified_sample(problem.strata[offered], needs.most_rows or len(offered), 0)]
        preprocessor = Preprocessor.learn(problem.X.iloc[train], needs.scale) if needs.numbers else None
        if preprocessor and len(preprocessor.names) * len(problem.X) > MOST_ENCODED_CELLS:
            raise DataError(
                f"Encoding the categories would make more than {MOST_ENCODED_CELLS:,} cells. Choose fewer features."
            )
        return cls(problem.X, train, len(offered), preprocessor)

    def prepare(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows in the file's terms, as the model's `fit` and `predict` take them."""
        return self.preprocessor.transform(rows) if self.preprocessor else rows[self.rows.columns]

    @cached_property
    def X_train(self) -> pd.DataFrame:
        return self.prepare(self.rows.iloc[self.train])

    @cached_property
    def _schema(self) -> Schema:
        return Schema.learn(self.X_train)[0]

    def encode(self, rows: pd.DataFrame) -> Floats:
        """Rows in the file's terms, as the model's `score_encoded` takes them."""
        return self._schema.encode(self.prepare(rows))

    def encode_training(self) -> Floats:
        return self._schema.encode(self.X_train)

    def encode_feature(self, column: pd.Series) -> Floats:
        """Values of one feature, as its `columns_of` hold them."""
        position = self.rows.columns.get_loc(column.name)
        if self.preprocessor:
            return self.preprocessor.steps[position].apply(column)
        alone = Schema((str(column.name),), (self._schema.levels[position],), named=False)
        return alone.encode(column.to_frame())

    @cached_property
    def encoded(self) -> Floats:
        return self.encode(self.rows)

    @property
    def names(self) -> list[str]:
        """A name for each encoded column."""
        return list(self.X_train.columns)

    def columns_of(self, feature: str) -> Ints:
        """The encoded columns that a feature became."""
        position = self.rows.columns.get_loc(feature)
        return np.flatnonzero(self.preprocessor.sources == position) if self.preprocessor else np.array([position])

    @cached_property
    def notes(self) -> list[str]:
        notes = [f"fitted on a sample of {len(self.train):,}"] if len(self.train) < self.n_offered else []
        blanks = int(self.rows.isna().to_numpy().sum())
        if self.preprocessor is None:
            return [*notes, f"{blanks:,} blanks left to the model"] if blanks else notes
        categories = [step for step in self.preprocessor.steps if isinstance(step, CategoryStep)]
        if any(isinstance(step, NumberStep) for step in self.preprocessor.steps):
            notes.append("numbers standardised" if self.preprocessor.scale else "numbers unscaled")
        if categories:
            capped = f" (the {MOST_LEVELS} commonest levels)" if any(step.n_rare for step in categories) else ""
            notes.append(f"categories as 0/1 columns{capped}")
        if blanks:
            notes.append(f"{blanks:,} blanks filled with the median or mode")
        return notes
