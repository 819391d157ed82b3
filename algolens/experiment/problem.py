"""What is to be learnt: rows, features, target and split."""

import json
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from algolens.data.edits import apply_edits
from algolens.data.limits import MAX_CLASSES
from algolens.data.phrases import counted
from algolens.data.preprocessing import as_floats
from algolens.data.roles import is_continuous
from algolens.data.table import DataError
from algolens.experiment.dataset import Dataset
from algolens.experiment.memo import Memo
from algolens.experiment.split import stratified_pick, usual_test_share
from algos.arrays import Flags, Floats, Ints, Labels
from algos.schema import encode_classes


@dataclass(frozen=True, kw_only=True)
class Question:
    """The user's choices about a dataset."""

    target: str
    features: tuple[str, ...]
    test_share: float
    seed: int = 0
    cut: int = 0
    """Cut a continuous target into this many classes of equal size; 0 leaves it as a regression target."""
    edits: str = "[]"
    """What-if edits, as JSON."""

    @classmethod
    def suggested(cls, dataset: Dataset, **changes: Any) -> Question:
        table = dataset.table
        share = usual_test_share(len(table.frame))
        return cls(**{"target": table.target, "features": tuple(table.features), "test_share": share, **changes})


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows are addressed by position in `frame`. Its index holds row ids, which survive edits; users see id + 1."""

    dataset: Dataset
    question: Question
    frame: pd.DataFrame
    """Every column of the edited table, for the rows that have a target."""
    y: Labels
    """Each row's class code, or its number in a regression."""
    classes: Labels
    """The sorted classes; empty in a regression. Each has at least one training row."""
    class_slots: Ints
    """Each class's place in the palette, which it keeps when another class is erased."""
    is_regression: bool
    is_test: Flags
    notes: tuple[str, ...]
    memo: Memo = field(default_factory=lambda: Memo(24), repr=False)

    @classmethod
    def pose(cls, dataset: Dataset, question: Question) -> Problem:
        original, target = dataset.table.frame, question.target
        if not question.features:
            raise DataError("Choose at least one feature to learn from.")
        edits = json.loads(question.edits)
        edited = apply_edits(original, edits)
        frame = edited[edited[target].notna()]
        notes = [f"{len(edited) - len(frame):,} without a target set aside"] if len(frame) < len(edited) else []
        notes += [counted(len(edits), "edit")] if edits else []
        before, after = original[target].dropna(), frame[target]
        continuous = is_continuous(before)
        if continuous and not question.cut:
            is_test = _held_out(frame, before, np.zeros(len(before), dtype=np.intp), question)
            none = np.array([], dtype=np.intp)
            return cls(dataset, question, frame, as_floats(after), none, none, True, is_test, tuple(notes))
        if continuous:
            edges = np.unique(np.quantile(as_floats(before), np.arange(1, question.cut) / question.cut, method="lower"))
            before, after = _cut(before, edges), _cut(after, edges)
            notes.append(f"target cut into {len(edges) + 1} classes")
        first_classes, strata = encode_classes(before)
        classes, y = encode_classes(after)
        if len(classes) > MAX_CLASSES:
            raise DataError(f"The target has {len(classes):,} different values; the limit is {MAX_CLASSES} classes.")
        is_test = _held_out(frame, before, strata, question)
        is_test &= np.bincount(y[~is_test], minlength=len(classes))[y] > 0
        slots = pd.Index(first_classes).append(pd.Index(classes)).unique().get_indexer(classes)
        return cls(dataset, question, frame, y, classes, slots, False, is_test, tuple(notes))

    @property
    def key(self) -> Hashable:
        return self.dataset.key, self.question

    @property
    def target(self) -> str:
        return self.question.target

    @property
    def features(self) -> list[str]:
        return list(self.question.features)

    @cached_property
    def X(self) -> pd.DataFrame:
        return self.frame[self.features]

    @cached_property
    def labels(self) -> Labels:
        """Each row's target as a model is given it."""
        return self.y if self.is_regression else self.classes[self.y]

    @cached_property
    def class_names(self) -> list[str]:
        return [str(label) for label in self.classes]

    @cached_property
    def strata(self) -> Ints:
        """What a split or a sample keeps in balance: the classes, if there are any."""
        return np.zeros(len(self.y), dtype=np.intp) if self.is_regression else self.y.astype(np.intp)

    @cached_property
    def train(self) -> Ints:
        return np.flatnonzero(~self.is_test)

    @cached_property
    def test(self) -> Ints:
        return np.flatnonzero(self.is_test)

    @cached_property
    def row_numbers(self) -> Ints:
        """What users call each row: its place in the file, from 1."""
        return self.frame.index.to_numpy() + 1


def _held_out(frame: pd.DataFrame, original_target: pd.Series, strata: Ints, question: Question) -> Flags:
    """The split is drawn on the unedited table, so an edit moves no other row. Added rows train."""
    return frame.index.isin(original_target.index[stratified_pick(strata, question.test_share, question.seed)])


def _cut(numbers: pd.Series, edges: Floats) -> pd.Series:
    ends = [f"{edge:.10g}" for edge in edges]
    ranges = [f"≤ {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"> {ends[-1]}"]
    # The leading number makes sorted order the natural order.
    names = np.array([f"{rank}: {text}" for rank, text in enumerate(ranges, 1)], dtype=object)
    return pd.Series(names[np.searchsorted(edges, as_floats(numbers))], index=numbers.index)
