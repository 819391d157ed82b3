"""A light table whose lines can be picked with the pointer or the keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from algolens.figures.listing import Listing
from algolens.ui import link
from algolens.ui.component import Component, Event

_listing = Component("listing", styles=["table"], helpers=["table"])


@dataclass(frozen=True)
class Table:
    """`name` is unique on the page. `on_pick` is given the line's value. A taller table scrolls."""

    content: Listing
    name: str
    picked: int | None = None
    on_pick: Callable[[int], None] | None = None
    height: int = 400

    def data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "columns": list(self.content.columns),
            "numeric": [column not in self.content.words for column in range(len(self.content.columns))],
            "bar_column": self.content.bar_column,
            "lines": [vars(line) for line in self.content.lines],
            "picked": self.picked,
            "height": self.height,
        }

    def on_event(self, event: Event) -> None:
        if self.on_pick:
            self.on_pick(event["value"])

    def show(self) -> None:
        _listing(f"listing-{link.page()}-{self.name}", self.data(), self.on_event)


def listing(
    content: Listing,
    name: str,
    *,
    picked: int | None = None,
    on_pick: Callable[[int], None] | None = None,
    height: int = 400,
) -> None:
    Table(content, name, picked, on_pick, height).show()
