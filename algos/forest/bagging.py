"""Growing a forest's trees. All of a tree's randomness follows from its seed, so it can be grown again at any time."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import get_ident
from typing import NamedTuple

import numpy as np

from algos.arrays import Flags, Floats, Ints
from algos.errors import FitError
from algos.tree.grower import Grower
from algos.tree.layout import Plan, Records, Table, copy_records
from algos.tree.search import next_seed, random_below
from algos.tree.tree import add_impurity_drops
from algos.work import in_parallel, kernel

MOST_BYTES = 4 * 2**30


class Member(NamedTuple):
    """As much of a tree as voting needs."""

    tests: Records
    levels: Records
    outputs: Floats
    """For each node: the class it votes for, or its mean target, or its class shares."""


@dataclass(frozen=True, eq=False)
class Bag:
    """Draws rows with replacement: first one of the groups, then one of its rows."""

    rows: Ints
    """Group after group. There is one group, or one for each class if the classes are to be balanced."""
    group_starts: Ints
    n_draws: int | None
    """None takes every row once."""

    def counts(self, seed: int) -> Ints:
        """How often each row is drawn."""
        return self.sample(seed)[0]

    def sample(self, seed: int) -> tuple[Ints, Ints, Floats]:
        """The counts; then the rows that are drawn, and their weights. A row that is drawn twice has weight 2."""
        return _draw(np.uint64(seed), self.n_draws or 0, self.rows, self.group_starts)


# Handing over the GIL would take longer than this does.
@kernel(nogil=False)
def _draw(tree_seed: np.uint64, n_draws: int, rows: Ints, group_starts: Ints) -> tuple[Ints, Ints, Floats]:
    counts = np.empty(len(rows), np.int32)
    for row in range(len(rows)):
        counts[row] = n_draws == 0
    seed, n_groups = next_seed(tree_seed, -2), len(group_starts) - 1
    for group in range(n_groups):
        members = rows[group_starts[group] : group_starts[group + 1]]
        for draw in range(group, n_draws, n_groups):
            counts[np.uint64(members[np.uint64(random_below(seed, draw, len(members)))])] += 1
    drawn, weights, n_drawn = np.empty(len(rows), np.int64), np.empty(len(rows)), np.uint64(0)
    for row in range(len(rows)):
        drawn[n_drawn], weights[n_drawn] = row, counts[row]
        n_drawn += np.uint64(counts[row] > 0)
    return counts, drawn[:n_drawn], weights[:n_drawn]


def tree_seeds(random_state: int, n_trees: int) -> list[int]:
    """The first seeds are the same however many are asked for."""
    return np.random.SeedSequence(random_state).generate_state(n_trees, np.uint64).tolist()


def grow_members(
    table: Table, plan: Plan, bag: Bag, seeds: Sequence[int], keep_shares: bool
) -> tuple[list[Member], Floats, Flags]:
    """The trees, each one's drop in impurity by feature, and (trees, rows) flags for the rows that it never drew."""
    n_features, n_rows = table.columns.shape
    drops, out_of_bag = np.zeros((len(seeds), n_features)), np.empty((len(seeds), n_rows), np.bool_)

    growers: dict[int, Grower] = {}

    def grow_one(tree: int) -> Member:
        grower = growers.get(get_ident()) or growers.setdefault(get_ident(), Grower(table, plan))
        counts, rows, weights = bag.sample(seeds[tree])
        np.equal(counts, 0, out=out_of_bag[tree])
        tests, levels, facts, class_counts = grower.grow(rows, weights, seeds[tree])
        add_impurity_drops(tests, facts, np.ones(len(tests), np.bool_), drops[tree])
        outputs = class_counts / facts["weight"][:, None] if keep_shares else facts["value"][:, None].copy()
        if (tests.nbytes + levels.nbytes + outputs.nbytes + n_rows) * len(seeds) > MOST_BYTES:
            raise FitError("This forest would take over 4 GB of memory: use fewer trees, less depth or larger leaves.")
        return Member(copy_records(tests), copy_records(levels), outputs)

    return in_parallel(grow_one, range(len(seeds))), drops, out_of_bag
