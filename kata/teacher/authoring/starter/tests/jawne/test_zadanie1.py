import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from kata.checks import przypadek
from kata.checks.modele import sprawdz_ustawienia, wytrenowany


@pytest.mark.parametrize(
    ("prawdziwe", "przewidziane", "pomylki"),
    [([0, 1, 1, 1, 0, 0, 1], [0, 1, 0, 1, 1, 0, 1], 2), ([0, 1, 2, 2, 1], [2, 0, 2, 0, 1], 3)],
)
def test_liczy_sie_udzial_roznych_par(udzial_pomylek, prawdziwe, przewidziane, pomylki):
    wynik, wiersze = udzial_pomylek(np.array(prawdziwe), np.array(przewidziane)), len(prawdziwe)
    tropy = {
        "To udział trafień, a nie pomyłek.": 1 - pomylki / wiersze,
        "To liczba pomyłek. Podziel ją przez liczbę wierszy.": pomylki,
    }
    wynik.rowna_sie(pomylki / wiersze, f"Pomyłki: {pomylki} z {wiersze}.", tropy)


@przypadek("nie ma żadnej pomyłki")
def test_bez_pomylek_wynikiem_jest_zero(udzial_pomylek):
    udzial_pomylek(np.array([1, 0]), np.array([1, 0])).rowna_sie(0, "Obie tablice są takie same.")


@pytest.fixture(scope="module")
def C():
    return 0.1


def test_model_ma_podane_ustawienia(wytrenuj_model, X, y, C):
    wynik = wytrenuj_model(X, y, C).jako(LogisticRegression)
    sprawdz_ustawienia(wynik, wynik.wartosc.get_params(), LogisticRegression(C=C))


def test_model_uczy_sie_na_calej_tabeli(wytrenuj_model, X, y, C):
    wynik = wytrenuj_model(X, y, C).jako(LogisticRegression)
    wynik.wymagaj(hasattr(wynik.wartosc, "coef_"), "Model po wywołaniu fit.", "Brakuje wywołania fit.")
    wzor = wytrenowany(LogisticRegression(C=C), X, y)
    wspolczynniki = wynik.czesc("współczynniki", wynik.wartosc.coef_)
    wspolczynniki.rowna_sie(wzor.coef_, "Takie ma model wytrenowany na całym X.", tolerancja=0.001)
