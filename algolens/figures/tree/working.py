"""A node's arithmetic, from its impurity to a split's gain ratio."""

from collections.abc import Sequence

from algolens.figures import escape
from algolens.figures.numbers import significant, tex
from algolens.figures.tree.measures import MEASURES, Measure, class_working, share_of
from algolens.figures.working import Working, factor, joined
from algos.arrays import Floats
from algos.tree.records import Candidate, Explanation, Summary

MOST_BRANCHES = 12


def impurity_working(measure: Measure, rows: Summary, title: str = "", of: str = "D") -> Working:
    if not measure.is_regression:
        return class_working(measure, rows.counts, rows.impurity, title, of)
    numbers = rf"{measure.tex(rows.impurity * rows.weight)} \,/\, {tex(significant(rows.weight))}"
    return Working(title, f"{measure.symbol}({of}) = {measure.formula}", numbers, measure.exact(rows.impurity))


def mean_and_squares(rows: Summary, targets: Floats, weights: Floats) -> list[Working]:
    """A regression node's prediction and squared error, from its rows' targets."""
    measure, first = MEASURES["squared_error"], list(zip(targets[:5], weights[:5], strict=True))
    times = ["" if weight == 1 else rf"{factor(weight)} \times " for _, weight in first]
    values = [f"{weight}{factor(y, 6)}" for weight, (y, _) in zip(times, first, strict=True)]
    squares = [
        f"{weight}({factor(y, 6)} - {factor(rows.value, 5)})^2" for weight, (y, _) in zip(times, first, strict=True)
    ]
    mean = rf"({joined(values, 5, len(targets))}) \,/\, {factor(rows.weight)}"
    return [
        Working("The node predicts its mean", r"\bar y = \tfrac{1}{n} \sum_i y_i", mean, measure.tex(rows.value)),
        Working(
            "Sum of squared errors",
            r"\text{SSE} = \sum_i (y_i - \bar y)^2",
            joined(squares, 3, len(targets)),
            measure.tex(rows.impurity * rows.weight),
        ),
    ]


def gain_working(found: Explanation, split: Candidate) -> Working:
    """The whole gain in three lines."""
    measure, partly_known = MEASURES[found.criterion], split.known_share < 1
    of = r"\tilde D" if partly_known else "D"
    formula = rf"{measure.symbol}({of}) - \sum_v \tfrac{{|D_v|}}{{|{of}|}} {measure.symbol}(D_v)"
    before = measure.tex(split.scored.impurity)
    numbers = f"{before} - ({_weighted_branches(measure, split, 3)})"
    result = measure.difference(split.scored.impurity, split.remainder)
    if partly_known:
        known = share_of(split.scored.weight, found.rows.weight)
        formula, numbers, result = rf"\rho\,[{formula}]", rf"{known} \times [{numbers}]", f"{known} ({result})"
    title = f"Gain of {split_name(split)}"
    if not (partly_known or measure.is_regression) and split.gain >= 0.01:
        by_hand = measure.by_hand([split.scored.impurity, split.remainder])
        if by_hand != measure.text(split.gain):
            title += f" *({by_hand} if you round before subtracting)*"
    return Working(title, rf"\text{{Gain}} = {formula}", numbers, f"{result} = {measure.exact(split.gain)}")


def ratio_working(split: Candidate) -> list[Working]:
    """Empty unless the split has a gain ratio."""
    if split.gain_ratio is None or split.split_info is None:
        return []
    show = MEASURES["entropy"].tex
    gain, numbers = r"\text{Gain}", show(split.gain)
    if split.penalty:
        gain, numbers = rf"({gain} - \text{{Penalty}})", f"({numbers} - {show(split.penalty)})"
    formula = rf"\text{{Ratio}} = {gain} \,/\, \text{{SplitInfo}}"
    return [Working("Gain ratio", formula, rf"{numbers} \,/\, {show(split.split_info)}", show(split.gain_ratio))]


def branch_workings(found: Explanation, split: Candidate) -> list[Working]:
    measure = MEASURES[found.criterion]
    return [
        impurity_working(measure, branch.rows, escape.name(branch.condition, 60), f"D_{{{v}}}")
        for v, branch in enumerate(split.branches[:MOST_BRANCHES], 1)
        if branch.rows.weight > 0
    ]


