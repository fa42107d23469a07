"""Zadanie 5: czy losowanie cech pomaga."""

from collections.abc import Sequence

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import BaseCrossValidator, cross_val_score


def ocen_max_features(
    X: pd.DataFrame,
    y: pd.Series,
    cv: BaseCrossValidator,
    warianty: Sequence[int | str | None] = (1, 2, "sqrt", 4, 6, None),
    n_estimators: int = 100,
) -> pd.DataFrame:
    wiersze = []
    for wariant in warianty:
        las = RandomForestClassifier(n_estimators=n_estimators, max_features=wariant, random_state=42)
        wyniki = cross_val_score(las, X, y, cv=cv)
        wiersze.append((wariant, wyniki.mean(), wyniki.std()))
    return pd.DataFrame(wiersze, columns=["max_features", "srednia_cv", "odchylenie_cv"])


def przewaga_nad_baggingiem(tabela: pd.DataFrame) -> float:
    bagging = tabela["max_features"].isna()
    return float(tabela.loc[~bagging, "srednia_cv"].max() - tabela.loc[bagging, "srednia_cv"].item())


def cechy_w_korzeniach(las: RandomForestClassifier, kolumny: Sequence[str] | pd.Index) -> pd.Series:
    korzenie = pd.Series([kolumny[drzewo.tree_.feature[0]] for drzewo in las.estimators_])
    return korzenie.value_counts(normalize=True).reindex(kolumny, fill_value=0.0)
