"""Made-up data sets. Links store only a size, a noise level and a seed, so the rows must never change.

That is why they come from `RandomState`, whose streams NumPy keeps fixed, and are rounded past any platform's last
digit. More rows extend the same table, and more noise pushes the same points further.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algos.arrays import Floats, Ints, Labels
from algos.settings import setting

type Columns = dict[str, Labels]
"""The features by name, then the target."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    size: int = setting(
        300,
        label="Rows",
        help="With more rows the boundary settles, and training and test scores draw together.",
        offered=(10, 20, 40, 100, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000),
        within=(4, 100_000),
        main=True,
    )
    noise: float = setting(
        0.2,
        label="Noise",
        help="More noise mixes the classes: watch a flexible model start to chase single points.",
        offered=tuple(step / 20 for step in range(21)),
        within=(0.0, 1.0),
        main=True,
    )
    data_seed: int = setting(
        0,
        label="Data seed",
        help="Another seed draws other rows of the same shape: watch how far the model moves.",
        offered=range(21),
        within=(0, 2**32 - 1),
    )

    def uniform(self, columns: int) -> Floats:
        """(columns, size) draws from 0 to 1, which place the rows."""
        return np.random.RandomState([self.data_seed, 0]).random_sample((self.size, columns)).T

    def blurred(self, x1: Floats, x2: Floats, spread: float | None = None) -> Columns:
        """The two coordinates with Gaussian noise added. Its standard deviation is `spread`, or else the noise."""
        spread = self.noise if spread is None else spread
        shifts = spread * np.random.RandomState([self.data_seed, 1]).standard_normal((self.size, 2))
        return {"x1": np.round(x1 + shifts[:, 0], 3), "x2": np.round(x2 + shifts[:, 1], 3)}

    def turns(self, groups: int) -> Ints:
        """Rows join the groups in turn, so the groups are balanced at any size."""
        return np.arange(self.size) % groups


def blobs(recipe: Recipe) -> Columns:
    blob = recipe.turns(3)
    centres = np.array([[-2.0, -1.0], [2.0, -1.0], [0.0, 2.5]])[blob]
    # A blob keeps some width of its own, or without noise it would shrink to a point.
    points = recipe.blurred(centres[:, 0], centres[:, 1], spread=0.3 + 3 * recipe.noise)
    return points | {"Blob": np.array(["A", "B", "C"])[blob]}


def moons(recipe: Recipe) -> Columns:
    lower = recipe.turns(2) == 1
    angle = np.pi * recipe.uniform(1)[0]
    x1 = np.where(lower, 1 - np.cos(angle), np.cos(angle))
    x2 = np.where(lower, 0.5 - np.sin(angle), np.sin(angle))
    return recipe.blurred(x1, x2) | {"Moon": np.where(lower, "lower", "upper")}


def circles(recipe: Recipe) -> Columns:
    inner = recipe.turns(2) == 1
    radius = np.where(inner, 0.8, 1.8)
    angle = 2 * np.pi * recipe.uniform(1)[0]
    return recipe.blurred(radius * np.cos(angle), radius * np.sin(angle)) | {"Ring": np.where(inner, "inner", "outer")}


def xor(recipe: Recipe) -> Columns:
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[recipe.turns(4)].T
    x1, x2 = signs * (0.2 + 1.8 * recipe.uniform(2))
    return recipe.blurred(x1, x2) | {"Signs": np.where(signs[0] == signs[1], "same", "different")}


def spirals(recipe: Recipe) -> Columns:
    arm = recipe.turns(2)
    # The square root spreads the rows evenly along an arm, whose outer turns are longer.
    along = np.sqrt(0.01 + 0.99 * recipe.uniform(1)[0])
    radius, angle = 4 * along, np.pi * (3 * along + arm)
    return recipe.blurred(radius * np.cos(angle), radius * np.sin(angle)) | {"Arm": np.array(["A", "B"])[arm]}


def decoy(recipe: Recipe) -> Columns:
    """Two columns matter and two are noise. One of those has so many values that a tree can memorise rows by it."""
    study, sleep, coin, lucky, luck = recipe.uniform(5)
    studied, slept = study < 0.5, sleep < 0.5
    chance = 0.5 + (1 - recipe.noise) * (0.7 * studied + 0.3 * slept - 0.5)
    return {
        "Studied": np.where(studied, "yes", "no"),
        "Slept well": np.where(slept, "yes", "no"),
        "Coin toss": np.where(coin < 0.5, "heads", "tails"),
        "Lucky number": (1000 * lucky).astype(np.int64),
        "Exam": np.where(luck < chance, "pass", "fail"),
    }


GENERATORS: dict[str, Callable[[Recipe], Columns]] = {
    generator.__name__: generator for generator in (blobs, moons, circles, xor, spirals, decoy)
}