def split_workings(found: Explanation, split: Candidate) -> list[Working]:
    """Every step from the branches' impurities to the score that the split is ranked by."""
    measure, steps = MEASURES[found.criterion], []
    before, of, scale, known = f"{measure.symbol}(D)", "D", "{}", ""
    if split.known_share < 1:
        of, known = r"\tilde D", share_of(split.scored.weight, found.rows.weight)
        before, scale = rf"{measure.symbol}({of})", r"{1} \times ({0})"
        steps += [
            Working(
                "The share of rows that are not blank", r"\rho = |\tilde D| / |D|", known, factor(split.known_share)
            ),
            impurity_working(measure, split.scored, f"{measure.name} of those rows", of),
        ]
    after = measure.after_symbol.replace("(D", f"({of}")
    steps.append(
        Working(
            "What is left after the split",
            rf"{after} = \sum_v \tfrac{{|D_v|}}{{|{of}|}} {measure.symbol}(D_v)",
            _weighted_branches(measure, split, MOST_BRANCHES),
            measure.exact(split.remainder),
        )
    )
    if measure.is_regression:
        sums = [measure.tex(branch.rows.impurity * branch.rows.weight) for branch in split.branches]
        total = measure.tex(split.remainder * split.scored.weight)
        steps.append(Working("The same as a sum", r"\text{SSE} = \sum_v \text{SSE}(D_v)", joined(sums), total))
    drop = measure.difference(split.scored.impurity, split.remainder)
    formula = r"\text{Gain} = " + scale.format(f"{before} - {after}", r"\rho")
    steps.append(Working("Gain", formula, scale.format(drop, known), measure.exact(split.gain)))
    return [*steps, *_penalty(found, split), *_split_information(found, split), *ratio_working(split)]


def split_name(split: Candidate) -> str:
    """Markdown: the feature, and its threshold if it has one."""
    name = escape.name(split.feature, 40)
    return name if split.threshold is None else f"{name} at {significant(split.threshold, 12)}"


def _weighted_branches(measure: Measure, split: Candidate, most: int) -> str:
    terms = [
        rf"{share_of(branch.rows.weight, split.scored.weight)} \times {measure.tex(branch.rows.impurity)}"
        for branch in split.branches[: most + 1]
    ]
    return joined(terms, most + (len(split.branches) == most + 1), len(split.branches))


def _penalty(found: Explanation, split: Candidate) -> Sequence[Working]:
    if not split.penalty:
        return []
    numbers = rf"\log_2 {split.n_cuts} \,/\, {factor(found.rows.weight)}"
    formula = r"\text{Penalty} = \log_2(\text{thresholds}) \,/\, |D|"
    return [
        Working("C4.5's charge for choosing a threshold", formula, numbers, MEASURES["entropy"].exact(split.penalty))
    ]


def _split_information(found: Explanation, split: Candidate) -> Sequence[Working]:
    if split.split_info is None:
        return []
    weights = [branch.rows.weight for branch in split.branches if branch.rows.weight > 0]
    title = "Split information"
    if split.known_share < 1:
        weights, title = [*weights, found.rows.weight - split.scored.weight], f"{title}, with the blanks as a branch"
    shares = [share_of(weight, found.rows.weight) for weight in weights[:MOST_BRANCHES]]
    numbers = "-" + joined([rf"{share} \log_2 {share}" for share in shares], MOST_BRANCHES, len(weights), sign="-")
    formula = r"\text{SplitInfo} = -\sum_v \tfrac{|D_v|}{|D|} \log_2 \tfrac{|D_v|}{|D|}"
    return [Working(title, formula, numbers, MEASURES["entropy"].exact(split.split_info))]


def average_working(found: Explanation) -> list[Working]:
    """C4.5's bar; empty for the other algorithms."""
    if found.average_gain is None:
        return []
    title = "To compete on its ratio, a feature's gain (less any penalty) must reach the usable features' average"
    return [Working(title, rf"\overline{{\text{{Gain}}}} = {MEASURES['entropy'].exact(found.average_gain)}")]
