"""Zadanie 2: głębokość a czytelność."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import BaseCrossValidator, cross_val_score
from sklearn.tree import DecisionTreeClassifier, plot_tree


def narysuj_drzewo(X: pd.DataFrame, y: pd.Series, max_depth: int | None) -> Figure:
    drzewo = DecisionTreeClassifier(max_depth=max_depth, random_state=42).fit(X, y)
    figura, osie = plt.subplots(figsize=(18, 9))
    plot_tree(drzewo, feature_names=list(X.columns), filled=True, ax=osie)
    return figura


def porownaj_glebokosci(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, glebokosci: Sequence[int | None] = (2, 4, 6, None)
) -> pd.DataFrame:
    wiersze = []
    for max_depth in glebokosci:
        drzewo = DecisionTreeClassifier(max_depth=max_depth, random_state=42)
        wyniki = cross_val_score(drzewo, X, y, cv=cv)
        drzewo.fit(X, y)  # cross_val_score trenuje kopie, a nie to drzewo
        wiersze.append(
            {
                "max_depth": max_depth,
                "liczba_lisci": drzewo.get_n_leaves(),
                "glebokosc": drzewo.get_depth(),
                "srednia_cv": wyniki.mean(),
                "odchylenie_cv": wyniki.std(),
            }
        )
    return pd.DataFrame(wiersze)


def glebokosc_nasycenia(tabela: pd.DataFrame, tolerancja: float = 0.005) -> int:
    dosc_dobre = tabela["srednia_cv"] >= tabela["srednia_cv"].max() - tolerancja
    return int(tabela.loc[dosc_dobre, "glebokosc"].min())
