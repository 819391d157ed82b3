"""Compiling the kernels in the background, so that no visitor's first click has to."""

import io
import threading
from collections.abc import Mapping
from typing import Any

from algolens.data.reading import read_table
from algolens.data.samples import Recipe
from algolens.experiment.catalogue import MODELS, Entry
from algolens.experiment.dataset import Dataset, sample_dataset
from algolens.experiment.fit import Plan
from algolens.experiment.posters import poster
from algolens.experiment.problem import Problem, Question
from algolens.experiment.regions import Regions

HEAD_START = 1.0
"""Seconds in which the first page has the machine to itself."""
COMPILING = "Compiling the algorithms. Only the first start needs this, and it takes about a minute…"


def warm_all() -> None:
    for path in MODELS:
        Regions.of(*poster(path))
    for entry in MODELS.values():
        # Text columns, blanks, a numeric target and a long table can each take other kernels.
        _fit(entry, sample_dataset("penguins"), {})
        if entry.regressor:
            _fit(entry, sample_dataset("diabetes"), {})
        for settings in entry.warms:
            _fit(entry, sample_dataset("moons", Recipe(size=3000)), settings)
    # Nor should the first upload wait for the reader's libraries to load.
    read_table(io.BytesIO(b"x,y\n1,a\n2,b\n"))


def _fit(entry: Entry, dataset: Dataset, settings: Mapping[str, Any]) -> None:
    problem = Problem.pose(dataset, Question.suggested(dataset))
    Plan(entry, entry.opening_model(problem)).with_settings(**settings).fit(problem).score(problem.test)


_thread = threading.Timer(HEAD_START, warm_all)
_thread.daemon = True


def start() -> None:
    _thread.start()


def running() -> bool:
    return _thread.is_alive()
