import math

import numpy as np
import pytest
from sklearn import metrics as reference
from sklearn.dummy import DummyClassifier

from algos import metrics

SEEDS = range(12)


def random_labels(seed):
    rng = np.random.default_rng(seed)
    n_classes, rows = rng.choice([2, 3, 7, 100]), rng.integers(60, 300)
    actual = rng.integers(n_classes, size=rows)
    return actual, np.where(rng.random(rows) < 0.6, actual, rng.integers(n_classes, size=rows)), int(n_classes)


def random_scores(seed):
    rng = np.random.default_rng(seed)
    is_positive = np.append([True, False], rng.random(rng.integers(80)) < 0.3)
    # Rounding makes ties, as a tree's scores do.
    return is_positive, np.round(is_positive + rng.normal(size=len(is_positive)), seed % 3)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("seed", SEEDS)
def test_confusion_and_its_scores_agree_with_scikit_learn(seed):
    actual, predicted, n_classes = random_labels(seed)
    found, labels = metrics.confusion(actual, predicted, n_classes), range(n_classes)
    np.testing.assert_array_equal(found.counts, reference.confusion_matrix(actual, predicted, labels=labels))
    assert found.accuracy.value == pytest.approx(reference.accuracy_score(actual, predicted))
    per_class = [(o.precision.value, o.recall.value, o.f1.value) for o in map(found.outcomes, labels)]
    expected = reference.precision_recall_fscore_support(
        actual, predicted, labels=labels, average=None, zero_division=np.nan
    )
    np.testing.assert_allclose(np.transpose(per_class), expected[:3])
    macro = reference.precision_recall_fscore_support(actual, predicted, average="macro", zero_division=0)
    assert found.macro_averages() == pytest.approx(macro[:3])
    true_negatives = reference.multilabel_confusion_matrix(actual, predicted, labels=labels)[:, 0, 0]
    assert [found.outcomes(label).true_negatives for label in labels] == true_negatives.tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_baseline_takes_its_class_from_the_training_rows(seed):
    training, actual, _ = random_labels(seed)
    expected = DummyClassifier().fit(training, training).score(actual, actual)
    assert metrics.majority_baseline(training, actual).accuracy.value == pytest.approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_curves_agree_with_scikit_learn(seed):
    is_positive, scores = random_scores(seed)
    found = metrics.ranking(is_positive, scores)
    roc = reference.roc_curve(is_positive, scores, drop_intermediate=False)
    np.testing.assert_allclose([found.false_positive_rate, found.recall, found.thresholds], roc)
    precision, recall, _ = reference.precision_recall_curve(is_positive, scores)
    np.testing.assert_allclose([found.precision, found.recall], [precision[::-1], recall[::-1]])
    assert found.auc == pytest.approx(reference.roc_auc_score(is_positive, scores))
    assert found.average_precision == pytest.approx(reference.average_precision_score(is_positive, scores))


@pytest.mark.parametrize("seed", SEEDS)
def test_pairs_and_thresholds_match_plain_counting(seed):
    is_positive, scores = random_scores(seed)
    found = metrics.ranking(is_positive, scores)
    gaps = scores[is_positive, None] - scores[~is_positive]
    assert (found.pairs_in_order, found.pairs_tied) == (np.sum(gaps > 0), np.sum(gaps == 0))
    for threshold in (-9, scores[0], 0.123, 9):
        counted = metrics.confusion(is_positive.astype(int), (scores >= threshold).astype(int), 2)
        assert found.outcomes(found.position(threshold)) == counted.outcomes(1)
    positions = list(range(len(found.thresholds)))
    assert [found.position(found.threshold_at(position)) for position in positions] == positions


def test_one_sided_rows_have_no_auc():
    found = metrics.ranking(np.zeros(3, dtype=bool), np.arange(3.0))
    assert not found.has_both_sides
    assert math.isnan(found.auc)
    assert math.isnan(found.average_precision)


@pytest.mark.parametrize("seed", SEEDS)
def test_errors_agree_with_scikit_learn(seed):
    actual, noise = np.random.default_rng(seed).normal(50, 10, size=(2, 40))
    predicted = actual + noise - 48
    found = metrics.errors(actual, predicted)
    assert found.rmse == pytest.approx(reference.root_mean_squared_error(actual, predicted))
    assert found.mae == pytest.approx(reference.mean_absolute_error(actual, predicted))
    assert found.r_squared == pytest.approx(reference.r2_score(actual, predicted))
    assert 1 - found.squared_error / found.squared_deviation == pytest.approx(found.r_squared)


def test_huge_targets_keep_finite_scores():
    found = metrics.errors(np.array([1e300, 3e300]), np.array([2e300, 2e300]))
    assert (found.rmse, found.r_squared) == pytest.approx((1e300, 0))


def test_a_constant_target_has_no_r_squared():
    assert math.isnan(metrics.errors(np.full(3, 0.1), np.zeros(3)).r_squared)
