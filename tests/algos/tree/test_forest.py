from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor

from algos import DecisionTree, RandomForest, RegressionForest, work
from algos.forest import voting
from algos.tree.records import Verdict

KINDS = {
    "hard": RandomForest(n_estimators=12),
    "soft": RandomForest(n_estimators=12, voting="soft", max_depth=3, max_features=1, criterion="entropy"),
    "regression": RegressionForest(n_estimators=12, max_samples=0.5, min_samples_leaf=2),
}


@pytest.fixture(params=KINDS)
def table_and_forest(request, mixed_table):
    X, y = mixed_table(7, n_classes=0 if request.param == "regression" else 3)
    return X, y, clone(KINDS[request.param]).fit(X, y)


@pytest.fixture
def forest(table_and_forest):
    return table_and_forest[2]


def outputs(model, X):
    return model.score_encoded(X) if hasattr(model, "classes_") else model.predict_encoded(X)[:, None]


def test_ballots_sum_to_the_prediction(forest):
    X = forest.X_
    assert_allclose(np.mean([forest.outputs(tree, X) for tree in range(12)], axis=0), outputs(forest, X))
    for tree in range(12):
        own = outputs(forest.tree(tree), X)
        assert_array_equal(forest.ballots(tree, X), own.argmax(axis=1) if own.shape[1] > 1 else own[:, 0])


def test_the_out_of_bag_score_is_a_plain_recount(forest):
    for part in (forest, forest.first(2)):
        trees = range(part.n_estimators)
        voters = np.array([part.in_bag(tree) == 0 for tree in trees])
        sums = sum(voters[tree, :, None] * part.outputs(tree, part.X_) for tree in trees)
        judged = voters.any(axis=0)
        means, y = sums[judged] / voters.sum(axis=0)[judged, None], part.y_[judged]
        score = np.mean(means.argmax(1) == y) if means.shape[1] > 1 else 1 - np.mean((means[:, 0] - y) ** 2) / y.var()
        assert (part.oob_score_, part.n_never_oob_) == (approx(score), np.sum(~judged))


def test_the_regions_are_the_prediction_at_each_point(forest, grids):
    for part, grid in product([forest, forest.first(3), forest.only(4)], grids):
        painted = part.score_grid(grid) if hasattr(part, "classes_") else part.predict_grid(grid)[..., None]
        assert_array_equal(painted, grid.evaluate(lambda X, part=part: outputs(part, X)))


def test_adding_trees_keeps_the_earlier_ones(table_and_forest):
    X, y, forest = table_and_forest
    fewer = clone(forest).set_params(n_estimators=5).fit(X, y)
    assert_array_equal(outputs(fewer, forest.X_), outputs(forest.first(5), forest.X_))
    assert fewer.oob_score_ == forest.first(5).oob_score_


@pytest.mark.parametrize("cores", [1, 7])
def test_the_number_of_cores_changes_nothing(table_and_forest, monkeypatch, cores):
    X, y, forest = table_and_forest
    for module in (work, voting):
        monkeypatch.setattr(module, "CORES", cores)
    monkeypatch.setattr(voting, "FEWEST_ROWS_APART", 1)
    again = clone(forest).fit(X, y)
    assert_array_equal(again.oob_outputs_, forest.oob_outputs_)
    assert_array_equal(again.tree_importances_, forest.tree_importances_)


def test_any_tree_opens_with_its_draws_and_each_nodes_features(forest):
    tree, in_bag = forest.tree(3), forest.in_bag(3)
    assert_array_equal(tree.leaves_encoded(forest.X_), forest.leaves(3, forest.X_))
    assert (tree.explain(0).rows.weight, tree.explain(0).rows.n_rows) == (forest.n_draws_, np.sum(in_bag > 0))
    drawn = set()
    for node in tree.tree_.split_order:
        explanation = tree.explain(node)
        assert explanation.chosen is explanation.best
        assert len(explanation.allowed) >= forest.max_features_
        assert all(
            (c.verdict == Verdict.NOT_DRAWN) != (c.feature in explanation.allowed) for c in explanation.candidates
        )
        drawn.add(explanation.allowed)
    assert len(drawn) > 1


def test_rows_and_features_are_drawn_evenly():
    X = np.random.default_rng(0).normal(size=(50, 5))
    forest = RandomForest(n_estimators=2000, max_features=1, max_depth=1).fit(X, X[:, 0] > 0)
    in_bag = np.array([forest.in_bag(tree) for tree in range(2000)])
    assert np.mean(in_bag == 0) == approx((1 - 1 / 50) ** 50, abs=0.005)
    assert in_bag.mean(axis=0) == approx(1, abs=0.1)
    assert np.bincount([member.tests["feature"][0] for member in forest.members_]) == approx(400, abs=70)


def test_balanced_classes_are_drawn_equally_often():
    y = np.arange(100) < 10
    forest = RandomForest(n_estimators=3, class_weight="balanced").fit(np.arange(100.0)[:, None], y)
    assert list(np.bincount(y, forest.in_bag(2))) == [50, 50]


def test_without_either_randomness_it_is_one_tree_with_nothing_out_of_bag(sample):
    X, y = sample("penguins")
    forest = RandomForest(n_estimators=2, bootstrap=False, max_features=None).fit(X, y)
    assert_allclose(forest.feature_importances_, DecisionTree().fit(X, y).feature_importances_)
    assert np.isnan(forest.oob_score_) and forest.n_never_oob_ == len(y)


def test_out_of_bag_scores_agree_with_r_and_scikit_learn(sample):
    assert 1 - RandomForest(n_estimators=500).fit(*sample("iris")).oob_score_ == approx(0.043, abs=0.015)
    X, y = sample("diabetes")
    theirs = RandomForestRegressor(100, max_features=3, oob_score=True, random_state=0)
    X = X.select_dtypes("number")
    assert RegressionForest(max_features=3).fit(X, y).oob_score_ == approx(theirs.fit(X, y).oob_score_, abs=0.03)


def test_a_fit_reports_and_can_be_abandoned(sample):
    shares = []

    def abandon(share):
        shares.append(share)
        raise InterruptedError

    with work.listening(abandon), pytest.raises(InterruptedError):
        RandomForest(n_estimators=2000).fit(*sample("credit"))
    assert len(shares) == 1 and shares[0] < 1
