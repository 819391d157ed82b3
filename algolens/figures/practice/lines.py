"""The problems on a line between points."""

from dataclasses import replace
from typing import Any

from algolens.experiment.plane import Axis, Plane
from algolens.experiment.practice.excerpts import AXES
from algolens.experiment.practice.lines import GradientStep, PerceptronStep, WidestMargin
from algolens.experiment.problem import Problem
from algolens.figures.boundary import boundary_figure, points_figure
from algolens.figures.canvas import Figure
from algolens.figures.logistic.working import gradient_working, update_working
from algolens.figures.notation import number, products, table, vector, weighted_sum
from algolens.figures.numbers import fixed, tex
from algolens.figures.perceptron.plots import update_overlay
from algolens.figures.perceptron.working import primal_working
from algolens.figures.points import Points
from algolens.figures.practice.text import Solution, Statement, rows_table
from algolens.figures.svm import overlays
from algolens.figures.svm import working as svm
from algolens.figures.working import Working, factor, joined, paragraphs

SIGNS = ("-1", "+1")


def perceptron_update(exercise: PerceptronStep) -> Statement:
    before, rate = exercise.update.primal, exercise.fit.model.eta0
    asked = paragraphs(
        rf"A perceptron with rate $\eta = {number(rate)}$ has reached ${{w = {vector(before.weights)}}}$ and "
        rf"${{b = {number(before.bias)}}}$. It checks **row {exercise.first + 1}** next and goes on in order, "
        "back to row 1 after the last.",
        r"Which row is its next mistake, with ${y\,(w \cdot x + b) \le 0}$, and what are $w$ and $b$ after it?",
    )
    return Statement(asked, rows_table(exercise.excerpt, SIGNS))


def perceptron_solution(exercise: PerceptronStep) -> Solution:
    fit, update, problem = exercise.fit, exercise.update, exercise.excerpt.problem
    run, plane = fit.model.runs_[0], _plane(problem)
    passed = [
        Working(
            f"Row {row + 1} is right: its score has the sign of y = {SIGNS[problem.y[row]]}",
            rf"w \cdot x_{{{row + 1}}} + b = {products(score)} = {number(score.total)}",
        )
        for row, score in exercise.passed.items()
    ]
    overlay = update_overlay(fit, 0, update, plane, Points.on(problem, plane))
    # Every row has its number beside it already.
    overlay.traces = [trace for trace in overlay.traces if not trace.get("text", [""])[0].startswith("row")]
    picture = boundary_figure(fit.showing(fit.model.at_step(update.number)), plane, overlay)
    steps = paragraphs(*passed, *primal_working(run, update, problem.row_numbers))
    return Solution("", steps, _on_squared_paper(picture, problem))


def gradient_update(exercise: GradientStep) -> Statement:
    before = exercise.scores[0]
    asked = paragraphs(
        rf"Logistic regression has reached ${{w = {vector(before.weights)}}}$ and ${{b = {number(before.bias)}}}$. "
        rf"Take one step of batch gradient descent with rate ${{a = {number(exercise.update.rate)}}}$.",
        r"The model is ${p = g(w \cdot x + b)}$ with ${g(z) = 1 / (1 + e^{-z})}$. The loss is summed over the rows, "
        r"not averaged, and has no penalty: ${J = -\sum_i [\,y_i \ln p_i + (1 - y_i) \ln (1 - p_i)\,]}$.",
    )
    return Statement(asked, rows_table(exercise.excerpt, ("0", "1")))


def gradient_solution(exercise: GradientStep) -> Solution:
    run, update = exercise.fit.model.runs_[0], exercise.update
    rows = [
        (row + 1, number(round(score.total, 9)), fixed(p), fixed(error))
        for row, (score, p, error) in enumerate(
            zip(exercise.scores, update.probabilities[:, 0], update.errors[:, 0], strict=True)
        )
    ]
    slopes = [
        replace(gradient_working(run, update, 0, column, name), title=f"Slope along $w_{column + 1}$")
        for column, name in enumerate(AXES)
    ]
    errors = joined([tex(fixed(error)) for error in update.errors[:, 0]])
    slopes.append(
        Working(
            "Slope along $b$", r"\partial J / \partial b = \sum_i (p_i - y_i)", errors, number(update.gradient[0, -1])
        )
    )
    return Solution(
        paragraphs(
            weighted_sum("Score of row 1", exercise.scores[0], "z"),
            "## Each row's score, probability and error\n" + table(["Row", "$z$", "$p = g(z)$", "$p - y$"], rows),
        ),
        paragraphs(*slopes, update_working(run, update, 0, [0, 1])),
    )


