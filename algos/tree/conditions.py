"""What a branch asks of one feature, in the data's own words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

LEVELS_NAMED = 8


@dataclass(frozen=True)
class Condition:
    """`above < x <= at_most` for a number, or `x in levels` for a category."""

    feature: str
    column: int
    above: float = -math.inf
    at_most: float = math.inf
    levels: tuple[Any, ...] | None = None
    blanks: bool = False
    """Whether the training rows with a blank here were all sent this way."""

    @property
    def only_blanks(self) -> bool:
        return self.levels == () or self.above >= self.at_most

    @property
    def answer(self) -> str:
        """The condition without its feature, as plain text for an edge: `≤ 97.5`, `red or blue`, `missing`."""
        if self.only_blanks:
            return "missing"
        if self.levels is not None:
            others = len(self.levels) - LEVELS_NAMED
            words = " or ".join([*map(str, self.levels[:LEVELS_NAMED]), *[f"{others:,} more"] * (others > 0)])
        else:
            bounds = (">", self.above), ("≤", self.at_most)
            words = " and ".join(f"{sign} {bound:.12g}" for sign, bound in bounds if math.isfinite(bound))
            if not words:
                return "anything" if self.blanks else "not missing"
        return f"{words} or missing" if self.blanks else words

    def __str__(self) -> str:
        """Plain text: `Income ≤ 97.5`, `Owns house = no`, `Age is missing`."""
        if self.levels:
            return f"{self.feature} = {self.answer}"
        return f"{self.feature} {self.answer}" if self.answer[0] in ">≤" else f"{self.feature} is {self.answer}"

    def __and__(self, other: Condition) -> Condition:
        """Both conditions on one feature, as one."""
        levels = self.levels
        if levels is not None:
            allowed = set(other.levels or ())
            levels = tuple(level for level in levels if level in allowed)
        return replace(
            self,
            above=max(self.above, other.above),
            at_most=min(self.at_most, other.at_most),
            levels=levels,
            blanks=self.blanks and other.blanks,
        )


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """One condition for each feature, in the order they were first asked."""
    by_column: dict[int, Condition] = {}
    for condition in conditions:
        earlier = by_column.get(condition.column)
        by_column[condition.column] = condition if earlier is None else earlier & condition
    return tuple(by_column.values())
