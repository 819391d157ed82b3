"""One fitted two-class machine, and the records that explain it: a step of its run, a row's score, a refit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algos.arrays import Floats, Ints
from algos.multiclass import Task
from algos.replay import Replay
from algos.svm.kernels import RBF
from algos.svm.rounds import Problem, SmoState
from algos.svm.smo import LOG
from algos.svm.solution import Solution
from algos.work import report


@dataclass(frozen=True)
class SmoStep:
    """What any step did. If it is not a `PairStep`, it moved all the free rows together."""

    number: int
    rows: Ints
    """The training rows that took part: i then j, in a pair."""
    signs: Floats
    alpha_before: Floats
    alpha_after: Floats
    before: Solution
    after: Solution


@dataclass(frozen=True)
class PairStep(SmoStep):
    """In Platt's terms: α_j ← clip(α_j + y_j (E_i - E_j) / η, L, H), and α_i follows to keep Σ α y = 0."""

    errors: Floats
    kernel_values: tuple[float, float, float]
    """K_ii, K_jj and K_ij."""
    eta: float
    low: float
    high: float
    unclipped: float
    """Infinite if η ≤ 0: nothing stops α_j but a bound."""

    @property
    def clipped(self) -> bool:
        return not self.low <= self.unclipped <= self.high


@dataclass(frozen=True)
class ScoreTerms:
    """f(x) = Σ α y K(x_t, x) + b for one x, with a term for each support vector, largest first."""

    rows: Ints
    points: Floats
    alpha: Floats
    signs: Floats
    kernel_inputs: Floats
    """What the kernel is a function of: the squared distance for RBF, else the dot product."""
    kernel_values: Floats
    terms: Floats
    b: float
    score: float


@dataclass(frozen=True)
class Objectives:
    steps: Ints
    primal: Floats
    dual: Floats


@dataclass(frozen=True)
class Refit:
    """The machine fitted again on its support vectors alone."""

    solution: Solution
    largest_change: float
    """In f(x), over all the machine's training rows."""


@dataclass(frozen=True, eq=False)
class Machine:
    problem: Problem
    run: Replay[SmoState]

    @cached_property
    def solution(self) -> Solution:
        return Solution.of(self.problem, self.run.final)

    def solution_at(self, step: int) -> Solution:
        return Solution.of(self.problem, self.run.state_at(step))

    def explain_step(self, number: int) -> SmoStep:
        step = self.run.step(number)
        logged = dict(zip(LOG, step.logged, strict=True))
        before, after = Solution.of(self.problem, step.before), Solution.of(self.problem, step.after)
        is_pair = logged["i"] >= 0
        places = np.array([logged["i"], logged["j"]], int) if is_pair else before.free[step.before.working[before.free]]
        rows, signs, alpha = self.problem.task.rows[places], self.problem.signs[places], before.alpha[places]
        common = number, rows, signs, alpha, after.alpha[places], before, after
        if not is_pair:
            return SmoStep(*common)
        C, eta, points = self.problem.C, float(logged["eta"]), self.problem.points(rows)
        K = self.problem.kernel.between(points, points)
        if signs[0] == signs[1]:
            low, high = max(0.0, alpha.sum() - C), min(C, alpha.sum())
        else:
            low, high = max(0.0, alpha[1] - alpha[0]), min(C, C + alpha[1] - alpha[0])
        unclipped = alpha[1] - signs[1] * (logged["pull_gap"] / eta if eta > 0 else np.inf)
        return PairStep(*common, before.errors[places], (K[0, 0], K[1, 1], K[0, 1]), eta, low, high, unclipped)

    def step_table(self, start: int, stop: int) -> dict[str, Floats]:
        """Steps by the names in `LOG`, with i and j as training rows. For a joint step they are -1, and its α NaN."""
        table = dict(zip(LOG, self.run.log(start, stop).T, strict=True))
        is_pair = table["i"] >= 0
        for name in ("i", "j"):
            table[name] = np.where(is_pair, self.problem.task.rows[table[name].astype(int)], -1)
        for name in ("pull_gap", "eta", "alpha_i", "alpha_j"):
            table[name] = np.where(is_pair, table[name], np.nan)
        return table

    @cached_property
    def objectives(self) -> Objectives:
        """The primal and dual closing on each other, at a spread of steps."""
        steps = self.run.spread(24 if self.problem.in_rounds else 200)
        values = np.empty((2, len(steps)))
        for at, state in enumerate(self.run.states_at(steps)):
            report(at / len(steps))
            solution = Solution.of(self.problem, state)
            values[:, at] = solution.primal, solution.dual
        return Objectives(steps, *values)

    def explain_score(self, x: Floats) -> ScoreTerms:
        solution = self.solution
        rows, beta = solution.support_rows, solution.beta[solution.support]
        values = self.problem.kernel.between(x[None], self.problem.points(rows))[0]
        order = np.argsort(-np.abs(beta * values), kind="stable")
        rows, beta, values = rows[order], beta[order], values[order]
        score = float(solution.decide(x[None])[0])
        points = self.problem.points(rows)
        inputs = np.sum((points - x) ** 2, axis=1) if self.problem.kernel.kind == RBF else points @ x
        return ScoreTerms(rows, points, np.abs(beta), np.sign(beta), inputs, values, beta * values, solution.b, score)

    @cached_property
    def refit(self) -> Refit:
        """The kernel is kept as it is: a gamma taken from fewer rows would be another kernel."""
        problem, support, rows = self.problem, self.solution.support, self.solution.support_rows
        signs = problem.signs[support]
        task = Task(1, 0, (signs > 0).astype(np.int64), True)
        fewer = replace(problem, task=task, signs=signs, X=problem.X[rows], diagonal=problem.diagonal[support])
        solution = Machine(fewer, fewer.solve(self.run.n_steps + 1_000_000)).solution
        change = solution.decide(problem.points(problem.task.rows)) - self.solution.scores
        return Refit(solution, float(np.abs(change).max()))
