from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import LogisticRegression as ReferenceLogistic
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algolens.data.samples import Recipe
from algolens.data.table import DataError, Table
from algolens.experiment.catalogue import Entry
from algolens.experiment.comparison import compare, disagreement
from algolens.experiment.dataset import Dataset, sample_dataset
from algolens.experiment.fit import Plan
from algolens.experiment.folds import Failure, Folds, cross_validate, learning_curve, validate
from algolens.experiment.memo import Memo
from algolens.experiment.problem import Problem, Question
from algolens.experiment.scoring import Scoring
from algolens.experiment.sweep import sweep
from algos import LDA, SVM, FitError, LogisticRegression, NaiveBayes
from algos.estimator import Regressor
from algos.work import listening

SIZES = ("Bill length (mm)", "Bill depth (mm)", "Flipper length (mm)", "Body mass (g)")


def plan_of(model):
    return Plan(Entry(path="", title="", short_title="", blurb="", classifier=type(model), scales=True), model)


def posed(data, **choices):
    if isinstance(data, pd.DataFrame):
        data = Dataset("", Table(data, data.columns[-1], list(data.columns[:-1])), object())
    dataset = sample_dataset(data) if isinstance(data, str) else data
    return Problem.pose(dataset, Question.suggested(dataset, **choices))


def splits(folds):
    return [(folds.training(fold), folds.held_out(fold)) for fold in range(folds.k)]


def reference_pipeline():
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), ReferenceLogistic(tol=1e-10))


@dataclass(kw_only=True, eq=False)
class LeastSquares(Regressor):
    columns: int = 99

    def _fit(self, X, y):
        self.line_ = LinearRegression().fit(X[:, : self.columns], y)

    def predict_encoded(self, X):
        return self.line_.predict(X[:, : self.columns])


@pytest.mark.parametrize("k", [3, 10, 20])
def test_folds_share_out_every_class_and_never_hold_a_test_row(k):
    problem = posed("penguins")
    folds = Folds.deal(problem, k)
    assert sorted(np.concatenate([held_out for _, held_out in splits(folds)])) == problem.train.tolist()
    assert all(sorted([*training, *held_out]) == problem.train.tolist() for training, held_out in splits(folds))
    per_class = np.array([np.bincount(problem.y[held_out]) for _, held_out in splits(folds)])
    assert np.ptp(per_class, axis=0).max() <= 1
    assert np.ptp(per_class.sum(axis=1)) <= 1


def test_scores_outputs_and_baseline_agree_with_a_scikit_learn_pipeline():
    problem = posed("penguins", features=SIZES)
    folds, X = Folds.deal(problem, 5), problem.X.astype(float)
    (found,) = cross_validate(folds, [plan_of(LogisticRegression())], keep_outputs=True)
    expected = model_selection.cross_validate(
        reference_pipeline(), X, problem.y, cv=splits(folds), return_train_score=True, return_estimator=True
    )
    np.testing.assert_allclose([found.scores, found.training_scores], [expected["test_score"], expected["train_score"]])
    assert found.spread == pytest.approx(np.std(expected["test_score"], ddof=1))
    for fold, model in enumerate(expected["estimator"]):
        held_out = model.predict_proba(X.iloc[folds.held_out(fold)])
        np.testing.assert_allclose(found.outputs[folds.fold_of_row == fold], held_out, atol=1e-3)
    dummy = model_selection.cross_val_score(DummyClassifier(), X, problem.y, cv=splits(folds))
    assert folds.baseline == pytest.approx(dummy.mean())


def test_a_regression_is_scored_by_rmse_and_the_lowest_wins():
    problem = posed("diabetes", features=("Age (years)", "Body mass index", "Log triglycerides"))
    folds = Folds.deal(problem, 10)
    found = compare(folds, {"age only": plan_of(LeastSquares(columns=1)), "all": plan_of(LeastSquares())})
    options = {"X": problem.X, "y": problem.y, "cv": splits(folds), "scoring": "neg_root_mean_squared_error"}
    assert found.best.validation.scores == pytest.approx(
        -model_selection.cross_val_score(LinearRegression(), **options)
    )
    assert folds.baseline == pytest.approx(-model_selection.cross_val_score(DummyRegressor(), **options).mean())
    assert [(each.name, each.is_worse) for each in found.ranked] == [("all", False), ("age only", True)]


def spoiled(problem, rows):
    """The same table with wild numbers, blanks and a new level in these rows."""
    frame = problem.frame[[*problem.features, problem.target]].copy()
    frame.loc[rows, list(SIZES)] = 10**6
    frame.loc[rows[::2], SIZES[0]] = np.nan
    frame.loc[rows, ["Island", "Sex"]] = "elsewhere"
    return posed(frame)


@pytest.mark.parametrize("model", [LogisticRegression(), SVM(), NaiveBayes()])
def test_nothing_leaks_from_a_held_out_row_into_its_own_fold(model):
    problem = posed("penguins")
    folds = Folds.deal(problem, 5)
    in_first_fold = np.flatnonzero(folds.fold_of_row == 0)
    touched, watched = in_first_fold[::2], in_first_fold[1::2]
    clean, dirty = (
        cross_validate(Folds.deal(each, 5), [plan_of(model)], keep_outputs=True)[0].outputs
        for each in (problem, spoiled(problem, folds.rows[touched]))
    )
    np.testing.assert_array_equal(clean[watched], dirty[watched])
    # The other folds train on the spoiled rows, so the damage is real.
    assert not np.allclose(clean[folds.fold_of_row == 1], dirty[folds.fold_of_row == 1])


