"""The problems that classify one row."""

from algolens.experiment.practice.votes import BayesRow, OutOfBag
from algolens.figures.bayes.posterior import class_working, normalising, product_table
from algolens.figures.bayes.words import Names
from algolens.figures.forest.ballots import tally_working, verdict_text
from algolens.figures.notation import table
from algolens.figures.numbers import fixed
from algolens.figures.palette import ClassLook
from algolens.figures.practice.text import Solution, Statement, name, numbered, rows_table
from algolens.figures.working import Working, fraction, paragraphs
from algos.tree.records import Rule

PLAIN_COUNTS = "Use the counts as they are, with no smoothing."
LAPLACE = (
    "Use Laplace smoothing for the likelihoods and for the priors: add 1 to each count, and add to each total the "
    "number of different values that the column has in this table."
)


def posterior(exercise: BayesRow) -> Statement:
    problem, names = exercise.excerpt.problem, _names(exercise)
    row = ", ".join(names.of_factor(factor, 80) for factor in exercise.posterior.factors)
    asked = (
        f"A new row has {row}. By naive Bayes, what is the probability that its {name(problem.target)} is "
        f"{name(problem.class_names[exercise.asked])}, and which class is predicted?"
    )
    smoothing = LAPLACE if exercise.fit.model.alpha else PLAIN_COUNTS
    return Statement(paragraphs(asked, smoothing), rows_table(exercise.excerpt))


def posterior_solution(exercise: BayesRow) -> Solution:
    found, names, k = exercise.posterior, _names(exercise), exercise.asked
    products = product_table(found, names, range(len(found.priors)), len(found.factors))
    return Solution(products, paragraphs(*class_working(found, names, k), normalising(found, names, k)))


def _names(exercise: BayesRow) -> Names:
    return Names(exercise.fit.model.schema_, ClassLook.of(exercise.excerpt.problem))


def out_of_bag(exercise: OutOfBag) -> Statement:
    trees = [
        (tree, numbered(bag).replace(" ", "\u00a0"), _stump(rules))
        for tree, (bag, rules) in enumerate(zip(exercise.bags, exercise.rules, strict=True), 1)
    ]
    asked = (
        f"A forest has {len(trees)} small trees, each grown on a bootstrap sample of these rows. "
        f"Which trees have an out-of-bag vote on **row {exercise.row + 1}**, and how does that vote go?"
    )
    forest = table(["Tree", "Rows drawn", "Says"], trees, 3)
    return Statement(asked, paragraphs(rows_table(exercise.excerpt), forest))


def _stump(rules: tuple[Rule, ...]) -> str:
    first, last = rules[0], rules[-1]
    if first.prediction == last.prediction:
        return f"always {name(first.prediction)}"
    return f"{name(first.prediction)} if {name(first.conditions[0])}, else {name(last.prediction)}"


def out_of_bag_solution(exercise: OutOfBag) -> Solution:
    problem, everyone = exercise.excerpt.problem, exercise.everyone
    voters, k = everyone.out_of_bag(), problem.y[exercise.row]
    ballots = [
        (tree + 1, times, "no vote" if times else name(problem.class_names[ballot]))
        for tree, times, ballot in zip(everyone.trees, everyone.times_drawn, everyone.ballots, strict=True)
    ]
    share = Working(
        f"Share for the true class, {name(problem.class_names[k])}",
        rf"{fraction(voters.totals[k], len(voters.trees))} = \boldsymbol{{{fixed(voters.means[k])}}}",
    )
    return Solution(
        table(["Tree", f"Times it drew row {exercise.row + 1}", "Out-of-bag vote"], ballots, 3),
        paragraphs(
            f"Out of bag, {verdict_text(problem, voters, is_soft=False)}.",
            tally_working(problem, voters, False, "The vote", over=r"t \text{ out of bag}"),
            share,
        ),
    )
