import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.checks.modele import wytrenowany
from tests.jawne.test_zadanie7 import (
    SZUM,
    X_plus,
    ranking_cech,
    test_druga_miara_pochodzi_ze_zbioru_testowego,
    test_kazda_nazwa_ma_swoja_waznosc,
    test_kopia_ma_te_same_wiersze_i_dwie_nowe_kolumny,
    test_oba_lasy_maja_ziarno_42_i_podana_liczbe_drzew,
    test_pierwsza_miara_pochodzi_ze_zbioru_uczacego,
    test_ranking_zaczyna_sie_od_najwazniejszej_cechy,
    test_szum_pochodzi_z_podanego_generatora,
    test_wplyw_to_roznica_srednich_z_podanych_foldow,
    zbiory,
)


@pytest.fixture(scope="module")
def ziarno_szumu(losuj):
    """Generator szumu ma inne ziarno."""
    return int(losuj("szum").integers(100, 10**9))


@pytest.fixture(scope="module")
def pacjenci(X):
    return X


@pytest.fixture(scope="module")
def las(losuj):
    """Las ma inną liczbę drzew."""
    return RandomForestClassifier(n_estimators=int(losuj("las").integers(4, 8)), random_state=42)


@pytest.fixture(scope="module")
def powtorzenia(losuj):
    """Liczba powtórzeń jest inna."""
    return int(losuj("powtorzenia").choice([2, 4]))


def test_szum_ciagly_wyprzedza_binarny_w_waznosci_giniego(ranking_gini, X_plus, y):
    """Las ma dziesięć drzew, a tabela dziewięć cech i dwie kolumny szumu."""
    las = wytrenowany(RandomForestClassifier(n_estimators=10, random_state=42), X_plus, y)
    ciagly, binarny = las.feature_importances_[-2:]
    wynik = ranking_gini(X_plus, y, 10).wedlug_indeksu()
    przewaga = wynik.czesc("przewaga szumu ciągłego", wynik.klucz(SZUM[0]).liczba() - wynik.klucz(SZUM[1]).liczba())
    przewaga.rowna_sie(ciagly - binarny, "O tyle szum ciągły wyprzedza binarny: ma więcej progów.")


@pytest.mark.parametrize("ile_cech", [0, 3, 6, 9])
def test_miejsca_w_dowolnym_rankingu(miejsca_szumu, X, los, ile_cech):
    """Ranking ma od dwóch do jedenastu cech, a szum stoi w nim gdziekolwiek."""
    nazwy = los.permutation([*X.columns[:ile_cech], *SZUM]).tolist()
    miejsca = tuple(nazwy.index(nazwa) + 1 for nazwa in SZUM)
    miejsca_szumu(ranking_cech(*nazwy)).jako(tuple).rowna_sie(miejsca, "Miejsce szumu ciągłego, potem binarnego, od 1.")
