"""Dodatek 1: drzewo od zera."""

import numpy as np
import pandas as pd

from zadania.zadanie1 import gini


def najlepszy_podzial(X: pd.DataFrame, y: pd.Series) -> tuple[str, float, float] | None:
    etykiety, korzen = y.to_numpy(), gini(y)
    najlepszy, rekord = None, 1e-12
    for cecha in X.columns:
        kolumna = X[cecha].to_numpy()
        wartosci = np.unique(kolumna)
        for prog in (wartosci[:-1] + wartosci[1:]) / 2:
            lewe, prawe = etykiety[kolumna <= prog], etykiety[kolumna > prog]
            zysk = korzen - (len(lewe) * gini(lewe) + len(prawe) * gini(prawe)) / len(y)
            if zysk > rekord:
                najlepszy, rekord = (cecha, float(prog), zysk), zysk
    return najlepszy


def zbuduj_drzewo(X: pd.DataFrame, y: pd.Series, max_depth: int | None) -> dict:
    podzial = None if max_depth == 0 else najlepszy_podzial(X, y)
    if podzial is None:
        return {"klasa": int(y.mean() > 0.5)}
    cecha, prog, _ = podzial
    na_lewo = X[cecha] <= prog
    zostalo = None if max_depth is None else max_depth - 1
    return {
        "cecha": cecha,
        "prog": prog,
        "lewe": zbuduj_drzewo(X[na_lewo], y[na_lewo], zostalo),
        "prawe": zbuduj_drzewo(X[~na_lewo], y[~na_lewo], zostalo),
    }


def przewiduj(drzewo: dict, X: pd.DataFrame) -> np.ndarray:
    if "klasa" in drzewo:
        return np.full(len(X), drzewo["klasa"])
    na_lewo = X[drzewo["cecha"]] <= drzewo["prog"]
    return np.where(na_lewo, przewiduj(drzewo["lewe"], X), przewiduj(drzewo["prawe"], X))
