"""The entropy page's formulas and tables, in bits or in nats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algolens.experiment.pairs import Pair
from algolens.figures import escape
from algolens.figures.listing import Line, Listing
from algolens.figures.numbers import fixed, significant
from algolens.figures.tree.measures import ENTROPY, ERROR, GINI, MOST_TERMS, class_working, entropy_terms
from algolens.figures.working import Working, fraction, joined
from algos.information import Conditional, Density, Divergence, Joint, Uncertainty

show = ENTROPY.tex


@dataclass(frozen=True)
class Unit:
    name: str
    base: float
    log: str

    def of(self, value: float) -> str:
        return rf"{show(value)}\text{{ {self.name}}}"


UNITS = {"bits": Unit("bits", 2, r"\log_2"), "nats": Unit("nats", math.e, r"\ln")}


def entropy(mixed: Uncertainty, unit: Unit, title: str, of: str = "X") -> Working:
    formula = rf"H({of}) = -\sum p\, {unit.log} p"
    return Working(title, formula, entropy_terms(mixed.weights, unit.log), unit.of(mixed.entropy))


def three_measures(mixed: Uncertainty, unit: Unit) -> list[Working]:
    return [
        entropy(mixed, unit, "Entropy"),
        class_working(GINI, mixed.weights, mixed.gini, "Gini index", "X"),
        class_working(ERROR, mixed.weights, mixed.error, "Error of always guessing the commonest", "X"),
    ]


def joint_table(pair: Pair, joint: Joint, counts: np.ndarray | None = None) -> Listing:
    """The counts with their totals. Given other `counts`, such as the expected ones, those alone."""
    header = [
        f"{escape.shorten(pair.x.name, 18)} ↓ \u2002{escape.shorten(pair.y.name, 18)} →",
        *(escape.shorten(level, 14) for level in pair.y.levels),
    ]
    if counts is not None:
        return Listing(
            header, [Line([x, *map(significant, row)]) for x, row in zip(pair.x.levels, counts, strict=True)]
        )
    rows = zip([*pair.x.levels, "All"], [*joint.y_given_x.groups, joint.y], strict=True)
    lines = [
        Line(
            [level, *(f"{count:,.0f}" for count in [*y.weights, y.weights.sum()]), ENTROPY.text(y.entropy)],
            look="best" if y is joint.y else "",
        )
        for level, y in rows
    ]
    return Listing([*header, "All", "H(Y)"], lines)


def mutual_information(joint: Joint, unit: Unit) -> Working:
    numbers = ENTROPY.difference(joint.y.entropy, joint.y_given_x.entropy)
    return Working("Mutual information", r"I(X;Y) = H(Y) - H(Y \mid X)", numbers, unit.of(joint.mutual_information))


def entropies(joint: Joint, unit: Unit) -> list[Working]:
    return [
        entropy(joint.x, unit, "Entropy of X"),
        entropy(joint.y, unit, "Entropy of Y", "Y"),
        entropy(joint.both, unit, "Joint entropy", "X,Y"),
        _conditional(joint.y_given_x, joint.x, unit, "Y", "X"),
        _conditional(joint.x_given_y, joint.y, unit, "X", "Y"),
    ]


def other_roads(joint: Joint, unit: Unit) -> list[Working]:
    """Three more ways to the mutual information."""
    x, y, result = joint.x.entropy, joint.y.entropy, unit.of(joint.mutual_information)
    apart, total = joint.from_independence, int(joint.counts.sum())
    terms = [
        rf"{fraction(joint.counts[i, j], total)} {unit.log} \tfrac{{{joint.counts[i, j]} \times {total}}}"
        rf"{{{joint.x.weights[i]:.0f} \times {joint.y.weights[j]:.0f}}}"
        for i, j in np.argwhere(joint.counts)[:MOST_TERMS]
    ]
    return [
        Working(
            "From X's side", r"I(X;Y) = H(X) - H(X \mid Y)", ENTROPY.difference(x, joint.x_given_y.entropy), result
        ),
        Working(
            "As the overlap", "I(X;Y) = H(X) + H(Y) - H(X,Y)", ENTROPY.difference(x, y, joint.both.entropy), result
        ),
        Working(
            "As the KL divergence from independence",
            rf"I(X;Y) = \sum p(x,y)\, {unit.log} \tfrac{{p(x,y)}}{{p(x)\,p(y)}}",
            joined(terms, MOST_TERMS, int(np.count_nonzero(joint.counts))),
            unit.of(apart.divergence),
        ),
    ]


def _conditional(left: Conditional, known: Uncertainty, unit: Unit, of: str, given: str) -> Working:
    terms = [
        rf"{fraction(weight, known.weights.sum())} \times {show(group.entropy)}"
        for weight, group in zip(known.weights, left.groups, strict=True)
    ]
    value = given.lower()
    formula = rf"H({of} \mid {given}) = \sum_{value} p({value})\, H({of} \mid {given} = {value})"
    return Working(f"What is left of {of} once {given} is known", formula, joined(terms), unit.of(left.entropy))


def divergence(found: Divergence, unit: Unit, true: str, believed: str) -> list[Working]:
    p, q, log = true.lower(), believed.lower(), unit.log
    shares = [
        (fraction(first, found.p.weights.sum()), fraction(second, found.q.weights.sum()))
        for first, second in zip(found.p.weights, found.q.weights, strict=True)
        if first
    ]
    apart = rf"D({true} \,\|\, {believed})"
    return [
        Working(
            f"The price of believing {believed} when {true} is true",
            rf"{apart} = \sum {p}\, {log} ({p} / {q})",
            joined([rf"{first} {log} ({first} / {second})" for first, second in shares]),
            unit.of(found.divergence),
        ),
        Working(
            "Cross-entropy",
            rf"H({true}, {believed}) = -\sum {p}\, {log} {q} = H({true}) + {apart}",
            f"{show(found.p.entropy)} + {show(found.divergence)}",
            unit.of(found.cross_entropy),
        ),
    ]


_DENSITY_FORMULAS = {
    "Gaussian": r"\sqrt{2 \pi e}",
    "Logistic": r"\sqrt 3\, e^2 / \pi",
    "Triangular": r"\sqrt{6 e}",
    "Laplace": r"\sqrt 2\, e",
    "Uniform": r"\sqrt{12}",
}


def density_rows(densities: Sequence[Density], unit: Unit) -> list[list[str]]:
    """Markdown cells: the name, the formula, the formula with σ filled in, and the entropy."""
    return [
        [
            density.name,
            rf"${unit.log}(\sigma \cdot {_DENSITY_FORMULAS[density.name]})$",
            rf"${unit.log} {significant(density.entropy_argument)}$",
            f"**{fixed(density.entropy)}**",
        ]
        for density in densities
    ]
