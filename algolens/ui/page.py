"""What every model page opens with: the sidebar, the fit, and the sentence and scores at the top."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import streamlit as st

from algolens.data.preprocessing import is_numeric
from algolens.data.table import DataError
from algolens.experiment.catalogue import MODELS, Entry
from algolens.experiment.fit import Fit, Plan
from algolens.experiment.memo import Memo
from algolens.experiment.problem import Problem
from algolens.figures.palette import ClassLook
from algolens.figures.summary import score_line
from algolens.ui import controls, link
from algolens.ui.boundary import bare_canvas
from algolens.ui.layout import folded, heading, picture_and_working, show_error
from algolens.ui.pins import pin_button
from algolens.ui.question import choose_problem
from algolens.ui.row import Row, selected_row
from algolens.ui.source import choose_dataset
from algolens.ui.waiting import kept, visitor_memo
from algos import FitError
from algos.arrays import Floats
from algos.settings import settings_of


class NothingToShow(Exception):
    """The page has said why it has no model, and ends there."""


@dataclass(frozen=True, eq=False)
class ModelPage[Model]:
    fit: Fit[Model]
    before_edit: Fit[Model] | None
    """The fit before the latest what-if edit, if that is what just changed."""

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def problem(self) -> Problem:
        return self.fit.problem

    @cached_property
    def look(self) -> ClassLook:
        return ClassLook.of(self.problem)

    @cached_property
    def row(self) -> Row:
        return selected_row(self.problem)

    @cached_property
    def encoded_row(self) -> Floats:
        """The selected row as the model sees it, one-dimensional."""
        inputs, position = self.fit.inputs, self.row.position
        return inputs.encode(self.row.frame)[0] if position is None else inputs.encoded[position]

    def headline(self, sentence: str) -> None:
        """One plain sentence on this fit, in Markdown; then its scores and what was done to the data."""
        st.markdown(sentence)
        st.markdown(score_line(self.fit, self.before_edit))

    def kept[Value](self, key: Hashable, compute: Callable[[], Value], doing: str = "Working") -> Value:
        """Something costly about this fit: computed once, with progress."""
        return kept(self.fit.memo, key, compute, doing)


def open_model_page(path: str, adjust: Callable[[Plan, Problem], Plan] | None = None) -> ModelPage[Any]:
    """`adjust` changes the plan in ways that no widget covers."""
    entry = MODELS[path]
    heading(entry.title, entry.tries)
    problem = choose_problem(choose_dataset(entry.opens_on), regression=entry.regressor is not None)
    plan = _choose_plan(entry, problem)
    plan = adjust(plan, problem) if adjust else plan
    fits = visitor_memo("fits", 4 if problem.X.size < 200_000 else 2)
    try:
        fit = kept(fits, (problem.key, plan.key), lambda: _fit_and_score(plan, problem), "Fitting")
    except (DataError, FitError) as error:
        show_error(error)
        with picture_and_working()[0]:
            bare_canvas(problem)
        raise NothingToShow from None
    return ModelPage(fit, _before_edit(fits, fit))


def apply_settings(**settings: Any) -> None:
    """From a callback: change this page's model."""
    for name, value in settings.items():
        link.put(name, link.text_of(value))
    _leave_fit()


def read_scale(problem: Problem) -> bool:
    return controls.read_flag("scale", not problem.dataset.opens_unscaled)


def _choose_plan(entry: Entry, problem: Problem) -> Plan:
    model = controls.read_settings(entry.estimator_for(problem), entry.opening(problem))
    scale = read_scale(problem)
    can_scale = entry.scales and any(is_numeric(column) for _, column in problem.X.items())

    def other_settings() -> None:
        controls.setting_widgets(model, main=False, then=_leave_fit)
        if can_scale:
            about = "Gives each number mean 0 and spread 1 on the training rows. Turn it off to match a textbook."
            controls.toggle("scale", "Standardise numbers", scale, _leave_fit, help=about)

    with st.sidebar, st.container(key="settings"):
        controls.setting_widgets(model, main=True, then=_leave_fit)
        if can_scale or not all(setting.main for setting in settings_of(model).values()):
            folded("More settings", other_settings)
        pin_button(Plan(entry, model, scale))
    return Plan(entry, model, scale)


def _fit_and_score(plan: Plan, problem: Problem) -> Fit[Any]:
    fit = plan.fit(problem)
    _ = fit.predicted  # Here it has the progress bar.
    return fit


def _before_edit(fits: Memo, fit: Fit[Any]) -> Fit[Any] | None:
    question = fit.problem.question
    if not (edits := json.loads(question.edits)):
        return None
    return fits.peek(((fit.problem.dataset.key, replace(question, edits=json.dumps(edits[:-1]))), fit.plan.key))


def _leave_fit() -> None:
    link.forget(link.ABOUT_THE_FIT)
