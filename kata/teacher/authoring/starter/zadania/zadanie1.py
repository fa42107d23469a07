"""Zadanie 1: model i jego pomyłki. Nie zmieniaj sygnatur ani otrzymanych argumentów."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression


def udzial_pomylek(prawdziwe: np.ndarray, przewidziane: np.ndarray) -> float:
    """Zwróć ułamek pozycji, na których te dwie niepuste tablice etykiet się różnią. Klas może być wiele.

    Wynik wolno zaokrąglić do 4 miejsc. Przykład: dla [0, 1, 1, 2] i [0, 1, 1, 0] wynikiem jest 0.25.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wytrenuj_model(X: pd.DataFrame, y: pd.Series, C: float = 1.0) -> LogisticRegression:
    """Zwróć regresję logistyczną o podanym `C`, wytrenowaną na całym `X` i `y`. Inne ustawienia zostaw domyślne.

    Przykład: wytrenuj_model(X, y).predict(X) podaje klasę każdego wiersza.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
