import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import przypadek
from kata.checks.modele import Walidacja, trenuje_tylko
from kata.checks.przyklady import dane, tabela
from kata.checks.rysunki import figura
from kata.drzewa.rysunki import sprawdz_drzewo

DRZEWO = DecisionTreeClassifier(random_state=42)
NA_PRZEMIAN = dane([0, 1] * 4, a=range(8))  # każdy podział odcina jeden wiersz
DWA_WIERSZE = dane([0, 1], a=[1, 2])


@pytest.fixture(scope="module")
def glebokosci():
    return [3, None, 1, 50]


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, glebokosci):
    return Walidacja(DRZEWO, X, y, cv, [{"max_depth": glebokosc} for glebokosc in glebokosci])


def wyniki(glebokosc, srednia_cv, max_depth=None):
    return tabela(
        max_depth=max_depth or glebokosc,
        liczba_lisci=[2 * poziomy for poziomy in glebokosc],
        glebokosc=glebokosc,
        srednia_cv=srednia_cv,
        odchylenie_cv=[0.03] * len(glebokosc),
    )


def test_rysowane_drzewo_ma_ziarno_42(narysuj_drzewo, X, y):
    trenuje_tylko(narysuj_drzewo, (X, y, 2), DRZEWO, dowolne=["max_depth"])


def test_rysunek_pokazuje_drzewo_tej_glebokosci_z_nazwami_cech(narysuj_drzewo, X, y):
    sprawdz_drzewo(narysuj_drzewo(X, y, 2), DecisionTreeClassifier(max_depth=2, random_state=42).fit(X, y), X.columns)


@przypadek("max_depth to None, czyli brak ograniczenia")
def test_none_oznacza_brak_ograniczenia(narysuj_drzewo):
    X, y = NA_PRZEMIAN
    trenuje_tylko(narysuj_drzewo, (X, y, None), DRZEWO, max_depth=[None])
    sprawdz_drzewo(narysuj_drzewo(X, y, None), DecisionTreeClassifier(random_state=42).fit(X, y), X.columns)


def test_kazde_wywolanie_tworzy_nowa_figure(narysuj_drzewo):
    pierwszy, drugi = (narysuj_drzewo.od_nowa(*DWA_WIERSZE, 1) for _ in range(2))
    drugi.wymagaj(
        figura(drugi) is not figura(pierwszy), "Nowa figura.", "Rysujesz na figurze z poprzedniego wywołania."
    )


def test_figura_ma_co_najmniej_18_na_9_cali(narysuj_drzewo, X, y):
    for wynik in narysuj_drzewo(X, y, 2), narysuj_drzewo(*NA_PRZEMIAN, None), narysuj_drzewo(*DWA_WIERSZE, 1):
        rozmiar = figura(wynik).get_size_inches()
        trop = (
            f"Figura ma {rozmiar[0]:g} cali szerokości i {rozmiar[1]:g} wysokości. "
            "Rozmiar ustawia figsize=(szerokość, wysokość)."
        )
        wynik.czesc("rozmiar w calach", list(rozmiar)).wymagaj(all(rozmiar >= (18, 9)), "Co najmniej 18 × 9.", trop)


def test_porownywane_drzewa_maja_ziarno_42_i_podane_glebokosci(porownaj_glebokosci, X, y, cv, glebokosci):
    trenuje_tylko(porownaj_glebokosci, (X, y, cv, glebokosci), DRZEWO, max_depth=glebokosci)


def test_tabela_ma_kolumny_z_opisu(porownaj_glebokosci, X, y, cv, glebokosci):
    wynik = porownaj_glebokosci(X, y, cv, glebokosci).jako(pd.DataFrame)
    wynik.ma_nazwy("max_depth", "liczba_lisci", "glebokosc", "srednia_cv", "odchylenie_cv")


def test_wiersze_sa_w_podanej_kolejnosci(porownaj_glebokosci, X, y, cv, glebokosci):
    wynik = porownaj_glebokosci(X, y, cv, glebokosci)
    wynik.ustawienia("max_depth").rowna_sie(glebokosci, "Jeden wiersz na wartość, w podanej kolejności.")