def test_nothing_leaks_from_the_test_rows_into_a_sweep():
    problem = posed("penguins")
    clean, dirty = (
        [result.scores for result in sweep(Folds.deal(each, 3), plan_of(LogisticRegression()), ["C"]).results]
        for each in (problem, spoiled(problem, problem.test))
    )
    np.testing.assert_array_equal(clean, dirty)


def test_a_sweep_agrees_with_a_validation_curve_and_holds_the_value_in_use():
    problem = posed("wine")
    folds, model = Folds.deal(problem, 3), LogisticRegression(C=0.037)
    found = sweep(folds, plan_of(model), ["C"])
    values = [value for value in found.dials[0].values if value <= 10]
    _, expected = model_selection.validation_curve(
        reference_pipeline(),
        problem.X,
        problem.y,
        param_name="logisticregression__alpha",
        param_range=1 / np.array(values),
        cv=splits(folds),
    )
    assert values == sorted(values)
    assert found.cells[found.cell_of(model)] == {"C": 0.037}
    np.testing.assert_allclose([result.scores for result in found.results[: len(values)]], expected)
    assert found.results[found.best].mean == pytest.approx(max(result.mean for result in found.answered.values()))


def test_applying_a_cell_refits_nothing(monkeypatch):
    folds, plan, memo = Folds.deal(posed("blobs"), 3), plan_of(SVM()), Memo(400)
    first = sweep(folds, plan, ["C", "gamma"], memo)
    cell = first.cells[9]
    assert first.results[9].mean == validate(folds, plan.with_settings(**cell)).mean
    monkeypatch.delattr(Plan, "fit_inputs")
    again = sweep(folds, plan.with_settings(**cell), ["C", "gamma"], memo)
    assert (again.cells, again.results) == (first.cells, first.results)


def test_a_model_without_an_answer_is_reported_and_the_rest_go_on():
    folds, hard = Folds.deal(posed("moons"), 3), plan_of(SVM(kernel="linear", C=np.inf))
    assert isinstance(cross_validate(folds, [hard])[0], Failure)
    found = compare(folds, {"hard": hard, "lda": plan_of(LDA())})
    assert (found.best.name, list(found.failures)) == ("lda", ["hard"])
    with pytest.raises(FitError, match="One of the folds"):
        validate(folds, hard)


def test_a_learning_curve_grows_to_the_plain_cross_validation_and_reports_progress():
    folds, plan, reports = Folds.deal(posed("wine"), 5), plan_of(LDA()), []
    with listening(reports.append):
        curve = learning_curve(folds, plan)
    sizes = [result.n_training for result in curve]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == 6
    assert curve[0].mean < curve[-1].mean == validate(folds, plan).mean
    assert reports == sorted(reports)
    assert 0.9 < reports[-1] <= 1


def test_a_class_of_one_row_is_simply_missed():
    problem = posed(pd.DataFrame({"x": [9.0, 0, 1, 2, 20, 21, 22], "y": list("abbbccc")}))
    found = compare(Folds.deal(problem, 10), {"lda": plan_of(LDA())})
    assert found.folds.k == 7
    assert (found.best.predicted == problem.y).tolist() == [False] + [True] * 6


def test_too_few_rows_for_folds_is_a_plain_message():
    with pytest.raises(DataError, match="two classes with two training rows"):
        Folds.deal(posed("three_points"), 5)


def test_a_large_table_is_sampled_from_its_training_rows():
    problem = posed(sample_dataset("moons", Recipe(size=100_000)))
    folds = Folds.deal(problem, 5, most_rows=5000)
    assert np.bincount(folds.actual).tolist() == [2500, 2500]
    assert not problem.is_test[folds.rows].any()


def test_a_comparison_tells_a_real_gap_from_noise():
    plans = {"lda": plan_of(LDA()), "svm": plan_of(SVM()), "bayes": plan_of(NaiveBayes())}
    found = compare(Folds.deal(posed("circles"), 10), plans)
    assert {each.name: each.is_worse for each in found.entrants} == {"lda": True, "svm": False, "bayes": False}
    answers = np.array([each.predicted for each in found.entrants])
    assert sorted(found.disputed) == np.flatnonzero(np.ptp(answers, axis=0)).tolist()


def test_disagreement_counts_dissenters_or_measures_the_range():
    assert disagreement([np.array([0, 0, 0]), np.array([0, 1, 1]), np.array([0, 1, 2])]).tolist() == [0, 1, 2]
    assert disagreement([np.array([1.0, 5.0]), np.array([1.0, 2.5])]).tolist() == [0, 2.5]


@pytest.mark.parametrize("model", [LDA(), SVM(), NaiveBayes()])
@pytest.mark.parametrize("positive", [0, 1])
def test_the_opening_threshold_gives_the_confusion_matrix(model, positive):
    scoring = Scoring(plan_of(model).fit(posed("credit")), on_test=True)
    ranking = scoring.ranking(positive)
    assert ranking.outcomes(ranking.position(scoring.own_threshold(positive, ranking))) == scoring.confusion.outcomes(
        positive
    )


def test_the_opening_threshold_follows_the_model_on_a_tie():
    problem = posed(pd.DataFrame({"x": list("ppqqrr"), "y": list("aaabbb")}))
    scoring = Scoring(plan_of(NaiveBayes()).fit(problem), on_test=False)
    assert scoring.scores_for(1)[2] == 0.5
    assert [scoring.own_threshold(positive, scoring.ranking(positive)) for positive in (0, 1)] == [0.5, 0.6]
