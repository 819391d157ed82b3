import html
import re

import numpy as np
import pytest

from algolens.experiment.catalogue import MODELS

PANES = ["working", "steps", "splits", "rows", "boundary", "my-way"]
TABS = ["rules", "grow", "pruning", "importance", "depth", "try-a-row"]
ODD_FILES = {
    "one row a class": "x,y\n1,a\n2,b\n",
    "nothing to split on": "x,z,y\n" + "1,,a\n1,,b\n" * 5,
    "huge values": "x,z,y\n" + "".join(f"{n}e300,{n % 3},{n * 1.37:.2f}e300\n" for n in range(-30, 30)),
    "many classes": "x,z,y\n" + "".join(f"{n % 26 + n / 200},l{n % 17},c{n % 26}\n" for n in range(104)),
}


def lines(page, name):
    """A listing's cells, by each line's first."""
    shown = (data.get("table") or data for data in page.components)
    table = next(data for data in shown if data.get("name") == name)
    return {line["cells"][0]: line["cells"][1:] for line in table["lines"]}


def dot(page, which=0):
    return page.app.get("graphviz_chart")[which].proto.spec


def cards(page):
    """What each drawn node says, by its number."""
    labels = re.findall(r"^\t(\d+) \[label=<(.*)> id=", dot(page), re.MULTILINE)
    return {int(node): " ".join(html.unescape(re.sub("<.*?>", " ", label)).split()) for node, label in labels}


def test_it_opens_on_li_hangs_loan_tree(visit):
    page = visit("tree")
    gains = {feature: cells[1] for feature, cells in lines(page, "Features ranked").items()}
    assert gains == {"Age": "0.083", "Has job": "0.324", "Owns house": "0.420", "Credit": "0.363"}
    assert r"-\tfrac{6}{15} \log_2 \tfrac{6}{15} - \tfrac{9}{15} \log_2 \tfrac{9}{15}" in page.text
    assert cards(page)[0] == "Owns house? ■ no: 6 ■ yes: 9 #0 H = 0.971"
    assert lines(page.go("tree?node=1"), "Features ranked")["Has job"][1] == "0.918"


def test_the_working_is_still_shown_if_streamlit_moves_its_formula_script(visit, monkeypatch):
    monkeypatch.setattr("algolens.ui.sheet.KATEX", None)
    page = visit("tree")
    assert "**The root**: 15 rows" in page.text
    assert "## Gain of `Owns house`" in page.text
    assert lines(page, "Features ranked")["Age"][1] == "0.083"


def test_a_loser_opens_as_fully_as_the_winner(visit):
    page = visit("tree?data=weather&algorithm=c4.5&pane=steps&split=0.1")
    assert lines(page, "Branches")["hot"] == ["4", "2", "2", "1.000"]
    assert all(figure in page.text for figure in ["0.940", "0.911", "0.029", "1.557", "0.019", "below the average"])


def test_tans_gini_at_every_income_and_the_tie(visit):
    page = visit("tree?data=refund&algorithm=cart&pane=splits&split=0.2")
    after = [cells[0] for cells in lines(page, "Thresholds").values()]
    assert after == ["0.400", "0.375", "0.343", "0.417", "0.400", "0.300", "0.343", "0.375", "0.400"]
    tie = "<code>Marital status</code> ties with <code>Taxable income</code>; the first column wins"
    assert tie in page.go("tree?data=refund").text


def test_a_regression_lists_the_squared_error_at_every_threshold(visit):
    y = np.array([4.5, 4.75, 4.91, 5.34, 5.8, 7.05, 7.9, 8.23, 8.7, 9.0])
    page = visit("tree?data=upload&pane=splits", "x,y\n" + "".join(f"{x},{value}\n" for x, value in enumerate(y, 1)))
    by_hand = [cut * y[:cut].var() + (10 - cut) * y[cut:].var() for cut in range(1, 10)]
    assert [float(cells[0]) for cells in lines(page, "Thresholds").values()] == pytest.approx(by_hand, rel=1e-4)


def test_a_leaf_says_why_it_stopped(visit):
    page = visit("tree?data=iris&max_depth=1&node=2")
    assert "because it lies at the depth limit" in page.text
    assert cards(page)[2].endswith("depth limit")


def test_blanks_have_a_route_and_the_three_ways_stand_side_by_side(visit):
    page = visit("tree?data=upload&tab=blanks", "x,y\n1,a\n2,a\n8,b\n9,b\n,b\n")
    assert cards(page)[2].startswith("> 5 or missing b ■ a: 0 ■ b: 3")
    assert len(lines(page, "Ways with blanks")) == 3
    assert "a: 2 ■ b: 0.5" in cards(page.go("tree?data=upload&missing=fractional&max_depth=1"))[1]
    assert "blanks" not in visit("tree?data=iris").tabs


