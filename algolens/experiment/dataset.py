"""A table and where it came from."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from algolens.data.samples import SAMPLES, Recipe, Sample, load_sample
from algolens.data.table import Table
from algolens.experiment.memo import Memo
from algolens.experiment.split import FEWEST_ROWS_TO_HOLD_OUT


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    table: Table
    key: Hashable
    """Equal keys mean equal tables."""
    sample: Sample | None = None
    """None for the user's own data."""
    recipe: Recipe | None = None
    """What shaped a generated sample."""
    memo: Memo = field(default_factory=lambda: Memo(16), repr=False)

    @property
    def opening(self) -> dict[str, str]:
        return self.sample.opening if self.sample else {}

    @cached_property
    def opens_unscaled(self) -> bool:
        """A few rows of small numbers are likely an exercise, whose printed answer scaling would hide."""
        if self.sample:
            return self.opening.get("scale") == "false"
        frame = self.table.frame
        if len(frame) >= FEWEST_ROWS_TO_HOLD_OUT:
            return False
        return not (frame[self.table.features].select_dtypes("number").abs() > 20).any(axis=None)

    def token(self, column: str) -> str:
        """How a link names a column: by position in the user's own data, whose names are private too."""
        return column if self.sample else str(self.table.frame.columns.get_loc(column))


@lru_cache(maxsize=24)
def sample_dataset(name: str, recipe: Recipe | None = None) -> Dataset:
    sample = SAMPLES[name]
    recipe = recipe or Recipe()
    return Dataset(
        sample.title, load_sample(name, recipe), (name, recipe), sample, recipe if sample.generated else None
    )
