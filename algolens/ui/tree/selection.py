"""The selected node, and which of its splits is open. Both live in the link."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algolens.experiment.fit import Fit
from algolens.experiment.memo import Memo
from algolens.ui import link
from algolens.ui.waiting import kept
from algos.tree.records import Candidate, Explanation, Subset, ThresholdScan


@dataclass(frozen=True, eq=False)
class OpenSplit:
    """One feature at one node, and one of the ways to split on it."""

    fit: Fit[Any]
    found: Explanation
    usual: Candidate
    """The tree's own split if it is on this feature, or else the feature's best."""
    position: int | None = None
    """Which of the feature's thresholds or subsets is open instead."""

    @classmethod
    def from_link(cls, fit: Fit[Any], found: Explanation) -> OpenSplit | None:
        """None where there is nothing to split, as at a pure node."""
        offered = {split.column: split for split in (*found.candidates, found.chosen) if split}

        def parse(text: str) -> OpenSplit:
            node, column, *position = map(int, text.split("."))
            if node != found.node:
                raise ValueError(text)
            opened = cls(fit, found, offered[column])
            return cls(fit, found, opened.usual, range(len(opened.choices))[position[0]]) if position else opened

        first = found.chosen or next(iter(found.candidates), None)
        return link.read("split", parse, cls(fit, found, first) if first else None)

    @cached_property
    def scan(self) -> ThresholdScan | None:
        """None unless the feature is a number with a threshold to try."""
        model, place = self.fit.model, (self.found.node, self.usual.column)
        if model.schema_.levels[self.usual.column] is not None:
            return None
        scan = _by_node(self.fit)(("scan", place), lambda: model.thresholds(*place))
        return scan if np.isfinite(scan.thresholds).any() else None

    @cached_property
    def subsets(self) -> tuple[Subset, ...]:
        place = self.found.node, self.usual.column
        return _by_node(self.fit)(("subsets", place), lambda: self.fit.model.subsets(*place))

    @cached_property
    def choices(self) -> list[float]:
        """The feature's thresholds or subsets, as the model names them."""
        return self.scan.thresholds.tolist() if self.scan else [subset.choice for subset in self.subsets]

    @cached_property
    def usual_position(self) -> int | None:
        if self.scan:
            return None if self.usual.threshold is None else self.nearest(self.usual.threshold)
        sides = {branch.condition for branch in self.usual.branches}
        return next((at for at, subset in enumerate(self.subsets) if subset.branches[0].condition in sides), None)

    @property
    def open_position(self) -> int | None:
        return self.usual_position if self.position is None else self.position

    @cached_property
    def split(self) -> Candidate:
        if self.position is None or self.position == self.usual_position:
            return self.usual
        return self.fit.model.candidate(self.found.node, self.usual.column, self.choices[self.position])

    def nearest(self, threshold: float) -> int:
        return int(np.argmin(np.abs(np.subtract(self.choices, threshold))))

    def open_feature(self, column: int) -> None:
        link.put("split", f"{self.found.node}.{column}")

    def open_at(self, position: int) -> None:
        link.put("split", f"{self.found.node}.{self.usual.column}.{position}")


def read_node(fit: Fit[Any], name: str = "node", default: int = 0) -> int:
    def parse(text: str) -> int:
        if int(text) < 0 or not fit.model.tree_.live[int(text)]:
            raise ValueError(text)
        return int(text)

    return link.read(name, parse, default)


def select_node(node: int) -> None:
    link.put("node", str(node) if node else None)
    link.put("split", None)


def explanation(fit: Fit[Any], node: int) -> Explanation:
    return kept(_by_node(fit), ("explain", node), lambda: fit.model.explain(node), "Scoring the node's splits")


def _by_node(fit: Fit[Any]) -> Memo:
    # A store of their own, so that walking the tree pushes nothing costly out of the fit's.
    return fit.memo("by node", lambda: Memo(16))
