"""Dodatek 4: wyjaśnij model."""

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.tree import DecisionTreeClassifier


def sciezka_decyzji(drzewo: DecisionTreeClassifier, pacjent: pd.Series) -> list[tuple[str, str, float]]:
    wezly, wezel, warunki = drzewo.tree_, 0, []
    while wezly.children_left[wezel] != -1:
        cecha, prog = pacjent.index[wezly.feature[wezel]], float(wezly.threshold[wezel])
        na_lewo = float(np.float32(pacjent[cecha])) <= prog  # drzewo też najpierw zamienia cechy na float32
        warunki.append((cecha, "<=" if na_lewo else ">", prog))
        wezel = wezly.children_left[wezel] if na_lewo else wezly.children_right[wezel]
    return warunki


def waznosc_grup(
    model: ClassifierMixin,
    X: pd.DataFrame,
    y: pd.Series,
    grupy: dict[str, list[str]],
    rng: np.random.Generator,
    n_repeats: int = 10,
) -> pd.Series:
    def po_przetasowaniu(kolumny: list[str]) -> float:
        kopia = X.copy()
        kopia[kolumny] = X[kolumny].to_numpy()[rng.permutation(len(X))]  # bez indeksu, który cofnąłby tasowanie
        return model.score(kopia, y)

    srednie = {nazwa: np.mean([po_przetasowaniu(grupy[nazwa]) for _ in range(n_repeats)]) for nazwa in grupy}
    return model.score(X, y) - pd.Series(srednie)
