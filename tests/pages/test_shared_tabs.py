"""The tabs that every model page has."""

import io
import re

import numpy as np
import pytest

from algolens import DataError
from algolens.experiment.catalogue import MODELS
from algolens.experiment.scoring_file import score_file
from algolens.ui import export, tabs
from algolens.ui.editing import pack
from tests.pages.tables import HOSTILE

SHARED_TABS = {
    "try-a-row": "try_row",
    "scores": "scores_tab",
    "tune": "tune_tab",
    "edit-data": "edit_table",
    "export": "export",
}


@pytest.fixture
def exported(visit, monkeypatch):
    """exported(address) gives the fit that is on screen and the script that is offered for it."""

    def open_export(address, upload=None):
        fits, script = [], export.script
        monkeypatch.setattr(export, "script", lambda fit, options: fits.append(fit) or script(fit, options))
        page = visit(f"{address}&tab=export", upload)
        assert not page.app.warning
        return fits[-1], page.app.code[-1].value

    return open_export


def assert_reproduces(fit, script):
    exec(script, names := {})
    problem = fit.problem
    on_screen = fit.predicted[problem.test if len(problem.test) else problem.train]
    np.testing.assert_array_equal(
        names["predictions"], on_screen if problem.is_regression else problem.classes[on_screen]
    )


@pytest.mark.parametrize(
    "address",
    [
        "tree?data=penguins&target=Sex&algorithm=c4.5&seed=3",
        "tree?data=diabetes&max_depth=3",
        "forest?data=diabetes&n_estimators=5&random_state=2",
        f"forest?data=moons&size=100&noise=0.3&n_estimators=5&edits={pack([['noise', 2, 0.1, 0]])}",
        "logistic?data=penguins&target=Island&C=0.1&max_iter=5&test=0.4",
        "perceptron?data=moons&max_iter=5&scale=false",
        "svm?data=diabetes&cut=3&kernel=poly&C=10",
        "svm?data=three_points&C=inf",
        "lda?data=penguins&target=Sex&shrinkage=0.3",
        "bayes?data=votes&alpha=0.5",
    ],
    ids=lambda address: address[:22],
)
def test_the_script_reproduces_the_predictions_on_screen(exported, address):
    assert_reproduces(*exported(address))


def test_the_script_reads_an_upload_as_the_page_did(exported, tmp_path, monkeypatch):
    fit, script = exported("logistic?data=upload&read=1:category", HOSTILE)
    assert fit.problem.X.dtypes.iloc[1] == "str"
    (tmp_path / "mine.csv").write_text(HOSTILE, "utf-8", newline="")
    monkeypatch.chdir(tmp_path)
    assert_reproduces(fit, script)


def test_a_second_file_is_matched_by_name(exported):
    fit, _ = exported("lda?data=penguins")
    rows = fit.problem.X.iloc[:30, ::-1].rename(columns=str.upper).assign(Note="extra")
    scored = score_file(fit, io.BytesIO(rows.to_csv(index=False).encode()))
    assert scored.predictions["Predicted Species"].tolist() == list(fit.problem.classes[fit.predicted[:30]])
    with pytest.raises(DataError, match="lacks columns that the model needs: Sex"):
        score_file(fit, io.BytesIO(rows.drop(columns="SEX").to_csv(index=False).encode()))


def test_no_tab_computes_before_it_is_opened(visit, monkeypatch):
    ran = []
    for tab, function in SHARED_TABS.items():
        monkeypatch.setattr(tabs, function, lambda *_, tab=tab: ran.append(tab))
    page = visit("bayes?data=loan")
    for path in MODELS:
        page.go(path)
    assert ran == []
    for tab in SHARED_TABS:
        page.go(f"bayes?data=loan&tab={tab}")
    assert ran == list(SHARED_TABS)


def test_a_flip_that_is_offered_really_flips_the_prediction(visit):
    page = visit("lda?data=iris&row=60&tab=try-a-row")
    feature, value, becomes = re.search(r"- (`.+?`) from `.+?` to `(.+?)`.* makes it (`.+?`)", page.text).groups()
    assert f"predicts {becomes}" not in page.text
    assert f"For your row the model predicts {becomes}" in page.set(feature, float(value)).text


def test_the_best_setting_is_applied_with_a_click(visit):
    page = visit("tree?data=moons&tab=tune&sweep=max_depth&folds=3")
    best = re.search(r"Best: \*\*Maximum depth = (\d+)", page.text)[1]
    page.click("Apply the best")
    assert page.query["max_depth"] == best
    assert "That is in use now" in page.text


def test_undo_takes_back_one_edit_and_reset_all(visit):
    page = visit(f"lda?data=iris&edits={pack([['erase', [0]], ['erase', [1]], ['erase', [2]]])}")
    assert "2 what-if edits" in page.click("Undo").text
    page.app.sidebar.button("reset-edits").click()
    assert page.run().text == visit("lda?data=iris").text


def test_a_continuous_target_is_compared_as_a_number_or_as_classes(visit):
    page = visit("compare?data=diabetes&folds=3&usual=false&pins=tree:max_depth=2,lda")
    assert "has an RMSE of" in page.text
    assert "| `LDA` |" in page.set("Treat the target as classes", True).text


def test_verdicts_out_of_score_order_are_explained(visit):
    assert "steady from fold to fold" in visit("compare?data=moons").text
    assert "steady from fold to fold" not in visit("compare?data=circles").text


def test_the_comparisons_headline_names_the_baseline(visit):
    assert "(baseline 70.0%)" in visit("compare?data=credit&test=0&usual=false&pins=bayes,lda").text  # 700 of 1,000