def support_vectors(exercise: WidestMargin) -> Statement:
    problem = exercise.excerpt.problem
    asked = (
        "A linear SVM with a hard margin lays the widest empty band between these two classes. "
        r"Which rows are its support vectors, and how wide is the band, ${2 / \lVert w \rVert}$?"
    )
    picture = _on_squared_paper(points_figure(problem, _plane(problem)), problem)
    return Statement(asked, rows_table(exercise.excerpt, SIGNS), picture)


def support_vectors_solution(exercise: WidestMargin) -> Solution:
    fit, solution, problem = exercise.fit, exercise.solution, exercise.excerpt.problem
    plane = _plane(problem)
    overlay = overlays.one_machine(fit, plane, Points.on(problem, plane), solution)
    for rings in (trace["marker"] for trace in overlay.traces if "marker" in trace):
        # Small enough to leave the rows' numbers clear.
        rings |= {"size": 20, "line": rings["line"] | {"width": 2}}
    picture = boundary_figure(fit, plane, overlay)
    shortest = "joins two rows" if len(solution.support) == 2 else "runs from a row to the edge between two others"
    method = (
        "Stretch a rubber band round each class. The shortest line from one to the other is as long as the margin is "
        f"wide. Here it {shortest}: those are the support vectors. They alone have ${{y f(x) = 1}}$."
    )
    rows = [
        (row + 1, number(round(alpha, 9)), fixed(margin))
        for row, (alpha, margin) in enumerate(zip(solution.alpha, solution.margins, strict=True))
    ]
    w, b = vector(solution.w.round(9)), number(round(solution.b, 9))
    solver = f"## The solver agrees: ${{w = {w}}}$ and ${{b = {b}}}$\n" + table(["Row", "α", "y f(x)"], rows)
    steps = paragraphs(_shortest_line(exercise), solver, svm.width(solution))
    return Solution(method, steps, _on_squared_paper(picture, problem))


def _shortest_line(exercise: WidestMargin) -> Working:
    """The width as a student finds it, from the support vectors' coordinates."""
    problem, support = exercise.excerpt.problem, exercise.solution.support_rows
    points, classes, width = problem.X.to_numpy(), problem.y[support].tolist(), number(exercise.solution.width or 0)
    # Of three, the one that is alone in its class comes last.
    a, b, *others = sorted(support, key=lambda row: -classes.count(problem.y[row]))
    u = points[b] - points[a]
    length, named_u = rf"\sqrt{{{factor(u[0])}^2 + {factor(u[1])}^2}}", f"u = x_{b + 1} - x_{a + 1} = {vector(u)}"
    if not others:
        return Working(f"From row {a + 1} to row {b + 1}: ${{{named_u}}}$", r"\lVert u \rVert", length, width)
    v = points[others[0]] - points[a]
    return Working(
        f"From row {others[0] + 1} to the line through rows {a + 1} and {b + 1}, with ${{{named_u}}}$ and "
        f"${{v = x_{others[0] + 1} - x_{a + 1} = {vector(v)}}}$",
        r"\lvert u_1 v_2 - u_2 v_1 \rvert \,/\, \lVert u \rVert",
        rf"\lvert {number(u[0])} \times {factor(v[1])} - {factor(u[1])} \times {factor(v[0])} \rvert \,/\, {length}",
        width,
    )


def _plane(problem: Problem) -> Plane:
    x, y = (Axis(name, problem.X[name].min() - 1.0, problem.X[name].max() + 1.0) for name in AXES)
    return Plane(x, y, {})


def _on_squared_paper(drawing: Figure, problem: Problem) -> Figure:
    """Unit squares to count, and each row's number beside it."""
    squares: dict[str, Any] = {"showgrid": True, "dtick": 1, "tickangle": 0}
    drawing["layout"]["xaxis"] |= squares
    drawing["layout"]["yaxis"] |= {**squares, "scaleanchor": "x", "scaleratio": 1}
    x, y = problem.X.to_numpy(float).T + 0.42
    labels = {"type": "scatter", "mode": "text", "x": x, "y": y, "text": list(map(str, problem.row_numbers))}
    drawing["data"].append({**labels, "showlegend": False, "hoverinfo": "skip"})
    return drawing
