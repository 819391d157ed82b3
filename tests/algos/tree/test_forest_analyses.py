"""Each analysis against a plain recount, scikit-learn, or a case whose answer is known."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import inspection, metrics
from sklearn.decomposition import KernelPCA

from algos import FitError, RandomForest, RegressionForest
from algos.forest.bags import bags
from algos.forest.curves import held_out_curve, oob_curve
from algos.forest.dependence import partial_dependence
from algos.forest.importance import impurity_importance, permutation_importance
from algos.forest.oob import oob_verdicts
from algos.forest.poll import poll
from algos.forest.proximity import proximity
from algos.forest.strength import feature_counts, strength, vary_features
from algos.grid import Grid, GridAxis
from algos.work import listening

KINDS = {
    "majority": (RandomForest, 3, {}),
    "soft": (RandomForest, 3, {"voting": "soft", "max_depth": 3}),
    "balanced": (RandomForest, 4, {"class_weight": "balanced", "max_samples": 0.5}),
    "regression": (RegressionForest, 0, {}),
}


@pytest.fixture(params=[(kind, seed) for kind in KINDS for seed in range(2)], ids=str)
def grown(request, mixed_table):
    kind, seed = request.param
    model, n_classes, settings = KINDS[kind]
    X, y = mixed_table(seed, 60, n_classes)
    return model(n_estimators=4 + 8 * seed, random_state=seed, **settings).fit(X, y), X, y


def answers(model, X):
    """(rows, outputs), through the public interface."""
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)[:, None]


def decide(forest, means):
    return means.argmax(axis=-1) if isinstance(forest, RandomForest) else means[..., 0]


def error(forest, y, predicted):
    return np.mean(y != predicted) if isinstance(forest, RandomForest) else math.sqrt(np.mean((y - predicted) ** 2))


def recount(forest, X, n_trees):
    """Each row's OOB answer from the in-bag table, by row; none for a row that every tree drew."""
    table = bags(forest, np.arange(len(X))).times_drawn
    said = [answers(forest.only(tree), X) for tree in range(n_trees)]
    heard = {row: [said[t][row] for t in range(n_trees) if table[row, t] == 0] for row in range(len(X))}
    return {row: decide(forest, sum(outputs) / len(outputs)) for row, outputs in heard.items() if outputs}


def test_ballots_sum_to_the_prediction(grown):
    forest, X, _ = grown
    trees = np.array([forest.tree(tree).predict(X) for tree in range(forest.n_estimators)])
    for row in range(0, len(X), 5):
        asked = poll(forest, forest.X_[row], row)
        assert_array_equal(asked.ballots, trees[:, row])
        assert_array_equal(asked.means, answers(forest, X)[row])
        assert_array_equal(asked.first(3).means, answers(forest.first(3), X)[row])
        if isinstance(forest, RandomForest):
            assert asked.standings[0] == forest.predict(X)[row]
            assert asked.totals.sum() == pytest.approx(forest.n_estimators)
        unseen = asked.out_of_bag()
        assert len(unseen.trees) == forest.oob_counts_[row]
        if len(unseen.trees):
            assert_array_equal(unseen.means, forest.oob_outputs_[row])


def test_a_tied_vote_is_flagged_and_goes_to_the_first_class(mixed_table):
    X, y = mixed_table(0)
    forest = RandomForest(n_estimators=2).fit(X, y)
    polls = [poll(forest, row) for row in forest.X_]
    assert [asked.is_tied for asked in polls] == [asked.ballots[0] != asked.ballots[1] for asked in polls]
    assert {asked.is_tied for asked in polls} == {True, False}
    assert all(asked.standings[0] == asked.ballots.min() for asked in polls)


def test_oob_error_equals_a_recount_from_the_in_bag_table(grown):
    forest, X, y = grown
    curve, verdicts = oob_curve(forest), oob_verdicts(forest)
    for n_trees in range(1, forest.n_estimators + 1):
        judged = recount(forest, X, n_trees)
        actual, predicted = y[list(judged)], np.array(list(judged.values()))
        assert curve.overall[n_trees - 1] == pytest.approx(error(forest, actual, predicted))
    assert verdicts.error == curve.overall[-1]
    assert verdicts.n_never_out == len(X) - len(judged)
    if isinstance(forest, RandomForest):
        class_errors = 1 - metrics.recall_score(actual, predicted, average=None)
        assert_array_equal(verdicts.confusion.counts, metrics.confusion_matrix(actual, predicted))
        assert_allclose(curve.by_class[-1], class_errors)
        assert_allclose([share.value for share in verdicts.class_errors], class_errors)
        assert forest.oob_score_ == pytest.approx(1 - verdicts.error)
    else:
        assert verdicts.errors.r_squared == pytest.approx(metrics.r2_score(actual, predicted))


def test_the_held_out_curve_scores_each_smaller_forest(grown, mixed_table):
    forest, _, _ = grown
    X, y = mixed_table(9, 40, len(getattr(forest, "classes_", ())))
    curve = held_out_curve(forest, forest.encode(X), y)
    trees = range(forest.n_estimators)
    assert_allclose(curve.overall, [error(forest, y, forest.first(tree + 1).predict(X)) for tree in trees])
    assert_allclose(curve.alone, [error(forest, y, forest.tree(tree).predict(X)) for tree in trees])


