"""Each lesson's link is opened, its instruction is followed, and the page must show what the text says."""

import json
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from algolens.data.samples import load_sample
from algolens.experiment.lessons import LESSONS

CHECKS = {}


def lesson(title):
    return lambda check: CHECKS.setdefault(title, check)


def figure_after(words, page):
    return float(re.search(re.escape(words) + r"[ *]*(\d[\d,]*\.?\d*)", page.text)[1].replace(",", ""))


def figure_before(words, page):
    return float(re.search(r"(\d[\d.]*)[ *]*" + re.escape(words), page.text)[1])


def traces(page, name):
    return next(
        json.loads(each["figure"])["data"]
        for each in page.components
        if "figure" in each and name.lower() in each["name"].lower()
    )


@lesson("Overfitting and pruning")
def _(page):
    leaves, test = figure_before("rules", page), figure_after("Test accuracy", page)
    assert figure_after("Training accuracy", page) == 100 and test < 80
    page.set("Pruning", "cost_complexity")
    assert figure_before("rules", page) < leaves / 4 and figure_after("Test accuracy", page) > test + 5


@lesson("Why gain ratio")
def _(page):
    assert "`Purpose` is asked first" in page.text and load_sample("credit").frame["Purpose"].nunique() == 10
    page.set("Algorithm", "c4.5")
    assert "`Duration (months)` is asked first" in page.text


@lesson("Many trees beat one")
def _(page):
    def edge_and_errors():
        drawn = traces(page, "Boundary")
        edge = np.nansum(np.hypot(*np.diff(np.array([drawn[0]["x"], drawn[0]["y"]], dtype=float))))
        return edge, sum(len(trace["x"]) for trace in drawn if trace.get("name") == "wrong")

    assert "of 1 tree" in page.text
    alone = edge_and_errors()
    page.go(LESSONS["Many trees beat one"].address.replace("step=1", "step=100"))
    together = edge_and_errors()
    assert together[0] < 0.8 * alone[0] and 0 < together[1] < 0.8 * alone[1]


@lesson("OOB against test error")
def _(page):
    assert abs(figure_after("out-of-bag error is", page) - (100 - figure_after("Test accuracy", page))) < 2
    names = " ".join(trace.get("name", "") for trace in traces(page, "Error against trees")).lower()
    assert "test" in names and re.search("oob|out.of.bag", names)


@lesson("Noise that looks important")
def _(page):
    assert re.search("`Lucky number` removes the most impurity.*shuffling `Studied` hurts most", page.text)
    impurity, permutation = (trace["x"] for trace in traces(page, "Importance") if trace["type"] == "bar")
    assert abs(permutation[np.argmax(impurity)]) < max(permutation) / 5


@lesson("A step too long")
def _(page):
    losses = traces(page, "Loss")[0]["y"]
    assert losses[-1] > losses[0] and np.count_nonzero(np.diff(np.sign(np.diff(losses)))) > 10
    page.set("Learning rate", "0.01")
    assert (np.diff(traces(page, "Loss")[0]["y"]) <= 0).all()


@lesson("XOR: no line will do")
def _(page):
    assert "No line separates" in page.text and "hit the cap" in page.text
    assert 35 < figure_after("Training accuracy", page) < 65
    assert figure_after("Test accuracy", page.go("svm")) > 90
    assert page.query["data"] == "xor"


@lesson("What C does")
def _(page):
    support, width = figure_before("of the 225", page), figure_before("wide", page)
    assert support > 225 / 2
    page.set("C, the price of a violation", "100")
    assert 0.4 < figure_before("of the 225", page) / support < 0.55
    assert 0.4 < figure_before("wide", page) / width < 0.55


@lesson("The kernel trick")
def _(page):
    assert figure_after("A linear SVM gets", page) < 0.7 * 225 and figure_before("after the lift", page) > 0.95 * 225
    long_way, short_way = re.findall(r"boldsymbol\{(.+?)\}", page.text[page.text.index("The lift") :])[:2]
    assert long_way == short_way


@lesson("LDA against PCA")
def _(page):
    assert figure_after("Along LD1,", page) > 50 and figure_after("along PC1,", page) < 20


@lesson("The zero count")
def _(page):
    assert "No row of class `yes` has `Refund = yes`" in page.text and "0/3" in page.text
    smoothing = next(tab for tab in page.app.tabs if tab.label == "Smoothing")
    lines = re.findall(r"Posterior.*", "\n".join(each.value for each in smoothing.markdown))
    plain, smoothed = ([float(share) for share in re.findall(r"\d\.\d+", line)] for line in lines)
    assert plain == [1, 0] and smoothed[1] > 0.5


@lesson("Evidence counted twice")
def _(page):
    assert float(re.search(r"most of all for `Mean radius` and `Mean perimeter` \(([\d.]+)\)", page.text)[1]) > 0.99
    assert "Dashed" in page.text


@pytest.mark.parametrize("title", LESSONS)
def test_a_lesson_shows_what_it_says(visit, title):
    page = visit(LESSONS[title].address)
    assert not page.app.warning
    CHECKS[title](page)


def test_home_links_to_every_lesson(visit):
    links = {each.proto.label: each.proto for each in visit("").app.get("page_link")}
    for title, each in LESSONS.items():
        path, query = each.address.split("?")
        assert links[f"**{title}**"].page == path
        asked = dict(parse_qsl(links[f"**{title}**"].query_string))
        assert asked.pop("lesson") and asked == dict(parse_qsl(query))


def test_a_lessons_text_stays_on_its_page_until_it_is_closed(visit):
    page = visit(LESSONS["What C does"].address + "&lesson=what-c-does")
    assert "C is the price of a row" in page.set("C, the price of a violation", "100").text
    assert "C is the price of a row" not in page.click("Close").text
