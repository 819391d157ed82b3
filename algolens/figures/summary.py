"""The lines of text that stand beside every result."""

from typing import Any

from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane
from algolens.experiment.problem import Problem
from algolens.figures import escape
from algolens.figures.numbers import cell, counted, fixed, percent, significant
from algolens.figures.points import MOST_POINTS, Points, sampled_rows

MOST_HELD_SHOWN = 3


def score_line(fit: Fit[Any], before: Fit[Any] | None = None) -> str:
    """Training and test scores, their change since `before`, and what was done to the data. Markdown."""
    badges = []
    for part in ("train", "test"):
        if len(rows := getattr(fit.problem, part)):
            score = fit.score(rows)
            words = f"RMSE **{significant(score)}**" if fit.problem.is_regression else f"accuracy **{percent(score)}**"
            if before and len(earlier := getattr(before.problem, part)):
                words += f" ({_change(score - before.score(earlier), fit.problem)})"
            badges.append(f":primary-badge[{'Test' if part == 'test' else 'Training'} {words}]")
    return f"{' '.join(badges)} :small[:gray[{' · '.join(fit.notes)}]]"


def _change(change: float, problem: Problem) -> str:
    if not change:
        return "no change"
    size = significant(abs(change), 3) if problem.is_regression else f"{fixed(100 * abs(change), 1)} points"
    size = "under 0.1 points" if size == "0.0 points" else size
    return f"{'up' if change > 0 else 'down'} {size}"


def plane_caption(problem: Problem, plane: Plane, most_points: int = MOST_POINTS) -> str:
    """What the boundary plot is and what it leaves out. Markdown."""
    sentences = []
    if plane.held:
        held = [f"{escape.shorten(name)} = {escape.shorten(cell(value))}" for name, value in plane.held.items()]
        more = f" and {len(held) - MOST_HELD_SHOWN:,} more" if len(held) > MOST_HELD_SHOWN else ""
        sentences.append(f"A slice at {', '.join(map(escape.markdown, held[:MOST_HELD_SHOWN]))}{more}.")
    if len(shown := sampled_rows(problem, most_points)) < len(problem.y):
        sentences.append(f"A sample of {len(shown):,} of the {len(problem.y):,} rows is drawn.")
    if hidden := int((~Points.on(problem, plane).drawable).sum()):
        cause = "a blank or a rare level" if any(axis.n_hidden_levels for axis in plane.axes) else "a blank"
        sentences.append(f"Not drawn: {counted(hidden, 'row')} with {cause} here.")
    return " ".join(sentences)
