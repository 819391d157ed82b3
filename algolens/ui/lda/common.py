"""What the LDA panels share."""

import numpy as np

from algolens.figures.canvas import Figure
from algolens.figures.lda import projection as shown
from algolens.figures.lda.projection import Projection
from algolens.ui.component import Event
from algolens.ui.page import ModelPage
from algolens.ui.row import select_row
from algos import LDA
from algos.arrays import Floats, Ints
from algos.lda import fisher

type Page = ModelPage[LDA]

NO_DISCRIMINANT = "The class means are the same, so there is no discriminant to project onto."


def training_rows(page: Page) -> tuple[Floats, Ints]:
    train = page.fit.train
    return page.fit.inputs.memo("training rows", lambda: (page.fit.inputs.encoded[train], page.problem.y[train]))


def discriminants(page: Page) -> Projection:
    """Along the first three."""
    model = page.model
    positions = page.fit.memo("positions", lambda: model.project(page.fit.inputs.encoded, 3))
    return Projection(page.problem, positions, shown.titled("LD", model.explained_variance_ratio_))


def projection_figure(page: Page, dimensions: int = 2) -> Figure:
    """The rows, the regions and the selected row. Two classes lie along w·x, where the working's threshold is."""
    model, fit = page.model, page.fit
    if len(model.classes_) == 2:
        rule = fisher.rule(model)
        view = Projection(page.problem, fit.memo("along w", lambda: rule.along(fit.inputs.encoded))[:, None], ["w · x"])
        return shown.line_figure(view, fit.train, fit.predicted, rule.threshold, float(rule.along(page.encoded_row)))
    view, row = discriminants(page), np.nan_to_num(model.project(page.encoded_row)).tolist()
    if min(dimensions, len(row)) == 1:
        drawing = shown.line_figure(view, fit.train, fit.predicted, row=row[0])
    else:
        drawing = shown.plane_figure(view, fit.predicted, row)
    return shown.with_regions(drawing, model, page.problem)


def pick_row(event: Event) -> None:
    if event["row"] is not None:
        select_row(event["row"])
