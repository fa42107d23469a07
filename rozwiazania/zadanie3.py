"""Zadanie 3: przycinanie parametrem `ccp_alpha`."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import BaseCrossValidator, cross_val_score
from sklearn.tree import DecisionTreeClassifier


def ocen_alfy(X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, kandydaci: Sequence[float]) -> pd.DataFrame:
    wiersze = []
    for alfa in kandydaci:
        drzewo = DecisionTreeClassifier(ccp_alpha=alfa, random_state=42)
        wyniki = cross_val_score(drzewo, X, y, cv=cv)
        wiersze.append((alfa, wyniki.mean(), wyniki.std(), drzewo.fit(X, y).get_n_leaves()))
    return pd.DataFrame(wiersze, columns=["ccp_alpha", "srednia_cv", "odchylenie_cv", "liczba_lisci"])


def najlepsza_alfa(tabela: pd.DataFrame) -> float:
    najlepsze = tabela["srednia_cv"] == tabela["srednia_cv"].max()
    return float(tabela.loc[najlepsze, "ccp_alpha"].max())


def wykres_alfy(tabela: pd.DataFrame) -> Figure:
    tabela = tabela.sort_values("ccp_alpha")
    figura, osie = plt.subplots()
    osie.plot(tabela["ccp_alpha"], tabela["srednia_cv"], marker="o")
    osie.set(xscale="log", xlabel="ccp_alpha", ylabel="średnia dokładność w walidacji krzyżowej")
    return figura


def przewaga_przycinania(X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, alfa: float) -> float:
    przyciete = DecisionTreeClassifier(ccp_alpha=alfa, random_state=42)
    ograniczone = DecisionTreeClassifier(max_depth=5, min_samples_leaf=10, random_state=42)
    return float(cross_val_score(przyciete, X, y, cv=cv).mean() - cross_val_score(ograniczone, X, y, cv=cv).mean())
