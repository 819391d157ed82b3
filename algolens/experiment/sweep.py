"""Trying the values of one setting, or every pair of values of two, on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from algolens.experiment.fit import Plan
from algolens.experiment.folds import Failure, Folds, Validation, answered, cross_validate, top_scorer
from algolens.experiment.memo import Memo
from algos.settings import Setting, settings_of

MOST_VALUES = {1: 14, 2: 6}
"""For each setting, by the number of settings swept."""
MOST_TIMES_LONGER = 10
USUAL_STEPS = 100


@dataclass(frozen=True)
class Dial:
    """A setting and the values that are tried for it."""

    name: str
    setting: Setting
    values: tuple[Any, ...]

    @classmethod
    def of(cls, model: Any, name: str, most: int) -> Dial:
        """Offered values at even steps, with the default and the one in use."""
        setting = settings_of(model)[name]
        offered = list(setting.offered)
        if name == "max_iter":
            # A fit that never converges takes every step that it is allowed, and thousands more would take minutes.
            most = MOST_TIMES_LONGER * (model.max_iter or USUAL_STEPS)
            offered = [limit for limit in offered if limit is None or limit <= most]
        spaced = [offered[at] for at in np.linspace(0, len(offered) - 1, most).round().astype(int)]
        wanted = [*spaced, getattr(type(model), name), getattr(model, name)]
        return cls(name, setting, tuple(value for value in setting.offered_with(wanted[-1]) if value in wanted))


@dataclass(frozen=True, eq=False)
class Sweep:
    folds: Folds
    dials: tuple[Dial, ...]
    cells: list[dict[str, Any]]
    """Each combination of values. The last dial turns fastest."""
    results: list[Validation | Failure]

    @property
    def answered(self) -> dict[int, Validation]:
        return answered(self.results)

    @property
    def best(self) -> int:
        return top_scorer(self.folds, self.results)

    def cell_of(self, model: Any) -> int:
        return self.cells.index({dial.name: getattr(model, dial.name) for dial in self.dials})


def sweepable(model: Any) -> list[str]:
    """The settings that have an effect on this model, those most worth tuning first."""
    declared = settings_of(model)
    names = [name for name, setting in declared.items() if setting.applies is None or setting.applies(model)]
    return sorted(names, key=lambda name: (not declared[name].main, declared[name].within is None))


def sweep(folds: Folds, plan: Plan, names: Sequence[str], memo: Memo | None = None) -> Sweep:
    dials = tuple(Dial.of(plan.model, name, MOST_VALUES[len(names)]) for name in names)
    cells = [dict(zip(names, values, strict=True)) for values in product(*(dial.values for dial in dials))]
    results = cross_validate(folds, [plan.with_settings(**cell) for cell in cells], memo)
    return Sweep(folds, dials, cells, results)
