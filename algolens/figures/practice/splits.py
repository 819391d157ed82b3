"""The problems on a tree's first split."""

from algolens.experiment.practice.splits import BestSplit, GivenSplit
from algolens.figures.listing import Listing
from algolens.figures.notation import table
from algolens.figures.practice.text import Solution, Statement, name, rows_table
from algolens.figures.tree import tables, working
from algolens.figures.tree.measures import MEASURES
from algolens.figures.working import paragraphs
from algos.tree.records import Explanation


def given_split(exercise: GivenSplit) -> Statement:
    target, split = name(exercise.excerpt.problem.target), exercise.split
    if exercise.root.criterion == "entropy" and split.threshold is None:
        how = f"on {name(split.feature)}, with a branch for each value"
    else:
        how = "into " + " and ".join(name(branch.condition) for branch in split.branches)
    if exercise.root.criterion == "entropy":
        asked = f"Find the entropy of {target} in these rows. Then find the information gain of splitting them {how}."
    else:
        asked = (
            f"Find the Gini index of {target} in these rows. Then split them {how}, and find the index that is left."
        )
    return Statement(asked, rows_table(exercise.excerpt))


def given_split_solution(exercise: GivenSplit) -> Solution:
    root, split = exercise.root, exercise.split
    steps = working.split_workings(root, split)[: 2 if root.criterion == "entropy" else 1]
    return Solution(
        paragraphs(_markdown(tables.branches(exercise.fit, root, split)), _whole(root)),
        paragraphs(*working.branch_workings(root, split), *steps),
    )


def best_split(exercise: BestSplit) -> Statement:
    problem = exercise.excerpt.problem
    rules = ["A category gets a branch for each value."] if len(exercise.scans) < len(problem.features) else []
    rules += [
        f"{name(problem.features[column])} is cut in two, halfway between whichever neighbouring values gain most."
        for column in exercise.scans
    ]
    asked = f"Which feature does ID3 ask first to predict {name(problem.target)}, and how many bits does it gain?"
    return Statement(paragraphs(asked, " ".join(rules)), rows_table(exercise.excerpt))


def best_split_solution(exercise: BestSplit) -> Solution:
    root = exercise.root
    scans = [
        f"## Where to cut {name(split.feature)}\n"
        + _markdown(tables.thresholds(root, split, exercise.scans[split.column]))
        for split in root.candidates
        if split.column in exercise.scans
    ]
    gains = [
        paragraphs(working.gain_working(root, split), _markdown(tables.branches(exercise.fit, root, split)))
        for split in root.candidates
    ]
    ranking = "## The highest gain wins\n" + _markdown(tables.ranking(root))
    return Solution(paragraphs(_whole(root), *scans, gains[0]), paragraphs(*gains[1:], ranking))


def _whole(root: Explanation) -> str:
    measure = MEASURES[root.criterion]
    return working.impurity_working(measure, root.rows, f"{measure.name} of all the rows").markdown()


def _markdown(listing: Listing) -> str:
    """A listing for paper, where nothing is picked."""
    lines = [listing.columns, *(line.cells for line in listing.lines)]
    header, *rows = ([name(text) if text else "" for text in cells] for cells in lines)
    return table(header, rows)
