import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs, make_classification, make_moons
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from algos import SVM, FitError
from algos.grid import Grid, GridAxis
from algos.replay import Ending
from algos.svm.kernels import KERNELS, Kernel
from algos.svm.solution import Case
from algos.work import listening

THREE_POINTS = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])


def problem(seed, rows=60, features=5, classes=2):
    X, y = make_classification(rows, features, n_informative=4, n_redundant=0, n_classes=classes, random_state=seed)
    return scale(X), y


def solution_of(model):
    return model.machines_.fits[0].solution


def assert_optimal(model, X, within=1e-5):
    """The KKT conditions, from scikit-learn's kernel and the α alone."""
    solution = solution_of(model)
    settings = {"gamma": model.gamma_, "degree": model.degree, "coef0": model.coef0}
    K = pairwise_kernels(X, X[solution.support], metric=model.kernel, filter_params=True, **settings)
    margins = solution.problem.signs * (K @ solution.beta[solution.support] + solution.b)
    assert model.converged_
    assert abs(solution.beta.sum()) <= 1e-8 * solution.alpha.max()
    assert np.all(solution.beta * solution.problem.signs >= 0)
    assert np.all(solution.alpha <= model.C)
    assert np.all(margins[solution.alpha < model.C] >= 1 - within)
    assert np.all(margins[solution.alpha > 0] <= 1 + within)
    assert_allclose(solution.margins, margins, atol=within)


@pytest.mark.parametrize("C", [0.25, 1, 1000, np.inf])
def test_three_points_give_the_textbook_figures(C):
    model = SVM(kernel="linear", C=C).fit(*THREE_POINTS)
    solution = solution_of(model)
    assert_allclose([*model.coef_[0], *model.intercept_], [0.5, 0.5, -2], atol=1e-12)
    assert_allclose(solution.alpha, [0.25, 0, 0.25], atol=1e-12)
    assert_allclose([solution.width, solution.primal, solution.dual], [8**0.5, 0.25, 0.25])
    assert list(model.support_) == [0, 2]


@pytest.mark.parametrize("kind", range(4))
@pytest.mark.parametrize("features", [1, 4, 7])
def test_kernel_values_match_scikit_learn(kind, features):
    A, B = np.split(np.random.default_rng(0).normal(scale=3, size=(90, features)), [20])
    for degree in range(1, 16):
        settings = {"gamma": 0.7, "degree": degree, "coef0": -0.5}
        expected = pairwise_kernels(A, B, metric=list(KERNELS)[kind], filter_params=True, **settings)
        assert_allclose(Kernel(kind, **settings).between(A, B), expected, rtol=1e-10, atol=1e-13)


@given(st.integers(0, 999), st.sampled_from(["linear", "rbf", "poly"]), st.sampled_from([0.01, 1, 30]))
def test_alphas_and_scores_match_scikit_learn(seed, kernel, C):
    X, y = problem(seed)
    ours, peer = SVM(kernel=kernel, C=C, coef0=1).fit(X, y), SVC(kernel=kernel, C=C, coef0=1, tol=1e-6).fit(X, y)
    beta = np.zeros(len(X))
    beta[peer.support_] = peer.dual_coef_[0]
    K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=ours.gamma_, coef0=1)
    assert_allclose(solution_of(ours).dual, np.abs(beta).sum() - beta @ K @ beta / 2, rtol=1e-7)
    # LIBSVM keeps kernel values in single precision, which a large C magnifies.
    assert_allclose(solution_of(ours).beta, beta, atol=3e-4 * C)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=3e-4 * max(1, C))
    assert abs(solution_of(ours).gap) < 1e-5 * solution_of(ours).primal
    assert_optimal(ours, X)


@given(st.integers(0, 999), st.sampled_from(list(KERNELS)), st.sampled_from([1e-3, 1, 1e3]))
def test_repeated_and_contradictory_rows_reach_the_optimum(seed, kernel, C):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 3, (40, 3)).astype(float), np.arange(40) % 2
    assert_optimal(SVM(kernel=kernel, C=C).fit(X, y), X)


@pytest.mark.parametrize(("kernel", "C"), [("rbf", 1), ("rbf", 100), ("linear", 1), ("linear", 1e3), ("sigmoid", 1)])
def test_many_rows_reach_the_optimum_in_rounds(kernel, C):
    X, y = problem(0, rows=2500)
    model = SVM(kernel=kernel, C=C).fit(X, y)
    assert solution_of(model).problem.in_rounds
    assert_optimal(model, X)


