"""Problems that classify one row: by its naive Bayes posterior, and by a forest's out-of-bag vote."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from algolens.experiment.fit import Fit
from algolens.experiment.practice.answers import Choice, Number, Selection
from algolens.experiment.practice.excerpts import Unsuitable, draw_table
from algolens.experiment.practice.exercise import Exercise
from algolens.experiment.problem import Problem
from algos import NaiveBayes, RandomForest
from algos.arrays import Floats, Ints
from algos.bayes.posterior import Posterior, explain
from algos.forest.poll import Poll, poll
from algos.probability import softmax
from algos.tree.records import Rule

N_TREES = 7


@dataclass(frozen=True, eq=False)
class BayesRow(Exercise):
    fit: Fit[NaiveBayes]
    posterior: Posterior
    asked: int
    """The class whose probability is asked for."""
    new_row: list[str]


@dataclass(frozen=True, eq=False)
class OutOfBag(Exercise):
    row: int
    bags: tuple[Ints, ...]
    """For each tree, the rows that it drew, with repeats."""
    rules: tuple[tuple[Rule, ...], ...]
    everyone: Poll


def posterior(source: Problem, random: RandomState) -> BayesRow:
    excerpt = draw_table(source, random, random.randint(8, 12), n_features=3, n_numeric=0)
    fit = excerpt.fit("bayes", NaiveBayes(alpha=float(random.randint(2))))
    donors = [(random.randint(len(fit.train)), column) for column in range(len(excerpt.problem.features))]
    row, new_row = (
        np.array([fit.inputs.encoded[at] for at in donors]),
        [str(excerpt.problem.X.iat[at]) for at in donors],
    )
    found, k = explain(fit.model, row), random.randint(len(excerpt.problem.classes))
    if found.ruled_out:
        raise Unsuitable
    by_likelihood = softmax(found.log_likelihoods)
    no_prior = "You left out the priors. Multiply each likelihood by its class's prior."
    slips = [
        (np.exp(found.log_joints[k]), "That is prior × likelihood. Divide it by the sum of that over all classes."),
        (np.exp(found.log_likelihoods[k]), "That is the likelihood P(x | class). Multiply by the prior and normalise."),
        (by_likelihood[k], no_prior),
        *_smoothing_slips(fit.model, row, found, k),
        *((other, "That is another class's posterior.") for other in np.delete(found.probabilities, k)),
    ]
    likeliest = _leaders(found.probabilities)
    blanks = (
        Number("Posterior probability", found.probabilities[k], slips),
        Choice("Predicted class", excerpt.problem.class_names, likeliest, [(int(by_likelihood.argmax()), no_prior)]),
    )
    instructive = 0.05 < found.probabilities[k] < 0.95 and abs(by_likelihood[k] - found.probabilities[k]) > 0.01
    return BayesRow(excerpt, blanks, instructive, fit, found, k, new_row)


def _smoothing_slips(model: NaiveBayes, row: Floats, found: Posterior, k: int) -> list[tuple[float, str]]:
    other = explain(model.smoothed(1 - model.alpha), row)
    if not model.alpha:
        return [(other.probabilities[k], "You added 1 to the counts. This problem uses them as they are.")]
    plain_priors = softmax(other.log_priors + found.log_likelihoods)
    return [
        (other.probabilities[k], "You used the counts as they are. Add 1 to each."),
        (plain_priors[k], "You smoothed the likelihoods but not the priors. This problem smooths both."),
    ]


def out_of_bag(source: Problem, random: RandomState) -> OutOfBag:
    # With two levels to a feature, a tree's two rules cover every row, even one that it never drew.
    excerpt = draw_table(source, random, 6, n_features=3, n_numeric=3, most_levels=2)
    seed = random.randint(2**31, dtype=np.int64)
    fit = excerpt.fit("forest", RandomForest(n_estimators=N_TREES, max_depth=1, max_features=1, random_state=int(seed)))
    forest, X = fit.model, fit.inputs.encoded
    polls = {int(row): poll(forest, X[row], row) for row in random.permutation(np.flatnonzero(forest.oob_counts_))}
    if not polls:
        raise Unsuitable
    row = max(polls, key=lambda row: _is_contested(polls[row]))
    everyone = polls[row]
    voters, all_trees = everyone.out_of_bag(), frozenset(range(N_TREES))
    right, leaders = frozenset(voters.trees.tolist()), _leaders(voters.totals)
    whole_forest = "That counts the whole forest. Only the trees that never drew the row have an out-of-bag vote."
    in_bag = "Those trees drew the row, so it is in their bag. The others vote."
    k = int(excerpt.problem.y[row])
    share_slips = [
        (everyone.means[k], whole_forest),
        (voters.totals[k] / N_TREES, "Divide by the number of trees that vote, not by all of them."),
    ]
    blanks = (
        Selection("Trees that vote", N_TREES, right, [(all_trees - right, in_bag), (all_trees, whole_forest)]),
        Number("Share of their votes for the row's true class", voters.means[k], share_slips),
        Choice("Out-of-bag prediction", excerpt.problem.class_names, leaders, [(everyone.standings[0], whole_forest)]),
    )
    bags = tuple(np.repeat(np.arange(len(X)), forest.in_bag(tree)) for tree in range(N_TREES))
    rules = tuple(forest.tree(tree).rules() for tree in range(N_TREES))
    return OutOfBag(excerpt, blanks, _is_contested(everyone), fit, row, bags, rules, everyone)


def _is_contested(everyone: Poll) -> bool:
    voters = everyone.out_of_bag()
    return 3 <= len(voters.trees) < N_TREES and float(voters.means.max()) < 1


def _leaders(scores: Floats) -> list[int]:
    return np.flatnonzero(np.isclose(scores, scores.max(), rtol=1e-9)).tolist()
