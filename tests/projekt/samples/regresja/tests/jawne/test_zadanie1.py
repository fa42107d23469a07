import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error

from kata.checks import przypadek
from kata.checks.modele import NierowneFoldyRegresji, Walidacja, nie_uzywa, trenuje_tylko
from kata.checks.przyklady import tabela
from kata.checks.rysunki import figura, osie_z_punktami, sprawdz_podpisy, sprawdz_rozrzut, sprawdz_widocznosc


def test_pierwiastek_ze_sredniej_kwadratow(rmse):
    wynik = rmse(np.array([1.0, 5.0, 9.0]), np.array([2.0, 3.0, 2.0]))
    wynik.rowna_sie(18**0.5, "Błędy to 1, 2 i 7.", {"Brakuje pierwiastka.": 18, "To średni błąd bezwzględny.": 10 / 3})


@przypadek("nie ma żadnego błędu")
def test_bez_bledu_zero(rmse):
    rmse(np.array([1.0, 2.0]), np.array([1.0, 2.0])).rowna_sie(0, "Tablice są takie same.")


def test_liczone_samodzielnie(rmse):
    nie_uzywa(rmse, (np.array([1.0, 2.0]), np.array([2.0, 4.0])), "mean_squared_error", "root_mean_squared_error")


@pytest.fixture(scope="module")
def kary():
    return [10.0, 0.1, 100.0]


@pytest.fixture(scope="module")
def cv():
    return NierowneFoldyRegresji(3, shuffle=True, random_state=731)


@pytest.fixture(scope="module")
def wzor(X, y, kary, cv):
    return Walidacja(Ridge(), X, y, cv, [{"alpha": a} for a in kary], miara=root_mean_squared_error)


def test_wiersz_na_kazda_kare(ocen_kary, X, y, kary, cv):
    wynik = ocen_kary(X, y, kary, cv).jako(pd.DataFrame)
    wynik.ma_nazwy("alpha", "rmse_cv", "rmse_std")
    wynik.kolumna("alpha").rowna_sie(kary, "Kary w podanej kolejności.")


def test_srednie(ocen_kary, X, y, kary, cv, wzor):
    wzor.sprawdz_srednie(ocen_kary(X, y, kary, cv), "rmse_cv")


def test_odchylenia(ocen_kary, X, y, kary, cv, wzor):
    wzor.sprawdz_odchylenia(ocen_kary(X, y, kary, cv), "rmse_std")


def test_tylko_ridge(ocen_kary, X, y, kary, cv):
    trenuje_tylko(ocen_kary, (X, y, kary, cv), Ridge(), alpha=kary)


@pytest.fixture(scope="module")
def wyniki():
    return tabela(alpha=[0.1, 1.0, 10.0, 100.0], rmse_cv=[1.4, 1.2, 1.7, 2.9], rmse_std=[0.3, 0.1, 0.2, 0.5])


def test_punkty_i_podpisy(wykres_kar, wyniki):
    wynik = wykres_kar(wyniki)
    figura(wynik)
    osie = osie_z_punktami(wynik, wyniki["alpha"], wyniki["rmse_cv"])
    sprawdz_podpisy(wynik, osie)
    sprawdz_widocznosc(wynik, wyniki["alpha"], wyniki["rmse_cv"])


def test_rozrzut(wykres_kar, wyniki):
    wynik = wykres_kar(wyniki)
    osie = osie_z_punktami(wynik, wyniki["alpha"], wyniki["rmse_cv"])
    sprawdz_rozrzut(wynik, osie, wyniki["alpha"], wyniki["rmse_cv"], wyniki["rmse_std"])


def test_skala_logarytmiczna(wykres_kar, wyniki):
    wynik = wykres_kar(wyniki)
    osie = osie_z_punktami(wynik, wyniki["alpha"], wyniki["rmse_cv"])
    wynik.wymagaj(osie.get_xscale() == "log", "Oś x jest logarytmiczna.", "Oś x ma inną skalę.")
