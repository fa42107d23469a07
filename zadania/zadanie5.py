"""Zadanie 5: czy losowanie cech pomaga.

Porównasz las, w którym podział wybiera spośród kilku wylosowanych cech, z baggingiem, w którym widzi wszystkie.

    pytest -k zadanie5         testy
    kata podpowiedz zadanie5   podpowiedź
    kata pokaz zadanie5        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i warianty. Nie zmieniaj sygnatur ani otrzymanych argumentów. Wyniki wolno zaokrąglić
do 4 miejsc.
"""

from collections.abc import Sequence

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import BaseCrossValidator


def ocen_max_features(
    X: pd.DataFrame,
    y: pd.Series,
    cv: BaseCrossValidator,
    warianty: Sequence[int | str | None] = (1, 2, "sqrt", 4, 6, None),
    n_estimators: int = 100,
) -> pd.DataFrame:
    """Zwróć tabelę z jednym wierszem dla każdej wartości z `warianty`, w podanej kolejności.

    Model to `RandomForestClassifier` o `n_estimators` drzewach, z wariantem jako `max_features`, z `random_state=42`
    i pozostałymi ustawieniami domyślnymi (`n_jobs` wybierz według uznania). Kolumny:
        max_features   sprawdzany wariant (pandas może zamienić None na NaN; to nie szkodzi),
        srednia_cv     średnia z dokładności na poszczególnych foldach `cv`,
        odchylenie_cv  odchylenie standardowe tych dokładności (ddof=0 albo ddof=1).

    Przy ośmiu cechach "sqrt" oznacza 2, więc dwa z domyślnych wierszy mają te same wyniki. Zostaw oba.

    Przykładowy wiersz: "sqrt", 0.9281, 0.0057.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def przewaga_nad_baggingiem(tabela: pd.DataFrame) -> float:
    """Zwróć najlepszą `srednia_cv` spośród wierszy innych niż None, pomniejszoną o `srednia_cv` wiersza z None.

    `tabela` ma kolumny z poprzedniego kroku, a wiersze w dowolnej kolejności i z dowolnym indeksem. Dokładnie jeden
    ma None w kolumnie `max_features`; znajdziesz go metodą `.isna()`. Wynik może być ujemny.

    Przykład: dla wariantów 1, "sqrt", None i średnich 0.90, 0.93, 0.92 wynikiem jest 0.01.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def cechy_w_korzeniach(las: RandomForestClassifier, kolumny: Sequence[str] | pd.Index) -> pd.Series:
    """Zwróć Series, która każdej nazwie z `kolumny` przypisuje udział drzew lasu z tą cechą w korzeniu.

    `las` jest już wytrenowany (na tabeli albo na tablicy bez nazw), a każde jego drzewo ma co najmniej jeden podział.
    `kolumny` to nazwy cech w kolejności z trenowania: lista albo Index. Cecha, której nie ma w żadnym korzeniu,
    dostaje 0. Kolejność w wyniku jest dowolna.

    Przykład: dla kolumn "a", "b", "c" i czterech drzew o korzeniach a, a, c, a wychodzi a: 0.75, b: 0.0, c: 0.25.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
