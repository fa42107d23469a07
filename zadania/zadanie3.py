"""Zadanie 3: przycinanie parametrem `ccp_alpha`.

Dobierzesz cenę za liść walidacją krzyżową i porównasz przycięte drzewo z drzewem ograniczonym z góry.

    pytest -k zadanie3         testy
    kata podpowiedz zadanie3   podpowiedź
    kata pokaz zadanie3        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i alfy; kandydatów kursu daje `kandydaci_alfa` z modułu `kata.drzewa.dane`. Nie zmieniaj
sygnatur ani otrzymanych argumentów. Każde drzewo to `DecisionTreeClassifier` z `random_state=42`; ustawienia,
o których opis milczy, są domyślne. Wyniki wolno zaokrąglić do 4 miejsc, ale alf nie zaokrąglaj nigdy.
"""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import BaseCrossValidator


def ocen_alfy(X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, kandydaci: Sequence[float]) -> pd.DataFrame:
    """Zwróć tabelę z jednym wierszem dla każdej alfy z `kandydaci` (lista albo tablica), w podanej kolejności.

    Kolumny:
        ccp_alpha      sprawdzana alfa,
        srednia_cv     średnia z dokładności drzewa z tą alfą na poszczególnych foldach `cv`,
        odchylenie_cv  odchylenie standardowe tych dokładności (ddof=0 albo ddof=1),
        liczba_lisci   liczba liści takiego drzewa wytrenowanego na całym `X`.

    Przykładowy wiersz: 0.00061728, 0.897, 0.0052, 60.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def najlepsza_alfa(tabela: pd.DataFrame) -> float:
    """Zwróć `ccp_alpha` z wiersza o najwyższej `srednia_cv`.

    Przy dokładnym remisie wybierz większą alfę, bo daje mniejsze drzewo. `tabela` ma kolumny z poprzedniego kroku,
    a wiersze w dowolnej kolejności i z dowolnym indeksem.

    Przykład: dla alf 0.001, 0.01, 0.1 i średnich 0.875, 0.875, 0.75 wynikiem jest 0.01.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wykres_alfy(tabela: pd.DataFrame) -> Figure:
    """Zwróć figurę z wykresem `srednia_cv` (oś y) względem `ccp_alpha` (oś x), linią albo punktami.

    Oś x ma skalę logarytmiczną i obie osie są podpisane, a ich zakresy nie ukrywają punktów. `tabela` jest taka jak
    w poprzednim kroku.

    Przykład: tabela o 12 wierszach daje wykres 12 punktów.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def przewaga_przycinania(X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, alfa: float) -> float:
    """Zwróć różnicę średnich dokładności na foldach `cv`: drzewo przycięte minus drzewo ograniczone z góry.

    Pierwsze ma tylko `ccp_alpha=alfa`, drugie tylko `max_depth=5` i `min_samples_leaf=10`. Wynik może być ujemny.

    Przykład: dla średnich 0.89 (przycięte) i 0.87 (ograniczone) wynikiem jest 0.02.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
