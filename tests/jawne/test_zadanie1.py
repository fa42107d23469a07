import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import DOKLADNIE, ZAOKRAGLENIE, przypadek
from kata.checks.modele import sprawdz_ustawienia
from kata.checks.przyklady import dane
from kata.drzewa.przyklady import drzewo_o_korzeniu

PIEN = DecisionTreeClassifier(max_depth=1, random_state=42)


def dwa_liscie(X, y):
    """Węzły drzewa o dwóch liściach."""
    return DecisionTreeClassifier(max_leaf_nodes=2, random_state=42).fit(X, y).tree_


def test_dwie_rownoliczne_klasy_daja_polowe(gini):
    gini([0, 0, 1, 1]).rowna_sie(0.5, "Bo 1 - (1/4 + 1/4) = 1/2.")


def test_liczy_sie_kwadrat_udzialu_kazdej_klasy(gini):
    gini([1, 0, 1]).rowna_sie(4 / 9, "Bo 1 - (4/9 + 1/9) = 4/9.")


@przypadek("jest tylko jedna klasa")
def test_czysty_wezel_ma_nieczystosc_zero(gini):
    gini([1, 1, 1]).rowna_sie(0, "Jedyna klasa ma udział 1.")
    gini([0]).rowna_sie(0, "Jedyna klasa ma udział 1.")


@przypadek("klas jest więcej niż dwie")
def test_klas_moze_byc_wiecej_niz_dwie(gini):
    gini([0, 1, 2]).rowna_sie(2 / 3, "Trzy klasy, każda z udziałem 1/3.")


@pytest.mark.parametrize("etykiety", [["tak", "nie", "tak", "tak"], [-1, 1, 1, 1], [0.25, 0.5, 0.5, 0.5]])
def test_nazwy_klas_nie_maja_znaczenia(gini, etykiety):
    gini(etykiety).rowna_sie(0.375, "Udziały klas to 1/4 i 3/4, jakkolwiek klasy się nazywają.")


@pytest.mark.parametrize("etykiety", [np.array([1, 0, 1, 1]), pd.Series([1, 0, 1, 1], [40, 7, 12, 3])])
def test_etykiety_moga_byc_tablica_albo_seria(gini, etykiety):
    gini(etykiety).rowna_sie(0.375, "Udziały klas to 1/4 i 3/4.")


@pytest.mark.parametrize("etykiety", [[], np.array([], dtype=int), pd.Series([], dtype=int)])
@przypadek("etykiet nie ma; opis każe wtedy zwrócić 0.0")
def test_brak_etykiet_daje_zero(gini, etykiety):
    tropy = {f"Dla pustych etykiet zwracasz {zly}. Ten przypadek obsłuż osobno.": zly for zly in (1, np.nan)}
    gini(etykiety).rowna_sie(0, "Tak stanowi opis.", tropy)


def test_pien_ma_glebokosc_1_i_ziarno_42(wytrenuj_pien, X, y):
    pien = wytrenuj_pien(X, y).jako(DecisionTreeClassifier)
    sprawdz_ustawienia(pien, pien.wartosc.get_params(), PIEN)


def test_pien_jest_wytrenowany_na_wszystkich_danych(wytrenuj_pien, X, y):
    pien = wytrenuj_pien(X, y).jako(DecisionTreeClassifier)
    pien.wymagaj(hasattr(pien.wartosc, "tree_"), "Wytrenowane drzewo.", "Brakuje wywołania fit.")
    wezly, wzorzec = pien.wartosc.tree_, dwa_liscie(X, y)
    pien.czesc("wiersze w korzeniu", wezly.n_node_samples[0]).rowna_sie(len(X), "Drzewo uczy się na całym X.")
    pien.czesc("liczba cech", wezly.n_features).rowna_sie(X.shape[1], "Drzewo uczy się na wszystkich kolumnach.")
    for pole in ("feature", "threshold", "impurity", "value"):
        czesc = pien.czesc(f"tree_.{pole}", getattr(wezly, pole).ravel())
        czesc.rowna_sie(getattr(wzorzec, pole).ravel(), "Tak wygląda pień wytrenowany na niezmienionych X i y.")


def test_kazde_wywolanie_tworzy_nowy_pien(wytrenuj_pien, X, y):
    pierwszy, drugi = wytrenuj_pien(X, y), wytrenuj_pien(*dane([0, 0, 1], a=[1, 2, 3]))
    drugi.wymagaj(
        drugi.wartosc is not pierwszy.wartosc,
        "Nowe drzewo.",
        "Każde wywołanie zwraca to samo drzewo. Twórz je wewnątrz funkcji.",
    )


def test_korzen_pnia_to_nazwa_cechy_i_prog(odczytaj_korzen):
    X, y = dane([0, 0, 1, 1], wzrost=[170, 160, 170, 160], wiek=[20, 30, 45, 60], waga=[70, 70, 70, 70])
    pien = DecisionTreeClassifier(max_depth=1).fit(X, y)
    cecha, prog = odczytaj_korzen(pien, X.columns).elementy("cecha", "próg")
    cecha.rowna_sie("wiek", "Tylko wiek rozdziela tu klasy.")
    prog.rowna_sie(37.5, "Próg leży między 30 a 45.")


