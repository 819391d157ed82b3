"""Names, sentences and tables about a logistic regression. All are Markdown unless they say otherwise."""

from collections import Counter

import numpy as np
import pandas as pd

from algolens.experiment.fit import Fit
from algolens.figures import escape
from algolens.figures.linear import about_the_others, is_scaled, largest
from algolens.figures.machines import class_name
from algolens.figures.notation import table
from algolens.figures.numbers import counted, significant
from algolens.figures.palette import ClassLook
from algos import LogisticRegression
from algos.logistic.model import SOLVERS
from algos.logistic.run import LogisticRun
from algos.replay import Ending

POWERS = ["", "", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸"]


def run_of(model: LogisticRegression, vector: int) -> tuple[int, int]:
    """Which run learns a vector of weights, and its place in that run."""
    return (vector, 0) if model.machines_ else (0, vector)


def own_class(model: LogisticRegression, vector: int) -> int:
    return model.machines_.tasks[vector].positive if model.machines_ else vector


def term_names(fit: Fit[LogisticRegression]) -> list[str]:
    """Not yet escaped."""
    names = fit.inputs.names
    return [
        " × ".join(names[column] + POWERS[power] for column, power in Counter(term).items())
        for term in fit.model.monomials_
    ]


def headline(model: LogisticRegression, at: int) -> str:
    return _ending(model, model.runs_[at]) + about_the_others([run.ending for run in model.runs_], at)


def _ending(model: LogisticRegression, run: LogisticRun) -> str:
    solver = SOLVERS[model.solver].removesuffix(" (fastest)")
    solver, steps = solver[0].upper() + solver[1:], counted(run.trace.n_steps, "step")
    start, end = (significant(state.loss[0], 5) for state in (run.trace.checkpoints[0], run.trace.final))
    change = f"the loss went from {start} to {end}"
    if run.ending == Ending.DIVERGED and run.plan:
        how = "blew up" if run.trace.ending == Ending.DIVERGED else "bounces instead of settling"
        return (
            f":red[**Diverged: the learning rate {significant(run.plan.rate)} is too high.**] "
            f"The loss {how}, from {start} to {end} in {steps}. A rate of {significant(run.safe_rate)} is safe."
        )
    if run.ending == Ending.NO_OPTIMUM:
        return (
            ":orange[**No best weights exist: the data is separable and there is no penalty.**] Some rows are cut off "
            f"perfectly, so larger weights always lower the loss ({end} after {steps}). Choose a finite C."
        )
    if run.ending == Ending.CONVERGED and not run.trace.n_steps:
        return (
            f"{solver} **converged** without a step: the loss is already flat at w = 0, so these terms do not tell the "
            "classes apart. A higher polynomial degree may."
        )
    if run.ending == Ending.CONVERGED:
        return f"{solver} **converged** in {steps}: {change}."
    jitters = run.plan and run.plan.batch < len(run.problem.y)
    why = "Each step sees only some rows, so it hovers rather than stops." if jitters else "L-BFGS needs fewer steps."
    return f"{solver} **hit the cap** after {steps}, not converged: {change}. {why if run.plan else ''}"


def weights_table(fit: Fit[LogisticRegression], vector: int) -> str:
    """The weights as odds ratios, with a sentence that reads the largest."""
    model, look, names, steps = fit.model, ClassLook.of(fit.problem), term_names(fit), fit.inputs.preprocessor
    columns = {"Weight w": model.coef_[vector], "Odds ratio": model.odds_ratios(vector)}
    biases = [significant(model.intercept_[vector]), ""]
    if steps and is_scaled(fit) and model.degree == 1:
        weights, bias = steps.in_file_units(model.coef_[vector], model.intercept_[vector])
        columns |= {
            "w in the file's units": weights,
            "Odds ratio per unit": model.odds_ratios(vector, 1 / steps.spreads),
        }
        biases += [significant(bias), ""]
    listed = largest(model.coef_[vector])
    rows = [
        [f"$w_{{{j + 1}}}$", escape.markdown(names[j]), *(_printed(column[j]) for column in columns.values())]
        for j in listed
    ]
    if len(listed) < len(names):
        rows.append(["", f"and {len(names) - len(listed):,} smaller ones, in the Steps download"])
    top = int(np.abs(model.coef_[vector]).argmax())
    sides = f"{class_name(own_class(model, vector), look)} against {class_name(model.rival(vector), look)}"
    ratio = "$e^w$" if model.machines_ else "$e^{w - w'}$, where $w'$ is the other class's weight"
    added = "one standard deviation" if steps and model.degree == 1 and steps.spreads[top] != 1 else "1"
    unit = " Terms are built from standardised numbers." if is_scaled(fit) and model.degree > 1 else ""
    sentence = (
        f"With the other terms held, adding {added} to {escape.markdown(names[top])} multiplies the odds of {sides} "
        f"by **{_printed(columns['Odds ratio'][top])}**. An odds ratio is {ratio}.{unit}"
    )
    return f"{sentence}\n\n{table(['Symbol', 'Term', *columns], [*rows, ['$b$', 'bias', *biases]], left=2)}"


def _printed(value: float) -> str:
    """Raising e to a large weight magnifies the solver's tolerance, so a large ratio's later digits mean nothing."""
    return significant(value if abs(value) < 1e4 else float(f"{value:.4g}"), 5)


def steps_frame(fit: Fit[LogisticRegression], vector: int, start: int, stop: int) -> pd.DataFrame:
    """The weights after each step."""
    at, place = run_of(fit.model, vector)
    run = fit.model.runs_[at]
    parts = np.array_split(np.arange(start, stop), min(run.problem.n_vectors, stop - start))
    width = run.problem.shape[1]
    wanted = [0, 1, 1 + (place + 1) * width, *range(2 + place * width, 1 + (place + 1) * width)]
    # In parts, since the log holds every class's weights and only one's are wanted.
    log = np.concatenate([run.trace.log(part[0], part[-1] + 1)[:, wanted] for part in parts])
    loss = "Loss at last epoch" if run.plan and run.plan.batch < len(run.problem.y) else "Loss"
    frame = pd.DataFrame(log, columns=["Rate", loss, "b", *(f"w: {name}" for name in term_names(fit))])
    frame.insert(0, "Step", np.arange(start + 1, stop + 1))
    return frame
