"""Dodatek 5: cena czytelności."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.model_selection import BaseCrossValidator
from sklearn.tree import DecisionTreeClassifier


def cena_prostoty(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, limity: Sequence[int] = (2, 4, 8, 16, 32, 64)
) -> pd.DataFrame:
    wiersze = []
    for limit in limity:
        dokladnosci, przeoczeni = [], 0
        for uczace, odlozone in cv.split(X, y):
            drzewo = DecisionTreeClassifier(max_leaf_nodes=limit, random_state=42).fit(X.iloc[uczace], y.iloc[uczace])
            prawdziwe, przewidziane = y.iloc[odlozone].to_numpy(), drzewo.predict(X.iloc[odlozone])
            dokladnosci.append(np.mean(przewidziane == prawdziwe))
            przeoczeni += int(np.sum((prawdziwe == 1) & (przewidziane == 0)))
        wiersze.append({"max_leaf_nodes": limit, "srednia_cv": np.mean(dokladnosci), "przeoczeni": przeoczeni})
    return pd.DataFrame(wiersze)


def kto_ma_racje(drzewo: ClassifierMixin, las: ClassifierMixin, X: pd.DataFrame, y: pd.Series) -> dict[str, int]:
    trafia_drzewo, trafia_las = drzewo.predict(X) == y, las.predict(X) == y
    return {
        "oba": int((trafia_drzewo & trafia_las).sum()),
        "tylko_drzewo": int((trafia_drzewo & ~trafia_las).sum()),
        "tylko_las": int((~trafia_drzewo & trafia_las).sum()),
        "zaden": int((~trafia_drzewo & ~trafia_las).sum()),
    }


def drzewo_zastepcze(
    las: ClassifierMixin, X: pd.DataFrame, X_nowe: pd.DataFrame, max_leaf_nodes: int
) -> tuple[DecisionTreeClassifier, float]:
    drzewo = DecisionTreeClassifier(max_leaf_nodes=max_leaf_nodes, random_state=42).fit(X, las.predict(X))
    return drzewo, float(np.mean(drzewo.predict(X_nowe) == las.predict(X_nowe)))


def najblizsza_zmiana(drzewo: DecisionTreeClassifier, pacjent: pd.Series, cecha: str) -> float | None:
    wezly = drzewo.tree_

    def przedzialy(wezel: int, koniec: float) -> list[tuple[float, int]]:
        """Liście, do których pacjent może trafić, od lewej: górny koniec przedziału cechy i klasa."""
        lewe, prawe, prog = wezly.children_left[wezel], wezly.children_right[wezel], float(wezly.threshold[wezel])
        if lewe == -1:
            return [(koniec, wezly.value[wezel].argmax())]
        nazwa = pacjent.index[wezly.feature[wezel]]
        if nazwa == cecha:
            return przedzialy(lewe, prog) + przedzialy(prawe, koniec)
        return przedzialy(lewe if float(np.float32(pacjent[nazwa])) <= prog else prawe, koniec)

    zmiany = [prog for (prog, klasa), (_, nastepna) in pairwise(przedzialy(0, np.inf)) if klasa != nastepna]
    return min(zmiany, key=lambda prog: abs(prog - pacjent[cecha]), default=None)  # min bierze pierwszy z równych
