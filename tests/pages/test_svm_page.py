import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from algolens.experiment.catalogue import MODELS

TRIES = list(MODELS["svm"].tries.values())
OWN_TABS = ["support-vectors", "primal-and-dual", "steps", "refit", "kernel-trick", "try-a-row"]


def plain(page):
    return re.sub(r"\\allowbreak\\ |\\boldsymbol|[{}]", "", page.text)


def test_the_textbooks_hard_margin_is_worked_out(visit):
    page = visit(f"svm?{TRIES[0]}")
    assert all(result in plain(page) for result in ("= (0.5,0.5)", "= -2$", "= 2.828$"))
    assert re.findall(r"\| [+-]1 \| ([\d.]+) \|", page.text) == ["0.25", "0", "0.25"]

    text = plain(page.go(f"svm?{TRIES[0]}&tab=primal-and-dual")).replace("\\alpha_", "a")
    assert r"3w_1 + 3w_2 + b \ge 1" in text
    assert r"-w_1 - w_2 - b \ge 1" in text
    assert "18a1^2 + 25a2^2 + 2a3^2 + 42a1a2 - 12a1a3 - 14a2a3" in text
    assert "a1 + a2 - a3 = 0" in text


def test_the_support_vectors_and_a_rows_score_are_scikit_learns(visit):
    X, y = make_moons(40, noise=0.3, random_state=0)
    expected = SVC(tol=1e-9).fit(X, y)
    csv = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": y}).to_csv(index=False)
    page = visit("svm?data=upload&kernel=rbf&scale=false&row=1", csv)
    assert f"**{len(expected.support_)}** of the 40 training rows" in page.text
    assert f"= {expected.decision_function(X[:1])[0]:.4g}$" in plain(page)


def test_a_hard_margin_on_overlapping_classes_says_so(visit):
    assert "There is no hard margin" in visit("svm?data=moons&kernel=linear&C=inf").text


def test_a_run_that_stops_short_says_so(visit):
    assert "Not converged: it hit the cap of 10 steps" in visit("svm?data=moons&max_iter=10").text


def test_the_suggested_links_show_what_they_promise(visit):
    training, test = map(float, re.findall(r"accuracy \**([\d.]+)%", visit(f"svm?{TRIES[1]}").text)[:2])
    assert training == 100
    assert test < 90
    flat, lifted = map(int, re.findall(r"gets \*\*(\d+)\*\*.*and \*\*(\d+)\*\*", visit(f"svm?{TRIES[2]}").text)[0])
    assert flat < 150 < 215 < lifted


def test_descent_ends_on_smos_line_and_a_refit_moves_nothing(visit):
    page = visit("svm?data=moons&kernel=linear&tab=steps&method=hinge")
    descent, smo = (re.search(rf"\| {name} \|(.*)", page.text)[1] for name in ("Descent", "SMO"))
    assert descent == smo
    assert "any row's f(x) is **0.0000**" in page.go("svm?data=moons&kernel=linear&tab=refit").text


def test_each_machine_can_be_viewed(visit):
    page = visit("svm?data=iris&multi_class=ovr")
    assert "3 two-class machines" in page.text
    assert "y = +1 is `versicolor` and y = −1 is the rest" in page.set("Machine shown", "2").text


def test_the_votes_name_the_predicted_class_on_six_random_points(visit):
    points = pd.DataFrame(np.random.default_rng(3).normal(size=(6, 2)), columns=["a", "b"])
    page = visit("svm?data=upload&tab=try-a-row", points.assign(kind=list("ppqqrr")).to_csv(index=False))
    assert re.search(r"predicts (`\w`)", page.text)[1] == re.search(r"(`\w`) wins", page.text)[1]


def test_a_link_to_a_step_past_the_end_opens_on_the_last(visit):
    address = "svm?data=moons&size=10000&kernel=linear&tab=steps&v=1"
    text = visit(address).text
    assert "an interior-point method had all but found α" in text
    assert visit(address + "&step=50").text == text


@pytest.mark.parametrize("query", ["data=penguins&kernel=sigmoid", "data=lenses&kernel=poly&machine=1&step=1"])
def test_every_view_draws(visit, query):
    for tab in OWN_TABS:
        assert not visit(f"svm?{query}&tab={tab}").app.warning


def test_no_boundary_is_claimed_for_xor_with_the_linear_kernel(visit):
    assert (
        "**w = 0**"
        in visit("svm?data=upload&kernel=linear", "a,b,class\n0,0,same\n0,1,differ\n1,0,differ\n1,1,same\n").text
    )
