"""The tree and the row that the forest's views are about."""

from functools import cached_property
from typing import Any

import numpy as np
import streamlit as st

from algolens.experiment.fit import Fit
from algolens.experiment.memo import Memo
from algolens.ui import controls, link
from algolens.ui.page import ModelPage
from algolens.ui.row import Row, selected_row, table_row
from algolens.ui.waiting import kept
from algos.arrays import Floats
from algos.forest.models import Forest
from algos.forest.oob import Verdicts, oob_verdicts
from algos.forest.poll import Poll, poll

type ForestPage = ModelPage[Forest]


class OnClosestVote(ModelPage[Forest]):
    """Until the user picks a row, the one with the closest OOB vote: a unanimous election shows nothing."""

    @cached_property
    def row(self) -> Row:
        is_chosen = any(link.get(name) for name in ("row", "typed", "through"))
        if is_chosen or self.problem.is_regression or not len(verdicts(self).rows):
            return selected_row(self.problem)
        return table_row(self.problem, self.fit.memo("closest vote", self._closest))

    def _closest(self) -> int:
        """A row with a blank may have no place in the picture, so a complete one is preferred."""
        rows = verdicts(self).hardest_first
        has_blank = np.isnan(self.model.X_[rows]).any(axis=1)
        return int(self.fit.train[rows[has_blank.argmin()]])


def picked_tree(page: ForestPage) -> int | None:
    """The position of the tree that the user picked, if any. Links and screens count trees from 1."""
    number = link.whole_number("tree", range(1, page.model.n_estimators + 1), 0)
    return number - 1 if number else None


def pick_tree(number: int) -> None:
    """From a callback."""
    link.put("tree", str(number))
    link.put("node", None)


def tree_chooser(page: ForestPage) -> None:
    tree, n_trees = picked_tree(page) or 0, page.model.n_estimators
    st.number_input("Tree", 1, n_trees, tree + 1, width=160, **controls.bind("tree", tree + 1, pick_tree, n_trees))


def block_around(position: int, size: int, total: int) -> range:
    """The page of `size` items on which a position lies. The last page is full too."""
    start = max(0, min(position - position % size, total - size))
    return range(start, min(start + size, total))


def tree_fit(page: ForestPage, tree: int) -> Fit[Any]:
    """The page's experiment seen through one tree, which can explain itself."""
    return page.kept(("tree", tree), lambda: page.fit.showing(page.model.tree(tree)), "Opening the tree")


def training_row(page: ForestPage) -> int | None:
    """The selected row's place among the training rows, if it is one."""
    found = np.flatnonzero(page.fit.train == page.row.position)
    return int(found[0]) if len(found) else None


def selected_poll(page: ForestPage) -> Poll:
    return _poll(page, page.encoded_row, training_row(page))


def training_poll(page: ForestPage, row: int) -> Poll:
    return _poll(page, page.model.X_[row], row)


def _poll(page: ForestPage, encoded: Floats, row: int | None) -> Poll:
    # Polls have a store of their own, so that clicking through the rows pushes nothing costly out of the fit's.
    polls = page.fit.memo("polls", lambda: Memo(4))
    return kept(polls, (encoded.tobytes(), row), lambda: poll(page.model, encoded, row), "Asking the trees")


def verdicts(page: ForestPage) -> Verdicts:
    return page.fit.memo("verdicts", lambda: oob_verdicts(page.model))


def votes_softly(page: ForestPage) -> bool:
    return page.model.get_params().get("voting") == "soft"
