"""Zadanie 7: zdemaskuj ważność cech.

Dodasz do danych czysty szum i sprawdzisz, która miara ważności da się na niego nabrać. Zanim zaczniesz, zapisz
w `odpowiedzi.md` swoje przewidywanie.

    pytest -k zadanie7         testy
    kata podpowiedz zadanie7   podpowiedź
    kata pokaz zadanie7        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i ustawienia. Nie zmieniaj sygnatur ani otrzymanych argumentów. Każdy las to
`RandomForestClassifier` o `n_estimators` drzewach, z `random_state=42` i pozostałymi ustawieniami domyślnymi
(`n_jobs` wybierz według uznania). Ważności i różnice wolno zaokrąglić do 4 miejsc.
"""

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator


def dodaj_szum(X: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Zwróć kopię `X`, z tym samym indeksem i z dwiema nowymi kolumnami.

    Losuj z otrzymanego generatora, po jednej liczbie na wiersz, w tej kolejności:
        szum_ciagly   najpierw cała ta kolumna, z `rng.normal` (średnia 0, odchylenie 1),
        szum_binarny  potem cała ta, z `rng.integers(0, 2)`.

    Przykład: z tabeli o 100 wierszach i 8 kolumnach powstaje tabela o 100 wierszach i 10 kolumnach.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def ranking_gini(X: pd.DataFrame, y: pd.Series, n_estimators: int = 100) -> pd.Series:
    """Wytrenuj las na całym `X` i zwróć jego `feature_importances_`, od największej do najmniejszej.

    Wynik to Series indeksowana nazwami kolumn. Jeśli w `X` jest szum, ciągły wyprzedzi w niej binarny.

    Przykład: glukoza 0.6, wiek 0.3, szum_ciagly 0.08, szum_binarny 0.02.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def miejsca_szumu(ranking: pd.Series) -> tuple[int, int]:
    """Zwróć krotkę: miejsce `szum_ciagly` i miejsce `szum_binarny` w rankingu, licząc od 1.

    `ranking` wygląda jak wynik poprzedniego kroku, więc jest już posortowany.

    Przykład: dla kolejności glukoza, wiek, szum_ciagly, szum_binarny wynikiem jest (3, 4).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def porownaj_waznosci(
    X_ucz: pd.DataFrame,
    y_ucz: pd.Series,
    X_test: pd.DataFrame,
    y_test: pd.Series,
    n_estimators: int = 100,
    n_repeats: int = 10,
) -> pd.DataFrame:
    """Wytrenuj jeden las na zbiorze uczącym i zwróć tabelę z dwiema miarami ważności jego cech.

    Oba zbiory zawierają już szum. Indeksem tabeli są nazwy cech, w dowolnej kolejności. Kolumny:
        gini          `feature_importances_` lasu,
        permutacyjna  średnia z `permutation_importance` na zbiorze testowym, z `n_repeats` i `random_state=42`.

    Ważność permutacyjna obu kolumn szumu wyjdzie bliska zera; może być ujemna.

    Przykładowy wiersz: szum_ciagly, 0.039, -0.0005.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def wplyw_szumu(
    X: pd.DataFrame, X_plus: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, n_estimators: int = 100
) -> float:
    """Zwróć średnią dokładność lasu na foldach `cv` dla `X_plus` (z szumem) minus taką samą średnią dla `X` (bez).

    Wynik może być ujemny. Gdy dodane kolumny są naprawdę szumem, jest bliski zera.

    Przykład: dla średnich 0.925 (z szumem) i 0.928 (bez) wynikiem jest -0.003.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
