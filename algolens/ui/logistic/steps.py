"""Playing the solver: on the boundary, and over the contours of the loss."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from algolens.experiment.plane import Plane
from algolens.figures import escape
from algolens.figures.boundary import Overlay
from algolens.figures.linear import positions_of_run, zero_line
from algolens.figures.logistic import plots, words, working
from algolens.figures.notation import subscript
from algolens.figures.palette import ACCENT
from algolens.figures.points import Points
from algolens.ui.boundary import boundary, plotted_columns
from algolens.ui.layout import picture_and_working, show_working
from algolens.ui.machines import headline_and_choice, machine_names
from algolens.ui.page import ModelPage
from algolens.ui.player import player
from algolens.ui.plot import plot
from algolens.ui.step_table import step_table
from algos import LogisticRegression
from algos.logistic.run import LogisticRun, Path, Update


@dataclass(frozen=True)
class Descent:
    """The one vector of weights that the page follows."""

    page: ModelPage[LogisticRegression]
    vector: int

    @classmethod
    def chosen(cls, page: ModelPage[LogisticRegression]) -> Descent:
        """Draws the headline, with the choice of a class or a machine if there is one to make."""
        model = page.model
        names = machine_names(page, model.machines_) if model.machines_ else page.look.names
        label = "Machine shown" if model.machines_ else "Weights shown"
        return cls(page, headline_and_choice(page, names, lambda at: words.headline(model, cls(page, at).at), label))

    @property
    def at(self) -> int:
        return words.run_of(self.page.model, self.vector)[0]

    @property
    def place(self) -> int:
        return words.run_of(self.page.model, self.vector)[1]

    @property
    def run(self) -> LogisticRun:
        return self.page.model.runs_[self.at]

    def play(self) -> None:
        self._player(self._on_boundary, "step")

    def show_loss(self) -> None:
        self._player(self._on_contours, "walk")

    def show_weights(self) -> None:
        st.markdown(words.weights_table(self.page.fit, self.vector))

    def show_steps(self) -> None:
        step_table(self.run.trace.n_steps, partial(words.steps_frame, self.page.fit, self.vector))

    def _player(self, draw: Callable[[int], None], name: str) -> None:
        player(draw, self.run.trace.n_steps, (self.page.problem.key, self.page.fit.plan.key, self.at), name=name)

    def _on_boundary(self, step: int) -> None:
        page, run = self.page, self.run
        update = run.update(step) if step else None
        shown = page.fit if step == run.trace.n_steps else page.fit.showing(page.model.at_step(step, self.at))
        picture, beside = picture_and_working(0.53)
        with picture:
            boundary(page, partial(self._overlay, update), fit=shown, height=400)
        with beside:
            if update:
                columns = plotted_columns(page)
                name = page.fit.inputs.names[columns[0]]
                show_working(
                    working.gradient_working(run, update, self.place, columns[0], name),
                    working.update_working(run, update, self.place, columns),
                )
            else:
                show_working(*working.start_working(run))
            path = self._path()
            plot(plots.loss_curve(path, step, update.loss_after if update else path.losses[0]), "Loss curve", 150)

    def _overlay(self, update: Update | None, plane: Plane, points: Points) -> Overlay:
        fit = self.page.fit
        if update is None:
            return Overlay()
        rows = update.rows
        if working.rings_only_some(self.run, update):
            rows = rows[update.strongest(self.place, working.MOST_RINGS)]
        traces = [points.rings(positions_of_run(fit, self.at)[rows])]
        if fit.model.scheme in ("ovr", "ovo"):
            traces.append(zero_line(fit, plane, update.after[0], ACCENT, width=3))
        return Overlay(traces)

    def _on_contours(self, step: int) -> None:
        page, run, path = self.page, self.run, self._path()
        names, weights = page.fit.inputs.names, run.weights_at(step)
        pair = [*plotted_columns(page), -1][:2]
        titles = [f"w{subscript(j + 1)}: {escape.shorten(names[j])}" if j >= 0 else "bias b" for j in pair]
        picture, beside = picture_and_working(0.48)
        with picture:
            key = "contours", self.vector, *pair
            contours = page.kept(key, lambda: plots.contour_lines(run.surface(self.place, *pair)), "Mapping the loss")
            route, here = path.weights[:, self.place, pair], weights[self.place, pair]
            plot(plots.descent_path(contours, path, route, step, here, titles), "Path over the loss contours", 420)
            if weights.size > 2:
                st.caption("The contours hold the other weights where the run ended. Axes, above, chooses these two.")
        with beside:
            lines = working.loss_working(run.loss(weights), page.model.C)
            if page.model.solver == "newton" and step and len(weights) == 1:
                lines.append(working.hessian_working(run, run.update(step)))
            show_working(*lines)

    def _path(self) -> Path:
        return self.page.kept(("path", self.at), lambda: self.run.path, "Tracing the loss")
