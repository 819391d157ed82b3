"""What one node of the diagram says, as rows of a Graphviz HTML table."""

import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algolens.experiment.fit import Fit
from algolens.figures import escape
from algolens.figures.numbers import counted, significant
from algolens.figures.palette import RAMP, ClassLook
from algolens.figures.points import target_range
from algolens.figures.tree.measures import MEASURES, amount
from algolens.figures.tree.words import STOP_TAGS, prediction
from algos.tree.records import Stop, Summary

GREY = "#8b93a3"
"""Reads on a light page and on a dark one."""
BAR_WIDTH, LINE_HEIGHT = 96, 18
"""In points."""
TITLE_LETTERS, ANSWER_LETTERS = 18, 15
FEW_CLASSES = 4
_GAP = '<TR><TD HEIGHT="3"></TD></TR>'


@dataclass(frozen=True)
class Card:
    answer: list[str]
    """What leads here, written where the edge ends."""
    title: list[str]
    bar: str
    facts: list[str]
    fill: str

    @property
    def n_lines(self) -> int:
        return len(self.title) + len(self.facts)

    def label(self, answer_lines: int, lines: int) -> str:
        """The cards of one level are given the same numbers of lines, so that they stand in a row."""
        answer = f"{_GAP}{_lines(self.answer, answer_lines)}{_GAP}" if self.answer else ""
        title = _lines(self.title, lines - len(self.facts), bold=True)
        box = f'<TABLE STYLE="ROUNDED" COLOR="{GREY}" BGCOLOR="{self.fill}" CELLBORDER="0" CELLSPACING="0"'
        inside = _table(f"{title}{self.bar}{''.join(self.facts)}")
        card = f'{box} CELLPADDING="4"><TR><TD>{inside}</TD></TR></TABLE>'
        return f"<{_table(f'{answer}<TR><TD>{card}</TD></TR>')}>"


@dataclass(frozen=True)
class Cards:
    fit: Fit[Any]

    def of(self, node: int, folded: bool, is_cut: bool) -> Card:
        model = self.fit.model
        tree, measure = model.tree_, MEASURES[model.criterion_]
        rows, is_leaf = tree.summary(node), bool(tree.is_leaf[node])
        title = prediction(self.fit, rows) if is_leaf else f"{model.schema_.names[tree.feature[node]]}?"
        stop = Stop(tree.stop[node]) if is_leaf else None
        facts: list[str] = []
        colour, bar, impurity = GREY, _bar([(1, f"{GREY}40")]), ""
        if rows.weight:
            colour, bar, facts = (
                self._values(rows, is_leaf, is_cut) if measure.is_regression else self._classes(rows, is_cut)
            )
            impurity = "pure" if stop is Stop.PURE else f"{measure.short} = {measure.text(rows.impurity)}"
        facts.append(_row(f'<FONT POINT-SIZE="12" COLOR="{GREY}">\u00a0#{node}\u00a0</FONT>{impurity}\u00a0'))
        if stop in STOP_TAGS:
            facts.append(_row(f"<I>{STOP_TAGS[stop]}</I>"))
        if folded:
            more = f"+ {counted(int(tree.leaves_below[node]), 'leaf', 'leaves')}"
            facts.append(_row(more, cell=f' ID="more-{node}" TITLE="Open" BGCOLOR="{GREY}30"'))
        answer = _wrapped(model.condition(node).answer, ANSWER_LETTERS) if node else []
        return Card(answer, _wrapped(title, TITLE_LETTERS), bar, facts, f"{colour}38" if is_leaf else f"{GREY}14")

    def legend(self) -> str | None:
        """None where the cards name the classes themselves."""
        look = self._look
        if self._names_fit or not 0 < len(look.names) <= FEW_CLASSES:
            return None
        names = [f"{escape.shorten(name, 16)}\u00a0" for name in look.names]
        return f"<{_table(_keyed(list(zip(look.colours, names, strict=True))))}>"

    @cached_property
    def _look(self) -> ClassLook:
        return ClassLook.of(self.fit.problem)

    @cached_property
    def _names_fit(self) -> bool:
        return len(self._look.names) <= FEW_CLASSES and _letters("".join(self._look.names)) <= 6

    def _classes(self, rows: Summary, is_cut: bool) -> tuple[str, str, list[str]]:
        """A few classes share one line, in the order of the legend. Of many, the largest are named."""
        present, names = np.flatnonzero(rows.counts), self._look.names
        colours = [GREY] * len(names) if is_cut else self._look.colours
        bar = _bar([(rows.counts[code] / rows.weight, colours[code]) for code in present])
        if len(names) <= FEW_CLASSES:
            counts = [f"{name}: " * self._names_fit + _count(n) for n, name in zip(rows.counts, names, strict=True)]
            lines = [_keyed(list(zip(colours, counts, strict=True)))]
        else:
            largest = present[np.argsort(-rows.counts[present], kind="stable")]
            shown = largest if len(largest) <= 2 else largest[:1]
            lines = [_keyed([(colours[k], f"{escape.shorten(names[k], 12)}: {_count(rows.counts[k])}")]) for k in shown]
            if len(shown) < len(largest):
                lines.append(_row(f"{len(largest) - 1} others: {_count(rows.counts[largest[1:]].sum())}"))
        return colours[int(rows.value)], bar, lines

    def _values(self, rows: Summary, is_leaf: bool, is_cut: bool) -> tuple[str, str, list[str]]:
        """The bar shows where the node's mean lies between the lowest target and the highest."""
        low, high = self.fit.memo("target range", lambda: target_range(self.fit.problem))
        share = float(np.clip(np.nan_to_num((rows.value - low) / (high - low)), 0, 1))
        colour = GREY if is_cut else RAMP[round(share * (len(RAMP) - 1))]
        mean = [] if is_leaf else [_row(f"mean {significant(rows.value)}")]
        count = counted(rows.n_rows, "row") if rows.weight == rows.n_rows else f"weight {amount(rows.weight)}"
        return colour, _bar([(share, colour), (1 - share, f"{GREY}40")]), [*mean, _row(count)]