def test_one_tree_judges_only_the_rows_it_left_out_and_counts_the_rest(mixed_table):
    X, y = mixed_table(3, 20)
    forest = RandomForest(n_estimators=1).fit(X, y)
    drawn, verdicts = bags(forest, np.arange(20)), oob_verdicts(forest)
    left_out = drawn.times_drawn[:, 0] == 0
    assert drawn.n_draws == drawn.times_drawn.sum() == 20
    assert verdicts.n_never_out == drawn.n_distinct[0] == np.sum(~left_out) < 20
    assert verdicts.error == np.mean(forest.predict(X)[left_out] != y[left_out])


@pytest.mark.parametrize("analysis", [permutation_importance, strength])
def test_without_the_bootstrap_nothing_is_out_of_bag(mixed_table, analysis):
    forest = RandomForest(n_estimators=3, bootstrap=False).fit(*mixed_table(0))
    assert math.isnan(oob_verdicts(forest).error)
    with pytest.raises(FitError, match="bootstrap off"):
        analysis(forest)


@pytest.mark.parametrize("settings", [{}, {"max_samples": 0.5}, {"class_weight": "balanced"}])
def test_the_share_left_out_is_the_expected_one(settings):
    X, y = np.arange(100.0)[:, None], np.arange(100) < 15
    drawn = bags(RandomForest(n_estimators=500, max_depth=1, **settings).fit(X, y), np.arange(100))
    assert drawn.share_left_out == pytest.approx(np.mean(drawn.times_drawn == 0))
    assert drawn.share_left_out == pytest.approx(drawn.expected_share, abs=0.005)
    assert drawn.limit == pytest.approx(drawn.expected_share, abs=0.005)
    if not settings:
        assert (drawn.expected_share, drawn.limit) == pytest.approx((0.99**100, 0.3679), abs=1e-4)


def test_noise_with_many_values_fools_impurity_but_not_permutation(sample):
    X, y = sample("decoy")
    forest = RandomForest().fit(X, y)
    impurity, permutation = impurity_importance(forest), permutation_importance(forest)
    assert_allclose(impurity.as_shares().mean, forest.feature_importances_)
    assert X.columns[impurity.ranking[0]] == "Lucky number"
    assert list(X.columns[permutation.ranking[:2]]) == ["Studied", "Slept well"]
    assert abs(permutation.mean[X.columns.get_loc("Lucky number")]) < 0.03
    assert_allclose(permutation.spread, permutation.by_tree.std(axis=0, ddof=1))


@pytest.mark.parametrize(("model", "n_classes"), [(RandomForest, 2), (RegressionForest, 0)])
def test_permutation_importance_agrees_with_scikit_learn_tree_by_tree(mixed_table, model, n_classes):
    X, y = mixed_table(1, 1500, n_classes, blanks=0)
    X = X[["smooth", "rounded"]].assign(constant=1.0).to_numpy()
    forest = model(n_estimators=12, max_depth=4).fit(X, y)
    scoring = "accuracy" if n_classes else "neg_mean_squared_error"
    expected = []
    for tree in range(12):
        rows = forest.in_bag(tree) == 0
        found = inspection.permutation_importance(forest.tree(tree), X[rows], y[rows], scoring=scoring, random_state=0)
        expected.append(found.importances_mean)
    ours, sampled = permutation_importance(forest), permutation_importance(forest, most_rows=400)
    assert_allclose(ours.mean, np.mean(expected, axis=0), rtol=0.15)
    assert_allclose(sampled.mean, ours.mean, rtol=0.25)
    assert (ours.is_sampled, sampled.is_sampled) == (False, True)
    assert_array_equal(ours.by_tree, permutation_importance(forest).by_tree)


@pytest.mark.parametrize(("name", "model"), [("iris", RandomForest), ("diabetes", RegressionForest)])
@pytest.mark.parametrize("features", [(2,), (3, 2)])
def test_partial_dependence_agrees_with_scikit_learn(sample, name, model, features):
    X, y = sample(name)
    X = X.select_dtypes("number").to_numpy(float)
    forest = model(n_estimators=5).fit(X, y)
    expected = inspection.partial_dependence(forest, X, features, grid_resolution=7, method="brute")
    axes = [GridAxis(np.array([j]), at[:, None]) for j, at in zip(features, expected.grid_values, strict=True)]
    x, y, *_ = *axes, GridAxis(np.array([], int), np.empty((1, 0)))
    ours = partial_dependence(forest, Grid(X[0], x, y), X)
    assert_allclose(ours.T.reshape(expected.average.shape), expected.average)


def test_proximity_is_the_share_of_trees_with_a_common_leaf(grown):
    forest, _, _ = grown
    near = proximity(forest, forest.X_)
    trees = [forest.tree(tree) for tree in range(forest.n_estimators)]
    ends = [[tree.path(row)[-1].node for tree in trees] for row in forest.X_]
    assert_allclose(near.matrix, [[np.mean(np.equal(one, other)) for other in ends] for one in ends])
    assert_allclose(near.place(near.shared_leaves(forest.X_[7])), near.map[7], atol=1e-12)


