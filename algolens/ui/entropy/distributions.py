"""Distributions that the visitor drags: one, two to compare, and five densities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from algolens.figures import notation
from algolens.figures.entropy import charts, working
from algolens.figures.entropy.working import Unit
from algolens.figures.numbers import fixed, percent
from algolens.figures.palette import COLOURS
from algolens.ui import controls, link
from algolens.ui.component import Component, Event
from algolens.ui.layout import live, picture_and_working, show_working
from algolens.ui.plot import plot
from algos import information

OUTCOMES = "ABCDEF"
TALLEST = 20
OPENING = {"p": (9, 6, 3, 1, 1, 1), "q": (1, 14, 5, 5, 5, 5)}

_bars = Component("bars", styles=["bars"])


@dataclass
class _Drag:
    answered: int = 0
    passing: bool = False


def one_distribution(unit: Unit) -> None:
    def draw(outcomes: int) -> None:
        counts, moved = _counts("p", outcomes), link.whole_number("moved", range(outcomes), 0)
        now, peak = information.uncertainty(counts, unit.base), information.most_uncertain(outcomes, unit.base)
        st.markdown(
            f"Drag the bars. This distribution holds **{fixed(now.entropy)} {unit.name}** of uncertainty; "
            f"the most that {outcomes} outcomes can hold is {fixed(peak.entropy)}, when all are equally likely."
        )
        bars, curves, formulas = st.columns([0.12 + 0.03 * outcomes, 0.56 - 0.03 * outcomes, 0.32], gap="medium")
        with bars:
            _draggable("p", counts, 380)
            st.button("Make it uniform", on_click=_put, args=("p", [TALLEST // 2] * outcomes), width="stretch")
        with curves:
            sweep = information.as_one_share_moves(counts, moved, unit.base)
            plot(charts.measure_curves(now, sweep, peak, moved, OUTCOMES[moved]), "Three measures of uncertainty", 430)
        with formulas:
            show_working(*working.three_measures(now, unit))

    _while_dragged(draw)


def two_distributions(unit: Unit) -> None:
    def draw(outcomes: int) -> None:
        p, q = _counts("p", outcomes), _counts("q", outcomes)
        there, back = information.divergence(p, q, unit.base), information.divergence(q, p, unit.base)
        infinite = np.isinf([there.divergence, back.divergence]).any()
        st.markdown(
            f"Drag the bars. D(P‖Q) is **{fixed(there.divergence)}** and D(Q‖P) is "
            f"**{fixed(back.divergence)} {unit.name}**. "
            + ("Ruling out something that happens costs without limit." if infinite else "It is 0 only if they agree.")
        )
        sides = zip(st.columns(2, gap="large"), (("P", "Q"), ("Q", "P")), (p, q), (there, back), strict=True)
        for column, (true, believed), counts, found in sides:
            with column:
                _draggable(true.lower(), counts, 220)
                show_working(*working.divergence(found, unit, true, believed))

    _while_dragged(draw)


def densities(unit: Unit) -> None:
    with st.sidebar:
        about = "Doubling the spread adds one bit to every density; the order never changes."
        sigma = controls.pick(
            "sigma", "Standard deviation σ", (0.1, 0.25, 0.5, 1.0, 2.0, 4.0), 1.0, kind="slider", help=about
        )
    x = np.linspace(-4 * sigma, 4 * sigma, 801)
    found = information.densities_of_equal_variance(x, sigma, unit.base)
    st.markdown(
        f"Of all densities with the same variance, the {found[0].name} has the most entropy: "
        f"**{fixed(found[0].entropy)} {unit.name}** at σ = {sigma:g}."
    )
    picture, table = picture_and_working(0.53)
    with picture:
        plot(charts.density_curves(x, found), "Densities of equal variance", 440)
    with table:
        formula = rf"$h = -\int f(x)\, {unit.log} f(x)\, dx$"
        rows = notation.table(["Density", "Entropy", "Here", unit.name], working.density_rows(found, unit), left=3)
        st.markdown(f"## Differential entropy\n{formula}\n\n{rows}")
        st.caption("Unlike a distribution's entropy, a density's can be negative: try a small σ.")


def _while_dragged(draw: Callable[[int], None]) -> None:
    with st.sidebar:
        about = "More outcomes raise the maximum: the entropy of K equal ones is log K."
        outcomes = controls.pick("outcomes", "Outcomes", range(2, len(OUTCOMES) + 1), 2, kind="slider", help=about)

    def frame() -> bool:
        draw(outcomes)
        return _drag().passing

    live(frame)


def _drag() -> _Drag:
    return st.session_state.setdefault("dragged bars", _Drag())


def _counts(name: str, outcomes: int) -> list[int]:
    """The link's counts, cut or filled up to the number of outcomes."""

    def parse(text: str) -> list[int]:
        counts = [range(TALLEST + 1).index(int(count)) for count in text.split(",")[:outcomes]]
        if not any(counts):
            raise ValueError(text)
        return counts

    counts: list[int] = link.read(name, parse, [])
    return [*counts, *OPENING[name][len(counts) : outcomes]]


def _put(name: str, counts: list[int]) -> None:
    link.put(name, ",".join(map(str, counts)))


def _draggable(name: str, counts: list[int], height: int) -> None:
    def on_event(event: Event) -> None:
        _drag().answered, _drag().passing = event["number"], event["passing"]
        _put(name, event["counts"])
        link.put("moved", str(event["outcome"]))

    data = {
        "name": name.upper(),
        "counts": counts,
        "shares": [percent(share, 0) for share in information.uncertainty(counts).shares],
        "outcomes": list(OUTCOMES),
        "colours": list(COLOURS),
        "tallest": TALLEST,
        "height": height,
        "answered": _drag().answered,
    }
    _bars(f"bars-{name}", data, on_event)