def _count(weight: float) -> str:
    """Two places are enough for a fractional case here; the working has more."""
    return amount(round(weight, 2)) if weight >= 0.005 or not weight else "<0.01"


def _table(rows: str) -> str:
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">{rows}</TABLE>'


def _row(html: str, text: str = "", lines: int = 1, cell: str = "") -> str:
    # Graphviz guesses the width of Chinese and the like too low.
    wide, thin = _letters(text) - len(text), sum(map(text.count, " .:"))
    width = f' WIDTH="{round(17 * (wide + 0.3 * thin + 0.55 * (len(text) - wide - thin)))}"' if wide else ""
    return f'<TR><TD HEIGHT="{LINE_HEIGHT * lines}"{width}{cell}>{html}</TD></TR>'


def _lines(texts: list[str], room: int, bold: bool = False) -> str:
    html = "<BR/>".join(f"<B>{escape.dot(text)}</B>" if bold else escape.dot(text) for text in texts)
    return _row(html, max(texts, key=_letters), room)


def _keyed(parts: list[tuple[str, str]]) -> str:
    """A row of texts, each after a square of its colour."""
    html = " ".join(f'<FONT COLOR="{colour}">■</FONT>{escape.dot(text)}' for colour, text in parts)
    return _row(html, " ".join(f"■{text}" for _, text in parts))


def _bar(parts: list[tuple[float, str]]) -> str:
    ends = np.round(BAR_WIDTH * np.cumsum([0, *(share for share, _ in parts)])).astype(int)
    cell = '<TD WIDTH="{}" HEIGHT="9" FIXEDSIZE="TRUE" BGCOLOR="{}"></TD>'
    cells = "".join(
        cell.format(width, colour) for width, (_, colour) in zip(np.diff(ends), parts, strict=True) if width
    )
    table = f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" FIXEDSIZE="TRUE" HEIGHT="9" WIDTH="{BAR_WIDTH}">'
    return f'<TR><TD HEIGHT="13">{table}<TR>{cells}</TR></TABLE></TD></TR>'


def _letters(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _wrapped(text: str, width: int) -> list[str]:
    """At most two lines, which grow a little before anything is cut."""
    for room in range(width, width + 5):
        lines = textwrap.wrap(escape.shorten(text, 200), room, break_long_words=room == width + 4) or ["…"]
        if len(lines) <= 2 and max(map(len, lines)) <= room:
            return lines
    return [lines[0], escape.shorten(" ".join(lines[1:]), room)]