def test_the_map_is_classical_scaling_and_places_new_rows(sample):
    forest = RandomForest(n_estimators=30).fit(*sample("wine"))
    near = proximity(forest, forest.X_[1:])
    scaling = KernelPCA(2, kernel="precomputed").fit(-0.5 * (1 - near.matrix) ** 2)
    shared = near.shared_leaves(forest.X_[0])
    expected = scaling.transform(-0.5 * (1 - np.vstack([shared / 30, near.matrix])) ** 2)
    ours = np.vstack([near.place(shared), near.map])
    assert_allclose(ours, expected * np.sign(expected[1] * ours[1]), atol=1e-8)


def test_a_mislabelled_row_is_the_outlier(sample):
    X, y = sample("iris")
    y = y.mask(y.index == 10, y.iloc[-1])
    forest = RandomForest().fit(X, y)
    near = proximity(forest, forest.X_)
    scores = near.outliers(forest.y_).scores
    members = np.flatnonzero(forest.y_ == forest.y_[10])
    raw = [150 / sum(near.matrix[i, j] ** 2 for j in members) for i in members]
    centre = statistics.median(raw)
    assert_allclose(scores[members], (np.array(raw) - centre) / statistics.mean(abs(each - centre) for each in raw))
    assert members[scores[members].argmax()] == 10


def test_rows_that_are_all_alike_map_to_one_point_and_none_is_an_outlier():
    forest = RandomForest(n_estimators=3).fit(np.ones((6, 1)), [0, 1] * 3)
    near = proximity(forest, forest.X_)
    assert not near.map.any()
    assert not near.outliers(forest.y_).scores.any()
    with pytest.raises(FitError, match="sample"):
        proximity(forest, np.ones((100_000, 1)))


def test_strength_and_correlation_follow_their_definitions(sample):
    X, y = sample("wine")
    y = np.unique(y, return_inverse=True)[1]
    forest = RandomForest(n_estimators=25).fit(X, y)
    ballots = [
        {row: said for row, said in enumerate(forest.tree(tree).predict(X)) if not forest.in_bag(tree)[row]}
        for tree in range(25)
    ]
    margins, rivals = [], []
    for row, actual in enumerate(y):
        votes = Counter(cast[row] for cast in ballots if row in cast)
        rivals.append(max((code for code in range(3) if code != actual), key=votes.__getitem__))
        margins.append((votes[actual] - votes[rivals[row]]) / votes.total())
    deviations = []
    for cast in ballots:
        right = statistics.mean(float(said == y[row]) for row, said in cast.items())
        rival = statistics.mean(float(said == rivals[row]) for row, said in cast.items())
        deviations.append(math.sqrt(right + rival - (right - rival) ** 2))
    s, rho = statistics.mean(margins), statistics.pvariance(margins) / statistics.mean(deviations) ** 2
    why = strength(forest)
    assert_allclose(why.margins, margins)
    assert (why.strength, why.correlation, why.bound) == pytest.approx((s, rho, rho * (1 - s**2) / s**2))


def test_there_is_no_bound_without_strength():
    why = strength(RandomForest().fit(np.arange(40.0)[:, None], [0, 1] * 20))
    assert why.strength < 0
    assert math.isnan(why.bound)


def test_the_regression_correlation_is_that_of_the_trees_residuals(sample):
    X, y = sample("diabetes")
    forest = RegressionForest(n_estimators=200).fit(X[:300], y[:300])
    residuals = np.array([y[300:] - forest.only(tree).predict(X[300:]) for tree in range(200)])
    why = strength(forest)
    assert why.correlation == pytest.approx(np.corrcoef(residuals).mean(), abs=0.06)
    assert why.forest_error <= why.bound < why.tree_error


def test_more_features_per_split_make_the_trees_more_alike(sample):
    X, y = sample("wine")
    fewest, most = vary_features(RandomForest(), X, y, [1, 13])
    assert most.error == pytest.approx(1 - RandomForest(max_features=None).fit(X, y).oob_score_)
    assert fewest.why.strength < most.why.strength
    assert fewest.why.correlation < most.why.correlation
    assert all(trial.error < trial.why.bound for trial in (fewest, most))


def test_the_counts_to_try_span_the_features_and_include_the_current_one():
    assert feature_counts(4, 2) == [1, 2, 3, 4]
    assert {1, 44, 2000} <= set(feature_counts(2000, 44))
    assert len(feature_counts(2000, 44)) <= 8


@pytest.mark.parametrize("analysis", [oob_curve, permutation_importance, strength, lambda f: proximity(f, f.X_)])
def test_a_long_analysis_can_be_abandoned(mixed_table, analysis):
    def give_up(share_done):
        raise InterruptedError

    forest = RandomForest(n_estimators=200).fit(*mixed_table(0))
    with listening(give_up), pytest.raises(InterruptedError):
        analysis(forest)
