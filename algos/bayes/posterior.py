"""How naive Bayes reaches its answer for one row: the prior, one factor for each feature, and the normalising."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

import numpy as np

from algos.arrays import Floats
from algos.bayes.model import NaiveBayes
from algos.bayes.tables import Bell, Share, bells, level_shares, priors
from algos.schema import UNSEEN

MOST_EXACT_FACTORS = 12
MOST_ZEROS_TRIED = 200


class Skipped(Enum):
    BLANK = auto()
    UNSEEN = auto()
    """A category that the training rows never showed."""
    CONSTANT = auto()
    """A column of numbers that does not vary in the training rows."""


@dataclass(frozen=True)
class Factor:
    """P(x_j | k) for every class. It comes from `shares` for a category, and from `bells` for a number."""

    column: int
    value: float
    logs: Floats
    shares: tuple[Share, ...] = ()
    bells: tuple[Bell, ...] = ()


@dataclass(frozen=True)
class Exact:
    """The same working in fractions, for each class."""

    likelihoods: tuple[Fraction, ...]
    joints: tuple[Fraction, ...]
    total: Fraction
    probabilities: tuple[Fraction, ...]


@dataclass(frozen=True)
class Evidence:
    """ln [P(k | x) / P(rival | x)] as the prior's term plus one term for each factor."""

    k: int
    rival: int
    prior: float
    terms: Floats
    """Infinite where the factor rules one of the two out."""
    total: float


@dataclass(frozen=True)
class Posterior:
    priors: tuple[Share, ...]
    log_priors: Floats
    factors: tuple[Factor, ...]
    skipped: dict[int, Skipped]
    log_likelihoods: Floats
    log_joints: Floats
    probabilities: Floats
    exact: Exact | None
    """Present when there are few factors, all of them from counts."""

    @property
    def ranking(self) -> list[int]:
        """Classes from the likeliest down. The first is the prediction."""
        return np.lexsort((-self.log_joints.round(9), -self.probabilities)).tolist()

    @property
    def ruled_out(self) -> bool:
        """Whether every class has a zero factor. The probabilities are then the priors."""
        return bool(self.log_joints.max() == -np.inf)

    def split(self, most: int) -> tuple[list[Factor], Floats]:
        """At most `most` lines for a table: the factors that matter most, in order, and the summed logs of the rest."""
        strongest = np.argsort(-np.abs(self.evidence(*self.ranking[:2]).terms), kind="stable")
        kept = set(strongest[: most - (len(strongest) > most)].tolist())
        rest = sum((each.logs for at, each in enumerate(self.factors) if at not in kept), np.zeros(len(self.priors)))
        return [self.factors[at] for at in sorted(kept)], rest

    def evidence(self, k: int, rival: int) -> Evidence:
        logs = np.array([factor.logs for factor in self.factors]).reshape(-1, len(self.priors))
        with np.errstate(invalid="ignore"):
            terms = np.where(logs[:, k] == logs[:, rival], 0, logs[:, k] - logs[:, rival])
            total = self.log_joints[k] - self.log_joints[rival]
        return Evidence(k, rival, float(self.log_priors[k] - self.log_priors[rival]), terms, float(total))


@dataclass(frozen=True)
class ZeroCount:
    """A row typical of class k, but for one level that the class never showed."""

    k: int
    column: int
    row: Floats


def explain(model: NaiveBayes, row: Floats) -> Posterior:
    """The working for one encoded row."""
    X = np.array([row], dtype=np.float64)
    factors, skipped = [], {}
    for column, value in enumerate(X[0].tolist()):
        is_category = model.schema_.levels[column] is not None
        if math.isnan(value):
            skipped[column] = Skipped.BLANK
        elif is_category and value == UNSEEN:
            skipped[column] = Skipped.UNSEEN
        elif is_category:
            shares = level_shares(model, column, int(value))
            factors.append(Factor(column, value, model.column_logs(X, column)[0], shares=shares))
        elif column in model.curves_.columns:
            factors.append(Factor(column, value, model.column_logs(X, column)[0], bells=bells(model, column)))
        else:
            skipped[column] = Skipped.CONSTANT
    log_priors, log_likelihoods = np.log(model.class_prior_), model.log_likelihoods(X)[0]
    log_joints = log_priors + log_likelihoods
    return Posterior(
        priors=priors(model),
        log_priors=log_priors,
        factors=tuple(factors),
        skipped=skipped,
        log_likelihoods=log_likelihoods,
        log_joints=log_joints,
        probabilities=model.score_encoded(X)[0],
        exact=_in_fractions(priors(model), factors),
    )


def zero_count_example(model: NaiveBayes) -> ZeroCount | None:
    """The row that shows best what a zero count does: smoothed, it is as likely as can be to belong to class k."""
    tables = model.tables_
    laplace = model.smoothed(1)
    levels, classes = np.nonzero(model.smoothed(0).tables_.logs == -np.inf)
    if not len(levels):
        return None
    levels, classes = levels[:MOST_ZEROS_TRIED], classes[:MOST_ZEROS_TRIED]
    columns = np.digitize(levels, tables.starts) - 1
    typical = model.curves_.means.copy()
    for column in tables.columns:
        typical[:, column] = tables.counts[tables.of(column)].argmax(axis=0)
    rows, each = typical[classes], np.arange(len(classes))
    rows[each, columns] = levels - tables.starts[columns]
    best = int(laplace.score_encoded(rows)[each, classes].argmax())
    return ZeroCount(int(classes[best]), int(columns[best]), rows[best])


def _in_fractions(class_priors: tuple[Share, ...], factors: list[Factor]) -> Exact | None:
    if len(factors) > MOST_EXACT_FACTORS or any(factor.bells for factor in factors):
        return None
    likelihoods = tuple(
        math.prod((factor.shares[k].exact for factor in factors), start=Fraction(1)) for k in range(len(class_priors))
    )
    joints = tuple(prior.exact * likelihood for prior, likelihood in zip(class_priors, likelihoods, strict=True))
    total = sum(joints, start=Fraction(0))
    shares = (joint / total for joint in joints) if total else (prior.exact for prior in class_priors)
    return Exact(likelihoods, joints, total, tuple(shares))
