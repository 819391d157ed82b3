"""What the naive Bayes panels share."""

from collections.abc import Sequence

import streamlit as st

from algolens.figures.bayes.words import Names
from algolens.ui import controls
from algolens.ui.page import ModelPage
from algos import NaiveBayes
from algos.bayes.posterior import Posterior, explain
from algos.bayes.tables import separations

type Page = ModelPage[NaiveBayes]


def names_of(page: Page) -> Names:
    return Names(page.model.schema_, page.look)


def posterior_of(page: Page) -> Posterior:
    return page.fit.memo(("posterior", page.encoded_row.tobytes()), lambda: explain(page.model, page.encoded_row))


def likeliest(posterior: Posterior, count: int) -> list[int]:
    """The classes that a table has room for, in their usual order."""
    return sorted(posterior.ranking[:count])


def choose_class(page: Page, default: int) -> int:
    names = page.look.names
    return controls.pick("class", "Class", range(len(names)), default, **controls.named_buttons(names))


def choose_feature(page: Page, name: str, columns: Sequence[int]) -> int:
    """It opens on the one that tells the classes apart best."""
    features, token = page.model.schema_.names, page.problem.dataset.token
    best = max(columns, key=separations(page.model).__getitem__)
    return controls.pick(name, "Feature", columns, best, text=features.__getitem__, token=lambda j: token(features[j]))


def note(text: str) -> None:
    if text:
        st.caption(text)
