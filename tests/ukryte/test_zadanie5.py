import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.checks.modele import wytrenowany
from kata.checks.przyklady import pomieszaj
from tests.jawne.test_zadanie5 import (
    test_lasy_maja_ziarno_42_i_podana_liczbe_drzew,
    test_odchylenie_pochodzi_z_podanych_foldow,
    test_srednia_pochodzi_z_podanych_foldow,
    test_wiersze_sa_w_podanej_kolejnosci,
    wyniki,
    wzorzec,
)


@pytest.fixture(scope="module")
def warianty(losuj):
    """Warianty są inne, podane w krotce, a None stoi na początku."""
    return None, int(losuj("warianty").integers(4, 9)), "sqrt"


@pytest.fixture(scope="module")
def las(losuj):
    """Las ma inną liczbę drzew."""
    return RandomForestClassifier(n_estimators=int(losuj("las").integers(4, 7)), random_state=42)


@pytest.mark.parametrize("znak", [-1, 1])
@pytest.mark.parametrize("inne", [[7], [1, 3, 5], ["sqrt", "log2"], [2, "sqrt", 4, 6, 9]])
def test_przewaga_w_dowolnej_tabeli(przewaga_nad_baggingiem, los, znak, inne):
    """Tabela ma od dwóch do sześciu pomieszanych wierszy, a przewaga bywa ujemna."""
    srednie, przewaga = los.uniform(0.6, 0.9, len(inne)), znak * los.uniform(0.001, 0.05)
    tabela = pomieszaj(wyniki([*inne, None], [*srednie, srednie.max() - przewaga]), los)
    przewaga_nad_baggingiem(tabela).rowna_sie(przewaga, "Najlepszy z pozostałych wierszy minus wiersz z None.")


def test_udzialy_w_dowolnym_lesie(cechy_w_korzeniach, X, y, los):
    """Las ma od 8 do 19 drzew i dziewięć cech, których nazwy podano jako Index."""
    las = wytrenowany(RandomForestClassifier(int(los.integers(8, 20)), max_depth=3, random_state=0), X, y)
    korzenie = [X.columns[drzewo.tree_.feature[0]] for drzewo in las]
    udzialy = {nazwa: korzenie.count(nazwa) / len(korzenie) for nazwa in X}
    cechy_w_korzeniach(las, X.columns).wedlug_indeksu().rowna_sie(udzialy, "Udział drzew z daną cechą w korzeniu.")
