"""Dodatek 3: boosting od zera (nieobowiązkowy, punkty liczą się osobno).

Zbudujesz ciąg płytkich drzew, z których każde poprawia błędy poprzednich, i zobaczysz, kiedy zaczyna się przeuczenie.

    pytest -k dodatek3         testy
    kata podpowiedz dodatek3   podpowiedź
    kata pokaz dodatek3        Twoje wyniki na całej tabeli

`X` to DataFrame z liczbami, bez braków, a `y` to Series zer i jedynek; mają wspólny, pomieszany indeks. Nie zmieniaj
sygnatur ani otrzymanych argumentów. Zwracane liczby wolno zaokrąglić do 4 miejsc.

Model przewiduje liczbę: `start` + `tempo` × suma przewidywań drzew. Nie obcinamy jej do przedziału od 0 do 1.
"""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor


def boosting(
    X: pd.DataFrame, y: pd.Series, n_drzew: int, tempo: float, max_depth: int = 3
) -> tuple[float, list[DecisionTreeRegressor]]:
    """Zwróć krotkę (start, drzewa): średnią z `y` i listę `n_drzew` drzew, w kolejności trenowania.

    Każde drzewo to `DecisionTreeRegressor` z podanym `max_depth`, z `random_state=42` i pozostałymi ustawieniami
    domyślnymi. Uczy się na wszystkich wierszach reszt, czyli `y` minus przewidywanie modelu złożonego z wcześniejszych
    drzew. Nie używaj `GradientBoostingRegressor`.

    Przykład: dla etykiet 0, 0, 0, 1 start to 0.25, a pierwsze drzewo uczy się reszt -0.25, -0.25, -0.25, 0.75.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def krzywa_bledu(
    start: float, drzewa: list[DecisionTreeRegressor], tempo: float, X: pd.DataFrame, y: pd.Series
) -> np.ndarray:
    """Zwróć tablicę NumPy z błędem średniokwadratowym modelu po 1, 2, ..., len(drzewa) drzewach.

    `X` i `y` nie muszą być wierszami, na których drzewa się uczyły.

    Przykład: jeśli dla etykiet 0, 1 model po pierwszym drzewie przewiduje 0.25, 0.75, tablica zaczyna się od 0.0625.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
