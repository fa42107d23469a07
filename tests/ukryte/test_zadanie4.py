import numpy as np
import pytest

from kata.checks.przyklady import pomieszaj
from tests.jawne.test_zadanie4 import (
    test_lasy_maja_ziarno_42,
    test_obie_osie_sa_podpisane,
    test_odchylenie_pochodzi_z_podanych_foldow,
    test_rozrzut_to_jedno_odchylenie_w_kazda_strone,
    test_srednia_pochodzi_z_podanych_foldow,
    test_wiersze_sa_w_podanej_kolejnosci,
    test_wykres_pokazuje_srednia_wzgledem_liczby_drzew,
    wyniki,
    wzorzec,
)


@pytest.fixture(scope="module")
def liczby_drzew(losuj):
    """Lasy są większe, a ich rozmiary podano w krotce, malejąco."""
    los = losuj("liczby_drzew")
    return int(los.integers(7, 12)), int(los.integers(2, 7))


@pytest.fixture(scope="module")
def krzywa(losuj):
    """Tabela ma dziewięć pomieszanych wierszy."""
    los = losuj("krzywa")
    liczby = los.choice(np.arange(1, 500), 9, replace=False)
    return pomieszaj(wyniki(liczby, los.uniform(0.6, 0.95, 9), list(los.uniform(0.005, 0.04, 9))), los)


@pytest.mark.parametrize("szukany", range(5))
def test_nasycenie_w_dowolnej_tabeli(punkt_nasycenia, los, szukany):
    """Wiersze są pomieszane, etykiety indeksu przekraczają 100, a szukany wynik leży dokładnie na granicy."""
    liczby, tolerancja = sorted(los.choice(np.arange(1, 500), 6, replace=False)), los.integers(1, 4) / 16
    granica = 0.9375 - tolerancja
    dalsze = los.permutation([0.9375, *los.uniform(0.7, 0.93, 4 - szukany)])
    srednie = [*(granica - los.uniform(0.001, 0.1, szukany)), granica, *dalsze]
    wynik = punkt_nasycenia(pomieszaj(wyniki(liczby, srednie), los), tolerancja)
    wynik.rowna_sie(liczby[szukany], f"Wystarczy wynik równy {granica}.")