def test_a_split_on_being_blank_says_so(visit):
    assert "x is missing" in lines(visit("tree?data=upload", "x,y\n1,a\n2,a\n,b\n,b\n"), "Rules")


def test_the_users_words_stay_text_in_the_diagram(visit):
    page = visit("tree?data=upload", "年齢,y\n<b>,<=50K\nR&D,$5_a%\n")
    assert [card.split(" ■")[0] for card in cards(page).values()] == ["年齢?", "<b> <=50K", "R&D $5_a%"]


def test_a_tiny_fraction_of_a_row_is_not_shown_as_none(visit):
    rows = "p,a\n" * 400 + "q,b\n" + ",a\n"
    page = visit("tree?data=upload&test=0&missing=fractional", "x,y\n" + rows)
    assert "a: <0.01 ■ b: 1" in cards(page)[2]


def test_my_way_regrows_beside_the_greedy_tree_and_undoes(visit):
    page = visit("tree?data=loan&pane=my-way&split=0.0").click("Split here")
    assert cards(page)[0].startswith("Age?")
    assert lines(page, "Yours against the greedy tree")["Greedy tree"] == ["3", "2", "100.0%"]
    assert "The tree is one leaf" in page.click("Make it a leaf").text
    assert cards(page.click("Undo"))[0].startswith("Age?")
    assert cards(page.click("Undo"))[0].startswith("Owns house?")


@pytest.mark.parametrize(
    ("query", "comparison"),
    [
        ("data=votes&algorithm=c4.5", "Estimated errors of node"),
        ("data=moons&noise=0.3&pruning=cost_complexity", "What each extra leaf saves"),
        ("data=moons&noise=0.3&pruning=reduced_error", "validation rows at node"),
    ],
)
def test_pruning_greys_what_it_cut_and_shows_why(visit, query, comparison):
    page = visit(f"tree?{query}&tab=pruning")
    assert comparison in page.text
    assert "class=cut" in dot(page, 1)
    assert "class=cut" not in dot(page, 0)


def test_only_a_window_of_a_large_tree_is_drawn(visit):
    address = "tree?data=moons&size=20000&noise=0.5"
    page = visit(address)
    assert int(re.match(r"Decision tree\n([\d,]+) rules", page.text)[1].replace(",", "")) > 2000
    assert len(cards(page)) <= 11
    assert 3000 in cards(page.go(f"{address}&node=3000"))
    assert len(cards(page)) < 30


def test_the_links_to_try_show_what_they_claim(visit):
    tie, noise, pruned = MODELS["tree"].tries.values()
    assert "tied with" in visit(f"tree?{tie}").text
    whole, shallow = (
        re.findall(r"accuracy \*\*([\d.]+)%", visit(f"tree?{noise}{cap}").text) for cap in ("", "&max_depth=2")
    )
    assert float(whole[0]) > float(shallow[0]) and float(whole[1]) < float(shallow[1])
    assert "Pruning took" in visit(f"tree?{pruned}").text


@pytest.mark.parametrize(
    "query", ["data=penguins&algorithm=c4.5&row=4", "data=diabetes&max_depth=4&node=1", "data=credit&max_bins=4&node=2"]
)
def test_every_view_draws(visit, query):
    page = visit("tree")
    for pane, tab in zip(PANES, TABS, strict=True):
        page.go(f"tree?{query}&pane={pane}&tab={tab}")
        assert not page.app.warning
        assert (page.query["pane"], page.query["tab"]) == (pane, tab)


@pytest.mark.parametrize("kind", ODD_FILES)
def test_odd_files_give_a_tree_or_a_plain_message(visit, kind):
    page = visit("tree?data=upload", ODD_FILES[kind])
    for pane, tab in zip(PANES, TABS, strict=True):
        page.go(f"tree?data=upload&pane={pane}&tab={tab}")
        assert page.app.warning or cards(page)
        assert not re.search(r"\bnan\b", page.text)


@pytest.mark.parametrize(
    "query", ["buys_computer", "iris&algorithm=c4.5&node=3", "votes&algorithm=c4.5", "diabetes&node=1", "refund"]
)
def test_the_working_pane_leaves_no_markup_unread(visit, query):
    (sheet,) = (data for data in visit(f"tree?data={query}").components if "katex" in data)
    words = re.sub(r"<(code|span).*?</\1>", "", sheet["above"] + sheet["below"])
    assert not re.search(r":\w+\[|[*`$#\\]", words)


def test_a_gain_that_a_book_rounds_differently_says_so(visit):
    assert "0.246 if you round before subtracting" in visit("tree?data=buys_computer").text  # Han and Kamber's figure
    assert "if you round" not in visit("tree?data=loan").text
