"""What the statements and solutions of all the problems share. Text is Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from algolens.experiment.practice.answers import Blank, Choice, Mark, Number, Verdict
from algolens.experiment.practice.excerpts import Excerpt
from algolens.figures import escape
from algolens.figures.canvas import Figure
from algolens.figures.notation import table
from algolens.figures.numbers import cell, fixed, significant
from algolens.figures.working import paragraphs

RULED_LINE = r"\_" * 12

_VERDICTS = {
    Verdict.RIGHT: ":green[**Right.**]",
    Verdict.ROUGH: ":orange[**Nearly.**]",
    Verdict.WRONG: ":red[**Not yet.**]",
    Verdict.MISSING: ":gray[**No answer.**]",
}


@dataclass(frozen=True)
class Statement:
    """All that is needed to solve the problem."""

    question: str
    table: str
    picture: Figure | None = None


@dataclass(frozen=True)
class Solution:
    """Two columns, read in turn. A picture goes under the first."""

    first: str
    second: str
    picture: Figure | None = None


def name(text: object) -> str:
    return escape.name(text, 80)


def rows_table(excerpt: Excerpt, y: Sequence[str] = ()) -> str:
    """The drawn rows, and what was done to them. `y` is each class's number, if the problem needs one."""
    problem = excerpt.problem
    columns = [[name(cell(value)) for value in column.tolist()] for _, column in problem.X.items()]
    columns.append([name(problem.class_names[code]) for code in problem.y])
    header = ["Row", *map(name, problem.frame.columns)]
    if y:
        header[-1:], columns = ["Class", "y"], [*columns, [y[code] for code in problem.y]]
    rows = zip(problem.row_numbers, *columns, strict=True)
    return paragraphs(table(header, rows, left=len(header)), _origin(excerpt))


def _origin(excerpt: Excerpt) -> str:
    notes = [f"For {name(feature)}, high means above {cell(cut)}." for feature, cut in excerpt.cuts.items()]
    notes += [f"The rarer values of {name(feature)} count as other." for feature in excerpt.merged]
    if excerpt.stand_in:
        notes.append("The table has no two numeric features, so these points are made up.")
    elif excerpt.axes:
        rescaled = ", rescaled to small whole numbers" if excerpt.rescaled else ""
        notes.append(f"x₁ is {name(excerpt.axes[0])} and x₂ is {name(excerpt.axes[1])}{rescaled}.")
    return f":small[{' '.join(notes)}]" if notes else ""


def numbered(positions: Iterable[int]) -> str:
    return ", ".join(str(position + 1) for position in sorted(positions))


def answer(blank: Blank) -> str:
    if isinstance(blank, Number):
        is_exact = abs(blank.value - round(blank.value, 2)) < 1e-9
        return f"**{significant(round(blank.value, 2), 8) if is_exact else fixed(blank.value)}**"
    if isinstance(blank, Choice):
        return " or ".join(name(blank.options[at]) for at in blank.right) + (" (a tie)" if blank.right[1:] else "")
    return f"**{numbered(blank.right)}**"


def answer_lines(blanks: Sequence[Blank], filled: bool, between: str = "\n\n") -> str:
    """The answers, or a ruled line for each."""
    return between.join(f"{blank.label}: {answer(blank) if filled else RULED_LINE}" for blank in blanks)


def precision(blanks: Sequence[Blank]) -> str:
    tolerance = max(blank.tolerance for blank in blanks if isinstance(blank, Number))
    return f"A decimal or a fraction, right to within {significant(tolerance)}."


def feedback(blank: Blank, mark: Mark) -> str:
    exactly = f"It is {answer(blank)}." if mark.verdict == Verdict.RIGHT and isinstance(blank, Number) else ""
    return f"{_VERDICTS[mark.verdict]} {mark.remark or exactly}".strip()
