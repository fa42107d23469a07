"""Zadanie 2: głębokość a czytelność.

Sprawdzisz, co kończy się wcześniej: czytelność rysunku czy wzrost dokładności.

    pytest -k zadanie2         testy
    kata podpowiedz zadanie2   podpowiedź
    kata pokaz zadanie2        Twoje wyniki na całej tabeli

`X` to DataFrame z cechami, `y` to Series z etykietami (indeks jest pomieszany), a `cv` to gotowy podział na foldy.
Testy podają różne dane, foldy i głębokości. Nie zmieniaj sygnatur ani otrzymanych argumentów. Każde drzewo to
`DecisionTreeClassifier` z `random_state=42` i, poza `max_depth`, z ustawieniami domyślnymi.
"""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from sklearn.model_selection import BaseCrossValidator


def narysuj_drzewo(X: pd.DataFrame, y: pd.Series, max_depth: int | None) -> Figure:
    """Wytrenuj na `X` i `y` drzewo o głębokości do `max_depth` (None: bez ograniczenia) i narysuj je w całości.

    Użyj `plot_tree`; w węzłach mają być nazwy cech. Każde wywołanie tworzy i zwraca nową figurę (na przykład
    z `plt.subplots`) o wymiarach co najmniej 18 × 9 cali (szerokość × wysokość).

    Przykład: narysuj_drzewo(X, y, 2).savefig("drzewo.png") zapisuje rysunek najwyżej siedmiu węzłów.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def porownaj_glebokosci(
    X: pd.DataFrame, y: pd.Series, cv: BaseCrossValidator, glebokosci: Sequence[int | None] = (2, 4, 6, None)
) -> pd.DataFrame:
    """Zwróć tabelę z jednym wierszem dla każdej wartości z `glebokosci`, w podanej kolejności.

    Kolumny:
        max_depth      sprawdzana wartość (pandas może zamienić None na NaN; to nie szkodzi),
        liczba_lisci   liczba liści drzewa wytrenowanego na całym `X`,
        glebokosc      rzeczywista głębokość tego drzewa, czasem mniejsza niż `max_depth`,
        srednia_cv     średnia z dokładności na poszczególnych foldach `cv`,
        odchylenie_cv  odchylenie standardowe tych dokładności (ddof=0 albo ddof=1).

    Średnią i odchylenie wolno zaokrąglić do 4 miejsc. Przykładowy wiersz: 2, 4, 2, 0.8155, 0.0071.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem


def glebokosc_nasycenia(tabela: pd.DataFrame, tolerancja: float = 0.005) -> int:
    """Zwróć najmniejszą wartość kolumny `glebokosc`, której `srednia_cv` wynosi co najmniej: najlepsza − `tolerancja`.

    `tabela` ma kolumny z poprzedniego kroku, a wiersze w dowolnej kolejności i z dowolnym indeksem.

    Przykład: dla głębokości 2, 4, 9 i średnich 0.80, 0.88, 0.882 wynikiem jest 4.
    """
    raise NotImplementedError  # TODO: zastąp ten wiersz swoim kodem
