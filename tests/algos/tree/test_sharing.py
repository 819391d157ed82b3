import numpy as np
import pandas as pd
import pytest

from algos import DecisionTree, RandomForest, RegressionTree
from algos.tree import sharing
from algos.tree.grower import Grower

MODELS = {
    "gini": DecisionTree,
    "entropy": lambda: DecisionTree(criterion="entropy", max_depth=6, min_samples_leaf=3),
    "c4.5": lambda: DecisionTree(algorithm="c4.5"),
    "regression": RegressionTree,
    "forest": lambda: RandomForest(n_estimators=1),
}


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("seed", range(8))
def test_a_tree_grown_on_many_cores_is_the_one_grown_on_one(monkeypatch, kind, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(400, 3)).round(random.choice([0, 2])), columns=list("abc"))
    codes = random.integers(random.choice([3, 80]), size=400)
    y = np.digitize(X.a * X.b + codes % 3 + random.normal(size=400), [0.5, 2][: 1 + seed % 2])
    if seed >= 2:
        X["word"] = [f"w{code}" for code in codes]
    if seed >= 5:
        X = X.mask(random.random(X.shape) < 0.1)
    model = MODELS[kind]().fit(X, y)
    training = (model.tree(0) if kind == "forest" else model).training_
    sample = training.rows, training.weights, training.seed
    monkeypatch.setattr(sharing, "FEWEST_CELLS", 1)
    monkeypatch.setattr(sharing, "DEEPEST", 4)
    monkeypatch.setattr(sharing, "LARGEST_SHARE", 0.1)
    shared = sharing.grow_shared(training.table, training.plan, *sample)
    alone = Grower(training.table, training.plan).grow(*sample)
    assert len(alone.tests) > 7
    np.testing.assert_array_equal(shared.counts, alone.counts)
    for ours, expected in zip(shared[:3], alone[:3], strict=True):
        for field in set(expected.dtype.names) - {"start"}:
            np.testing.assert_array_equal(ours[field], expected[field], field)
