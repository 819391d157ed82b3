"""The perceptron's formulas with the numbers in."""

from collections.abc import Sequence

import numpy as np

from algolens.figures.notation import entries, number, products, vector
from algolens.figures.numbers import counted
from algolens.figures.working import Working, factor, joined
from algos.arrays import Ints
from algos.linear import WeightedSum
from algos.perceptron.run import PerceptronRun, Update
from algos.perceptron.separation import Separable

MOST_TERMS = 3


def start_working(dual: bool) -> list[Working]:
    return [
        Working("Start", (r"\alpha" if dual else "w") + r" = 0,\ b = 0"),
        Working("Every row scores 0, so the first is a mistake", r"y\,(w \cdot x + b) = 0 \le 0"),
    ]


def primal_working(run: PerceptronRun, update: Update, numbers: Ints, plotted: Sequence[int] = (0, 1)) -> list[Working]:
    """Of many weights, those of the `plotted` columns are written out."""
    i, before, d = numbers[update.row], update.primal, len(update.primal.weights)
    shown = list(range(d)) if d <= MOST_TERMS else sorted(set(plotted))
    first = [*shown, *(j for j in range(d) if j not in shown)]
    score = WeightedSum(before.weights[first], before.values[first], before.bias)
    pull = rf"{number(run.problem.rate)} \times {_sign(update.sign)} \times"
    return [
        _mistake(update, i, rf"w \cdot x_{{{i}}} + b", products(score, len(shown))),
        Working(
            "Move the line towards it",
            rf"w \leftarrow w + \eta\, y_{{{i}}} x_{{{i}}}",
            f"{entries(before.weights, shown)} + {pull} {entries(before.values, shown)}",
            entries(update.after[:-1], shown),
        ),
        _bias(run, update, i),
    ]


def dual_working(run: PerceptronRun, update: Update, numbers: Ints) -> list[Working]:
    i, alphas, y = numbers[update.row], update.alphas_before, run.problem.y
    used = np.flatnonzero(alphas)
    shown = used[:MOST_TERMS]
    grams = run.gram(shown, np.array([update.row]))[:, 0]
    terms = [rf"{number(alphas[j])} \times {_sign(y[j])} \times {factor(g)}" for j, g in zip(shown, grams, strict=True)]
    score = joined([joined(terms, total=len(used)), number(update.primal.bias)])
    alpha, after = rf"\alpha_{{{i}}}", update.alphas_after
    count = rf"{number(alphas[update.row])} + {number(run.problem.rate)} = \boldsymbol{{{number(after[update.row])}}}"
    every = rf",\quad \alpha = {vector(after)}" if len(after) <= 6 else ""
    return [
        _mistake(update, i, rf"\sum_j \alpha_j y_j G_{{j,{i}}} + b", score),
        Working("Count it", rf"{alpha} \leftarrow {alpha} + \eta = {count}{every}"),
        _bias(run, update, i),
    ]


def _mistake(update: Update, i: int, formula: str, score: str) -> Working:
    return Working(
        f"Row {i} is a mistake in epoch {update.epoch:,}",
        rf"y_{{{i}}}\,({formula})",
        rf"{_sign(update.sign)} \times ({score})",
        rf"{number(update.sign * update.score)} \le 0",
    )


def _bias(run: PerceptronRun, update: Update, i: int) -> Working:
    numbers = rf"{number(update.primal.bias)} + {number(run.problem.rate)} \times {_sign(update.sign)}"
    return Working("", rf"b \leftarrow b + \eta\, y_{{{i}}} = {numbers} = \boldsymbol{{{number(update.after[-1])}}}")


def _sign(y: float) -> str:
    return f"({y:+.0f})"


def weights_from_alphas(run: PerceptronRun, step: int) -> list[Working]:
    alphas, weights, problem = run.alphas_at(step), run.state_at(step).weights, run.problem
    used = np.flatnonzero(alphas)
    signed = {j: rf"{number(alphas[j])} \times {_sign(problem.y[j])}" for j in used[:MOST_TERMS]}
    pulls = [rf"{times} \times {vector(problem.X[problem.rows[j]], 3)}" for j, times in signed.items()]
    return [
        Working(
            "The weights, from the counts",
            r"w = \sum_i \alpha_i y_i x_i",
            joined(pulls, total=len(used)),
            vector(weights[:-1], 3),
        ),
        Working("", r"b = \sum_i \alpha_i y_i", joined(list(signed.values()), total=len(used)), number(weights[-1])),
    ]


def novikoff_working(run: PerceptronRun, found: Separable) -> list[Working]:
    return [
        Working("The longest row", rf"R = \max_i \lVert (x_i, 1) \rVert = {number(found.radius)}"),
        Working(
            "The widest margin of any (w, b) of length 1",
            rf"\gamma = \min_i y_i (w^* \cdot x_i + b^*) = {number(found.margin)}",
        ),
        Working(
            f"Novikoff's bound, beside this run's {counted(run.trace.n_steps, 'update')}",
            r"\text{updates} \le (R / \gamma)^2",
            f"({number(found.radius)} / {number(found.margin)})^2",
            number(found.bound),
        ),
    ]
