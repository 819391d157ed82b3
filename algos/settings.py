"""A setting is declared once, on its estimator. Widgets, validation, links, tuning and exported code read it."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from numbers import Integral, Real
from typing import Any

from algos.errors import FitError


@dataclasses.dataclass(frozen=True, kw_only=True)
class Setting:
    label: str
    help: str
    """One sentence on what to watch when the setting moves."""
    offered: Sequence[Any]
    """The values that a widget or a sweep goes through, in order. Always allowed."""
    names: Mapping[Any, str] = dataclasses.field(default_factory=dict)
    """Words for values that do not speak for themselves, such as None or infinity."""
    within: tuple[float, float] | None = None
    """Any other number in this closed range is allowed too. Two ints mean whole numbers only."""
    applies: Callable[[Any], bool] | None = None
    """Whether the setting has any effect, given the estimator's other settings."""
    main: bool = False
    """One of the few that matter most: shown unfolded."""

    @property
    def whole(self) -> bool:
        return self.within is not None and all(isinstance(end, int) for end in self.within)

    def allows(self, value: Any) -> bool:
        if value in self.offered:
            return True
        number: Any = value
        kind = Integral if self.whole else Real
        return self.within is not None and isinstance(value, kind) and self.within[0] <= number <= self.within[1]

    def offered_with(self, value: Any) -> list[Any]:
        """The offered values, with this one in its place among them."""
        options = list(self.offered)
        if value not in options:
            larger = (at for at, option in enumerate(options) if isinstance(option, int | float) and option > value)
            numbers = [at for at, option in enumerate(options) if isinstance(option, int | float)]
            options.insert(next(larger, numbers[-1] + 1 if numbers else 0), value)
        return options

    def check(self, name: str, value: Any) -> None:
        if not self.allows(value):
            raise FitError(f"{name} must be {self.describe_allowed()}, not {value!r}.")

    def describe_allowed(self) -> str:
        if self.within is None:
            return " or ".join(map(repr, self.offered))
        low, high = self.within
        others = [
            repr(value) for value in self.offered if not (isinstance(value, int | float) and low <= value <= high)
        ]
        return " or ".join([f"a {'whole ' if self.whole else ''}number from {low:g} to {high:g}", *others])


def setting(default: Any, **declaration: Any) -> Any:
    """A dataclass field that carries its `Setting`."""
    return dataclasses.field(default=default, metadata={"setting": Setting(**declaration)})


def choice(default: Any, names: Mapping[Any, str], **declaration: Any) -> Any:
    """A setting that takes one of the keys of `names`."""
    return setting(default, offered=tuple(names), names=names, **declaration)


def switch(default: bool, **declaration: Any) -> Any:
    """A setting that is on or off."""
    return choice(default, {False: "off", True: "on"}, **declaration)


def seed(**declaration: Any) -> Any:
    """The `random_state` setting. It has a fixed default, so that every result can be repeated."""
    return setting(0, label="Seed", offered=range(21), within=(0, 2**32 - 1), **declaration)


def settings_of(owner: Any) -> dict[str, Setting]:
    """The declared settings of a dataclass or of one of its instances, by name."""
    return {field.name: field.metadata["setting"] for field in _fields(owner) if field.metadata}


def field_names(owner: Any) -> list[str]:
    return [field.name for field in _fields(owner)]


def _fields(owner: Any) -> tuple[dataclasses.Field[Any], ...]:
    return _fields_of_class(owner if isinstance(owner, type) else type(owner))


_fields_of_class: Callable[[Any], tuple[dataclasses.Field[Any], ...]] = cache(dataclasses.fields)