@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
@pytest.mark.parametrize(("rows", "features"), [(1200, 20), (4000, 5), (1100, 200)])
def test_the_head_start_leaves_smo_little_to_do(rows, features, C):
    X, y = problem(0, rows=rows, features=features)
    model = SVM(kernel="linear", C=C).fit(X, y)
    assert solution_of(model).problem.has_head_start
    assert_optimal(model, X)
    assert model.machines_.fits[0].solution_at(0).dual == pytest.approx(solution_of(model).dual, rel=1e-4)


def test_the_head_start_begins_again_if_it_set_rows_aside_too_soon():
    random = np.random.default_rng(2)
    X = random.normal(size=(2000, 20))
    scores = X @ random.normal(size=20)
    machine = SVM(kernel="linear", C=1000).fit(X, scores > np.quantile(scores, 0.98)).machines_.fits[0]
    assert machine.solution_at(0).dual == pytest.approx(machine.solution.dual, rel=1e-4)


def test_rounds_on_a_spread_of_the_violators_reach_the_optimum_and_replay():
    X, y = problem(0, rows=6000, features=20)
    model = SVM().fit(X, y)
    assert_optimal(model, X)
    run = model.machines_.fits[0].run
    *_, last = run.states_at(np.linspace(0, run.n_steps, 7))
    assert_array_equal(last.beta, run.final.beta)


def test_more_free_rows_than_a_working_set_holds():
    X, y = problem(0, rows=2600)
    model = SVM(gamma=100, C=10).fit(X, y)
    assert len(solution_of(model).free) > 2500
    assert_optimal(model, X)


def test_a_rare_class_among_many_rows():
    X, _ = problem(0, rows=2000)
    for kernel in ("linear", "rbf"):
        assert_optimal(SVM(kernel=kernel).fit(X, np.arange(2000) < 2), X)


