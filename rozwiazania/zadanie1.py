"""Zadanie 1: nieczystość Giniego liczona ręcznie."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def gini(etykiety: Sequence | np.ndarray | pd.Series) -> float:
    if len(etykiety) == 0:
        return 0.0
    _, licznosci = np.unique(etykiety, return_counts=True)
    udzialy = licznosci / len(etykiety)
    return float(1 - np.sum(udzialy**2))


def wytrenuj_pien(X: pd.DataFrame, y: pd.Series) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=1, random_state=42).fit(X, y)


def odczytaj_korzen(drzewo: DecisionTreeClassifier, kolumny: Sequence[str] | pd.Index) -> tuple[str, float]:
    return kolumny[drzewo.tree_.feature[0]], float(drzewo.tree_.threshold[0])  # korzeń to węzeł numer 0


def policz_podzial(X: pd.DataFrame, y: pd.Series, cecha: str, prog: float) -> dict[str, float]:
    na_lewo = X[cecha] <= prog
    korzen, lewy, prawy = gini(y), gini(y[na_lewo]), gini(y[~na_lewo])
    udzial_lewego = float(na_lewo.mean())
    zysk = korzen - udzial_lewego * lewy - (1 - udzial_lewego) * prawy
    return {"gini_korzenia": korzen, "gini_lewego": lewy, "gini_prawego": prawy, "zysk": zysk}
