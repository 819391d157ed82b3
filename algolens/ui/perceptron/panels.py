"""Playing one perceptron's updates, and the views beneath."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from algolens.figures.linear import every_line, terms_table, units_note
from algolens.figures.notation import weighted_sum
from algolens.figures.numbers import counted
from algolens.figures.perceptron import plots, words, working
from algolens.ui.boundary import boundary, plotted_columns
from algolens.ui.layout import picture_and_working, show_working
from algolens.ui.machines import headline_and_choice, machine_names, show_ballot
from algolens.ui.page import ModelPage
from algolens.ui.player import player
from algolens.ui.plot import plot
from algolens.ui.step_table import step_table
from algos import Perceptron
from algos.perceptron.run import PerceptronRun
from algos.perceptron.separation import Separable


@dataclass(frozen=True)
class Machine:
    """The one two-class perceptron that the page follows."""

    page: ModelPage[Perceptron]
    at: int

    @classmethod
    def chosen(cls, page: ModelPage[Perceptron]) -> Machine:
        """Draws the headline, with the choice of a machine if there are several."""

        def sentence(at: int) -> str:
            return page.kept(("headline", at), lambda: words.headline(page.fit, at), "Looking for a separating line")

        return cls(page, headline_and_choice(page, machine_names(page, page.model.machines_), sentence))

    @property
    def run(self) -> PerceptronRun:
        return self.page.model.runs_[self.at]

    def play(self) -> None:
        identity = self.page.problem.key, self.page.fit.plan.key, self.at
        player(self._show_update, self.run.trace.n_steps, identity, unit="Update")

    def _show_update(self, step: int) -> None:
        page, run, dual = self.page, self.run, self.page.model.form == "dual"
        update = run.update(step) if step else None
        shown = page.fit if step == run.trace.n_steps else page.fit.showing(page.model.at_step(step, self.at))
        picture, beside = picture_and_working(0.53)
        with picture:
            boundary(page, partial(plots.update_overlay, page.fit, self.at, update), fit=shown, height=420)
        with beside:
            write_out = working.dual_working if dual else partial(working.primal_working, plotted=plotted_columns(page))
            numbers = words.row_numbers(page.fit, self.at)
            show_working(*(write_out(run, update, numbers) if update else working.start_working(dual)))
            plot(plots.mistakes_chart(run.mistakes, update.epoch if update else 0), "Mistakes in each epoch", 130)
            if page.model.pocket and update:
                pocket, every = run.pocket_at(step), run.problem.pocket_every
                st.caption(
                    f"This line makes {counted(run.errors(update.after), 'mistake')}. The shading is the pocket's, "
                    f"from update {pocket.step:,}, with {pocket.errors:,}."
                    + (f" One update in {every:,} is tried for it." if every > 1 else "")
                )

    def show_updates(self) -> None:
        st.markdown(words.line_in_file_units(self.page.fit, self.at))
        step_table(self.run.trace.n_steps, partial(words.steps_frame, self.page.fit, self.at))

    def show_dual(self) -> None:
        last = self.run.trace.n_steps
        left, right = picture_and_working(0.6)
        left.markdown(words.gram_table(self.page.fit, self.at, last))
        with right:
            show_working(*working.weights_from_alphas(self.run, last))
            if self.page.model.pocket:
                st.caption("These are the last weights, not the pocket's.")

    def show_convergence(self) -> None:
        page, found = self.page, self.page.kept(("separation", self.at), lambda: self.run.separation)
        if found is None:
            st.info("There are too many columns, or their sizes differ too much, to find the widest margin here.")
            return
        picture, beside = picture_and_working(0.53)
        with picture:
            boundary(page, partial(plots.proof_overlay, page.fit, self.at, found), name="Separation", tools=False)
        with beside:
            if isinstance(found, Separable):
                st.markdown("A line separates these rows, so the run must end, whatever their order and the rate.")
                show_working(*working.novikoff_working(self.run, found))
            else:
                st.markdown(words.why_it_never_ends(page.fit, self.at, found))

    def show_votes(self) -> None:
        page = self.page
        picture, beside = picture_and_working(0.53)
        with picture:
            boundary(page, lambda plane, _: every_line(page.fit, plane), name="Every machine's line", tools=False)
        with beside:
            st.markdown(f"## The machines on {page.row.label}")
            self._ballot()
            st.caption("Each dashed line is one machine's, in the colours of its classes.")

    def explain_row(self) -> None:
        page = self.page
        score, (positive, negative) = page.model.weighted_sum(page.encoded_row, self.at), words.sides(page.fit, self.at)
        left, right = picture_and_working(0.5)
        with left:
            show_working(weighted_sum(f"Score of {positive} against {negative}", score))
            if len(page.model.runs_) > 1:
                self._ballot()
            elif score.total > 0:
                st.markdown(f"It is positive, so the prediction is {positive}.")
            else:
                st.markdown(f"It is not positive, so the prediction is {negative}.")
        with right:
            st.markdown(terms_table(score, page.fit.inputs.names))
            st.caption(units_note(page.fit))

    def _ballot(self) -> None:
        model = self.page.model
        show_ballot(self.page, model.machines_, model.decide(self.page.encoded_row[None])[0])