def test_unscaled_features_far_from_the_origin_reach_the_optimum():
    X, y = load_breast_cancer(return_X_y=True)
    model = SVM(kernel="linear", C=100).fit(X, y)
    assert_optimal(model, X, within=1e-4)
    assert_allclose(SVM(kernel="linear", C=100).fit(X + 1e5, y).coef_, model.coef_, atol=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_both_multiclass_schemes_match_scikit_learn(kernel):
    X, y = problem(1, rows=120, classes=4)
    peer = SVC(kernel=kernel, tol=1e-5)
    pairs = SVM(kernel=kernel).fit(X, y)
    assert_allclose(pairs.decision_function(X), peer.fit(X, y).decision_function(X), atol=1e-4)
    assert_array_equal(pairs.support_, np.sort(peer.support_))
    rest = SVM(kernel=kernel, multi_class="ovr").fit(X, y)
    assert_allclose(rest.decision_function(X), OneVsRestClassifier(peer).fit(X, y).decision_function(X), atol=1e-4)


def test_cases_tell_where_each_row_lies():
    solution = solution_of(SVM().fit(*make_moons(200, noise=0.4, random_state=0)))
    margins = {case: solution.margins[solution.cases == case] for case in Case}
    assert margins[Case.CLEAR].min() > 1
    assert_allclose(margins[Case.ON_MARGIN], 1)
    assert 0 < margins[Case.INSIDE].min() < margins[Case.INSIDE].max() < 1
    assert margins[Case.WRONG_SIDE].max() < 0
    assert_array_equal(solution.slack > 0, solution.cases >= Case.INSIDE)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_grid_scores_as_its_points_do(kernel, classes):
    X, y = problem(2, classes=classes)
    model, line = SVM(kernel=kernel).fit(X, y), np.linspace(-2, 2, 7)[:, None]
    numeric, one_hot = GridAxis(np.array([3]), line), GridAxis(np.array([0, 2]), np.eye(2))
    for other in (GridAxis(np.array([1]), line[:5]), one_hot, GridAxis(np.array([], int), np.empty((1, 0)))):
        grid = Grid(X[0], numeric, other)
        assert_allclose(model.score_grid(grid), grid.evaluate(model.score_encoded), atol=1e-9)
        assert_allclose(solution_of(model).decide_grid(grid), grid.evaluate(model.scorer_.decide)[..., 0], atol=1e-9)


def test_many_classes_score_a_grid_in_bands():
    X, y = make_blobs(120, centers=40, random_state=0)
    model, line = SVM().fit(X, y), np.linspace(-10, 10, 80)[:, None]
    grid = Grid(X[0], GridAxis(np.array([0]), line), GridAxis(np.array([1]), line))
    assert_allclose(model.score_grid(grid), grid.evaluate(model.score_encoded), atol=1e-9)


@given(st.integers(0, 999))
def test_label_scores_and_votes_agree_on_six_random_points(seed):
    random = np.random.default_rng(seed)
    model = SVM(kernel="linear").fit(random.normal(size=(6, 2)), [0, 0, 1, 1, 2, 2])
    X = random.normal(size=(30, 2))
    assert_array_equal(model.predict(X), model.decision_function(X).argmax(axis=1))
    assert list(model.predict(X)) == [model.machines_.ballot(decisions).winner for decisions in model.scorer_.decide(X)]


@pytest.mark.parametrize(
    ("kernel", "X", "y"),
    [
        ("linear", [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]),
        ("linear", *load_iris(return_X_y=True)),
        ("linear", *problem(0, rows=3000)),
        ("linear", [[5], [5]], [0, 1]),
        ("rbf", [[0], [1], [1]], [0, 0, 1]),
        ("poly", *make_moons(300, noise=0.4, random_state=0)),
    ],
)
def test_a_hard_margin_on_overlapping_classes_says_so_within_few_steps(kernel, X, y):
    with pytest.raises(FitError, match="no hard margin"):
        SVM(kernel=kernel, C=np.inf, max_iter=20_000).fit(X, y)


def test_a_narrow_hard_margin_is_found():
    model = SVM(kernel="linear", C=np.inf).fit([[-1, 0], [0, 1], [0, -1], [1e-4, 0], [1, 0]], [0, 0, 0, 1, 1])
    assert_allclose(solution_of(model).width, 1e-4, rtol=1e-5)


@pytest.mark.parametrize("gamma", ["scale", 1])
def test_degree_two_on_huge_values_ends_at_once(gamma):
    model = SVM(kernel="poly", degree=2, gamma=gamma).fit([[1, 99999], [2, 99999]], [0, 1])
    assert model.n_iter_[0] < 10
    assert model.converged_


def test_a_run_says_when_it_stopped_short():
    X, y = problem(0)
    capped = SVM(max_iter=3).fit(X, y)
    assert (capped.machines_.fits[0].run.ending, capped.converged_) == (Ending.CAPPED, False)
    drowned = SVM(kernel="linear").fit(X * 1e9, np.arange(60) % 2)
    assert (drowned.machines_.fits[0].run.ending, drowned.converged_) == (Ending.DIVERGED, False)


@pytest.mark.parametrize("kernel", KERNELS)
def test_awkward_tables_give_a_result_or_a_plain_message(kernel):
    wide = np.random.default_rng(0).normal(size=(4, 300))
    for X, y in [
        (np.ones((6, 2)), [0, 1] * 3),
        (np.eye(3), [0, 1, 2]),
        (wide, [0, 1, 0, 1]),
        (wide * 1e-200, [0, 1] * 2),
    ]:
        assert np.isfinite(SVM(kernel=kernel).fit(X, y).class_scores(X)).all()
    with pytest.raises(FitError, match="overflow"):
        SVM(kernel=kernel).fit([[1e300], [0]], [0, 1])


def test_an_overflowing_kernel_is_refused():
    with pytest.raises(FitError, match="overflow"):
        SVM(kernel="poly", degree=15, gamma=1).fit([[1e30], [0]], [0, 1])


def test_a_long_fit_reports_progress_and_can_be_abandoned():
    X, y = problem(0, rows=3000)
    shares = []
    with listening(shares.append):
        SVM(C=100).fit(X, y)
    assert 0 <= min(shares) < max(shares) <= 1
    with listening(lambda _: 1 / 0), pytest.raises(ZeroDivisionError):
        SVM(C=100).fit(X, y)


def test_scikit_learn_can_clone_and_cross_validate_it():
    assert cross_val_score(clone(SVM(C=3)), *load_iris(return_X_y=True), cv=3).mean() > 0.9
    assert not hasattr(SVM().fit(*THREE_POINTS), "coef_")
