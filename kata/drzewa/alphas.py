"""Writes an alpha with as many digits as it takes for the written number to give the same trees."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.tree import DecisionTreeClassifier

_PLACES = range(6, 17)


def pruning_paths(X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator) -> list[np.ndarray]:
    """The alphas at which the whole table's tree changes, and those of each fold's tree, which decide the score."""
    samples = [np.arange(len(X)), *(rows for rows, _ in cv.split(X, y))]
    tree = DecisionTreeClassifier(random_state=42)
    return [tree.cost_complexity_pruning_path(X.iloc[rows], y.iloc[rows]).ccp_alphas for rows in samples]


def written(alpha: float, paths: Sequence[np.ndarray]) -> str:
    changes = np.concatenate(paths)
    for places in _PLACES:
        for rounding in (ROUND_HALF_EVEN, ROUND_CEILING, ROUND_FLOOR):
            short = Decimal(alpha).quantize(Decimal(10) ** -places, rounding)
            if short and np.array_equal(changes <= float(short), changes <= alpha):
                return f"{short:f}"
    return np.format_float_positional(alpha)
