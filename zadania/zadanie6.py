"""Zadanie 6: tempo uczenia i długość boostingu.

Zobaczysz, dlaczego te dwa ustawienia dobiera się razem, i sprawdzisz, czy boosting wygrywa z lasem.

    pytest -k zadanie6         testy
    kata podpowiedz zadanie6   podpowiedź
    kata pokaz zadanie6        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i ustawienia. Nie zmieniaj sygnatur ani otrzymanych argumentów. Każdy model ma
`random_state=42`; ustawienia, o których opis milczy, są domyślne. Wyniki wolno zaokrąglić do 4 miejsc.
"""

from collections.abc import Sequence

import pandas as pd
from sklearn.model_selection import BaseCrossValidator


def ocen_boosting(
    X: pd.DataFrame,
    y: pd.Series,
    cv: BaseCrossValidator,
    tempa: Sequence[float] = (0.01, 0.1, 0.5),
    iteracje: Sequence[int] = (50, 200),
) -> pd.DataFrame:
    """Zwróć tabelę z oceną `HistGradientBoostingClassifier` dla każdej pary: tempo z `tempa`, liczba z `iteracje`.

    Kolumny:
        learning_rate  tempo uczenia,
        max_iter       liczba iteracji,
        srednia_cv     średnia z dokładności na poszczególnych foldach `cv`,
        odchylenie_cv  odchylenie standardowe tych dokładności (ddof=0 albo ddof=1).

    Wiersze ustaw od najwyższej `srednia_cv` do najniższej (remisy w dowolnej kolejności).

    Przykład: wartości domyślne dają sześć wierszy, a pierwszym może być 0.1, 50, 0.933, 0.0055.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def przyrost_z_iteracji(tabela: pd.DataFrame) -> pd.Series:
    """Dla każdego tempa zwróć `srednia_cv` przy największym `max_iter` w tabeli minus `srednia_cv` przy najmniejszym.

    Wynik to Series indeksowana wartościami `learning_rate`, w dowolnej kolejności. Przyrost może być ujemny. `tabela`
    ma kolumny z poprzedniego kroku i wszystkie pary ustawień, a wiersze w dowolnej kolejności i z dowolnym indeksem.

    Przykład: jeśli tempo 0.01 daje 0.88 po 50 iteracjach i 0.92 po 200, to pod indeksem 0.01 stoi 0.04.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def przewaga_nad_lasem(
    tabela: pd.DataFrame, X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, n_estimators: int = 200
) -> float:
    """Zwróć najlepszą `srednia_cv` z tabeli minus średnią dokładność lasu na foldach `cv`.

    Las to `RandomForestClassifier` o `n_estimators` drzewach. `tabela` jest taka jak w poprzednim kroku, więc
    najlepszy wiersz nie musi być pierwszy. Wynik może być ujemny.

    Przykład: gdy najlepszy boosting ma 0.935, a las 0.93, wynikiem jest 0.005.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
