"""The Python side of growth: it prepares the table, owns the arrays, and keeps calling the compiled loop."""

import numpy as np

from algos.arrays import Floats, Ints
from algos.errors import FitError
from algos.tree.grow import advance
from algos.tree.layout import (
    CASE,
    ENTROPY,
    FACTS,
    LEVEL,
    SPLIT,
    TALLY,
    TEST,
    Nodes,
    Pending,
    Plan,
    Scratch,
    Table,
)
from algos.tree.narrowing import FEATURES_AT_ONCE, MOST_RANGES, may_narrow
from algos.tree.ranking import rank_columns
from algos.tree.sorting import FEW_KEYS, N_BUCKETS, put_in_order
from algos.work import report

MOST_PIECES = 30_000_000
"""Of rows, waiting at one time. Fractional cases multiply: 10,000 blanks over 50,000 branches would fill the memory."""
SORTS_PER_PARTITION = 4
"""Keeping a feature sorted is about this many times cheaper than sorting it afresh."""


def make_table(X: Floats, y: Floats | Ints, n_levels: Ints, n_classes: int, criterion: int) -> Table:
    target = y.astype(np.float64)
    if np.abs(target).max() > 1e140:
        raise FitError("The target's values are so large that their squares overflow: rescale it.")
    columns = np.array(X.T, order="C")
    whole = np.arange(len(X) + 1.0 if criterion == ENTROPY else 1.0)
    ranks, blank_rank = rank_columns(columns)
    n_log_n = whole * np.log2(np.maximum(whole, 1))
    is_plain = (n_levels == 0) & (ranks.max(axis=1) < blank_rank)
    return Table(columns, ranks, ranks.T.copy(), blank_rank, n_levels, is_plain, target, n_classes, n_log_n)


class Grower:
    """Grows one tree after another on a table. Each thread needs its own."""

    def __init__(self, table: Table, plan: Plan, sorts_afresh: bool = False) -> None:
        self.table, self.plan = table, plan
        n_features, n_rows = table.columns.shape
        most_children = int(table.n_levels.max()) + 2
        longest, width = max(n_rows, most_children), table.n_classes or 2
        keeps_sorted = not sorts_afresh and _pays_to_keep_sorted(table, plan)
        cases = np.empty(n_rows, CASE)
        cases["target"] = table.target
        self.scratch = Scratch(
            cases=cases,
            keys=np.empty(longest, np.int64),
            spare=np.empty(longest + FEW_KEYS, np.int64),
            spare_weights=np.empty(longest),
            buckets=np.empty(N_BUCKETS, np.uint32),
            in_order=np.empty((n_features * keeps_sorted, n_rows), np.int64),
            gains=np.empty((2, longest)),
            sums=np.empty((5, width)),
            range_sums=np.empty((FEATURES_AT_ONCE, width + 3, MOST_RANGES + 1)),
            level_sums=np.empty((most_children, width)),
            levels=np.empty(int(table.n_levels.sum()) + n_features, LEVEL),
            features=np.empty(n_features, np.int64),
            splits=np.empty(n_features, SPLIT),
            branch=np.empty(n_rows, np.uint32),
            branch_rows=np.empty(most_children + 1, np.int64),
            branch_weights=np.empty(most_children + 1),
        )
        room = min(2 * n_rows, 2**14) + 2 * most_children
        self.nodes = Nodes(
            np.empty(room, TEST), np.empty(room, LEVEL), np.empty(room, FACTS), np.empty((room, table.n_classes))
        )
        self.pending = Pending(
            np.empty(room, np.int64), np.empty(2 * n_rows, np.uint32), np.empty(2 * n_rows), np.zeros(1, TALLY)
        )
        self.tally = self.pending.tally[0]

    def grow(self, rows: Ints, weights: Floats, seed: int = 0, depth: int = 0) -> Nodes:
        """A tree on these rows. Its arrays are the grower's own, so copy what must outlast the next call."""
        self.nodes.facts[0] = (0, 0, 0, seed, 0, 0, -1, depth, 0, False, False)
        self._start_at(0, rows, weights)
        tests, levels, facts, counts = self.nodes
        n_nodes = self.tally["n_nodes"]
        return Nodes(tests[:n_nodes], levels[: self.tally["n_levels"]], facts[:n_nodes], counts[:n_nodes])

    def send_through(self, nodes: Nodes, node: int, rows: Ints, weights: Floats) -> bool:
        """Recount a subtree with these rows, under a plan that keeps the tests. False if some row has no branch."""
        self.nodes, self.pending = nodes, self.pending._replace(nodes=_at_least(self.pending.nodes, len(nodes.tests)))
        self._start_at(node, rows, weights)
        return not self.tally["stranded"]

    def _start_at(self, node: int, rows: Ints, weights: Floats) -> None:
        """Hand these rows to a node, and carry on until nothing waits."""
        facts = self.nodes.facts[node]
        facts["start"], facts["n_rows"] = 0, len(rows)
        self.pending.rows[: len(rows)], self.pending.weights[: len(rows)] = rows, weights
        self.pending.nodes[0], self.pending.tally[0] = node, (1, 0, 1, 0, 0, 0, -1, np.nan, False)
        if len(self.scratch.in_order):
            put_in_order(self.table, self.scratch, self.pending.rows[: len(rows)])
        while True:
            advance(self.table, self.plan, self.nodes, self.pending, self.scratch)
            if not self.tally["n_waiting"] or self.tally["stranded"]:
                return
            if not self.plan.keep_tests:
                report(min(1.0, self.tally["settled"] / facts["weight"]))
                self._make_room_for_nodes()
            self._make_room_for_rows()

    def _make_room_for_nodes(self) -> None:
        n_nodes, n_levels = (self.tally[used] + len(self.scratch.level_sums) for used in ("n_nodes", "n_levels"))
        lengths = n_nodes, n_levels, n_nodes, n_nodes
        self.nodes = Nodes(*map(_at_least, self.nodes, lengths, strict=True))
        self.pending = self.pending._replace(nodes=_at_least(self.pending.nodes, len(self.nodes.tests)))

    def _make_room_for_rows(self) -> None:
        n_pieces, rows, weights = self.tally["rows_needed"], self.pending.rows, self.pending.weights
        if n_pieces > max(MOST_PIECES, len(rows)):
            raise FitError(
                "Spreading this many blanks over this many branches takes too much memory: "
                "let blanks learn a direction, or fill them."
            )
        self.pending = self.pending._replace(rows=_at_least(rows, n_pieces), weights=_at_least(weights, n_pieces))


def _pays_to_keep_sorted(table: Table, plan: Plan) -> bool:
    if plan.spreads:
        return False  # a fractional case is in several nodes at once, which one list for each feature cannot hold
    if may_narrow(plan) and table.n_classes == 2 and table.is_plain.all():
        return False  # narrowing leaves little to sort
    return plan.max_features * SORTS_PER_PARTITION > len(table.columns)


def _at_least(array: np.ndarray, length: int) -> np.ndarray:
    if len(array) >= length:
        return array
    longer = np.empty((2 * length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
