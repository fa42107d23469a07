"""Dodatek 3: boosting od zera."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor


def boosting(
    X: pd.DataFrame, y: pd.Series, n_drzew: int, tempo: float, max_depth: int = 3
) -> tuple[float, list[DecisionTreeRegressor]]:
    start = float(y.mean())
    przewidywania = np.full(len(y), start)
    drzewa = []
    for _ in range(n_drzew):
        drzewo = DecisionTreeRegressor(max_depth=max_depth, random_state=42).fit(X, y - przewidywania)
        przewidywania += tempo * drzewo.predict(X)
        drzewa.append(drzewo)
    return start, drzewa


def krzywa_bledu(
    start: float, drzewa: list[DecisionTreeRegressor], tempo: float, X: pd.DataFrame, y: pd.Series
) -> np.ndarray:
    po_kolejnych_drzewach = start + tempo * np.cumsum([drzewo.predict(X) for drzewo in drzewa], axis=0)
    return np.mean((y.to_numpy() - po_kolejnych_drzewach) ** 2, axis=1)
