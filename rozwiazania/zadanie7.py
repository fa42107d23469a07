"""Zadanie 7: zdemaskuj ważność cech."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import BaseCrossValidator, cross_val_score


def dodaj_szum(X: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return X.assign(szum_ciagly=rng.normal(size=len(X)), szum_binarny=rng.integers(0, 2, size=len(X)))


def ranking_gini(X: pd.DataFrame, y: pd.Series, n_estimators: int = 100) -> pd.Series:
    las = RandomForestClassifier(n_estimators=n_estimators, random_state=42).fit(X, y)
    return pd.Series(las.feature_importances_, index=X.columns).sort_values(ascending=False)


def miejsca_szumu(ranking: pd.Series) -> tuple[int, int]:
    nazwy = list(ranking.index)
    return nazwy.index("szum_ciagly") + 1, nazwy.index("szum_binarny") + 1


def porownaj_waznosci(
    X_ucz: pd.DataFrame,
    y_ucz: pd.Series,
    X_test: pd.DataFrame,
    y_test: pd.Series,
    n_estimators: int = 100,
    n_repeats: int = 10,
) -> pd.DataFrame:
    las = RandomForestClassifier(n_estimators=n_estimators, random_state=42).fit(X_ucz, y_ucz)
    spadki = permutation_importance(las, X_test, y_test, n_repeats=n_repeats, random_state=42)
    return pd.DataFrame({"gini": las.feature_importances_, "permutacyjna": spadki.importances_mean}, X_ucz.columns)


def wplyw_szumu(
    X: pd.DataFrame, X_plus: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, n_estimators: int = 100
) -> float:
    las = RandomForestClassifier(n_estimators=n_estimators, random_state=42)
    return float(cross_val_score(las, X_plus, y, cv=cv).mean() - cross_val_score(las, X, y, cv=cv).mean())
