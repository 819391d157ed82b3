"""One step of an interior-point method for the linear SVM.

A row has a share a = α / C, a clearance s beyond its margin and a slack ξ short of it. The KKT conditions say that
a s = 0 and (1 - a) ξ = 0. Ask instead that both equal a small μ, and Newton's method can solve them while μ is lowered.
The rows' own unknowns drop out, which leaves one equation for each weight:

    (1 / C + Σ e z zᵀ) Δw = Σ (wanted share) z - w / C

Here z = y (x, 1), and e = 1 / (s / a + ξ / (1 - a)) is the ease with which the row's share gives way.
`scaled` has a column √e z for each row, and `factor` is the Cholesky factor of the left-hand side.
"""

import math

import numpy as np

from algos.arrays import Floats
from algos.svm.joint_step import solve_factored
from algos.vectors import add, dot
from algos.work import in_place
from algos.work import kernel as compiled

# The lines of the table `rows`. The shortfall is 1 - y f(x), which ends as ξ - s. The root is √e.
SHARE, CLEARANCE, SLACK, SHORTFALL, ROOT = range(5)


@compiled()
def root_of_ease(share: float, clearance: float, slack: float) -> float:
    return math.sqrt(share * (1 - share) / (clearance * (1 - share) + slack * share))


@compiled()
def take_step(scaled: Floats, factor: Floats, force: Floats, weights: Floats, rows: Floats) -> tuple[float, float]:
    """Mehrotra's step: see how far μ would fall if it aimed for 0, and set the real aim by that.

    `force` is the part of the right-hand side that does not come from these rows.
    Returns the new μ, against the largest share, and how far a typical row was asked to move.
    """
    moves = np.zeros((ROOT, rows.shape[1]))
    mu = _mu(rows, moves, 0.0)
    _, length = _newton(scaled, factor, force, rows, 0.0, moves)
    aim = mu * (_mu(rows, moves, length) / mu) ** 3
    change, length = _newton(scaled, factor, force, rows, aim, moves)
    length *= 0.995  # Nothing may reach its bound.
    mu = _mu(rows, moves, length)
    add(weights, length, change)
    for line in range(len(moves)):
        add(rows[line], length, moves[line])
    return mu / largest(rows[SHARE]), math.sqrt(dot(moves[SHORTFALL], moves[SHORTFALL]) / rows.shape[1])


@compiled()
def _newton(
    scaled: Floats, factor: Floats, force: Floats, rows: Floats, mu: float, moves: Floats
) -> tuple[Floats, float]:
    """The change in the weights that heads for `mu`, and how much of it the bounds allow.

    `moves` holds a guess at how the rows move, for the products that Newton's method leaves out. It gets the answer.
    """
    share, clearance, slack, shortfall, root = rows[SHARE], rows[CLEARANCE], rows[SLACK], rows[SHORTFALL], rows[ROOT]
    rise, clearance_move, slack_move, shortfall_move = moves[SHARE], moves[CLEARANCE], moves[SLACK], moves[SHORTFALL]
    wanted, strain = np.empty(len(share)), np.empty(len(share))
    for t in range(len(share)):
        clearance_move[t] = (mu - rise[t] * clearance_move[t]) / share[t]
        slack_move[t] = (mu + rise[t] * slack_move[t]) / (1 - share[t])
    for t in range(len(share)):
        wanted[t] = share[t] / root[t] + root[t] * (shortfall[t] + clearance_move[t] - slack_move[t])
        shortfall_move[t] = 0.0
    change = np.empty(len(force))
    for j in range(len(scaled)):
        change[j] = force[j] + dot(scaled[j], wanted)
    solve_factored(factor, change)
    for j in range(len(scaled)):
        add(shortfall_move, -change[j], scaled[j])
    for t in range(len(share)):
        rise[t] = root[t] * (wanted[t] + shortfall_move[t]) - share[t]
        shortfall_move[t] /= root[t]
    for t in range(len(share)):
        gained, lost = rise[t] / share[t], rise[t] / (1 - share[t])
        clearance_move[t] -= clearance[t] * (1 + gained)
        slack_move[t] -= slack[t] * (1 - lost)
        strain[t] = max(-gained, lost, -clearance_move[t] / clearance[t], -slack_move[t] / slack[t], 1.0)
    return change, 1 / largest(strain)


@in_place(fastmath={"contract", "reassoc"})
def _mu(rows: Floats, moves: Floats, length: float) -> float:
    """The mean of a s and (1 - a) ξ, `length` along the moves."""
    total = 0.0
    for t in range(rows.shape[1]):
        share = rows[SHARE, t] + length * moves[SHARE, t]
        total += share * (rows[CLEARANCE, t] + length * moves[CLEARANCE, t])
        total += (1 - share) * (rows[SLACK, t] + length * moves[SLACK, t])
    return total / (2 * rows.shape[1])


@in_place()
def largest(values: Floats) -> float:
    """Of positive numbers. They sort as their bits do, and the largest of integers is quicker to find."""
    bits = np.int64(0)
    for t in range(len(values)):
        bits = max(bits, np.float64(values[t]).view(np.int64))
    return float(np.int64(bits).view(np.float64))
