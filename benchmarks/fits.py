"""Fits, predictions, regions and reading, as ratios to their peers in one run: python -m benchmarks.fits [WORD ...]

The data is drawn afresh on every run. With scikit-learn-intelex installed, it is timed too.
"""

import importlib.util
import io
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets, discriminant_analysis, ensemble, linear_model, naive_bayes, svm, tree
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

import algos
from algolens import read_table
from algos.grid import Grid, GridAxis

Pair = tuple[Any, Any]
FOREST = partial(ensemble.RandomForestClassifier, 100, oob_score=True, n_jobs=-1)
PAIRS: dict[str, Pair] = {
    "tree": (algos.DecisionTree(), tree.DecisionTreeClassifier()),
    "forest": (algos.RandomForest(n_estimators=100), FOREST()),
    "RBF SVM": (algos.SVM(), svm.SVC()),
    "linear SVM": (algos.SVM(kernel="linear"), svm.SVC(kernel="linear")),
    "logistic": (algos.LogisticRegression(), linear_model.LogisticRegression(max_iter=1000)),
    "perceptron": (algos.Perceptron(max_iter=20), linear_model.Perceptron(max_iter=20, tol=None, shuffle=False)),
    "LDA": (algos.LDA(), discriminant_analysis.LinearDiscriminantAnalysis()),
    "naive Bayes": (algos.NaiveBayes(), naive_bayes.GaussianNB()),
}
BY_ENTROPY = tree.DecisionTreeClassifier(criterion="entropy")


def table(shape: str) -> tuple[Any, Any]:
    if shape == "cancer":
        X, y = datasets.load_breast_cancer(return_X_y=True)
        return scale(X), y
    if shape == "regression":
        return datasets.make_friedman1(12_500, 20, noise=1)
    rows = {"100,000 rows": 125_000, "500 columns": 2500}.get(shape, 12_500)
    columns, classes = 500 if shape == "500 columns" else 20, 5 if shape == "5 classes" else 2
    X, y = datasets.make_classification(rows, columns, n_informative=10, n_classes=classes)
    X, random = scale(X), np.random.default_rng()
    if shape == "blanks":
        X[random.random(X.shape) < 0.1] = np.nan
    if shape == "categories":
        # Shuffled, or a peer that reads the codes as numbers would be told their order.
        X = pd.DataFrame(random.permutation(50)[np.clip(X * 8 + 25, 0, 49).astype(int)]).astype("category")
    return X, y


def cases() -> Iterator[tuple[str, str, Pair]]:
    for name, pair in PAIRS.items():
        shapes = ["cancer", "10,000 rows", *([] if "SVM" in name else ["100,000 rows"]), "5 classes", "500 columns"]
        yield from ((name, shape, pair) for shape in shapes + ["blanks", "categories"] * (name in ("tree", "forest")))
    yield "tree, entropy", "10,000 rows", (algos.DecisionTree(criterion="entropy"), BY_ENTROPY)
    for shape in ("10,000 rows", "blanks", "categories"):
        yield "tree, C4.5", shape, (algos.DecisionTree(algorithm="c4.5"), BY_ENTROPY)
    yield "tree", "regression", (algos.RegressionTree(), tree.DecisionTreeRegressor())
    peer = ensemble.RandomForestRegressor(100, max_features=1 / 3, min_samples_leaf=5, oob_score=True, n_jobs=-1)
    yield "forest", "regression", (algos.RegressionForest(n_estimators=100, min_samples_leaf=5), peer)
    as_precise = linear_model.LogisticRegression(max_iter=1000, tol=1e-5)
    yield "logistic, with the peer as precise", "500 columns", (algos.LogisticRegression(), as_precise)
    for shape in ("cancer", "10,000 rows", "100,000 rows", "5 classes", "500 columns"):
        yield "linear SVM against LinearSVC", shape, (algos.SVM(kernel="linear"), svm.LinearSVC())
    if importlib.util.find_spec("sklearnex"):
        from sklearnex.ensemble import RandomForestClassifier
        from sklearnex.svm import SVC

        yield "forest against intelex", "10,000 rows", (PAIRS["forest"][0], RandomForestClassifier(100, oob_score=True))
        yield "RBF SVM against intelex", "10,000 rows", (algos.SVM(), SVC())


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> str:
    """The best of interleaved rounds, for about a second."""
    ours()
    rounds: list[list[float]] = []
    while np.sum(rounds) < (1 if len(rounds) > 1 else 10):
        rounds.append([])
        for work in (ours, theirs):
            start = time.perf_counter()
            work()
            rounds[-1].append(time.perf_counter() - start)
    mine, peer = np.min(rounds, axis=0)
    return f"{mine * 1000:,.2f} | {peer / mine:.1f}x"


def fit_and_predict(name: str, shape: str, pair: Pair) -> None:
    X, X_test, y, y_test = train_test_split(*table(shape), test_size=0.2)
    ours, peer = pair
    fitting = race(lambda: ours.fit(X, y), lambda: peer.fit(X, y))
    predicting = race(lambda: ours.predict(X_test), lambda: peer.predict(X_test))
    scores = f"{ours.score(X_test, y_test):.3f} | {peer.score(X_test, y_test):.3f}"
    print(f"| {name} | {shape} | {fitting} | {predicting} | {scores} |", flush=True)


def regions(name: str) -> None:
    X, y = datasets.make_moons(2000, noise=0.25)
    ours, peer = (model.fit(X, y) for model in PAIRS[name])
    across, up = (GridAxis(np.array([column]), np.linspace(-2, 3, 200)[:, None]) for column in range(2))
    grid = Grid(np.zeros(2), across, up)
    print(
        f"| {name} regions | 200 x 200 | {race(lambda: ours.score_grid(grid), partial(peer.predict, grid.points()))} |"
    )


def reading(cells: str) -> None:
    X, y = datasets.make_classification(100_000, 19)
    labels = np.array(["north", "south east", "west", "unknown"])[np.digitize(X, [-1, 0, 1])]
    frame = pd.DataFrame({"short numbers": X.round(4), "long numbers": X, "labels": labels}[cells]).add_prefix("x")
    content = frame.assign(y=np.array(["no", "yes"])[y]).to_csv(index=False).encode()
    ratio = race(lambda: read_table(io.BytesIO(content)), lambda: pd.read_csv(io.BytesIO(content)))
    print(f"| reading against pandas.read_csv | 100,000 x 20, {cells} | {ratio} |")


def wanted(title: str) -> bool:
    return all(word in title for word in sys.argv[1:])


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn")
    print("| model | data | fit (ms) | ratio | predict (ms) | ratio | our score | peer's |")
    for name, shape, pair in cases():
        if wanted(f"{name} {shape}"):
            fit_and_predict(name, shape, pair)
    for name in ("forest", "RBF SVM"):
        if wanted(f"{name} regions"):
            regions(name)
    for cells in ("short numbers", "long numbers", "labels"):
        if wanted(f"reading {cells}"):
            reading(cells)


if __name__ == "__main__":
    main()
