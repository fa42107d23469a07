from itertools import product

import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import KFold

from kata.checks import jest_liczba, przypadek
from kata.checks.modele import Walidacja, sprawdz_roznice, trenuje_tylko
from kata.checks.przyklady import dane, tabela

BOOSTING = HistGradientBoostingClassifier(random_state=42)


def wyniki(learning_rate, max_iter, srednia_cv):
    odchylenia = [0.01] * len(srednia_cv)
    return tabela(learning_rate=learning_rate, max_iter=max_iter, srednia_cv=srednia_cv, odchylenie_cv=odchylenia)


@pytest.fixture(scope="module")
def siatka():
    return [0.002, 0.6, 9.0], [1, 6]  # najlepsze jest tempo środkowe: pierwsze jest za małe, a ostatnie za duże


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, siatka):
    return Walidacja(BOOSTING, X, y, cv, [{"learning_rate": a, "max_iter": b} for a, b in product(*siatka)])


@pytest.fixture(scope="module")
def las():
    return RandomForestClassifier(n_estimators=4, random_state=42)


def w_kolejnosci_siatki(wynik, siatka):
    pary = list(zip(wynik.ustawienia("learning_rate").wartosc, wynik.ustawienia("max_iter").wartosc, strict=True))
    wszystkie = list(product(*siatka))
    komplet = len(pary) == len(wszystkie) and all(map(jest_liczba, sum(pary, ()))) and set(pary) == set(wszystkie)
    wynik.czesc("pary (learning_rate, max_iter)", pary).wymagaj(komplet, f"Każda para z argumentów raz: {wszystkie}.")
    return wynik.czesc("tabela w kolejności siatki", wynik.wartosc.iloc[[pary.index(para) for para in wszystkie]])


def test_modele_maja_ziarno_42(ocen_boosting, X, y, cv, siatka):
    trenuje_tylko(ocen_boosting, (X, y, cv, *siatka), BOOSTING, dowolne=["learning_rate", "max_iter"])


def test_tabela_ma_kolumny_z_opisu(ocen_boosting, X, y, cv, siatka):
    wynik = ocen_boosting(X, y, cv, *siatka).jako(pd.DataFrame)
    wynik.ma_nazwy("learning_rate", "max_iter", "srednia_cv", "odchylenie_cv")


def test_kazda_para_ma_srednia_z_podanych_foldow(ocen_boosting, X, y, cv, siatka, wzorzec):
    wzorzec.sprawdz_srednie(w_kolejnosci_siatki(ocen_boosting(X, y, cv, *siatka), siatka))


def test_kazda_para_ma_odchylenie_z_podanych_foldow(ocen_boosting, X, y, cv, siatka, wzorzec):
    wzorzec.sprawdz_odchylenia(w_kolejnosci_siatki(ocen_boosting(X, y, cv, *siatka), siatka))


def test_najlepszy_wiersz_jest_pierwszy(ocen_boosting, X, y, cv, siatka, wzorzec):
    tropy = {
        "Tabela jest posortowana rosnąco.": sorted(wzorzec.srednie),
        "Tabela nie jest posortowana: wiersze stoją w kolejności liczenia.": wzorzec.srednie,
    }
    kolumna = ocen_boosting(X, y, cv, *siatka).kolumna("srednia_cv")
    kolumna.rowna_sie(sorted(wzorzec.srednie, reverse=True), "Wiersze idą od najwyższej średniej do najniższej.", tropy)


@przypadek("lepszy model ma duży rozrzut; o kolejności decyduje sama srednia_cv")
def test_odchylenie_nie_wplywa_na_kolejnosc(ocen_boosting):
    """Cecha myli się tylko w ostatnim foldzie: model z nią ma wynik 0.85 ± 0.26, a bez niej 0.7 ± 0."""
    etykiety = [1] * 15 + [0] * 35
    X, y = dane(etykiety * 4, a=etykiety * 3 + [0] * 15 + [1] * 15 + [0] * 20)
    kolumna = ocen_boosting(X, y, KFold(4), [0.001, 1.0], [2]).kolumna("srednia_cv")
    kolumna.rowna_sie([0.85, 0.7], "Wiersze idą od najwyższej średniej, bez względu na odchylenie.")


def test_przyrost_to_roznica_dla_kazdego_tempa(przyrost_z_iteracji):
    wynik = przyrost_z_iteracji(wyniki([0.05, 0.05, 0.2, 0.2], [30, 120, 30, 120], [0.8, 0.8765, 0.9, 0.9123]))
    wynik.wedlug_indeksu().rowna_sie({0.05: 0.0765, 0.2: 0.0123}, "Wynik po 120 iteracjach minus wynik po 30.")


def test_kolejnosc_wierszy_nie_ma_znaczenia(przyrost_z_iteracji):
    wynik = przyrost_z_iteracji(wyniki([0.2, 0.05, 0.2, 0.05], [120, 30, 30, 120], [0.875, 0.5, 0.75, 0.75]))
    wynik.wedlug_indeksu().rowna_sie({0.05: 0.25, 0.2: 0.125}, "Odejmowane wiersze mają to samo tempo.")


def test_licza_sie_skrajne_liczby_iteracji_a_przyrost_moze_byc_ujemny(przyrost_z_iteracji):
    wynik = przyrost_z_iteracji(wyniki([0.3] * 4, [40, 9, 100, 20], [0.9375, 0.75, 0.625, 0.5]))
    wynik.wedlug_indeksu().rowna_sie({0.3: -0.125}, "Wynik po 100 iteracjach minus wynik po 9.")


def test_las_ma_ziarno_42_i_podana_liczbe_drzew(przewaga_nad_lasem, X, y, cv, las):
    trenuje_tylko(przewaga_nad_lasem, (wyniki([0.1], [50], [0.9]), X, y, cv, las.n_estimators), las)


@pytest.mark.parametrize("srednie", [[0.5, 0.9987, 0.75, 0.25], [0.125, 0.0625, 0.2512, 0.1875]])
def test_od_najlepszego_wiersza_odejmujemy_wynik_lasu(przewaga_nad_lasem, X, y, cv, las, srednie):
    wzorzec = Walidacja(las, X, y, cv)
    tropy = {"To pierwszy wiersz, a tabela nie jest posortowana.": srednie[0] - wzorzec.srednie[0]}
    tropy[f"Za najlepszą bierzesz średnią {srednie[2]}, a w tabeli jest wyższa."] = srednie[2] - wzorzec.srednie[0]
    wynik = przewaga_nad_lasem(wyniki([0.5, 0.1, 0.5, 0.1], [50, 50, 200, 200], srednie), X, y, cv, las.n_estimators)
    sprawdz_roznice(wynik, max(srednie), wzorzec, "Najlepsza średnia z całej tabeli minus średnia lasu.", tropy)
