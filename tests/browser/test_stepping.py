import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.stage import settle


def boundary_lines(page, name="Decision boundary"):
    plot = page.get_by_role("figure", name=name).locator(".js-plotly-plot")
    return plot.evaluate("plot => JSON.stringify(plot.data.filter(t => t.mode === 'lines').map(t => t.y))")


def test_stepping_through_the_textbooks_perceptron(open_page):
    page = open_page("perceptron?data=three_points")
    main, fitted = page.get_by_test_id("stMain"), boundary_lines(page)

    page.get_by_role("button", name="To the start").click()
    expect(main).to_contain_text("Every row scores 0")
    page.get_by_role("button", name="Step forward").click()
    expect(main).to_contain_text("Row 1 is a mistake in epoch 1")
    page.keyboard.press("ArrowRight")
    expect(main).to_contain_text("Row 3 is a mistake in epoch 1")
    expect(page.get_by_role("figure", name="Decision boundary")).to_contain_text("row 3")
    page.wait_for_url("**step=2**")
    assert boundary_lines(page) != fitted

    page.get_by_label("Steps a second").select_option("20")
    page.get_by_role("button", name="Play").click()
    expect(main).to_contain_text("Row 3 is a mistake in epoch 5")
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download every step").click()
    steps = pd.read_csv(download.value.path())
    assert steps["Row"].tolist() == [1, 3, 3, 3, 1, 3, 3]
    assert steps.iloc[-1, -3:].tolist() == [1, 1, -3]


def test_scrubbing_a_million_steps_of_stochastic_descent(open_page):
    page = open_page("logistic?data=moons&solver=sgd&max_iter=5000")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("Step 1,125,000 of 1,125,000")
    page.get_by_role("slider", name="Step").fill("777777")
    expect(main).to_contain_text("Update in epoch 3,457")


def test_smo_moves_a_pair_and_the_boundary_with_it(open_page):
    page = open_page("svm?data=moons&tab=steps&step=1")
    main, name = page.get_by_test_id("stMain"), "Boundary at this step"
    expect(main).to_contain_text("The dual goes from 0 to")
    first = boundary_lines(page, name)

    page.get_by_role("button", name="Step forward").click()
    expect(main).not_to_contain_text("The dual goes from 0 to")
    settle(page)
    expect(page.get_by_role("figure", name=name).locator(".textpoint")).to_have_text(["i", "j"])
    assert boundary_lines(page, name) != first


def test_the_tabs_stay_put_when_a_shorter_step_is_shown(open_page):
    page = open_page("perceptron?data=xor&present=true")
    tabs = page.locator(".st-key-lower-tabs")
    before = tabs.bounding_box()["y"]
    page.get_by_role("button", name="To the start").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("Every row scores 0")
    assert tabs.bounding_box()["y"] == pytest.approx(before, abs=1)
