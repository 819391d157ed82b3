"""A node's working. Growth keeps only the winner, so the engine is run again on the node's rows, one level deep."""

from dataclasses import replace

import numpy as np

from algos.arrays import Floats, Ints
from algos.errors import FitError
from algos.histogram import bin_edges
from algos.schema import Schema
from algos.tree.categories import FEW_LEVELS
from algos.tree.grower import Grower
from algos.tree.impurity import entropy
from algos.tree.layout import CRITERIA, ENTROPY, FORCED, SLACK, Plan, Record
from algos.tree.records import Branch, Candidate, Explanation, Stop, Subset, ThresholdScan, Verdict
from algos.tree.thresholds import midpoint, threshold_of, tie_margin
from algos.tree.training import Training
from algos.tree.tree import Tree


class NodeWorking:
    """Reruns of the search at one node."""

    def __init__(self, training: Training, schema: Schema, tree: Tree, node: int) -> None:
        self.training, self.schema, self.tree, self.node = training, schema, tree, node
        self.rows, self.weights = training.rows_at(tree, node)
        self.seed = int(tree.nodes.facts["seed"][node])
        self.plan = training.plan._replace(
            max_depth=1, min_split=0.0, min_gain=np.inf, forced=np.empty(0, FORCED), keep_losers=True
        )
        self.grower = Grower(training.table, self.plan, sorts_afresh=True)
        self.rounding = tie_margin(training.table, tree.nodes.facts.view(np.recarray)[node])

    def explanation(self, raised: bool) -> Explanation:
        tree, node, names = self.tree, self.node, self.schema.names
        splits, average_gain = self._search()
        not_drawn = [column for column in range(len(names)) if column not in splits] if splits else []
        found = {column: self._with_verdict(split) for column, split in splits.items()}
        found |= {column: replace(self.candidate(column), verdict=Verdict.NOT_DRAWN) for column in not_drawn}
        best = next((candidate for candidate in found.values() if candidate.verdict == Verdict.BEST), None)
        chosen = None if tree.is_leaf[node] else self._held(found.get(int(tree.feature[node])))
        moved = raised or (chosen is not None and chosen is not best)
        draws = splits and self.plan.max_features < len(names)
        return Explanation(
            node=node,
            criterion=list(CRITERIA)[self.plan.criterion],
            ranked_by="gain_ratio" if self.plan.c45 else "gain",
            rows=tree.summary(node),
            candidates=tuple(sorted(found.values(), key=self._rank)),
            best=best,
            chosen=chosen,
            origin="hand" if tree.by_hand[node] else "raised" if moved else "search",
            stop=Stop(tree.stop[node]),
            average_gain=None if np.isnan(average_gain) else average_gain,
            allowed=tuple(names[column] for column in splits) if draws else None,
        )

    def candidate(self, column: int, choice: float | None = None) -> Candidate:
        """The feature's split at a given threshold or subset, or else its best, whether or not the limits allow it."""
        stump = self._stump(column, choice, self.plan, *self._scored_rows(column))
        node = self.tree.summary(self.node)
        scored = stump.summary(0) if stump is not None else node
        branches: tuple[Branch, ...] = ()
        gain, threshold, halfway = 0.0, None, None
        if stump is not None and not stump.is_leaf[0]:
            if np.isfinite(stump.threshold[0]):
                halfway = float(stump.threshold[0])
                threshold = stump.threshold[0] = float(self.training.thresholds_for(column, stump.threshold[:1])[0])
            branches = self._branches(stump)
            gain = float(self.grower.scratch.splits["gain"][0]) * scored.weight / node.weight
            gain = gain if gain > self.rounding else 0.0
        sizes = [*(branch.rows.weight for branch in branches), max(node.weight - scored.weight, 0.0)]
        split_info = entropy(sizes) if self.plan.criterion == ENTROPY and branches else None
        return Candidate(
            feature=self.schema.names[column],
            column=column,
            threshold=threshold,
            midpoint=threshold if column in self.training.bins else halfway,
            branches=branches,
            scored=scored,
            known_share=min(scored.weight / node.weight, 1.0) if node.weight else 1.0,
            remainder=sum(b.share * b.rows.impurity for b in branches) if branches else scored.impurity,
            gain=gain,
            split_info=split_info,
            gain_ratio=gain / split_info if split_info else None,
            penalty=0.0,
            n_cuts=0,
            min_branch=self.plan.min_leaf,
            verdict=Verdict.IMPOSED if branches else Verdict.ONE_VALUE,
        )

    def subsets(self, column: int) -> tuple[Subset, ...]:
        rows, _ = self._scored_rows(column)
        n_present = len(np.unique(self.training.table.columns[column][rows]))
        if self.plan.multiway or not self.training.table.n_levels[column] or not 2 <= n_present <= FEW_LEVELS:
            return ()
        candidates = {choice: self.candidate(column, choice) for choice in range(1, 2 ** (n_present - 1))}
        large = self.plan.min_leaf - SLACK
        return tuple(
            Subset(choice, c.branches, c.remainder, c.gain, all(b.rows.weight >= large for b in c.branches))
            for choice, c in candidates.items()
        )

    def thresholds(self, column: int) -> ThresholdScan:
        if self.training.table.n_levels[column]:
            raise FitError(f"{self.schema.names[column]!r} holds categories, so it has no thresholds.")
        unlimited = self._gains_at_every_cut(column, self.plan._replace(c45=False, min_leaf=2 * SLACK))
        limited = self._gains_at_every_cut(column, self.plan)
        cuts = np.flatnonzero(np.isfinite(unlimited[0]))
        allowed = np.isfinite(limited[:, cuts].max(axis=0))
        blanks_right, blanks_left = np.where(allowed, limited[:, cuts], unlimited[:, cuts])
        gains = np.maximum(blanks_right, blanks_left)
        gains[gains <= self.rounding] = 0.0
        values = np.sort(self.training.table.columns[column][self.rows]).tolist()
        midpoints = np.array([midpoint(values[cut], values[cut + 1]) for cut in cuts.tolist()])
        candidate = self.candidate(column)
        return ThresholdScan(
            self.training.thresholds_for(column, midpoints),
            gains,
            np.maximum(candidate.scored.impurity - gains / candidate.known_share, 0.0),
            allowed,
            blanks_left > blanks_right + self.rounding,
            *self._histogram(column),
        )

    def _search(self) -> tuple[dict[int, Record], float]:
        """The split of each feature that the search tries, in its order; and C4.5's average gain."""
        if len(self.rows) == 0:
            return {}, np.nan
        self.grower.plan = self.plan
        self.grower.grow(self.rows, self.weights, self.seed)
        tried = self.grower.scratch.splits[: self.grower.tally["n_tried"]].copy().view(np.recarray)
        return {int(split["feature"]): split for split in tried}, float(self.grower.tally["average_gain"])

    def _with_verdict(self, split: Record) -> Candidate:
        threshold = float(threshold_of(self.training.table, split)) if self.plan.fractional else None
        candidate = self.candidate(int(split["feature"]), threshold)
        penalty = float(split["penalty"])
        return replace(
            candidate,
            gain_ratio=(candidate.gain - penalty) / candidate.split_info if candidate.split_info else None,
            penalty=penalty,
            n_cuts=int(split["n_cuts"]),
            min_branch=float(split["min_branch"]),
            verdict=Verdict(split["verdict"]),
        )

    def _held(self, searched: Candidate | None) -> Candidate:
        """The split that the tree holds, which is the search's own unless the user or raising put another there."""
        column, threshold = int(self.tree.feature[self.node]), float(self.tree.threshold[self.node])
        if self.tree.by_hand[self.node]:
            forced = self.training.plan.forced
            return self.candidate(column, float(forced["choice"][forced["seed"] == np.uint64(self.seed)][-1]))
        if searched and searched.threshold == (threshold if np.isfinite(threshold) else None):
            return searched
        return self.candidate(column, threshold)

    def _rank(self, candidate: Candidate) -> tuple[int, float]:
        """Ties keep the order in which the features were tried."""
        if candidate.verdict in (Verdict.BEST, Verdict.TIED):
            return candidate.verdict, 0.0
        place = {Verdict.LOWER_SCORE: 2, Verdict.ONE_VALUE: 4, Verdict.NOT_DRAWN: 5}.get(candidate.verdict, 3)
        score = (candidate.gain_ratio or 0.0) if self.plan.c45 else candidate.gain
        return place, -float(f"{score:.10g}")

    def _scored_rows(self, column: int) -> tuple[Ints, Floats]:
        if not self.plan.fractional:
            return self.rows, self.weights
        known = ~np.isnan(self.training.table.columns[column][self.rows])
        return self.rows[known], self.weights[known]

    def _stump(self, column: int, choice: float | None, plan: Plan, rows: Ints, weights: Floats) -> Tree | None:
        """A tree of one split, on this feature. It lives in the grower's arrays until the next."""
        if len(rows) == 0:
            return None
        forced = np.array([(self.seed, np.nan if choice is None else choice, column)], FORCED)
        # With no search to fall back on, a feature that cannot split leaves a single leaf.
        self.grower.plan = plan._replace(forced=forced, min_split=np.inf)
        return Tree(self.grower.grow(rows, weights, self.seed), plan.fractional)

    def _branches(self, stump: Tree) -> tuple[Branch, ...]:
        shares = (stump.weight / stump.weight[0]).tolist()
        return tuple(
            Branch(stump.condition(child, self.schema), stump.summary(child), shares[child])
            for child in stump.children(0)
        )

    def _gains_at_every_cut(self, column: int, plan: Plan) -> Floats:
        """(2, rows) as the sweep wrote them, with blanks on the right and on the left."""
        scratch = self.grower.scratch
        scratch.gains[:] = -np.inf
        self._stump(column, None, plan, self.rows, self.weights)
        gains = scratch.gains[:, : len(self.rows)].copy()
        return np.full_like(gains, -np.inf) if scratch.splits["verdict"][0] == Verdict.IMPOSED else gains

    def _histogram(self, column: int) -> tuple[Floats, Floats]:
        table, values = self.training.table, self.training.values(column)[self.rows]
        known = ~np.isnan(values)
        edges = bin_edges(values[known] if known.any() else np.zeros(1))
        histogram = np.zeros((len(edges) - 1, table.n_classes or 1))
        labels = table.target[self.rows[known]].astype(np.int64) if table.n_classes else np.zeros(known.sum(), np.int64)
        np.add.at(histogram, (np.searchsorted(edges[1:-1], values[known], side="right"), labels), self.weights[known])
        return edges, histogram
