"""Zadanie 6: tempo uczenia i długość boostingu."""

from collections.abc import Sequence
from itertools import product

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import BaseCrossValidator, cross_val_score


def ocen_boosting(
    X: pd.DataFrame,
    y: pd.Series,
    cv: BaseCrossValidator,
    tempa: Sequence[float] = (0.01, 0.1, 0.5),
    iteracje: Sequence[int] = (50, 200),
) -> pd.DataFrame:
    wiersze = []
    for tempo, liczba in product(tempa, iteracje):
        model = HistGradientBoostingClassifier(learning_rate=tempo, max_iter=liczba, random_state=42)
        wyniki = cross_val_score(model, X, y, cv=cv)
        wiersze.append((tempo, liczba, wyniki.mean(), wyniki.std()))
    tabela = pd.DataFrame(wiersze, columns=["learning_rate", "max_iter", "srednia_cv", "odchylenie_cv"])
    return tabela.sort_values("srednia_cv", ascending=False)


def przyrost_z_iteracji(tabela: pd.DataFrame) -> pd.Series:
    siatka = tabela.pivot(index="learning_rate", columns="max_iter", values="srednia_cv")
    return siatka[siatka.columns.max()] - siatka[siatka.columns.min()]


def przewaga_nad_lasem(
    tabela: pd.DataFrame, X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, n_estimators: int = 200
) -> float:
    las = RandomForestClassifier(n_estimators=n_estimators, random_state=42)
    return float(tabela["srednia_cv"].max() - cross_val_score(las, X, y, cv=cv).mean())
