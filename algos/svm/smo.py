"""Sequential minimal optimisation: the dual problem, solved two rows at a time.

    maximise   D(α) = Σ α_t - ½ ΣΣ α_s α_t y_s y_t K(x_s, x_t)
    subject to 0 ≤ α_t ≤ C and Σ α_t y_t = 0

The code works with β_t = α_t y_t, which lies between `low` and `high` and sums to zero, and with

    pull_t = y_t - Σ β_s K(x_s, x_t),

the slope of D along β_t. It is also the bias b that would put row t exactly on its margin. Moving some β from row j to
row i pays while pull_i > pull_j. At the optimum no such move is left: those are the KKT conditions.
"""

import numpy as np

from algos.arrays import Floats
from algos.svm.joint_step import joint_cost, joint_step, moved
from algos.svm.kernels import FUSED, Kernel
from algos.svm.working_set import MOST_WORKING_ROWS, WorkingSet, fill
from algos.work import in_place
from algos.work import kernel as compiled

NEARLY = 1e-3
"""Below this violation, the support vectors are known, or nearly."""
PATIENCE = 300
"""After this many steps, pairs alone count as slow."""
ROUNDING = 16 * np.finfo(np.float64).eps
"""The error to expect in a pull, for each unit of the largest term in its sum."""
HOPELESS = 1e-4
"""A hard margin is given up once its α have grown until rounding errors are this large."""
TINY = 1e-180
"""Stands in for a kernel value of zero, which has no size to compare with."""

# Places in the array of running totals.
STEPS, DUAL, VIOLATION, CREDIT, GOAL = range(5)
LOG = ("i", "j", "rows", "violation", "pull_gap", "eta", "alpha_i", "alpha_j", "dual")
"""A joint step has no pair: i and j are -1."""

_PLACES = MOST_WORKING_ROWS - 1
_LOWEST = np.iinfo(np.int64).min


@in_place()
def take_steps(
    kernel: Kernel, working: WorkingSet, beta: Floats, pull: Floats, totals: Floats, steps: int, log: Floats
) -> tuple[int, bool]:
    """Take up to `steps` steps. Returns how many, and whether this working set has no more to give."""
    rows, points, columns, low, high, diagonal, gram, filled = working
    i, violation, n_free = _survey(low, high, beta, pull)
    # Only a large C lets β grow until rounding matters.
    may_be_noisy = not max(rounding_error(low, diagonal), rounding_error(high, diagonal)) < totals[GOAL]
    for step in range(steps):
        # Pairs earn the time that a joint step spends, so joint steps can never slow a run by much.
        ready = violation < NEARLY or totals[STEPS] >= PATIENCE
        gain = pull_gap = eta = 0.0
        if ready and n_free > 2 and totals[CREDIT] >= joint_cost(n_free, len(rows)):
            gain = _step_free_rows(kernel, working, beta, pull, n_free)
            totals[CREDIT] = 0
        if gain > 0:
            i = j = -1
        else:
            fill(kernel, points, columns, gram, filled, i)
            j = _best_partner(i, gram[i], diagonal, low, beta, pull)
            fill(kernel, points, columns, gram, filled, j)
            pull_gap, eta = pull[i] - pull[j], diagonal[i] + diagonal[j] - 2 * gram[i, j]
            wanted = max(pull_gap, 0.0) / _curvature(diagonal[i], diagonal[j], gram[i, j])
            amount = min(wanted, high[i] - beta[i], beta[j] - low[j])
            beta[i] = moved(beta[i], amount, low[i], high[i])
            beta[j] = moved(beta[j], -amount, low[j], high[j])
            _update_pulls(pull, amount, gram[i], gram[j])
            gain = amount * (pull_gap - amount * eta / 2)
            totals[CREDIT] += len(rows)
        totals[STEPS] += 1
        totals[DUAL] += gain
        if len(log):
            pair = (float(rows[i]), float(rows[j]), 2.0) if i >= 0 else (-1.0, -1.0, float(n_free))
            for place, value in enumerate((*pair, violation, pull_gap, eta, abs(beta[i]), abs(beta[j]), totals[DUAL])):
                log[step, place] = value
        i, violation, n_free = _survey(low, high, beta, pull)
        noise = rounding_error(beta, diagonal) if may_be_noisy else 0.0
        totals[VIOLATION] = violation
        if not violation > max(totals[GOAL], noise) or (noise > HOPELESS and high[0] - low[0] == np.inf):
            return step + 1, True
    return steps, False


