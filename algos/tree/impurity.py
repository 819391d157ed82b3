"""How mixed a set of rows is.

    entropy  −Σ pₖ log₂ pₖ        Gini  1 − Σ pₖ²        error  1 − max pₖ        squared error  mean (y − ȳ)²

The search works with *purity*: minus weight × impurity, without the terms that every split of a node shares.
So gain = (Σ purity(branch) − purity(node)) / weight(node).
"""

import numpy as np

from algos.arrays import Data, Floats, Ints
from algos.tree.compiling import called, inlined
from algos.tree.layout import ENTROPY, ERROR, GINI, SQUARED_ERROR, WHOLE_ENTROPY, Record, Table
from algos.tree.sorting import clear


def entropy(counts: Data) -> float:
    """In bits, of counts or probabilities."""
    return float(class_impurity(ENTROPY, np.ravel(counts)))


def gini(counts: Data) -> float:
    return float(class_impurity(GINI, np.ravel(counts)))


def error(counts: Data) -> float:
    return float(class_impurity(ERROR, np.ravel(counts)))


@inlined
def class_impurity(criterion: int, counts: Floats) -> float:
    weight = total(counts)
    impurity = 0.0
    for count in counts:
        if 0 < count < weight:
            p = count / weight
            if criterion == ENTROPY:
                impurity -= p * np.log2(p)
            elif criterion == GINI:
                impurity += p * (1 - p)
            elif impurity == 0 or 1 - p < impurity:
                impurity = 1 - p
    return impurity


@called
def purity(table: Table, criterion: int, sums: Floats) -> float:
    if criterion == SQUARED_ERROR:
        return sums[1] * sums[1] / sums[0]
    weight = terms = 0.0
    for count in sums:
        weight += count
        terms = _with_class(table, criterion, terms, count)
    return purity_from_terms(table, criterion, terms, weight)


@called
def purity_of_sides(table: Table, criterion: int, both: Floats, left: Floats, min_branch: float) -> float:
    """The purity of the left rows plus that of the others; minus infinity if either side weighs too little."""
    if criterion == SQUARED_ERROR:
        weight_left, weight_right, right = left[0], both[0] - left[0], both[1] - left[1]
        after = left[1] * left[1] / weight_left + right * right / weight_right
    else:
        weight_left = weight_right = terms_left = terms_right = 0.0
        for k in range(len(left)):
            weight_left, terms_left = weight_left + left[k], _with_class(table, criterion, terms_left, left[k])
            right = both[k] - left[k]
            weight_right, terms_right = weight_right + right, _with_class(table, criterion, terms_right, right)
        after = purity_from_terms(table, criterion, terms_left, weight_left)
        after += purity_from_terms(table, criterion, terms_right, weight_right)
    return after if weight_left >= min_branch and weight_right >= min_branch else -np.inf


@inlined
def _with_class(table: Table, criterion: int, terms: float, count: float) -> float:
    return max(terms, count) if criterion == ERROR else terms + term(table, criterion, count)


@inlined
def term(table: Table, criterion: int, count: float) -> float:
    """One class's part in the purity."""
    if criterion == WHOLE_ENTROPY:
        return table.n_log_n[np.uint32(count)]
    return n_log_n(table, count) if criterion == ENTROPY else count * count


@inlined
def purity_from_terms(table: Table, criterion: int, terms: float, weight: float) -> float:
    if criterion == ERROR:
        return terms
    return terms / weight if criterion == GINI else terms - term(table, criterion, weight)


@called
def n_log_n(table: Table, n: float) -> float:
    if int(n) == n and 0 <= n < len(table.n_log_n):
        return table.n_log_n[np.uint32(n)]
    return n * np.log2(n) if n > 0 else 0.0


@inlined
def total(values: Floats) -> float:
    result = 0.0
    for value in values:
        result += value
    return result


@inlined
def weight_of(table: Table, sums: Floats) -> float:
    return total(sums) if table.n_classes else sums[0]


@inlined
def add_row(table: Table, node: Record, sums: Floats, case: Record) -> None:
    if table.n_classes:
        sums[np.uint32(case.target)] += case.weight
    else:
        # Measured from the node's mean, a target such as 1,000,000.01 keeps its last digits when squared.
        sums[0] += case.weight
        sums[1] += case.weight * (case.target - node.value)


@inlined
def combine(result: Floats, first: Floats, sign: float, second: Floats) -> None:
    """result = first ± second."""
    for k in range(len(result)):
        result[k] = first[k] + sign * second[k]


@called
def summarise(table: Table, criterion: int, rows: Ints, weights: Floats, node: Record, counts: Floats) -> None:
    """Fill in a node's weight, class counts, prediction and impurity."""
    if table.n_classes:
        _count_classes(table, rows, weights, counts)
        commonest = 0
        for k in range(len(counts)):
            if counts[k] > counts[commonest] * (1 + 1e-12):
                commonest = k
        node.weight, node.value, node.impurity = total(counts), commonest, class_impurity(criterion, counts)
        return
    # Offsets from the first target are exactly 0 in a pure node, and so is its impurity.
    first = table.target[rows[0]] if len(rows) else 0.0
    weight = offsets = squares = 0.0
    for i in range(len(rows)):
        weight += weights[i]
        offsets += weights[i] * (table.target[rows[i]] - first)
    mean = first + offsets / weight
    for i in range(len(rows)):
        deviation = table.target[rows[i]] - mean
        squares += weights[i] * deviation * deviation
    node.weight, node.value, node.impurity = weight, mean, squares / weight if len(rows) else 0.0


@inlined
def _count_classes(table: Table, rows: Ints, weights: Floats, counts: Floats) -> None:
    target = table.target
    if len(counts) == 2:
        # Sums that stay in registers are several times quicker than sums in an array.
        first = second = 0.0
        for i in range(len(rows)):
            first += weights[i] * (1 - target[rows[i]])
            second += weights[i] * target[rows[i]]
        counts[0], counts[1] = first, second
    else:
        clear(counts)
        for i in range(len(rows)):
            counts[np.uint32(target[rows[i]])] += weights[i]
