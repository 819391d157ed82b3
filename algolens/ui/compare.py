"""The panels of the Compare page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from algolens.experiment.catalogue import MODELS
from algolens.experiment.comparison import Comparison, compare, disputed_regions
from algolens.experiment.fit import Fit, Plan
from algolens.experiment.folds import Failure
from algolens.experiment.plane import Plane
from algolens.experiment.problem import Problem
from algolens.experiment.regions import Regions
from algolens.figures import comparison as figures
from algolens.figures import escape
from algolens.figures.boundary import boundary_figure, thumbnail
from algolens.figures.numbers import counted, percent, significant
from algolens.figures.points import THUMBNAIL_POINTS
from algolens.figures.summary import plane_caption
from algolens.figures.validation import Measure
from algolens.ui import controls
from algolens.ui.boundary import axes_menu, current_plane
from algolens.ui.judging import choose_folds, choose_positive, show_table
from algolens.ui.layout import lower_tabs, picture_and_working, plain_errors, show_working
from algolens.ui.page import read_scale
from algolens.ui.pins import MOST_PINS, Pin, names_of, pinned, unpin
from algolens.ui.plot import plot
from algolens.ui.waiting import kept, visitor_memo
from algos import FitError
from algos.work import in_turn

ACROSS = 4
CELLS = 120
MOST_LISTED_ROWS = 500
MOST_MODELS = len(MODELS) + MOST_PINS
TRIES = {
    "Straight lines against curves": "data=circles",
    "ID3, C4.5 and CART": "data=credit&usual=false&pins=tree:algorithm=id3,tree:algorithm=c4.5,tree",
    "Tree, bagging and forest": "data=breast_cancer&usual=false&pins=tree,forest:max_features=none,forest",
}


def choose_models(problem: Problem) -> dict[str, Plan]:
    """The sidebar's list of models, by name. In a regression, those that can predict a number."""
    if problem.is_regression or problem.question.cut:
        controls.toggle("classify", "Treat the target as classes", help="Only trees and forests predict a number.")
    entries = [entry for entry in MODELS.values() if entry.regressor or not problem.is_regression]
    pins = [pin for pin in pinned() if pin.entry in entries]
    about = "Each with the settings that its page opens with. Turn this off to see only the pinned ones."
    with_usual = not pins or controls.toggle("usual", "Include the usual models", True, help=about)
    usual = [Pin.of(Plan(entry, entry.opening_model(problem), read_scale(problem))) for entry in entries if with_usual]
    plans = {plan.key: plan for plan in (pin.plan(problem) for pin in [*usual, *pins])}
    names = dict(zip(plans, names_of(list(plans.values()), problem), strict=True))
    for pin in pins:
        label = names[pin.plan(problem).key]
        st.button(label, f"unpin {pin.token}", "Unpin", unpin, (pin,), icon=":material/close:", type="tertiary")
    if not pins:
        st.caption("To compare settings, press “Pin to compare” on any model's page.")
    return {names[key]: plan for key, plan in plans.items()}


@dataclass(frozen=True)
class Gallery:
    """The models as their own pages fit them, on all the training rows, and their answers over one plane."""

    problem: Problem
    plane: Plane
    fits: dict[str, Fit[Any]]
    failures: dict[str, str]

    @classmethod
    def of(cls, problem: Problem, plans: Mapping[str, Plan]) -> Gallery:
        plane, by_model = current_plane(problem), visitor_memo("compared fits", MOST_MODELS)

        def drawn(plan: Plan) -> Fit[Any] | Failure:
            try:
                fit = by_model((problem.key, plan.key), lambda: plan.fit(problem))
            except FitError as error:
                return Failure(str(error))
            _ = fit.predicted, Regions.of(fit, plane, CELLS).edges  # Here they have the progress bar.
            return fit

        key = problem.key, plane.key, *(plan.key for plan in plans.values())
        results = kept(
            visitor_memo("gallery", 1), key, lambda: in_turn(drawn, list(plans.values())), "Fitting each model"
        )
        named = dict(zip(plans, results, strict=True))
        fits = {name: fit for name, fit in named.items() if isinstance(fit, Fit)}
        return cls(
            problem, plane, fits, {name: each.reason for name, each in named.items() if isinstance(each, Failure)}
        )

    @property
    def disputed(self) -> Any:
        return disputed_regions([Regions.of(fit, self.plane, CELLS) for fit in self.fits.values()])


def first_screen(gallery: Gallery, plans: Mapping[str, Plan], settings: DeltaGenerator) -> Comparison | None:
    """The pictures come at once. Cross-validation takes longer, and then fills in the verdict and the scores."""
    verdict, folds, comparison = st.container(), None, None
    # A table too small for folds still has boundaries to show.
    with verdict, plain_errors(), settings:
        folds = choose_folds(gallery.problem, many_models=True)
    memo, by_model = visitor_memo("comparison", 1), visitor_memo("compared models", MOST_MODELS)
    key = folds and folds.key, *((name, plan.key) for name, plan in plans.items())
    titles = _boundaries(gallery, memo.peek(key))
    if folds:
        with verdict, plain_errors():
            comparison = kept(memo, key, lambda: compare(folds, plans, by_model), "Cross-validating each model")
            st.markdown(figures.headline(comparison))
    for name, title in titles.items():
        title.markdown(_title(name, comparison))
    for name, reason in ({**comparison.failures, **gallery.failures} if comparison else gallery.failures).items():
        st.markdown(f"{name} has no score: {escape.markdown(reason)}")
    return comparison


