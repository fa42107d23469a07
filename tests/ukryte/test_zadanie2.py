import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks.przyklady import pomieszaj
from kata.drzewa.rysunki import sprawdz_drzewo
from tests.jawne.test_zadanie2 import (
    test_figura_ma_co_najmniej_18_na_9_cali,
    test_liscie_i_glebokosc_opisuja_drzewo_z_calego_X,
    test_odchylenie_pochodzi_z_podanych_foldow,
    test_porownywane_drzewa_maja_ziarno_42_i_podane_glebokosci,
    test_srednia_pochodzi_z_podanych_foldow,
    test_wiersze_sa_w_podanej_kolejnosci,
    wyniki,
    wzorzec,
)


@pytest.fixture(scope="module")
def glebokosci(losuj):
    """Głębokości są inne, podane w krotce, a None stoi na początku."""
    los = losuj("glebokosci")
    return (None, *map(int, los.choice(np.arange(1, 7), 2, replace=False)))


def test_rysunek_dowolnego_drzewa(narysuj_drzewo, X, y):
    """Drzewo ma głębokość 3, a tabela dziewięć cech o innych nazwach."""
    sprawdz_drzewo(narysuj_drzewo(X, y, 3), DecisionTreeClassifier(max_depth=3, random_state=42).fit(X, y), X.columns)


@pytest.mark.parametrize("szukany", range(5))
def test_nasycenie_w_dowolnej_tabeli(glebokosc_nasycenia, los, szukany):
    """Wiersze są pomieszane, etykiety indeksu przekraczają 100, a szukany wynik leży dokładnie na granicy."""
    glebokosci, tolerancja = sorted(los.choice(np.arange(1, 40), 6, replace=False)), los.integers(1, 4) / 16
    granica = 0.9375 - tolerancja
    dalsze = los.permutation([0.9375, *los.uniform(0.7, 0.93, 4 - szukany)])
    srednie = [*(granica - los.uniform(0.001, 0.1, szukany)), granica, *dalsze]
    tabela = pomieszaj(wyniki(glebokosci, srednie, max_depth=[*glebokosci[:-1], None]), los)
    glebokosc_nasycenia(tabela, tolerancja).rowna_sie(glebokosci[szukany], f"Wystarczy wynik równy {granica}.")
