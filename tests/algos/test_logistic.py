import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, linear_model, multiclass, preprocessing

from algos import FitError, LogisticRegression
from algos.grid import Grid, GridAxis
from algos.logistic.loss import WORTH_SHARING, Problem
from algos.logistic.model import SOLVERS
from algos.replay import Ending

IRIS_X, IRIS_Y = datasets.load_iris(return_X_y=True)


def blobs(n_classes=2, seed=0, n=61, d=3):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    return rng.normal(size=(n, d)) + 0.7 * rng.normal(size=(n_classes, d))[y], y


def peer(C=1.0):
    return linear_model.LogisticRegression(alpha=1 / C, solver="newton-cg", tol=1e-11, max_iter=1000)


def slopes(function, weights):
    nudges = 1e-5 * np.eye(weights.size).reshape(-1, *weights.shape)
    return np.array([(function(weights + nudge) - function(weights - nudge)) / 2e-5 for nudge in nudges])


@pytest.mark.parametrize("n_classes", [2, 4])
def test_gradient_and_hessian_are_the_numerical_derivatives(n_classes):
    run = LogisticRegression(C=0.5).fit(*blobs(n_classes, n=131)).runs_[0]
    evaluate, weights = run.problem.evaluate, np.random.default_rng(1).normal(size=run.problem.shape)
    assert_allclose(evaluate(weights)[1].ravel(), slopes(lambda w: evaluate(w)[0], weights), atol=1e-6)
    assert_allclose(run.hessian(weights), slopes(lambda w: evaluate(w)[1].ravel(), weights), atol=1e-6)


def test_the_loss_survives_huge_scores():
    loss, gradient = Problem.of(np.array([[1.0], [-1.0]]), np.array([0, 0]), 1, np.inf).evaluate(np.array([[1e6, 0]]))
    assert (loss, gradient.tolist()) == (1e6, [[1, 1]])


@given(
    st.integers(0, 999), st.integers(2, 4), st.sampled_from([0.05, 1, 30]), st.sampled_from(["gd", "newton", "lbfgs"])
)
def test_weights_match_scikit_learn(seed, n_classes, C, solver):
    X, y = blobs(n_classes, seed)
    model, expected = LogisticRegression(C=C, solver=solver).fit(X, y), peer(C).fit(X, y)
    assert model.runs_[0].ending == Ending.CONVERGED
    assert_allclose(model.coef_, expected.coef_, atol=5e-5)
    assert_allclose(model.intercept_, expected.intercept_, atol=5e-5)
    assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=5e-5)


@pytest.mark.parametrize("solver", ["sgd", "minibatch"])
def test_stochastic_solvers_come_close_to_the_least_loss(solver):
    X, y = blobs(3)
    loss, least = (LogisticRegression(solver=name).fit(X, y).runs_[0].trace.final.loss for name in (solver, "newton"))
    assert least <= loss < 1.01 * least


@pytest.mark.parametrize("solver", ["newton", "lbfgs"])
def test_units_do_not_change_an_unpenalised_fit(solver):
    X, y = blobs()
    awkward = np.column_stack([X * [1e-7, 1, 1e6] + [0, 2020, 1.7e9], X[:, 1], np.full(len(X), 0.1)])
    model = LogisticRegression(C=np.inf, solver=solver).fit(awkward, y)
    assert model.runs_[0].ending == Ending.CONVERGED
    assert_allclose(model.predict_proba(awkward), peer(np.inf).fit(X, y).predict_proba(X), atol=1e-5)


def test_the_default_solver_converges_on_raw_measurements():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    expected = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert_allclose(LogisticRegression().fit(X, y).coef_, expected.coef_, atol=1e-4)


def test_more_columns_than_rows():
    X, y = blobs(3, n=12, d=200)
    assert_allclose(LogisticRegression().fit(X, y).coef_, peer().fit(X, y).coef_, atol=1e-5)


def test_one_vs_rest_and_one_vs_one_match_scikit_learn():
    X, y = blobs(4)
    rest, pairs = (LogisticRegression(multi_class=scheme).fit(X, y) for scheme in ("ovr", "ovo"))
    assert_allclose(rest.predict_proba(X), multiclass.OneVsRestClassifier(peer()).fit(X, y).predict_proba(X), atol=1e-5)
    expected = multiclass.OneVsOneClassifier(peer()).fit(X, y).decision_function(X)
    assert_allclose(pairs.decision_function(X), expected, atol=1e-5)


def test_polynomial_features_match_scikit_learn():
    X, y = blobs()
    expected = peer().fit(preprocessing.PolynomialFeatures(3, include_bias=False).fit_transform(X), y)
    assert_allclose(LogisticRegression(degree=3).fit(X, y).coef_, expected.coef_, atol=1e-5)
    with pytest.raises(FitError, match="Lower the degree"):
        LogisticRegression(degree=5).fit(*blobs(d=30))


def test_the_threshold_moves_labels_and_leaves_probabilities():
    X, y = blobs()
    plain, strict = (LogisticRegression(threshold=threshold).fit(X, y) for threshold in (0.5, 0.8))
    assert_array_equal(plain.predict_proba(X), strict.predict_proba(X))
    assert_array_equal(strict.predict(X), strict.predict_proba(X)[:, 1] > 0.8)
    assert strict.predict(X).sum() < plain.predict(X).sum()


def test_a_first_step_by_hand():
    # At w = 0 every p is 1/2, so the gradient is 0.5·(1, 1) − 0.5·(3, 1) = (−1, 0).
    run = LogisticRegression(solver="gd", learning_rate=0.1, C=np.inf, max_iter=1).fit([[1], [3]], [0, 1]).runs_[0]
    assert_allclose(run.update(1).after, [[0.1, 0]])
    assert_allclose(run.update(1).loss_before, 2 * np.log(2))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("solver", SOLVERS)
