import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks.przyklady import dane
from tests.jawne.test_dodatek1 import (
    sprawdz_podzial,
    sprawdz_wezel,
    test_kazdy_wezel_najlepiej_dzieli_swoje_wiersze,
    test_reczny_zysk_rowna_sie_zyskowi_pnia,
    wezel,
)


@pytest.fixture(scope="module", params=[slice(0, 4), slice(4, 9)], ids=["cztery_cechy", "piec_cech"])
def malo(X, y, request):
    """Drzewo wybiera spośród czterech albo pięciu cech."""
    return X.iloc[:45, request.param], y.iloc[:45]


@pytest.mark.parametrize("granica", [0, 77])
def test_liczy_sie_kazdy_z_wielu_progow(najlepszy_podzial, los, granica):
    """Cecha ma 130 różnych wartości, więc rzadsza siatka progów, na przykład percentyle, pominie najlepszy."""
    wartosci = los.permutation(130)
    X, y = dane((wartosci > granica).astype(int), a=wartosci + los.integers(100))
    cecha, prog, _ = najlepszy_podzial(X, y).elementy("cecha", "próg", "zysk")
    sprawdz_podzial(cecha, prog, X, y)


def test_pelne_drzewo_na_danych_pelnych_remisow(zbuduj_drzewo, X, y):
    """Cechy mają tylko cztery wartości, więc podziały często remisują, a drzewo rośnie bez ograniczenia."""
    X, y = (X.iloc[:40, :3].rank(pct=True) * 3).round(), y.iloc[:40]
    sprawdz_wezel(zbuduj_drzewo(X, y, None), X, y, None)


def test_klasy_z_dowolnego_drzewa(przewiduj, X, y, los):
    """Drzewo ma wiele poziomów, a kolumny X stoją w innej kolejności niż przy jego budowie."""
    X = X.rank(method="dense")  # progi to wtedy połówki i całości, które float32 przechowuje dokładnie
    wzorzec = DecisionTreeClassifier(random_state=0).fit(X.iloc[::2], y.iloc[::2])
    wezly = wzorzec.tree_

    def slownik(numer):
        if wezly.children_left[numer] < 0:
            return {"klasa": int(wezly.value[numer].argmax())}
        galezie = slownik(wezly.children_left[numer]), slownik(wezly.children_right[numer])
        return wezel(X.columns[wezly.feature[numer]], float(wezly.threshold[numer]), *galezie)

    wynik = przewiduj(slownik(0), X.iloc[:, los.permutation(X.shape[1])]).jako(np.ndarray)
    wynik.rowna_sie(wzorzec.predict(X), "To samo przewiduje drzewo scikit-learn o takich podziałach.")
