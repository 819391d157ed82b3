"""The engine's short cuts, at the sizes where one hands over to another."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from algos import DecisionTree, RandomForest, RegressionTree
from algos.tree.grow import advance
from algos.tree.grower import Grower
from algos.tree.ranking import MOST_COUNTED, rank_columns
from algos.tree.routing import LEVELS_AS_BITS, NODES_PER_ROW
from algos.tree.sorting import FEW_KEYS, N_BUCKETS, put_in_order, rank_of, row_of, sort_keys
from algos.work import kernel


@kernel(_nrt=False, cache=False)
def compiled_sort(keys, highest_rank, spare, buckets):
    sort_keys(keys, highest_rank, spare, buckets)


@pytest.mark.parametrize("n_keys", [1, 16, 17, FEW_KEYS, FEW_KEYS + 1, 3000])
@pytest.mark.parametrize("highest_rank", [0, 1, 100, 5000, 2**30 - 1])
def test_keys_are_sorted_by_rank_and_then_by_row(n_keys, highest_rank):
    ranks = np.random.default_rng(0).integers(highest_rank + 1, size=n_keys)
    keys = ranks << 32 | np.arange(n_keys)
    compiled_sort(keys, highest_rank, np.empty(n_keys + FEW_KEYS, np.int64), np.empty(N_BUCKETS, np.uint32))
    assert rank_of(keys).tolist() == sorted(ranks)
    assert row_of(keys).tolist() == np.argsort(ranks, kind="stable").tolist()


@pytest.mark.parametrize("n_levels", [LEVELS_AS_BITS, LEVELS_AS_BITS + 1, LEVELS_AS_BITS + 2])
def test_every_level_takes_its_branch_and_a_new_one_stops(n_levels):
    X, y = pd.DataFrame({"word": [f"w{code:02}" for code in range(n_levels)]}), np.arange(n_levels) % 3 == 0
    model = DecisionTree().fit(X, y)
    assert model.n_leaves_ == 2
    assert model.predict(X).tolist() == y.tolist()
    assert model.apply(pd.DataFrame({"word": ["new"]})).tolist() == [0]


def test_every_kind_of_tree_shares_one_compiled_engine(mixed_table):
    X, y = mixed_table(0)
    DecisionTree(algorithm="c4.5", min_gain=0).fit(X, y).explain(0)
    DecisionTree(max_bins=4, max_depth=np.int32(3)).fit(X[["smooth"]].astype(np.float32), y)
    RegressionTree().fit([[1]], [1])
    RandomForest(n_estimators=1).fit(X, y).tree(0).explain(0)
    assert len(advance.signatures) == len(put_in_order.signatures) == 1


@pytest.mark.parametrize("seed", range(24))
def test_narrowing_finds_the_cuts_that_sorting_every_row_does(seed):
    random = np.random.default_rng(seed)
    n_rows, n_classes = random.integers(40, 3000), random.integers(2, 6)
    X = random.normal(size=(n_rows, 5)).round(random.choice([0, 1, 2, 9]))
    signal = X[:, 0] * X[:, 1] + X[:, 2] + random.choice([0, 0.3, 3]) * random.normal(size=n_rows)
    y = np.searchsorted(np.quantile(signal, np.sort(random.uniform(0.05, 0.95, n_classes - 1))), signal)
    forest = RandomForest(n_estimators=1, min_samples_leaf=int(random.choice([1, 1, 7, 30])), random_state=seed)
    training = forest.fit(X, y).tree(0).training_
    grown = [
        Grower(table, training.plan, sorts_afresh=True).grow(training.rows, training.weights, training.seed).tests
        for table in (training.table, training.table._replace(is_plain=np.zeros(5, bool)))
    ]
    assert training.table.is_plain.all()
    np.testing.assert_array_equal(grown[0]["feature"], grown[1]["feature"])
    np.testing.assert_array_equal(grown[0]["threshold"], grown[1]["threshold"])


@pytest.mark.parametrize("pruning", ["none", "cost_complexity"])
def test_rows_end_in_the_same_leaf_together_and_alone(pruning):
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 4))
    y = X[:, 0] + X[:, 1] + random.normal(size=600) > 0
    X[random.random(X.shape) < 0.2] = np.nan
    model = DecisionTree(pruning=pruning).fit(X, y)
    assert NODES_PER_ROW < len(model.tree_) < NODES_PER_ROW * len(X)
    assert model.apply(X).tolist() == [model.apply(row[None])[0] for row in X]


def test_ranks_are_scipys_whether_a_column_is_sorted_or_counted():
    random = np.random.default_rng(0)
    tops = [2, 50, MOST_COUNTED, MOST_COUNTED + 1, 10**6]
    columns = np.array([*(random.integers(top, size=4000) for top in tops), *random.normal(size=(2, 4000)).round(1)])
    columns[1] -= 1
    columns[::2, random.random(4000) < 0.1] = np.nan
    ranks, blank_rank = rank_columns(columns)
    expected = rankdata(columns, "dense", axis=1, nan_policy="omit") - 1
    np.testing.assert_array_equal(blank_rank, np.nanmax(expected, axis=1) + 1)
    np.testing.assert_array_equal(ranks, np.where(np.isnan(expected), blank_rank[:, None], expected))


def test_ranks_tell_apart_values_that_differ_in_their_last_bits():
    random = np.random.default_rng(0)
    largest, steps = np.finfo(np.float64).max, random.integers(3000, size=3000)
    extremes = random.choice([largest, np.nextafter(largest, 0), -largest, 0.0, -0.0, 5e-324, -5e-324], 3000)
    columns = np.array([1 + steps * 2.0**-52, -1e15 - steps, extremes])
    columns[:, ::7] = np.nan
    expected = rankdata(columns, "dense", axis=1, nan_policy="omit") - 1
    blanks = np.nanmax(expected, axis=1, keepdims=True) + 1
    np.testing.assert_array_equal(rank_columns(columns)[0], np.where(np.isnan(expected), blanks, expected))
