"""A tree put into words: one row's path, and the if-then rules."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from algos.arrays import Floats, Labels
from algos.schema import Schema
from algos.tree.conditions import Condition, merged
from algos.tree.layout import Records
from algos.tree.records import Rule, Step
from algos.tree.tree import Tree


def steps_of(tree: Tree, schema: Schema, row: Floats, filled: Floats) -> tuple[Step, ...]:
    """`filled` is the row as the tree reads it, which differs only if its blanks are filled."""
    visits = tree.visits(filled)
    onward: dict[int, list[int]] = {}
    for node in visits["node"][1:].tolist():
        onward.setdefault(int(tree.parent[node]), []).append(node)

    def step(node: int, share: float) -> Step:
        if tree.is_leaf[node]:
            return Step(node, share, "leaf", None, ())
        column, children = tree.feature[node], tuple(onward.get(node, ()))
        route: Literal["value", "learnt", "largest", "filled", "spread", "unseen"]
        if np.isnan(filled[column]):
            route = "spread" if tree.fractional else "learnt" if tree.nodes.facts["saw_blanks"][node] else "largest"
        else:
            route = "unseen" if not children else "filled" if np.isnan(row[column]) else "value"
        return Step(node, share, route, _in_words(filled[column], schema.levels[column]), children)

    return tuple(map(step, visits["node"].tolist(), visits["share"].tolist(), strict=True))


def _in_words(value: float, levels: Labels | None) -> Any:
    if np.isnan(value):
        return None
    return float(value) if levels is None else levels[int(value)] if 0 <= value < len(levels) else None


def rules_of(tree: Tree, schema: Schema, classes: Labels | None, traffic: Records | None) -> tuple[Rule, ...]:
    """One for each leaf, from left to right, judged on `traffic` or else on the training rows."""
    if traffic is not None:
        weights, losses = traffic["weight"], traffic["loss"]
    else:
        weights = tree.weight
        losses = weights * tree.impurity if classes is None else weights - tree.counts.max(axis=1)

    def rule(node: int, conditions: tuple[Condition, ...]) -> Rule:
        weight = float(weights[node])
        coverage = weight / float(weights[0]) if weight else 0.0
        loss = float(losses[node]) / weight if weight else None
        if classes is None:
            rmse = None if loss is None else loss**0.5
            return Rule(node, conditions, float(tree.value[node]), weight, coverage, None, rmse)
        accuracy = None if loss is None else 1 - loss
        return Rule(node, conditions, classes[int(tree.value[node])], weight, coverage, accuracy, None)

    return tuple(rule(*leaf) for leaf in _leaves_with_conditions(tree, schema))


def _leaves_with_conditions(tree: Tree, schema: Schema) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    waiting: list[tuple[int, tuple[Condition, ...]]] = [(0, ())]
    while waiting:
        node, conditions = waiting.pop()
        if tree.is_leaf[node]:
            yield node, conditions
        for child in reversed(tree.children(node)):
            waiting.append((child, merged([*conditions, tree.condition(child, schema)])))
