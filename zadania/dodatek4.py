"""Dodatek 4: wyjaśnij model (nieobowiązkowy, punkty liczą się osobno).

Wyjaśnisz decyzję drzewa w sprawie jednego pacjenta i zmierzysz ważność cech, które nawzajem się zastępują.

    pytest -k dodatek4         testy
    kata podpowiedz dodatek4   podpowiedź
    kata pokaz dodatek4        Twoje wyniki na całej tabeli

`X` to DataFrame z liczbami, bez braków, a `y` to Series zer i jedynek; mają wspólny, pomieszany indeks. Nie zmieniaj
sygnatur ani otrzymanych argumentów.
"""

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.tree import DecisionTreeClassifier


def sciezka_decyzji(drzewo: DecisionTreeClassifier, pacjent: pd.Series) -> list[tuple[str, str, float]]:
    """Zwróć listę warunków, które pacjent spełnia po drodze od korzenia do liścia: po jednym na każdy podział.

    Warunek to krotka (cecha, znak, próg), gdzie znak to "<=" albo ">". Progu nie zaokrąglaj. `drzewo` jest już
    wytrenowane (na tabeli albo na tablicy bez nazw). `pacjent` ma cechy w kolejności z trenowania, a ich nazwy
    w indeksie. Dla drzewa, które jest samym liściem, zwróć pustą listę.

    Przykład: [("glukoza", ">", 118.5), ("wiek", "<=", 27.5)].
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def waznosc_grup(
    model: ClassifierMixin,
    X: pd.DataFrame,
    y: pd.Series,
    grupy: dict[str, list[str]],
    rng: np.random.Generator,
    n_repeats: int = 10,
) -> pd.Series:
    """Zwróć ważność permutacyjną grup kolumn: Series indeksowaną nazwami grup, w dowolnej kolejności.

    Ważność to dokładność modelu na `X` minus jego średnia dokładność z `n_repeats` przetasowań. Jedno przetasowanie
    przestawia wiersze wszystkich kolumn grupy tą samą, nową permutacją, a innych kolumn nie rusza. Ważność może być
    ujemna; wolno ją zaokrąglić do 4 miejsc.

    `model` jest już wytrenowany; ma metody `predict` i `score`. `grupy` przypisuje nazwom listy kolumn, a ta sama
    kolumna może być w kilku grupach. Losuj dowolnym sposobem, ale tylko z `rng`. Nie używaj `permutation_importance`.

    Przykład: dla grup {"sama": ["a"], "z kopią": ["a", "kopia"]} może wyjść sama: 0.04, z kopią: 0.15.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
