"""Zadanie 4: ile drzew potrzebuje las.

Zmierzysz, co daje i ile kosztuje każde kolejne drzewo, i znajdziesz miejsce, od którego nie warto ich dokładać.

    pytest -k zadanie4         testy
    kata podpowiedz zadanie4   podpowiedź
    kata pokaz zadanie4        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i liczby drzew. Nie zmieniaj sygnatur ani otrzymanych argumentów.
"""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import BaseCrossValidator


def ocen_liczbe_drzew(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, liczby_drzew: Sequence[int] = (1, 5, 10, 25, 50, 100, 200)
) -> pd.DataFrame:
    """Zwróć tabelę z jednym wierszem dla każdej wartości z `liczby_drzew`, w podanej kolejności.

    Model to `RandomForestClassifier` o tylu drzewach, z `random_state=42` i pozostałymi ustawieniami domyślnymi
    (`n_jobs` wybierz według uznania). Kolumny:
        n_estimators   liczba drzew,
        srednia_cv     średnia z dokładności na poszczególnych foldach `cv`,
        odchylenie_cv  odchylenie standardowe tych dokładności (ddof=0 albo ddof=1),
        czas_s         ile sekund (według zegara) trwała cała walidacja krzyżowa tego jednego wiersza.

    Wyniki wolno zaokrąglić do 4 miejsc. Przykładowy wiersz: 10, 0.9162, 0.0048, 0.6314.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wykres_liczby_drzew(tabela: pd.DataFrame) -> Figure:
    """Zwróć figurę z wykresem `srednia_cv` (oś y) względem `n_estimators` (oś x), linią albo punktami.

    Zaznacz rozrzut ± `odchylenie_cv` słupkami błędu albo pasem i podpisz obie osie; ich zakresy nie mogą ukrywać
    punktów. `tabela` ma kolumny z poprzedniego kroku, a wiersze w dowolnej kolejności i z dowolnym indeksem.

    Przykład: wiersz ze średnią 0.90 i odchyleniem 0.01 daje punkt na wysokości 0.90 i słupek od 0.89 do 0.91.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def punkt_nasycenia(tabela: pd.DataFrame, tolerancja: float = 0.005) -> int:
    """Zwróć najmniejsze `n_estimators`, którego `srednia_cv` wynosi co najmniej: najlepsza − `tolerancja`.

    `tabela` jest taka jak w poprzednim kroku.

    Przykład: dla 5, 25 i 100 drzew oraz średnich 0.90, 0.927, 0.93 wynikiem jest 25.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
