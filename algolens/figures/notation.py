"""Small tables in Markdown; numbers, vectors, matrices and weighted sums in LaTeX."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from algolens.figures.numbers import significant, tex
from algolens.figures.working import Working, factor, joined
from algos.arrays import Floats
from algos.linear import WeightedSum

MOST_ENTRIES = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """Cells are Markdown. The first `left` columns hold words and the rest numbers."""
    rule = [":--"] * left + ["--:"] * (len(header) - left)
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in [header, rule, *rows])


def _cell(content: object) -> str:
    # A bar ends a cell even inside a code span. A word joiner keeps the user's own backslash from undoing its escape.
    return str(content).replace("\\|", "\\\u2060|").replace("|", "\\|")


def subscript(index: int) -> str:
    """For labels outside formulas."""
    return str(index).translate(_SUBSCRIPTS)


def number(value: float, digits: int = 4) -> str:
    return tex(significant(value, digits))


def vector(values: Sequence[float] | Floats, most: int = MOST_ENTRIES) -> str:
    """(3, 3). A long one shows its first entries."""
    return entries(values, range(min(most, len(values))))


def entries(values: Sequence[float] | Floats, shown: Sequence[int]) -> str:
    """A vector with dots in place of each stretch that is not among the rising places `shown`."""
    parts = []
    for before, place in pairwise([-1, *shown, len(values)]):
        parts += [r"\ldots"] * (place > before + 1) + [number(value) for value in values[place : place + 1]]
    return "(" + r",\allowbreak\ ".join(parts) + ")"


def matrix(values: Floats, most: int = MOST_ENTRIES) -> str:
    """A large one shows its top left corner."""
    rows = [[number(value) for value in row[:most]] + [r"\cdots"] * (len(row) > most) for row in values[:most]]
    rows += [[r"\vdots"]] * (len(values) > most)
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"


def products(score: WeightedSum, most: int = MOST_ENTRIES) -> str:
    """w·x + b with its numbers in."""
    pairs = zip(score.weights[:most], score.values[:most], strict=True)
    terms = [rf"{number(weight)} \times {factor(value)}" for weight, value in pairs]
    return joined([joined(terms, most, len(score.weights)), number(score.bias)])


def weighted_sum(title: str, score: WeightedSum, symbol: str = "f(x)") -> Working:
    return Working(title, rf"{symbol} = w \cdot x + b", products(score), number(score.total))