def test_each_replayed_step_adds_up_and_the_last_is_the_model(solver, n_classes):
    X, y = blobs(n_classes)
    model = LogisticRegression(solver=solver).fit(X, y)
    run, design = model.runs_[0], np.column_stack([X, np.ones(len(X))])
    last = run.trace.n_steps
    for number in (1, 2, last // 2, last):
        step = run.update(number)
        assert_allclose(step.errors.T @ design[step.rows] + step.from_penalty, step.gradient, atol=1e-12)
        assert_allclose(step.before - step.rate * step.direction, step.after, atol=1e-12)
        assert_allclose(step.probabilities[:, -1], model.at_step(number - 1).predict_proba(X[step.rows])[:, -1])
    assert_array_equal(run.update(last).after, model.weights_)
    assert_array_equal(run.trace.log(0, last)[-1, 2:], model.weights_.ravel())
    assert_array_equal(run.path.weights[-1], model.weights_)


def test_newtons_direction_solves_its_equations():
    run = LogisticRegression(solver="newton").fit(*blobs()).runs_[0]
    step = run.update(2)
    assert_allclose(run.hessian(step.before) @ step.direction[0], step.gradient[0], rtol=1e-6)


@pytest.mark.parametrize(
    ("solver", "rate", "C"), [("gd", 10, 1), ("gd", 0.5, 1), ("gd", 1, np.inf), ("sgd", 100, 1), ("minibatch", 10, 1)]
)
def test_a_rate_that_is_too_high_is_named(solver, rate, C):
    X, y = blobs()
    model = LogisticRegression(solver=solver, learning_rate=rate, C=C, shrink=False, max_iter=200).fit(X, y)
    assert model.runs_[0].ending == Ending.DIVERGED
    assert np.isfinite(model.predict_proba(X)).all()


def test_a_low_rate_hits_the_cap():
    run = LogisticRegression(solver="gd", learning_rate=1e-4, max_iter=10).fit(*blobs()).runs_[0]
    assert (run.ending, run.trace.n_steps) == (Ending.CAPPED, 10)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("X", "y", "separable"),
    [
        (IRIS_X[:100], IRIS_Y[:100], True),
        (IRIS_X, IRIS_Y, True),
        ([[0], [1], [1], [2]], [0, 0, 1, 1], True),
        (IRIS_X[50:], IRIS_Y[50:], False),
        ([[0], [1], [2], [3], [1e5]], [0, 1, 0, 1, 1], False),
    ],
)
def test_separable_data_with_no_penalty_is_named(solver, X, y, separable):
    run = LogisticRegression(solver=solver, C=np.inf, max_iter=100).fit(X, y).runs_[0]
    assert (run.ending == Ending.NO_OPTIMUM) == separable


def test_a_rows_working_gives_its_probabilities():
    X, y = blobs()
    model = LogisticRegression(degree=2).fit(X, y)
    odds, p = model.odds(X[0], 0), model.predict_proba(X)[0, 1]
    assert_allclose([odds.probability, odds.odds], [p, p / (1 - p)])
    assert_allclose(odds.score.terms.sum() + odds.score.bias, np.log(p / (1 - p)))
    assert_allclose(model.odds_ratios(), np.exp(model.coef_[0]))
    loss = model.runs_[0].loss(model.weights_)
    assert_allclose(np.log(loss.own_probabilities).sum(), loss.log_likelihood)
    for scheme in ("softmax", "ovr"):
        model = LogisticRegression(multi_class=scheme).fit(IRIS_X, IRIS_Y)
        for row in (IRIS_X[70], 100 * IRIS_X[70]):
            shown = model.normalised(row)
            assert_allclose(shown.shares / shown.total, model.predict_proba([row])[0], atol=1e-12)
            assert shown.scores.argmax() == model.predict([row])[0]


def test_a_softmax_odds_ratio_is_against_the_rival_class():
    model = LogisticRegression().fit(IRIS_X, IRIS_Y)
    before, after = model.predict_proba([IRIS_X[70], IRIS_X[70] + [0, 0, 0.5, 0]])
    assert_allclose(model.odds_ratios(2, 0.5)[2], (after[2] / after[0]) / (before[2] / before[0]))


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("scheme", ["softmax", "ovr", "ovo"])
def test_the_grid_short_cut_equals_predicting_each_cell(scheme, degree):
    model = LogisticRegression(multi_class=scheme, degree=degree).fit(*blobs(3))
    grid = Grid(np.ones(3), *(GridAxis(np.array([j]), np.linspace(-2, 2, 5 + j)[:, None]) for j in (0, 2)))
    assert_allclose(model.score_grid(grid), grid.evaluate(model.score_encoded), atol=1e-12)


def test_the_surface_is_lowest_where_the_run_ends():
    model = LogisticRegression(solver="gd").fit(*blobs())
    surface = model.runs_[0].surface(0, 0, 2)
    row, column = np.unravel_index(surface.losses.argmin(), surface.losses.shape)
    assert_allclose([surface.x[column], surface.y[row]], model.coef_[0, [0, 2]], atol=surface.x[1] - surface.x[0])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_table_that_the_cores_share_has_scikit_learns_weights(n_classes):
    X, y = blobs(n_classes, n=90_001)
    model = LogisticRegression(C=0.001, tol=1e-9).fit(X, y)
    assert len(y) * model.runs_[0].problem.row_cost > WORTH_SHARING
    assert_allclose(model.coef_, peer(0.001).fit(X, y).coef_, atol=1e-6)
