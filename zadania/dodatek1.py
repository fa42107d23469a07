"""Dodatek 1: drzewo od zera (nieobowiązkowy, punkty liczą się osobno).

Zbudujesz drzewo decyzyjne bez pomocy scikit-learn. Możesz użyć swoich funkcji z zadania 1, na przykład tak:
`from zadania.zadanie1 import gini`.

    pytest -k dodatek1         testy
    kata podpowiedz dodatek1   podpowiedź
    kata pokaz dodatek1        Twoje drzewo obok drzewa scikit-learn

`X` to DataFrame z liczbami, bez braków, a `y` to Series zer i jedynek; mają wspólny, pomieszany indeks. Nie zmieniaj
sygnatur ani otrzymanych argumentów (w rekurencji pomoże funkcja pomocnicza). Zwykłe pętle są dość szybkie.
"""

import numpy as np
import pandas as pd


def najlepszy_podzial(X: pd.DataFrame, y: pd.Series) -> tuple[str, float, float] | None:
    """Zwróć krotkę (cecha, próg, zysk) dla podziału o największym zysku; przy remisie dowolnego z najlepszych.

    Zysk i strony są takie jak w zadaniu 1: na lewo idzie `cecha <= prog`. Próg leży pośrodku między dwiema sąsiednimi,
    różnymi wartościami cechy; nie zaokrąglaj go (zysk wolno, do 4 miejsc). Jeśli żaden podział nie daje zysku
    większego niż 1e-12, zwróć None. Nie używaj `DecisionTreeClassifier` ani innych drzew scikit-learn.

    Przykład: dla cechy "a" o wartościach 1, 2, 4, 8 i etykiet 0, 0, 1, 1 wynikiem jest ("a", 3.0, 0.5).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def zbuduj_drzewo(X: pd.DataFrame, y: pd.Series, max_depth: int | None) -> dict:
    """Zbuduj drzewo zachłannie i zwróć je jako zagnieżdżone słowniki.

    Węzeł to {"cecha": ..., "prog": ..., "lewe": ..., "prawe": ...}: dzieli swoje wiersze najlepszym podziałem
    (jak w poprzednim kroku), a pod "lewe" i "prawe" ma poddrzewa. Liść to {"klasa": ...}, z klasą większości swoich
    wierszy (przy remisie 0). Liść stoi tam i tylko tam, gdzie głębokość osiągnęła `max_depth` albo żaden podział nie
    daje zysku. Korzeń ma głębokość 0, a None oznacza brak ograniczenia. Nie używaj `DecisionTreeClassifier` ani innych
    drzew scikit-learn.

    Przykład: dane z poprzedniego kroku dają {"cecha": "a", "prog": 3.0, "lewe": {"klasa": 0}, "prawe": {"klasa": 1}}.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def przewiduj(drzewo: dict, X: pd.DataFrame) -> np.ndarray:
    """Zwróć tablicę NumPy z klasą każdego wiersza `X`, w kolejności wierszy.

    `drzewo` to dowolne drzewo w postaci z poprzedniego kroku, także sam liść. Wiersz idzie do "lewe", gdy jego wartość
    w kolumnie o nazwie `cecha` jest `<= prog`.

    Przykład: drzewo z poprzedniego przykładu dla wartości "a" równych 3, 9, 0 daje array([0, 1, 0]).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
