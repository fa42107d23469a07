"""Dodatek 2: bagging od zera (nieobowiązkowy, punkty liczą się osobno).

Złożysz zespół z pojedynczych drzew i ocenisz go bez zbioru testowego: na wierszach, których drzewa nie wylosowały.

    pytest -k dodatek2         testy
    kata podpowiedz dodatek2   podpowiedź
    kata pokaz dodatek2        Twoje wyniki na całej tabeli

`X` to DataFrame z liczbami, bez braków, a `y` to Series zer i jedynek; mają wspólny, pomieszany indeks. Nie zmieniaj
sygnatur ani otrzymanych argumentów.
"""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def bagging(
    X: pd.DataFrame, y: pd.Series, n_drzew: int, rng: np.random.Generator
) -> list[tuple[DecisionTreeClassifier, np.ndarray]]:
    """Zwróć listę `n_drzew` krotek (drzewo, pozycje): każde drzewo wytrenowane na własnej próbie bootstrapowej.

    Próba to `len(X)` wierszy losowanych ze zwracaniem, każdy z tą samą szansą; pomija średnio około 37% wierszy.
    `pozycje` to tablica NumPy z ich numerami dla `.iloc`, z powtórzeniami, w dowolnej kolejności. Losuj dowolnym
    sposobem, ale tylko z `rng`. Drzewo to `DecisionTreeClassifier` z `random_state=42` i ustawieniami domyślnymi.
    Nie używaj `BaggingClassifier` ani `RandomForestClassifier`.

    Przykład: dla pięciu wierszy jedną z krotek może być (drzewo, array([3, 0, 3, 4, 0])).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def glosuj(glosy: np.ndarray) -> np.ndarray:
    """Zwróć tablicę NumPy z wynikiem głosowania dla każdego pacjenta: klasę większości, a przy remisie 1.

    `glosy` to tablica zer i jedynek o kształcie (liczba drzew, liczba pacjentów).

    Przykład: glosuj(np.array([[0, 1, 1], [0, 0, 1]])) daje array([0, 1, 1]).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wynik_oob(zespol: list[tuple[DecisionTreeClassifier, np.ndarray]], X: pd.DataFrame, y: pd.Series) -> float:
    """Zwróć dokładność out-of-bag: nad każdym wierszem głosują tylko te drzewa, które go nie wylosowały.

    `zespol` to lista w postaci z kroku `bagging`. Głosem drzewa jest wynik `predict`, a remis oznacza 1. Wiersze,
    które widziały wszystkie drzewa, pomiń; co najmniej jeden wiersz dostanie głos. Wynik wolno zaokrąglić do 4 miejsc.

    Przykład: jeśli z pięciu wierszy głosy dostały cztery, a trzy głosowania były trafne, wynikiem jest 0.75.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