@in_place()
def _survey(low: Floats, high: Floats, beta: Floats, pull: Floats) -> tuple[int, float, int]:
    """The row that pulls hardest and can rise, its lead over the weakest that can fall, and the number of free rows."""
    top = bottom = _LOWEST
    n_free = 0
    for t in range(len(beta)):
        can_rise, can_fall, pull_t = beta[t] < high[t], beta[t] > low[t], pull[t]
        top = max(top, _ranked(pull_t, t) if can_rise else _LOWEST)
        bottom = max(bottom, _ranked(-pull_t, t) if can_fall else _LOWEST)
        n_free += can_rise & can_fall
    i, j = _place(top), _place(bottom)
    return i, pull[i] - pull[j], n_free


@in_place()
def rounding_error(beta: Floats, diagonal: Floats) -> float:
    """The error to expect in a pull. Sizes sort as their bits do, and the largest of integers is quicker to find."""
    heaviest = np.int64(0)
    for t in range(len(beta)):
        heaviest = max(heaviest, np.float64(abs(beta[t]) * (abs(diagonal[t]) + TINY)).view(np.int64))
    return float(ROUNDING * np.int64(heaviest).view(np.float64))


@in_place(fastmath=FUSED)
def _best_partner(i: int, gram_i: Floats, diagonal: Floats, low: Floats, beta: Floats, pull: Floats) -> int:
    """The row j that promises most: before clipping, the step gains (pull_i - pull_j)² / 2η."""
    best, pull_i, k_ii = _LOWEST, pull[i], diagonal[i]
    for t in range(len(beta)):
        gap = pull_i - pull[t]
        promise = _ranked(gap * abs(gap) / _curvature(k_ii, diagonal[t], gram_i[t]), t)
        best = max(best, promise if beta[t] > low[t] else _LOWEST)
    return _place(best)


@compiled()
def _curvature(k_ii: float, k_jj: float, k_ij: float) -> float:
    """η, kept above zero. Where D is flat or bends upwards, the step then runs on to a bound."""
    return max(k_ii + k_jj - 2 * k_ij, 1e-14 * (abs(k_ii) + abs(k_jj) + TINY))


@in_place(fastmath=FUSED)
def _update_pulls(pull: Floats, amount: float, gram_i: Floats, gram_j: Floats) -> None:
    for t in range(len(pull)):
        pull[t] -= amount * (gram_i[t] - gram_j[t])


@compiled()
def _step_free_rows(kernel: Kernel, working: WorkingSet, beta: Floats, pull: Floats, n_free: int) -> float:
    _, points, columns, low, high, _, gram, filled = working
    free, found = np.empty(n_free, np.int64), 0
    for t in range(len(beta)):
        if low[t] < beta[t] < high[t]:
            fill(kernel, points, columns, gram, filled, t)
            free[found] = t
            found += 1
    return joint_step(gram, free, low, high, beta, pull)


@compiled()
def _ranked(value: float, place: int) -> int:
    """An integer that sorts as `value` does, with `place` in its last bits so that the first of equals wins.

    The largest of integers is found several at a time. A search that tracks a value and its place is not.
    """
    bits = np.float64(value).view(np.int64)
    return int((bits ^ ((bits >> 63) & ~_LOWEST)) | _PLACES) - place


@compiled()
def _place(ranked: int) -> int:
    return _PLACES - (ranked & _PLACES)
