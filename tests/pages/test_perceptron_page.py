import pytest

OWN_TABS = ["updates", "dual", "convergence", "votes", "derivation", "try-a-row"]


def test_it_opens_on_the_textbooks_table(visit):
    text = visit("perceptron").text
    assert "**converged** after 7 updates" in text
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")][2:]
    assert [row[2] for row in rows] == list("1333133")
    assert rows[-1][-3:] == ["1", "1", "-3"]


def test_an_update_is_written_out_in_both_forms(visit):
    assert r"(-1) \times (3 \times 1 + 3 \times 1 + 1)" in visit("perceptron?step=2").text
    assert r"(-1) \times (1 \times (+1) \times 6 + 1)" in visit("perceptron?step=2&form=dual").text


def test_the_dual_view_has_the_gram_matrix_and_the_alphas(visit):
    assert "| **3** | -1 | **5** | 6 | 7 | 2 |" in visit("perceptron?tab=dual").text


def test_novikoffs_bound_stands_beside_the_count(visit):
    # R² = 4² + 3² + 1, and (w, b) = (0.5, 0.5, −2) has margin 1 at squared length 4.5: 26 × 4.5 = 117.
    text = visit("perceptron?tab=convergence").text
    assert "this run's 7 updates" in text
    assert r"\boldsymbol{117}" in text


def test_xor_is_explained(visit):
    text = visit("perceptron?data=xor&tab=convergence").text
    assert "No line separates `same` from `different`" in text
    assert "is a weighted mean of rows of each class" in text


def test_a_cap_on_separable_data_is_not_blamed_on_the_data(visit):
    assert "A separating line exists" in visit("perceptron?max_iter=2").text


@pytest.mark.parametrize("query", ["data=penguins&multi_class=ovo&machine=2&form=dual", "data=lenses&step=0"])
def test_every_view_draws(visit, query):
    for tab in OWN_TABS:
        assert not visit(f"perceptron?{query}&tab={tab}").app.warning


def test_one_machines_success_does_not_hide_the_others(visit):
    assert "2 other machines did not converge" in visit("perceptron?data=iris").text


def test_the_dual_forms_table_follows_every_alpha(visit):
    text = visit("perceptron?data=three_points&form=dual").text
    assert "| `b` | `α₁` | `α₂` | `α₃` |" in text
    assert "| 5 | 4 | 1 | 1 | -2 | -1 | 2 | 0 | 3 |" in text
    assert "| -3 | 2 | 0 | 5 |" in text


def test_a_shuffle_gives_the_textbooks_other_line(visit):
    text = visit("perceptron?data=three_points&shuffle=true&random_state=1&from=2").text
    assert "after 11 updates" in text
    assert text.count("| 2 | 1 | -5 |") == 1


def test_the_working_writes_out_the_plotted_weights(visit):
    petals = visit("perceptron?data=iris&step=1")
    mixed = visit("perceptron?data=iris&step=1&x=Sepal length (cm)&y=Petal length (cm)")
    assert r"(\ldots,\allowbreak\ 0,\allowbreak\ 0) +" in petals.text
    assert r"(0,\allowbreak\ \ldots,\allowbreak\ 0,\allowbreak\ \ldots) +" in mixed.text
