"""Draws what a fitted model answers at each point of a plane of two features."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from kata.drzewa.scene import BLUE, CLASSES, ORANGE

_GRID = 250


def regions(model: Any, X: pd.DataFrame, y: pd.Series) -> Axes:
    (left, right), (bottom, top) = ((X[name].min() - 1, X[name].max() + 1) for name in X)
    grid = np.dstack(np.meshgrid(np.linspace(left, right, _GRID), np.linspace(bottom, top, _GRID)))
    answers = model.predict(pd.DataFrame(grid.reshape(-1, 2), columns=X.columns)).reshape(_GRID, _GRID)
    axes = Figure(figsize=(5.5, 4), layout="constrained").subplots()
    axes.imshow(
        answers,
        ListedColormap([BLUE, ORANGE]),
        vmin=0,
        vmax=1,
        alpha=0.3,
        aspect="auto",
        origin="lower",
        interpolation="none",
        extent=(left, right, bottom, top),
    )
    for label, colour, marker in ((0, BLUE, "o"), (1, ORANGE, "^")):
        axes.plot(*X[y == label].to_numpy().T, marker, color=colour, markersize=2.5, label=CLASSES[label])
    axes.set(xlabel=X.columns[0], ylabel=X.columns[1])
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, markerscale=2)
    return axes
