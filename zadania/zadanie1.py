"""Zadanie 1: nieczystość Giniego liczona ręcznie.

Policzysz samodzielnie to, co drzewo liczy w każdym węźle, i sprawdzisz, że scikit-learn dostaje te same liczby.

    pytest -k zadanie1              całe zadanie
    pytest -k "zadanie1 and gini"   jeden krok
    kata podpowiedz zadanie1        podpowiedź

`X` to DataFrame z cechami, a `y` to Series z etykietami; mają wspólny, pomieszany indeks. Testy podają różne dane
i kolumny. Nie zmieniaj sygnatur ani otrzymanych argumentów. Wyniki (poza progiem) wolno zaokrąglić do 4 miejsc.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier


def gini(etykiety: Sequence | np.ndarray | pd.Series) -> float:
    """Zwróć nieczystość Giniego: 1 − Σ pᵢ², gdzie pᵢ to udział i-tej klasy wśród etykiet.

    `etykiety` to lista, tablica NumPy albo Series. Klas może być dowolnie wiele, oznaczonych liczbami lub napisami
    (uwaga: `np.bincount` nie przyjmuje napisów ani liczb ujemnych). Gdy etykiet nie ma, zwróć 0.0.

    Przykład: gini([0, 0, 1, 1]) daje 0.5, a gini(["a", "a", "a"]) daje 0.0.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wytrenuj_pien(X: pd.DataFrame, y: pd.Series) -> DecisionTreeClassifier:
    """Zwróć pień, czyli nowe drzewo o głębokości 1, wytrenowane na wszystkich wierszach i kolumnach `X`.

    Drzewo ma `random_state=42`, a pozostałe ustawienia domyślne.

    Przykład: wytrenuj_pien(X, y).get_n_leaves() daje 2.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def odczytaj_korzen(drzewo: DecisionTreeClassifier, kolumny: Sequence[str] | pd.Index) -> tuple[str, float]:
    """Zwróć krotkę: nazwę cechy i próg, według których dzieli korzeń drzewa.

    `drzewo` jest już wytrenowane (na tabeli albo na tablicy bez nazw) i ma co najmniej jeden podział, ale nie musi
    być pniem. `kolumny` to nazwy cech w kolejności z trenowania: lista albo Index. Progu nie zaokrąglaj.

    Przykład: dla korzenia z warunkiem „wiek <= 37.5” wynikiem jest ("wiek", 37.5).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def policz_podzial(X: pd.DataFrame, y: pd.Series, cecha: str, prog: float) -> dict[str, float]:
    """Oceń podział wierszy: na lewo idą te, w których `cecha <= prog`, a na prawo pozostałe.

    Zwróć słownik o kluczach:
        "gini_korzenia"  nieczystość wszystkich etykiet,
        "gini_lewego"    nieczystość lewej strony,
        "gini_prawego"   nieczystość prawej strony,
        "zysk"           nieczystość korzenia minus nieczystości stron, każda ważona swoim udziałem w liczbie wierszy.

    Próg jest dowolny (nie zaokrąglaj go), więc strona może być pusta; ma wtedy nieczystość 0.0. Klas może być dowolnie
    wiele, więc skorzystaj ze swojej funkcji `gini`. Dla cechy i progu z korzenia pnia trzy nieczystości są równe tym
    z `pien.tree_.impurity`.

    Przykład: dla cechy o wartościach 1, 2, 3, 4, etykiet 0, 0, 0, 1 i progu 2 wychodzi kolejno 0.375, 0.0, 0.5, 0.125.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