def test_drzewo_moze_byc_glebsze_i_nie_znac_nazw(odczytaj_korzen):
    cecha, _ = odczytaj_korzen(drzewo_o_korzeniu(2, 3), ["b", "c", "a"]).elementy("cecha", "próg")
    cecha.rowna_sie("a", "Korzeń dzieli według kolumny numer 2.")


def test_prog_korzenia_nie_jest_zaokraglony(odczytaj_korzen):
    drzewo = drzewo_o_korzeniu(0, 2, prog=-0.123456789)
    _, prog = odczytaj_korzen(drzewo, ["a", "b"]).elementy("cecha", "próg")
    prog.rowna_sie(drzewo.tree_.threshold[0], "Próg dokładnie taki jak w drzewie.", tolerancja=DOKLADNIE)


def test_podzial_opisuja_trzy_nieczystosci(policz_podzial):
    wynik = policz_podzial(*dane([0, 0, 1, 1, 1, 1, 1], a=[1, 2, 3, 4, 5, 6, 7]), "a", 3.5)
    wynik.jako(dict).ma_nazwy("gini_korzenia", "gini_lewego", "gini_prawego", "zysk")
    wynik.klucz("gini_korzenia").rowna_sie(20 / 49, "Wszystkie etykiety to dwa zera i pięć jedynek.")
    wynik.klucz("gini_lewego").rowna_sie(4 / 9, "Po lewej są etykiety 0, 0, 1.")
    wynik.klucz("gini_prawego").rowna_sie(0, "Po prawej są same jedynki.")


def test_zysk_wazy_strony_ich_udzialem(policz_podzial):
    wynik = policz_podzial(*dane([0, 0, 1, 1, 1, 1, 1], a=[1, 2, 3, 4, 5, 6, 7]), "a", 3.5)
    wynik.klucz("zysk").rowna_sie(
        20 / 49 - 3 / 7 * 4 / 9, "Bo 20/49 - 3/7 × 4/9 - 4/7 × 0.", tolerancja=1.5 * ZAOKRAGLENIE
    )


def test_wartosc_rowna_progowi_idzie_na_lewo(policz_podzial):
    wynik = policz_podzial(*dane([0, 1, 0, 0, 0], b=[1, 1, 1, 9, 9], a=[1, 2, 3, 4, 5]), "a", 2)
    wynik.klucz("gini_lewego").rowna_sie(0.5, "Po lewej są wiersze z a = 1 i a = 2.")
    wynik.klucz("gini_prawego").rowna_sie(0, "Po prawej są same zera.")


@przypadek("klas jest więcej niż dwie")
def test_podzial_moze_dotyczyc_wielu_klas(policz_podzial):
    wynik = policz_podzial(*dane([0, 1, 2, 2, 3, 3], a=[1, 2, 3, 4, 5, 6]), "a", 3.5)
    for klucz, wartosc in {"gini_korzenia": 13 / 18, "gini_lewego": 2 / 3, "gini_prawego": 4 / 9}.items():
        wynik.klucz(klucz).rowna_sie(wartosc, "Po lewej są klasy 0, 1, 2, a po prawej 2, 3, 3. Każda liczy się osobno.")


@przypadek("wartości różnią się od progu dopiero na dalekim miejscu po przecinku; nie zaokrąglaj")
def test_prog_podzialu_nie_jest_zaokraglany(policz_podzial):
    wynik = policz_podzial(*dane([0, 1], a=[0.1234561, 0.1234563]), "a", 0.1234562)
    wynik.klucz("zysk").rowna_sie(0.5, "Próg rozdziela oba wiersze.")


@pytest.mark.parametrize(("prog", "pusta", "pelna"), [(0, "lewego", "prawego"), (9, "prawego", "lewego")])
@przypadek("jedna ze stron jest pusta; ma ona wtedy nieczystość 0.0")
def test_strona_moze_byc_pusta(policz_podzial, prog, pusta, pelna):
    wynik = policz_podzial(*dane([0, 0, 0, 1], a=[1, 2, 3, 4]), "a", prog)
    tropy = {f"Pusta strona ma u Ciebie nieczystość {zla}. Ten przypadek obsłuż osobno.": zla for zla in (1, np.nan)}
    wynik.klucz(f"gini_{pusta}").rowna_sie(0, "Pusta strona ma nieczystość 0.", tropy)
    wynik.klucz(f"gini_{pelna}").rowna_sie(
        0.375, "Po tej stronie są wszystkie wiersze.", {"Gdy jedna strona jest pusta, zerujesz też drugą.": 0}
    )
    wynik.klucz("zysk").rowna_sie(0, "Podział, który niczego nie rozdziela, nic nie daje.")


def test_reczna_nieczystosc_rowna_sie_tree_impurity(policz_podzial, X, y):
    wezly = dwa_liscie(X, y)
    cecha, prog = X.columns[wezly.feature.max()], wezly.threshold[wezly.feature.argmax()]  # liście mają tu -2
    wynik = policz_podzial(X, y, cecha, prog)
    for klucz, nieczystosc in zip(["gini_korzenia", "gini_lewego", "gini_prawego"], wezly.impurity, strict=True):
        wynik.klucz(klucz).rowna_sie(nieczystosc, "Tyle ma w tree_.impurity pień z tym samym podziałem.")
    zysk = wezly.compute_feature_importances(normalize=False).sum()
    wynik.klucz("zysk").rowna_sie(zysk, "Tyle zyskuje pień z tym samym podziałem.", tolerancja=1.5 * ZAOKRAGLENIE)
