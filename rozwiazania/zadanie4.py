"""Zadanie 4: ile drzew potrzebuje las."""

import time
from collections.abc import Sequence

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import BaseCrossValidator, cross_val_score


def ocen_liczbe_drzew(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, liczby_drzew: Sequence[int] = (1, 5, 10, 25, 50, 100, 200)
) -> pd.DataFrame:
    wiersze = []
    for liczba in liczby_drzew:
        start = time.perf_counter()
        wyniki = cross_val_score(RandomForestClassifier(n_estimators=liczba, random_state=42), X, y, cv=cv)
        wiersze.append((liczba, wyniki.mean(), wyniki.std(), time.perf_counter() - start))
    return pd.DataFrame(wiersze, columns=["n_estimators", "srednia_cv", "odchylenie_cv", "czas_s"])


def wykres_liczby_drzew(tabela: pd.DataFrame) -> Figure:
    tabela = tabela.sort_values("n_estimators")
    figura, osie = plt.subplots()
    osie.errorbar(tabela["n_estimators"], tabela["srednia_cv"], yerr=tabela["odchylenie_cv"], marker="o", capsize=3)
    osie.set(xlabel="liczba drzew", ylabel="średnia dokładność w walidacji krzyżowej")
    return figura


def punkt_nasycenia(tabela: pd.DataFrame, tolerancja: float = 0.005) -> int:
    dosc_dobre = tabela["srednia_cv"] >= tabela["srednia_cv"].max() - tolerancja
    return int(tabela.loc[dosc_dobre, "n_estimators"].min())
