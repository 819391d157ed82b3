"""One row's election: every tree's ballot, the tally, and the lead as the votes come in."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from algolens.experiment.problem import Problem
from algolens.figures import escape
from algolens.figures.canvas import Figure, Trace, axis, dots, figure, line
from algolens.figures.numbers import counted, fixed, percent, significant, tex
from algolens.figures.palette import ACCENT, INK, MUTED, RULE, ClassLook, faded
from algolens.figures.points import pointer, value_scale
from algolens.figures.working import Working, factor, joined
from algos.forest.poll import Poll
from algos.tree.conditions import Condition
from algos.tree.records import Step

MOST_CLASSES = 4
"""In the tally and the running count. The ballots show every class."""
MOST_CONDITIONS = 4
WIDTH = 400
"""The pixels that the ballots are laid out for."""
HEADING, BALLOTS_AT_MOST, BAR, TICKS = 26, 130, 25, 40
"""Heights in pixels."""


def answer_text(problem: Problem, answer: Any) -> str:
    """A class code or a predicted number, in Markdown."""
    if problem.is_regression:
        return f"**{significant(answer)}**"
    return escape.name(problem.class_names[answer])


def verdict_text(problem: Problem, poll: Poll, is_soft: bool) -> str:
    """`83 of 100 trees vote yes`, without a full stop. Markdown."""
    trees = counted(len(poll.trees), "tree")
    if problem.is_regression:
        return f"the mean of {trees} is {answer_text(problem, poll.means[0])}"
    winner = poll.standings[0]
    name = answer_text(problem, winner) + (" (a tie, which the first class wins)" if poll.is_tied else "")
    if is_soft:
        return f"{name} has the highest mean probability over {trees}, **{fixed(poll.means[winner])}**"
    return f"**{poll.totals[winner]:,.0f} of {trees}** {'votes' if poll.totals[winner] == 1 else 'vote'} {name}"


def tally_working(problem: Problem, poll: Poll, is_soft: bool, title: str, over: str = "t") -> Working:
    """`over` says in LaTeX which trees are asked."""
    n_trees = len(poll.trees)
    if problem.is_regression:
        terms = joined([factor(ballot) for ballot in poll.ballots[:4]], 4, n_trees)
        formula = rf"\hat y = \operatorname{{mean}}_{{{over}}}\, h_t(x)"
        return Working(title, formula, rf"({terms}) \,/\, {n_trees}", tex(significant(poll.means[0])))
    names = [escape.latex(escape.shorten(name, 18)) for name in problem.class_names]
    amounts = [fixed(share) for share in poll.means] if is_soft else [f"{votes:.0f}" for votes in poll.totals]
    entries = [rf"{names[code]}\!:{amounts[code]}" for code in _contenders(poll)]
    listed = joined(entries, total=len(names), sign=r",\allowbreak\;")
    count = rf"\operatorname{{mean}}_{{{over}}}\, p_t(k \mid x)" if is_soft else rf"\sum_{{{over}}} [\,h_t(x) = k\,]"
    return Working(title, rf"\hat y = \arg\max_k {count}", rf"\arg\max\,({listed})", names[poll.standings[0]])


def path_text(problem: Problem, tree: int, ballot: Any, conditions: Sequence[Condition], end: Step) -> str:
    """Why one tree says what it does. Markdown."""
    says = f"**Tree {tree + 1}** says {answer_text(problem, ballot)}"
    reasons = [escape.name(condition, 60) for condition in conditions[:MOST_CONDITIONS]]
    if len(conditions) > MOST_CONDITIONS:
        reasons.append(f"{len(conditions) - MOST_CONDITIONS} more, which the Trees tab draws")
    if end.route == "unseen":
        reasons.append("then a level that is new to that node, so it answers with the node's own rows")
    return f"{says}: {', '.join(reasons)}." if reasons else f"{says} for every row: it has no split."


def ballot_table(problem: Problem, poll: Poll, is_training_row: bool) -> dict[str, Any]:
    ballots = poll.ballots if problem.is_regression else np.array(problem.class_names)[poll.ballots.astype(int)]
    leaders = poll.running[:, 0] if problem.is_regression else np.array(problem.class_names)[poll.running.argmax(1)]
    table = {"Tree": poll.trees + 1, "Says": ballots, "Forest so far": leaders}
    return table | ({"Times it drew the row": poll.times_drawn} if is_training_row else {})


def election_figure(
    problem: Problem, poll: Poll, n_cast: int, picked: int | None, ring_out_of_bag: bool, height: int
) -> Figure:
    """The first `n_cast` ballots of a poll. A ballot's `customdata` is its tree's number, from 1."""
    n_trees, so_far = len(poll.trees), poll.first(n_cast)
    across = 10 * math.ceil(math.sqrt(n_trees * WIDTH / BALLOTS_AT_MOST) / 10)
    down, pitch = math.ceil(n_trees / across), WIDTH / across
    contenders = [] if problem.is_regression else _contenders(poll)

    def band(top: float, pixels: float) -> list[float]:
        return [max(0, 1 - (top + pixels) / (height - TICKS)), 1 - top / (height - TICKS)]

    tally_top = HEADING + down * pitch + 8
    running_top = tally_top + len(contenders) * BAR + HEADING + 4
    ballots, running = band(HEADING, down * pitch), band(running_top, height)
    bare = {"visible": False, "fixedrange": True}
    ringed = "; ringed if it never saw the row" if ring_out_of_bag else ""
    counting = "Mean as the trees are added" if problem.is_regression else "Share of the vote as the trees are added"
    layout: dict[str, Any] = {
        "xaxis": {**bare, "range": [-0.5, across - 0.5]},
        "yaxis": {**bare, "range": [down - 0.5, -0.5], "domain": ballots},
        "xaxis2": axis("", range=[0.5, n_trees + 0.5], anchor="y2", domain=[0.11, 0.97], **tree_ticks(n_trees)),
        "yaxis2": axis("", anchor="x2", domain=running, automargin=False, nticks=5),
        "annotations": [_heading(f"Each tree's ballot{ringed}", ballots[1]), _heading(counting, running[1])],
        "margin": {"l": 2, "r": 2, "t": 0, "b": TICKS},
        "showlegend": False,
        "uirevision": n_trees,
    }
    traces = _ballots(problem, poll, n_cast, across, min(0.72 * pitch, 24), picked, ring_out_of_bag)
    if problem.is_regression:
        layout["coloraxis"] = {**value_scale(problem), "showscale": False}
        return figure([*traces, *_running_mean(poll, so_far)], **layout)
    look = ClassLook.of(problem)
    layout["yaxis2"] |= {"range": [-0.05, 1.05], "tickvals": [0, 0.5, 1], "tickformat": ".0%"}
    layout["xaxis3"] = {**bare, "range": [0, n_trees], "anchor": "y3"}
    layout["yaxis3"] = {
        **bare,
        "range": [len(contenders) - 0.5, -0.5],
        "domain": band(tally_top, len(contenders) * BAR),
    }
    shares = [_running(so_far, code, look.colours[code]) for code in contenders]
    return figure([*traces, *_tally(look, so_far, contenders, n_trees), *shares], **layout)


def tree_ticks(n_trees: int) -> dict[str, Any]:
    """Whole numbers along an axis of trees."""
    return {"dtick": 1} if n_trees <= 10 else {}


def _contenders(poll: Poll) -> list[int]:
    """Every class if there are few, else the leading ones that have a vote; in class order."""
    is_crowded = len(poll.totals) > MOST_CLASSES
    return sorted(int(code) for code in poll.standings[:MOST_CLASSES] if poll.totals[code] or not is_crowded)


def _heading(text: str, above: float) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": above, "xanchor": "left", "yanchor": "bottom"}
    return {"text": text, "showarrow": False, "align": "left", "font": {"size": 14, "color": MUTED}, **place}


def _ballots(
    problem: Problem, poll: Poll, n_cast: int, across: int, size: float, picked: int | None, ring_out_of_bag: bool
) -> list[Trace]:
    y, x = np.divmod(poll.trees, across)
    ballots = poll.ballots[:n_cast]
    rims = np.where(ring_out_of_bag & (poll.times_drawn[:n_cast] == 0), max(1, size / 7), 0)
    marker: dict[str, Any] = {"size": size, "line": {"color": INK, "width": rims}}
    if problem.is_regression:
        marker |= {"color": ballots, "coloraxis": "coloraxis"}
        said = [significant(ballot) for ballot in ballots]
    else:
        look = ClassLook.of(problem)
        names = [escape.plotly(escape.shorten(name)) for name in look.names]
        marker |= {"color": [look.colours[code] for code in ballots], "symbol": [look.markers[c] for c in ballots]}
        said = [names[code] for code in ballots]
    hover = {"customdata": poll.trees[:n_cast] + 1, "hovertext": said}
    template = "Tree %{customdata}: %{hovertext}<extra></extra>"
    marks = [pointer(x[picked], y[picked], size * 1.3 - 12) | {"cliponaxis": False}] if picked is not None else []
    return [
        dots(x[:n_cast], y[:n_cast], marker, name="ballots", hovertemplate=template, **hover),
        dots(x[n_cast:], y[n_cast:], {"size": size / 2, "color": RULE}),
        *marks,
    ]


def _tally(look: ClassLook, poll: Poll, contenders: list[int], n_trees: int) -> list[Trace]:
    places, totals = list(range(len(contenders))), poll.totals[contenders]
    colours = [look.colours[code] for code in contenders]
    names = [escape.plotly(escape.shorten(look.names[code])) for code in contenders]
    weights = ["bold" if code == poll.standings[0] else "normal" for code in contenders]
    common = {"y": places, "xaxis": "x3", "yaxis": "y3", "hoverinfo": "skip"}
    words = {"type": "scatter", "textfont": {"size": 15, "color": INK, "weight": weights}, **common}
    marker = {"size": 11, "color": colours, "symbol": [look.markers[code] for code in contenders]}
    counts = [f"{significant(poll.totals[code])} · {percent(poll.means[code], 0)} " for code in contenders]
    fills = [faded(colour, 0.3) for colour in colours]
    return [
        {"type": "bar", "orientation": "h", "x": totals, "width": 0.88, "marker": {"color": fills}, **common},
        {**words, "mode": "markers+text", "x": [0.03 * n_trees] * len(places), "marker": marker}
        | {"text": names, "textposition": "middle right"},
        {**words, "mode": "text", "x": [n_trees] * len(places), "text": counts, "textposition": "middle left"},
    ]


def _running(poll: Poll, column: int, colour: str) -> Trace:
    trace = line(poll.trees + 1, poll.running[:, column].copy(), colour, width=2.5, xaxis="x2", yaxis="y2")
    return trace | ({"mode": "lines+markers"} if len(poll.trees) <= 10 else {})


def _running_mean(poll: Poll, so_far: Poll) -> list[Trace]:
    # The ballots to come are there unseen, which holds the scale still.
    opacity = np.where(poll.trees < len(so_far.trees), 0.8, 0)
    ballots = poll.ballots.copy()
    marker = {"size": 6, "color": ballots, "coloraxis": "coloraxis", "opacity": opacity, "line": {"width": 0}}
    return [dots(poll.trees + 1, ballots, marker, xaxis="x2", yaxis="y2"), _running(so_far, 0, ACCENT)]