def test_liscie_i_glebokosc_opisuja_drzewo_z_calego_X(porownaj_glebokosci, X, y, cv, glebokosci, wzorzec):
    wynik, drzewa = porownaj_glebokosci(X, y, cv, glebokosci), wzorzec.modele
    zasada = "Tyle ma drzewo wytrenowane na całym X."
    tropy = {
        "To liczba wszystkich węzłów, a nie liści.": [drzewo.tree_.node_count for drzewo in drzewa],
        "W kolumnie liczba_lisci jest głębokość.": [drzewo.tree_.max_depth for drzewo in drzewa],
        "To 2 do potęgi głębokości, a drzewo nie musi być pełne.": [2**drzewo.tree_.max_depth for drzewo in drzewa],
    }
    wynik.kolumna("liczba_lisci").rowna_sie([drzewo.tree_.n_leaves for drzewo in drzewa], zasada, tropy)
    zasada += " Rzeczywista głębokość bywa mniejsza niż max_depth."
    tropy = {"W kolumnie glebokosc jest max_depth, a nie rzeczywista głębokość drzewa.": glebokosci}
    tropy["Rzeczywistą głębokość odczytujesz tylko dla None, a drzewo bywa płytsze także od liczby."] = [
        limit or drzewo.tree_.max_depth for limit, drzewo in zip(glebokosci, drzewa, strict=True)
    ]
    wynik.ustawienia("glebokosc").rowna_sie([drzewo.tree_.max_depth for drzewo in drzewa], zasada, tropy)


def test_srednia_pochodzi_z_podanych_foldow(porownaj_glebokosci, X, y, cv, glebokosci, wzorzec):
    wzorzec.sprawdz_srednie(porownaj_glebokosci(X, y, cv, glebokosci))


def test_odchylenie_pochodzi_z_podanych_foldow(porownaj_glebokosci, X, y, cv, glebokosci, wzorzec):
    wzorzec.sprawdz_odchylenia(porownaj_glebokosci(X, y, cv, glebokosci))


def test_kolejne_wywolanie_zaczyna_od_pustej_tabeli(porownaj_glebokosci, X, y, cv, glebokosci):
    porownaj_glebokosci(X, y, cv, glebokosci)
    porownaj_glebokosci(X, y, cv, [1]).ustawienia("max_depth").rowna_sie([1], "Tylko wiersze z tego wywołania.")


def test_wygrywa_najplytsze_z_prawie_najlepszych_drzew(glebokosc_nasycenia):
    wynik = glebokosc_nasycenia(wyniki([2, 4, 6, 9, 11], [0.8, 0.897, 0.9, 0.898, 0.8]))
    wynik.rowna_sie(4, "Wystarczy wynik 0.9 - 0.005 = 0.895.")


def test_kolejnosc_wierszy_nie_ma_znaczenia(glebokosc_nasycenia):
    wynik = glebokosc_nasycenia(wyniki([12, 2, 5, 7, 9, 1], [0.9, 0.8948, 0.898, 0.85, 0.896, 0.8947]))
    wynik.rowna_sie(5, "Wynik co najmniej 0.895 mają głębokości 12, 5 i 9.")


@przypadek("max_depth różni się od kolumny glebokosc")
def test_liczy_sie_rzeczywista_glebokosc(glebokosc_nasycenia):
    wynik = glebokosc_nasycenia(wyniki([2, 7, 7], [0.8, 0.9, 0.9], max_depth=[2, None, 20]))
    wynik.rowna_sie(7, "Wynik pochodzi z kolumny glebokosc.")


def test_drzewo_bez_ograniczenia_tez_moze_wygrac(glebokosc_nasycenia):
    wynik = glebokosc_nasycenia(wyniki([2, 4, 9], [0.8, 0.85, 0.9], max_depth=[2, 4, None]))
    wynik.rowna_sie(9, "Tylko drzewo z max_depth=None ma wynik co najmniej 0.895.")


@pytest.mark.parametrize(("tolerancja", "glebokosc"), [(0.125, 3), (0.25, 1), (0, 8)])
def test_wynik_na_granicy_tolerancji_wystarcza(glebokosc_nasycenia, tolerancja, glebokosc):
    wynik = glebokosc_nasycenia(wyniki([1, 3, 5, 8], [0.625, 0.75, 0.873046875, 0.875]), tolerancja)
    wynik.rowna_sie(glebokosc, f"Wystarczy wynik równy {0.875 - tolerancja}.")
