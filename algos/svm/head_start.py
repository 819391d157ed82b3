"""A starting point for SMO on a large table with the linear kernel, where pairs from α = 0 would take very many steps.

It follows `interior`'s steps most of the way to the optimum. After each, the rows that are plainly clear of the margin
or plainly inside it are set aside, so that all but the first few steps are on a handful of rows.
"""

import numpy as np

from algos.arrays import Floats, Ints
from algos.svm.interior import CLEARANCE, ROOT, SHARE, SHORTFALL, SLACK, largest, root_of_ease, take_step
from algos.svm.joint_step import RIDGE
from algos.vectors import dot
from algos.work import kernel as compiled
from algos.work import report

MOST_STEPS = 60
LEAST_MU = 1e-13
PLAINLY = 4.0
"""A row is set aside only when it is this many typical moves away from its margin."""


def head_start(X: Floats, signs: Floats, C: float) -> Floats:
    """A feasible β = α y near the optimum."""
    for plainly in (PLAINLY, np.inf):
        shares, weights = _follow_path(X, signs, C, plainly)
        shortfall = 1 - signs * (X @ weights[:-1] + weights[-1])
        # Rarely, rows were set aside too soon. SMO mends a few, but for many it is quicker to start again.
        if np.count_nonzero(((shortfall > 0) - shares) * shortfall > 1e-3) <= len(weights):
            break
    return _balanced(C * shares, signs, shortfall)


def _follow_path(X: Floats, signs: Floats, C: float, plainly: float) -> tuple[Floats, Floats]:
    """Every row's share α / C, and the weights."""
    n, width = len(X), X.shape[1] + 1
    rows, scaled = np.empty((ROOT + 1, n)), np.empty((width, n))
    rows[SHARE], rows[CLEARANCE], rows[SLACK], rows[SHORTFALL], rows[ROOT] = 0.5, 2, 2, 1, root_of_ease(0.5, 2.0, 2.0)
    scaled[-1] = signs * rows[ROOT]
    np.multiply(X.T, scaled[-1], out=scaled[:-1])
    # The bias, which comes last, is not penalised. A trace of a penalty keeps the equations solvable.
    penalty = np.append(np.ones(width - 1), 1e-8) / C
    weights, set_aside, shares, places = np.zeros(width), np.zeros(width), np.zeros(n), np.arange(n)
    for _ in range(MOST_STEPS):
        report(0)
        hessian = scaled @ scaled.T
        hessian.flat[:: width + 1] += penalty + RIDGE * hessian.diagonal()
        try:
            factor = np.linalg.cholesky(hessian, upper=True)
        except np.linalg.LinAlgError:
            break
        mu, typical_move = take_step(scaled, factor, set_aside - penalty * weights, weights, rows)
        kept = _set_aside(scaled, rows, plainly * typical_move, places, shares, set_aside)
        if not (mu > LEAST_MU and len(kept)):
            break
        scaled, rows, places = *_narrowed(scaled, rows, kept), places[kept]
    return shares, weights


@compiled()
def _set_aside(scaled: Floats, rows: Floats, distance: float, places: Ints, shares: Floats, force: Floats) -> Ints:
    """Note every share, and return which rows go on. The others' constant `force` on the weights is added up."""
    kept, n_kept, inside, unit = np.empty(len(places), np.int64), 0, np.empty(len(places)), largest(rows[SHARE])
    for t in range(len(places)):
        share, is_inside, away = rows[SHARE, t], rows[SHORTFALL, t] > 0, abs(rows[SHORTFALL, t])
        is_at_bound = 10 * (1 - share if is_inside else share / unit) < min(1.0, away)
        is_settled = is_at_bound & (away > distance)
        shares[places[t]], inside[t] = is_inside if is_at_bound else share, (is_settled & is_inside) / rows[ROOT, t]
        kept[n_kept] = t
        n_kept += not is_settled
    for j in range(len(scaled) if n_kept < len(places) else 0):
        force[j] += dot(scaled[j], inside)
    return kept[:n_kept]


@compiled()
def _narrowed(scaled: Floats, rows: Floats, kept: Ints) -> tuple[Floats, Floats]:
    """Both tables for the rows kept, scaled for the next step."""
    ratios = np.empty(len(kept))
    for k, t in enumerate(kept):
        root = root_of_ease(rows[SHARE, t], rows[CLEARANCE, t], rows[SLACK, t])
        ratios[k], rows[ROOT, t] = root / rows[ROOT, t], root
    return _closed_up(scaled, kept, ratios), _closed_up(rows, kept, np.ones(len(kept)))


@compiled()
def _closed_up(table: Floats, kept: Ints, ratios: Floats) -> Floats:
    """table[:, kept] * ratios, in the table's own memory: fresh memory is slow to touch."""
    closed = table.ravel()[: len(table) * len(kept)].reshape((len(table), len(kept)))
    for j in range(len(table)):
        for k in range(len(kept)):
            closed[j, k] = table[j, np.uint64(kept[k])] * ratios[k]
    return closed


def _balanced(alpha: Floats, signs: Floats, shortfall: Floats) -> Floats:
    """β with Σ β = 0. The heavier class gives up its excess, from the rows that need their α least."""
    excess = alpha @ signs
    heavier = np.flatnonzero(alpha * signs * excess > 0)
    heavier = heavier[np.argsort(shortfall[heavier])]
    alpha[heavier] = np.clip(np.cumsum(alpha[heavier]) - abs(excess), 0, alpha[heavier])
    return alpha * signs
