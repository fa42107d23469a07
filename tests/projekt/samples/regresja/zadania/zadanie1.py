"""Zadanie 1: błąd i kara w regresji. Nie zmieniaj sygnatur ani otrzymanych argumentów."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def rmse(prawdziwe: np.ndarray, przewidziane: np.ndarray) -> float:
    """Zwróć pierwiastek ze średniej kwadratów różnic dwóch niepustych tablic. Wolno zaokrąglić do 4 miejsc.

    Policz go samodzielnie, bez mean_squared_error i root_mean_squared_error.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def ocen_kary(X: pd.DataFrame, y: pd.Series, kary: list[float], cv) -> pd.DataFrame:
    """Oceń Ridge z każdym alpha z `kary` na foldach `cv`. Inne ustawienia zostaw domyślne.

    Zwróć tabelę z wierszem na każdą karę, w podanej kolejności, i kolumnami: `alpha`,
    `rmse_cv` (średnia RMSE z foldów) i `rmse_std` (ich odchylenie standardowe, ddof=0 albo ddof=1).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wykres_kar(wyniki: pd.DataFrame) -> Figure:
    """Zwróć figurę z `rmse_cv` w zależności od `alpha`, z tabeli takiej jak z poprzedniego kroku.

    Pokaż ± `rmse_std` jako słupki błędu albo pas. Oś x jest logarytmiczna, obie osie podpisane, a punkty widoczne.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
