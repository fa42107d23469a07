"""Dodatek 5: cena czytelności (nieobowiązkowy, punkty liczą się osobno).

Zmierzysz, ile kosztuje model, który lekarz potrafi przeczytać. Wyniki przydadzą się w pytaniu 5.

    pytest -k dodatek5         testy
    kata podpowiedz dodatek5   podpowiedź
    kata pokaz dodatek5        Twoje wyniki na całej tabeli

`X` to DataFrame z liczbami, bez braków, a `y` to Series zer i jedynek (1: osoba chora); mają wspólny, pomieszany
indeks. `cv` to gotowy podział na foldy. Nie zmieniaj sygnatur ani otrzymanych argumentów: modele, które dostajesz, są
już wytrenowane. Każde nowe drzewo to `DecisionTreeClassifier` z `random_state=42` i, poza `max_leaf_nodes`,
z ustawieniami domyślnymi. Dokładność i wierność wolno zaokrąglić do 4 miejsc.
"""

from collections.abc import Sequence

import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.model_selection import BaseCrossValidator
from sklearn.tree import DecisionTreeClassifier


def cena_prostoty(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, limity: Sequence[int] = (2, 4, 8, 16, 32, 64)
) -> pd.DataFrame:
    """Zwróć tabelę z jednym wierszem dla każdego limitu liści z `limity`, w podanej kolejności.

    Kolumny:
        max_leaf_nodes  sprawdzany limit,
        srednia_cv      średnia z dokładności drzewa z tym limitem na poszczególnych foldach `cv`,
        przeoczeni      liczba chorych, których drzewo uznało za zdrowych, gdy byli w odłożonym foldzie; łącznie
                        ze wszystkich foldów.

    Foldy mogą mieć różną wielkość. Każdy wiersz jest odłożony dokładnie raz.

    Przykładowy wiersz: 8, 0.8712, 540.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def kto_ma_racje(drzewo: ClassifierMixin, las: ClassifierMixin, X: pd.DataFrame, y: pd.Series) -> dict[str, int]:
    """Policz wiersze `X`, dla których dobrą klasę podają: oba modele, tylko `drzewo`, tylko `las`, żaden z nich.

    Zwróć słownik z kluczami "oba", "tylko_drzewo", "tylko_las" i "zaden", zawsze ze wszystkimi czterema, także gdy
    któraś liczba to 0. Odpowiedź modelu podaje jego metoda `predict`.

    Przykład: dla 100 wierszy może wyjść {"oba": 85, "tylko_drzewo": 0, "tylko_las": 9, "zaden": 6}.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def drzewo_zastepcze(
    las: ClassifierMixin, X: pd.DataFrame, X_nowe: pd.DataFrame, max_leaf_nodes: int
) -> tuple[DecisionTreeClassifier, float]:
    """Zwróć parę: drzewo, które naśladuje las, i jego wierność.

    Drzewo ma podany limit liści i uczy się na `X`, a jego etykietami są klasy, które `las` przewiduje dla tych wierszy.
    Wierność to ułamek wierszy `X_nowe`, dla których drzewo i las przewidują tę samą klasę.

    Przykład: gdy drzewo zgadza się z lasem w 47 z 50 nowych wierszy, wynikiem jest (drzewo, 0.94).
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def najblizsza_zmiana(drzewo: DecisionTreeClassifier, pacjent: pd.Series, cecha: str) -> float | None:
    """Zwróć najbliższy pacjentowi próg cechy `cecha`, na którym drzewo zmienia przewidywaną klasę.

    Zmienia się tylko ta cecha, w górę albo w dół; pozostałe zostają takie jak u pacjenta. Liczą się te progi z węzłów
    drzewa, po których dwóch stronach drzewo przewiduje wtedy różne klasy. Wybierz najbliższy wartości `pacjent[cecha]`,
    a z dwóch równie bliskich mniejszy. Nie zaokrąglaj go. Gdy takiego progu nie ma, zwróć None.

    `drzewo` było trenowane na tabeli albo na tablicy bez nazw. `pacjent` ma cechy (czasem same liczby całkowite)
    w kolejności z trenowania, a ich nazwy w indeksie. Wartość równa progowi idzie na lewo.

    Uwaga: progi mogą leżeć bardzo blisko siebie, a `predict` zaokrągla cechy do float32. Dlatego ani sam próg, ani próg
    przesunięty o stałą liczbę nie musi trafić tam, gdzie chcesz. Jeśli pytasz drzewo, wybieraj środki przedziałów
    między sąsiednimi progami oraz wartości leżące daleko za skrajnymi.

    Przykład: klasa zmienia się na progach 99.5 i 140.5, a na progu 120.5 nie. Dla wartości 125 wynikiem jest 140.5.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
