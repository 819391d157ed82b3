"""The blanks that a student fills in, and how they are marked. All text here is fixed: none of it is the user's."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TYPED = re.compile(rf"([-+]?{_DECIMAL})(?:\s*/\s*([-+]?{_DECIMAL}))?\s*(%|bits?)?")


class Verdict(Enum):
    RIGHT = auto()
    ROUGH = auto()
    """Right as far as it goes, but with too few decimals to be sure."""
    WRONG = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    remark: str = ""


@dataclass(frozen=True)
class Number:
    label: str
    value: float
    slips: Sequence[tuple[float, str]] = ()
    """What a common slip would give, and what to say about it."""
    tolerance: float = 0.0015
    """Room for working to three decimals throughout."""

    def mark(self, typed: str) -> Mark:
        if not typed.strip():
            return Mark(Verdict.MISSING)
        given = read_number(typed)
        if given is None:
            return Mark(Verdict.MISSING, "Write a decimal or a fraction, such as 0.375 or 3/8.")
        if abs(given - self.value) <= self.tolerance:
            return Mark(Verdict.RIGHT)
        for value, remark in self.slips:
            if abs(given - value) <= self.tolerance:
                return Mark(Verdict.WRONG, remark)
        if _is_rounded(given, self.value):
            return Mark(Verdict.ROUGH, "Give three decimals, and keep at least three as you work.")
        return Mark(Verdict.WRONG, next((remark for value, remark in self.slips if _is_rounded(given, value)), ""))


@dataclass(frozen=True)
class Choice:
    """One of the options. Answers are positions among them."""

    label: str
    options: Sequence[str]
    right: Sequence[int]
    """More than one if they tie."""
    slips: Sequence[tuple[int, str]] = ()

    def mark(self, given: int | None) -> Mark:
        if given is None:
            return Mark(Verdict.MISSING)
        if given in self.right:
            return Mark(Verdict.RIGHT, "It is a tie, and any of the tied answers counts." if self.right[1:] else "")
        return Mark(Verdict.WRONG, next((remark for option, remark in self.slips if option == given), ""))


@dataclass(frozen=True)
class Selection:
    """Some of the rows or trees, which are numbered from 1. Answers are positions, from 0."""

    label: str
    n_options: int
    right: frozenset[int]
    slips: Sequence[tuple[frozenset[int], str]] = ()

    def mark(self, given: Collection[int]) -> Mark:
        chosen = frozenset(given)
        if not chosen:
            return Mark(Verdict.MISSING)
        if chosen == self.right:
            return Mark(Verdict.RIGHT)
        hint = "Those belong, but there are more." if chosen < self.right else "At least one of those does not belong."
        return Mark(Verdict.WRONG, next((remark for options, remark in self.slips if options == chosen), hint))


type Blank = Number | Choice | Selection


def read_number(typed: str) -> float | None:
    """0.375, 0,375, 3/8 or 37.5%. None for anything else."""
    found = _TYPED.fullmatch(typed.strip().lower().replace("−", "-").replace(",", "."))
    if not found or not (divisor := float(found[2] or 1)):
        return None
    number = float(found[1]) / divisor / (100 if found[3] == "%" else 1)
    return number if math.isfinite(number) else None


def _is_rounded(given: float, value: float) -> bool:
    """Whether `given` is `value` to two decimals."""
    return math.isclose(given, round(given, 2)) and abs(given - value) <= 0.005 + 1e-12
