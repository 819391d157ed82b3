"""The settings that every tree has, and those that choose among ID3, C4.5 and CART."""

from dataclasses import dataclass
from typing import Any

from algos.estimator import Estimator
from algos.settings import choice, seed, setting

CLASS_CRITERIA = {"gini": "Gini index", "entropy": "entropy", "error": "misclassification error"}
PRUNING_HELP = "Pruning grows the whole tree and then cuts back the branches that do not earn their place."


def depth_setting(main: bool) -> Any:
    return setting(
        None,
        label="Maximum depth",
        help="A deeper tree fits the training rows more closely; watch where the test score stops following.",
        offered=(*range(1, 11), 12, 15, 20, None),
        names={None: "no limit"},
        within=(0, 10_000),
        main=main,
    )


def leaf_setting(default: int | None) -> Any:
    return setting(
        default,
        label="Fewest rows in a leaf",
        help="Larger leaves smooth the boundary, because no single row can have a region of its own.",
        offered=(*([None] if default is None else []), 1, 2, 3, 5, 10, 20, 50, 100),
        names={None: "usual (1; C4.5: 2)"},
        within=(1, 1_000_000),
    )


@dataclass(kw_only=True, eq=False)
class TreeSettings(Estimator):
    max_depth: int | None = depth_setting(main=True)
    min_samples_leaf: int | None = leaf_setting(None)
    min_samples_split: int = setting(
        2,
        label="Fewest rows to split",
        help="A node with fewer rows than this becomes a leaf, however mixed it is.",
        offered=(2, 3, 5, 10, 20, 50, 100),
        within=(2, 1_000_000),
    )
    min_gain: float = setting(
        0.0,
        label="Minimum gain",
        help="A node becomes a leaf if its best split gains less; on XOR, that stops the tree before it starts.",
        offered=(0.0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
        within=(0.0, 1e300),
    )
    max_bins: int | None = setting(
        None,
        label="Threshold bins",
        help="With bins, a number can be cut only between them; see how few it takes to match the exact tree.",
        offered=(2, 4, 8, 16, 32, 64, 256, None),
        names={None: "exact"},
        within=(2, 65_536),
    )
    missing: str = choice(
        "auto",
        {
            "auto": "the algorithm's own way",
            "fractional": "spread over the branches",
            "learnt": "learn a direction",
            "fill": "fill with the usual value",
        },
        label="Blanks",
        help="Watch the counts: spreading gives fractions of rows, while the other ways keep each row whole.",
    )
    pruning: str = "auto"
    ccp_alpha: float | None = setting(
        None,
        label="Price of a leaf, α",
        help="The higher the price, the more impurity a branch must remove for each leaf it adds.",
        offered=(None, 0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
        names={None: "by cross-validation"},
        within=(0.0, 1e300),
        applies=lambda model: model.pruning_method == "cost_complexity",
    )
    validation_fraction: float = setting(
        0.25,
        label="Rows held back for pruning",
        help="More of them judge the cuts better, but leave fewer to grow the tree on.",
        offered=(0.1, 0.2, 0.25, 0.33, 0.4, 0.5),
        within=(0.01, 0.9),
        applies=lambda model: model.pruning_method == "reduced_error",
    )
    random_state: int = seed(
        help="It picks the rows that judge the pruning; see how much the pruned tree depends on them.",
        applies=lambda model: model.pruning_method in ("cost_complexity", "reduced_error"),
    )
    overrides: str = ""
    """Splits set by hand; see `overrides_with`."""

    @property
    def is_c45(self) -> bool:
        return False

    @property
    def pruning_method(self) -> str:
        """What `pruning` comes to, given the other settings."""
        if self.pruning != "auto":
            return self.pruning
        return "cost_complexity" if self.ccp_alpha else "none"

    @property
    def missing_method(self) -> str:
        """What `missing` comes to, given the algorithm."""
        return self.missing if self.missing != "auto" else "fractional" if self.is_c45 else "learnt"


@dataclass(kw_only=True, eq=False)
class AlgorithmSettings:
    """A base of its own, so that these settings are listed before those that every tree has."""

    algorithm: str = choice(
        "cart",
        {"id3": "ID3", "c4.5": "C4.5", "cart": "CART"},
        label="Algorithm",
        help="ID3 takes the highest gain, C4.5 the highest gain ratio, and CART always splits in two.",
        main=True,
    )
    criterion: str = choice(
        "gini",
        CLASS_CRITERIA,
        label="Impurity",
        help="Gini and entropy nearly always agree; the error rate often sees no gain and stops early.",
        applies=lambda model: model.algorithm == "cart",
        main=True,
    )
