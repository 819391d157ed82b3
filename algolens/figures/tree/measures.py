"""The four measures of impurity: their names, and each worked out for one set of rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from algolens.figures.numbers import fixed, significant, tex
from algolens.figures.working import Working, fraction, joined
from algos.arrays import Floats

LARGEST_DENOMINATOR = 500
MOST_TERMS = 4
MOST_EXTRA_DIGITS = 3


@dataclass(frozen=True)
class Measure:
    name: str
    short: str
    """For a node of the diagram, or a column."""
    symbol: str
    formula: str
    after: str
    """What is left after a split on A, for a column."""
    after_symbol: str
    unit: str = ""

    @property
    def is_regression(self) -> bool:
        return self is SQUARED_ERROR

    def text(self, value: float, extra: int = 0) -> str:
        """Three places as in the books, unless that would turn a small gain into none."""
        if self.is_regression:
            return significant(value, 5 + extra)
        return significant(value, 2 + extra) if 1e-12 < abs(value) < 5e-4 else fixed(value, 3 + extra)

    def tex(self, value: float) -> str:
        return tex(self.text(value))

    def difference(self, *values: float) -> str:
        """a - b, or a + b - c, with the digits that it needs to come out at its printed result."""
        for extra in range(MOST_EXTRA_DIGITS + 1):
            if not math.isfinite(sum(values)) or self.by_hand(values, extra) == self._result(values):
                break
        *added, taken = (tex(self.text(value, extra)) for value in values)
        return f"{' + '.join(added)} - {taken}"

    def by_hand(self, values: Sequence[float], extra: int = 0) -> str:
        """What such a difference comes to if its terms are taken as printed."""
        return self._result([float(self.text(value, extra)) for value in values])

    def _result(self, terms: Sequence[float]) -> str:
        return self.text(sum(terms[:-1]) - terms[-1])

    def exact(self, value: float) -> str:
        """A result, with its fraction if small counts give it one."""
        ratio = Fraction(value).limit_denominator(LARGEST_DENOMINATOR) if self in (GINI, ERROR) else Fraction(0)
        if ratio.denominator > 1 and abs(ratio - value) < 1e-13:
            return f"{fraction(ratio.numerator, ratio.denominator)} = {self.tex(value)}"
        return self.tex(value) + (rf"\text{{ {self.unit}}}" if self.unit else "")


ENTROPY = Measure("Entropy", "H", "H", r"-\sum_k p_k \log_2 p_k", "H(D|A)", r"H(D \mid A)", "bits")
GINI = Measure("Gini index", "Gini", r"\text{Gini}", r"1 - \sum_k p_k^2", "Gini after", r"\text{Gini}(D, A)")
ERROR = Measure("Error rate", "Error", r"\text{Error}", r"1 - \max_k p_k", "Error after", r"\text{Error}(D, A)")
SQUARED_ERROR = Measure(
    "Mean squared error",
    "MSE",
    r"\text{MSE}",
    r"\tfrac{1}{n} \sum_i (y_i - \bar y)^2",
    "MSE after",
    r"\text{MSE}(D, A)",
)
MEASURES = {"entropy": ENTROPY, "gini": GINI, "error": ERROR, "squared_error": SQUARED_ERROR}


def entropy_terms(weights: Floats, log: str = r"\log_2") -> str:
    shares = _shares(weights)
    terms = [f"{share} {log} {share}" for share in shares]
    return "-" + joined(terms, MOST_TERMS, int((weights > 0).sum()), sign="-")


def class_working(measure: Measure, counts: Floats, value: float, title: str = "", of: str = "D") -> Working:
    """The impurity of a set of rows, from its class counts."""
    if measure is ENTROPY:
        numbers = entropy_terms(counts)
    elif measure is GINI:
        squares = [rf"\left({share}\right)^2" for share in _shares(counts)]
        numbers = "1 - " + joined(squares, MOST_TERMS, int((counts > 0).sum()), sign="-")
    else:
        numbers = f"1 - {share_of(counts.max(), counts.sum())}"
    return Working(title, f"{measure.symbol}({of}) = {measure.formula}", numbers, measure.exact(value))


def amount(weight: float) -> str:
    """A count of rows, which fractional cases can make a fraction."""
    return f"{round(weight):,}" if abs(weight - round(weight)) < 1e-9 else significant(weight)


def share_of(part: float, whole: float) -> str:
    return fraction(*(float(amount(weight).replace(",", "")) for weight in (part, whole)))


def _shares(weights: Floats) -> list[str]:
    return [share_of(weight, weights.sum()) for weight in weights[weights > 0][:MOST_TERMS]]