def _title(name: str, comparison: Comparison | None) -> str:
    if comparison and (entrant := next((each for each in comparison.entrants if each.name == name), None)):
        return f"**{name}** &nbsp;{Measure.of(comparison.folds.problem).text(entrant.validation.mean)}"
    return f"**{name}**"


def _boundaries(gallery: Gallery, comparison: Comparison | None) -> dict[str, DeltaGenerator]:
    """Draw the pictures, and return the place of each one's title."""
    problem, plane, titles = gallery.problem, gallery.plane, {}
    drawings = {name: boundary_figure(fit, plane, None, CELLS, THUMBNAIL_POINTS) for name, fit in gallery.fits.items()}
    # It has a tab of its own, so here it only fills a gap in the last line.
    if len(drawings) > 1 and len(drawings) % ACROSS:
        drawings["Where they disagree"] = figures.disagreement_figure(
            problem, plane, gallery.disputed, most_points=THUMBNAIL_POINTS
        )
    across = min(len(drawings), ACROSS) or 1
    height = 215 if len(drawings) > ACROSS else 300
    for place, (name, drawing) in enumerate(drawings.items()):
        if place % across == 0:
            columns = st.columns(across, vertical_alignment="bottom")
        with columns[place % across]:
            titles[name] = st.markdown(_title(name, comparison))
            plot(thumbnail(drawing), f"Boundary: {name}", height, still=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{figures.gallery_key(problem, plane)} {plane_caption(problem, plane, THUMBNAIL_POINTS)}")
        axes_menu(problem, plane)
    return titles


def comparison_tabs(comparison: Comparison, gallery: Gallery) -> None:
    curves = {} if gallery.problem.is_regression else {"ROC curves": lambda: _curves(comparison)}
    disputes = {"Disagreement": lambda: _disagreement(comparison, gallery)} if len(gallery.fits) > 1 else {}
    lower_tabs({"Scores": lambda: _scores(comparison, gallery), **curves, **disputes})


def _scores(comparison: Comparison, gallery: Gallery) -> None:
    test = gallery.problem.test
    show_table(
        figures.score_table(comparison, {name: fit.score(test) for name, fit in gallery.fits.items() if len(test)})
    )
    st.caption(figures.table_note(comparison, gallery.fits))
    picture, working = picture_and_working()
    with picture:
        plot(figures.spread_figure(comparison), "Scores on each fold", max(260, 100 + 38 * len(comparison.entrants)))
    rivals = comparison.ranked[1:]
    if not rivals:
        return
    with working:
        rival = controls.pick(
            "rival",
            f"Is it really worse than {comparison.best.name}?",
            rivals,
            rivals[0],
            text=lambda each: each.name,
            token=lambda each: str(comparison.entrants.index(each)),
            help="Within the noise means that these rows cannot tell the two apart, not that they are equally good.",
        )
        show_working(*figures.gap_working(comparison, rival))


def _curves(comparison: Comparison) -> None:
    kinds = {"roc": "ROC", "precision": "Precision-recall"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        positive = choose_positive(comparison.folds.problem)
        kind: Any = controls.pick("curve", "Curve", list(kinds), "roc", text=kinds.__getitem__, kind="buttons")
    plot(figures.overlaid_curves(comparison, positive, kind), "Curves of every model", 430)
    st.caption("Each row is scored by the fold that held it out. The dotted grey line shows guessing.")


def _disagreement(comparison: Comparison, gallery: Gallery) -> None:
    problem, amounts, disputed = gallery.problem, gallery.disputed, comparison.disputed
    if problem.is_regression:
        st.markdown(f"The stronger the shading, the further apart the predictions, up to {significant(amounts.max())}.")
        ringed = None
    else:
        st.markdown(
            f"The models disagree on **{len(disputed):,}** of {counted(len(comparison.folds.rows), 'held-out row')}, "
            f"and over {percent((amounts > 0).mean(), 0)} of this picture. "
            "The stronger the shading, the more of them dissent."
        )
        ringed = comparison.folds.rows[disputed]
    plot(figures.disagreement_figure(problem, gallery.plane, amounts, ringed), "Disagreement", 400)
    if len(disputed):
        st.dataframe(figures.disputed_table(comparison, MOST_LISTED_ROWS), hide_index=True, placeholder="")
        listed = f"The first {MOST_LISTED_ROWS} are listed." if len(disputed) > MOST_LISTED_ROWS else ""
        st.caption(f"Each model's answer while the row was held out, the most divisive rows first. {listed}")
