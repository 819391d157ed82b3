"""Working is three lines: the formula, the formula with this data's numbers, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass

from algolens.figures.numbers import significant, tex


@dataclass(frozen=True)
class Working:
    """`title` is Markdown and the rest LaTeX. The lines read `formula`, `= numbers`, `= result`."""

    title: str
    formula: str
    numbers: str = ""
    result: str = ""

    def markdown(self) -> str:
        """Inline maths, since that wraps at + and = where display maths would be clipped."""
        lines = [self.formula, self.numbers and f"= {self.numbers}", self.result and f"= {_strong(self.result)}"]
        maths = "  \n".join(f"${line.strip()}$" for line in lines if line)
        return f"## {self.title}\n{maths}" if self.title else maths


def paragraphs(*parts: str | Working) -> str:
    return "\n\n".join(part if isinstance(part, str) else part.markdown() for part in parts if part)


def _strong(result: str) -> str:
    # A group cannot wrap, so only a short result is set in bold.
    return rf"\boldsymbol{{{result}}}" if len(result) < 60 else result


def factor(number: float, digits: int = 4) -> str:
    """A number inside a product: in brackets if negative."""
    printed = tex(significant(number, digits))
    return f"({printed})" if number < 0 else printed


def fraction(top: float, bottom: float) -> str:
    """Counts over counts, left unreduced so that they can be found in the table."""
    return rf"\tfrac{{{tex(significant(top, 6))}}}{{{tex(significant(bottom, 6))}}}"


def joined(terms: Sequence[str], most: int = 6, total: int | None = None, sign: str = "+") -> str:
    """A sum (or product) of terms. A long one shows its first terms and says how many are left out."""
    left_out = (len(terms) if total is None else total) - min(most, len(terms))
    shown = [*terms[:most], *([rf"\cdots \text{{({left_out:,} more)}}"] if left_out else [])]
    return f" {sign} ".join(shown).replace("+ -", "- ") or "0"
