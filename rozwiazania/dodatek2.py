"""Dodatek 2: bagging od zera."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def bagging(
    X: pd.DataFrame, y: pd.Series, n_drzew: int, rng: np.random.Generator
) -> list[tuple[DecisionTreeClassifier, np.ndarray]]:
    proby = rng.integers(len(X), size=(n_drzew, len(X)))
    return [(DecisionTreeClassifier(random_state=42).fit(X.iloc[proba], y.iloc[proba]), proba) for proba in proby]


def glosuj(glosy: np.ndarray) -> np.ndarray:
    return (glosy.mean(axis=0) >= 0.5).astype(int)


def wynik_oob(zespol: list[tuple[DecisionTreeClassifier, np.ndarray]], X: pd.DataFrame, y: pd.Series) -> float:
    glosy, jedynki = np.zeros(len(X)), np.zeros(len(X))
    for drzewo, pozycje in zespol:
        pominiete = ~np.isin(np.arange(len(X)), pozycje)
        glosy += pominiete
        jedynki += pominiete * drzewo.predict(X)
    trafne = (2 * jedynki >= glosy) == y.to_numpy()
    return float(trafne[glosy > 0].mean())
