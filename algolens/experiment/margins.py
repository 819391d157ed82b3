"""Where an SVM's margins, and the slack of the rows that violate them, lie in a picture; and its lift."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane
from algolens.experiment.regions import contour
from algolens.experiment.split import stratified_sample
from algos.arrays import Floats, Ints
from algos.svm import SVM
from algos.svm.kernels import LINEAR
from algos.svm.lift import MAPS, Lift
from algos.svm.machine import Machine
from algos.svm.solution import Solution

MOST_MACHINES_OUTLINED = 45
MOST_LIFTED = 1500
MOST_SLACK_LINES = 100


@dataclass(frozen=True)
class Margins:
    """Lines as `regions.contour` gives them: where f(x) is -1, 0 and +1."""

    negative: Floats
    boundary: Floats
    positive: Floats

    @classmethod
    def of(cls, fit: Fit[SVM], plane: Plane, machine: Any) -> Margins:
        """`machine` is a `Solution` or a `Line`."""
        scores = machine.decide_grid(plane.grid(fit.inputs))
        return cls(*(contour(plane, scores, level) for level in (-1, 0, 1)))


def class_margins(fit: Fit[SVM], plane: Plane) -> Floats:
    """For each class, the rim of the area that is clear of all its machines' margins."""
    if len(fit.model.machines_.fits) > MOST_MACHINES_OUTLINED:
        return np.zeros((0, 2))
    return np.concatenate(
        [contour(plane, each, 1) for each in fit.model.scorer_.clearance_grid(plane.grid(fit.inputs))]
    )


def draws_slack(plane: Plane, solution: Solution) -> bool:
    """Only for a few rows, each drawn just where the model sees it: not in a slice, nor scattered within a band."""
    is_exact = plane.y is not None and not plane.held and not any(axis.levels for axis in plane.axes)
    return is_exact and bool(solution.width) and 0 < int(np.count_nonzero(solution.slack)) <= MOST_SLACK_LINES


def slack_lines(fit: Fit[SVM], plane: Plane, solution: Solution, margins: Margins) -> Floats:
    """A line from each violating row to the nearest point of its own margin."""
    violating = np.flatnonzero(solution.slack)
    if not draws_slack(plane, solution) or not fit.inputs.preprocessor:
        return np.zeros((0, 2))
    columns = _columns(fit, plane)
    centres, spreads = fit.inputs.preprocessor.centres[columns], fit.inputs.preprocessor.spreads[columns]
    # Nearest is meant in the model's units.
    starts = solution.problem.points(solution.problem.task.rows[violating])[:, columns]
    signs = solution.problem.signs[violating]
    if solution.problem.kernel.kind == LINEAR:
        ends = starts + np.outer(signs * solution.slack[violating] / solution.norm_squared, solution.w[columns])
    else:
        ends = np.empty_like(starts)
        for sign, margin in ((-1, margins.negative), (1, margins.positive)):
            ends[signs == sign] = _nearest((margin - centres) / spreads, starts[signs == sign])
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2) * spreads + centres


def lift_rows(fit: Fit[SVM], plane: Plane, machine: Machine, name: str) -> tuple[Ints, Lift]:
    """A machine's training rows, or a sample of them, and their lift from the plane's two features."""
    problem = machine.problem
    chosen = stratified_sample((problem.signs > 0).astype(int), MOST_LIFTED, 0)
    rows = problem.task.rows[chosen]
    flat = problem.points(rows)[:, _columns(fit, plane)]
    # A hard margin would leave no line to compare the plane with.
    return rows, Lift.fit(MAPS[name], flat, problem.signs[chosen], min(problem.C, 1000.0))


def _columns(fit: Fit[SVM], plane: Plane) -> Ints:
    return np.concatenate([fit.inputs.columns_of(axis.feature) for axis in plane.axes])


def _nearest(line: Floats, points: Floats) -> Floats:
    corners = line[~np.isnan(line[:, 0])]
    if not len(corners):
        return points
    return corners[np.argmin(np.sum(corners**2, axis=1) - 2 * points @ corners.T, axis=1)]
