import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance

from kata.checks import DOKLADNIE, przypadek, raz
from kata.checks.modele import Walidacja, dokladnosc, sprawdz_roznice, trenuje_tylko, wytrenowany
from kata.checks.przyklady import tabela

SZUM = ["szum_ciagly", "szum_binarny"]


def ranking_cech(*nazwy):
    return pd.Series(np.arange(len(nazwy), 0, -1) / sum(range(len(nazwy) + 1)), nazwy)


def nazwane(X, wartosci):
    return dict(zip(X.columns, wartosci, strict=True))


@raz
def po_tasowaniu(las, X_ucz, y_ucz, X, y, n_repeats):
    model = wytrenowany(las, X_ucz.to_numpy(), y_ucz)
    return permutation_importance(model, X.to_numpy(), y, scoring=dokladnosc, n_repeats=n_repeats, random_state=42)


@pytest.fixture(scope="module")
def ziarno_szumu():
    return 7


@pytest.fixture(scope="module")
def pacjenci():
    return tabela(wiek=[30, 41, 52, 63, 74, 41], bmi=[21.123456, 33.5, 27.25, 0.0, 24.0, 33.5])


@pytest.fixture(scope="module")
def las():
    return RandomForestClassifier(n_estimators=3, random_state=42)


@pytest.fixture(scope="module")
def powtorzenia():
    return 3


@pytest.fixture(scope="module")
def X_plus(X, ziarno_szumu):
    los = np.random.default_rng(ziarno_szumu)
    return X.assign(szum_ciagly=los.uniform(size=len(X)), szum_binarny=los.binomial(1, 0.5, len(X)))


@pytest.fixture(scope="module")
def zbiory(X_plus, y):
    """X_ucz, y_ucz, X_test, y_test"""
    return X_plus.iloc[::2], y.iloc[::2], X_plus.iloc[1::2], y.iloc[1::2]


def test_kopia_ma_te_same_wiersze_i_dwie_nowe_kolumny(dodaj_szum, pacjenci, ziarno_szumu):
    wynik = dodaj_szum(pacjenci, np.random.default_rng(ziarno_szumu)).jako(pd.DataFrame)
    wynik.ma_nazwy(*pacjenci.columns, *SZUM)
    kolumny = wynik.czesc("kolumny (alfabetycznie)", sorted(wynik.wartosc.columns, key=str))
    kolumny.rowna_sie(sorted([*pacjenci.columns, *SZUM]), "Kolumny X i dwie kolumny szumu.")
    tropy = {"Indeks został zresetowany albo posortowany.": list(range(len(pacjenci)))}
    wynik.czesc("indeks", list(wynik.wartosc.index)).rowna_sie(list(pacjenci.index), "Ten sam indeks co w X.", tropy)
    for nazwa in pacjenci:
        wynik.kolumna(nazwa).rowna_sie(list(pacjenci[nazwa]), "Kolumny X się nie zmieniają.", tolerancja=DOKLADNIE)


def test_szum_pochodzi_z_podanego_generatora(dodaj_szum, pacjenci, ziarno_szumu):
    wynik = dodaj_szum(pacjenci, np.random.default_rng(ziarno_szumu))
    wzorzec, n = np.random.default_rng(ziarno_szumu), len(pacjenci)
    for nazwa, liczby in zip(SZUM, [wzorzec.standard_normal(n), wzorzec.choice(2, n)], strict=True):
        tropy = {
            "Series z nowym indeksem dopasowuje się do wierszy według etykiet. Wstaw zwykłą tablicę.": list(
                pd.Series(liczby).reindex(pacjenci.index)
            ),
        }
        zasada = "Kolejne liczby z argumentu rng: najpierw rng.normal, potem rng.integers(0, 2)."
        wynik.kolumna(nazwa).rowna_sie(list(liczby), zasada, tropy)


def test_las_rankingu_ma_ziarno_42_i_podana_liczbe_drzew(ranking_gini, X_plus, y, las):
    trenuje_tylko(ranking_gini, (X_plus, y, las.n_estimators), las)


def test_kazda_nazwa_ma_swoja_waznosc(ranking_gini, X_plus, y, las):
    waznosci = wytrenowany(las, X_plus, y).feature_importances_
    tropy = {
        "Ważności są posortowane bez nazw. Najpierw połącz je z nazwami.": nazwane(X_plus, sorted(waznosci)[::-1]),
        "W indeksie są numery kolumn zamiast nazw.": dict(enumerate(waznosci)),
    }
    wynik = ranking_gini(X_plus, y, las.n_estimators).wedlug_indeksu()
    wynik.rowna_sie(nazwane(X_plus, waznosci), "To feature_importances_ lasu wytrenowanego na całym X.", tropy)


def test_ranking_zaczyna_sie_od_najwazniejszej_cechy(ranking_gini, X_plus, y, las):
    wynik = ranking_gini(X_plus, y, las.n_estimators).jako(pd.Series)
    trop = (
        "Wynik jest posortowany rosnąco. Malejąco sortuje ascending=False."
        if wynik.wartosc.is_monotonic_increasing
        else ""
    )
    if list(wynik.wartosc.index) == list(X_plus.columns):
        trop = "Wynik nie jest posortowany: cechy stoją w kolejności kolumn."
    wynik.wymagaj(wynik.wartosc.is_monotonic_decreasing, "Kolejność od największej ważności do najmniejszej.", trop)


@przypadek("cech jest dużo, a część ma ważność 0; ranking ma zawierać wszystkie")
def test_ranking_obejmuje_takze_cechy_bez_znaczenia(ranking_gini, paski):
    stale = dict.fromkeys([*"abcdefghi", *SZUM], 0)
    wynik = ranking_gini(paski[0].assign(**stale), paski[1], 1).wedlug_indeksu()
    wynik.rowna_sie({"pozycja": 1, **stale}, "W rankingu jest każda kolumna X, także ta o ważności 0.")


@przypadek("wiersze się powtarzają")
def test_las_rankingu_uczy_sie_takze_z_powtorzonych_wierszy(ranking_gini, X, y, las):
    wynik = ranking_gini(X, y, las.n_estimators).wedlug_indeksu()
    wynik.rowna_sie(nazwane(X, wytrenowany(las, X, y).feature_importances_), "Las uczy się na całym X.")


@przypadek("w X nie ma szumu")
def test_ranking_obejmuje_tylko_kolumny_X(ranking_gini, paski):
    ranking_gini(*paski, 1).wedlug_indeksu().rowna_sie({"pozycja": 1}, "Jedyna kolumna X ma całą ważność.")


def test_szum_ciagly_wyprzedza_binarny_w_waznosci_giniego(ranking_gini, z_szumem):
    wynik = ranking_gini(*z_szumem, 10).wedlug_indeksu()
    wynik.wymagaj(
        wynik.klucz("szum_ciagly").liczba() > wynik.klucz("szum_binarny").liczba(),
        "Szum ciągły wyżej niż binarny: ma więcej progów, więc częściej przypadkiem pasuje do etykiet.",
    )


def test_miejsca_liczymy_od_jedynki(miejsca_szumu):
    wynik = miejsca_szumu(ranking_cech("wiek", "bmi", *SZUM)).jako(tuple)
    wynik.rowna_sie((3, 4), "Szum ciągły jest trzeci, a binarny czwarty.")


def test_najpierw_podajemy_miejsce_ciaglego(miejsca_szumu):
    wynik = miejsca_szumu(ranking_cech("szum_binarny", "wiek", "bmi", "szum_ciagly", "waga")).jako(tuple)
    wynik.rowna_sie((4, 1), "Szum ciągły jest czwarty, a binarny pierwszy.")


@przypadek("kilka cech ma równą ważność; miejsc się wtedy nie uśrednia")
def test_remis_nie_przesuwa_cechy_w_dol(miejsca_szumu):
    ranking = pd.Series([0.75, 0.25, 0, 0, 0], ["wiek", "szum_binarny", "szum_ciagly", "bmi", "waga"])
    tropy = {"Cechy o równej ważności dostają u Ciebie średnią ze swoich miejsc, tak jak w rank().": (4, 2)}
    miejsca_szumu(ranking).jako(tuple).rowna_sie((3, 2), "Szum ciągły stoi w rankingu na trzecim miejscu.", tropy)


@przypadek("cechy stojące wyżej mają równą ważność; każda zajmuje własne miejsce")
def test_remis_wyzej_nie_przesuwa_szumu_w_gore(miejsca_szumu):
    ranking = pd.Series([0.375, 0.375, 0.1875, 0.0625], ["wiek", "bmi", *SZUM])
    tropy = {"Cechy o równej ważności zajmują u Ciebie razem jedno miejsce, a każda ma własne.": (2, 3)}
    miejsca_szumu(ranking).jako(tuple).rowna_sie((3, 4), "Przed szumem stoją dwie cechy.", tropy)


def test_porownywany_las_ma_ziarno_42_i_podana_liczbe_drzew(porownaj_waznosci, zbiory, las, powtorzenia):
    trenuje_tylko(porownaj_waznosci, (*zbiory, las.n_estimators, powtorzenia), las)


def test_tabela_ma_kolumny_z_opisu(porownaj_waznosci, zbiory, las, powtorzenia):
    wynik = porownaj_waznosci(*zbiory, las.n_estimators, powtorzenia).jako(pd.DataFrame)
    wynik.ma_nazwy("gini", "permutacyjna")


def test_pierwsza_miara_pochodzi_ze_zbioru_uczacego(porownaj_waznosci, zbiory, las, powtorzenia):
    X_ucz, y_ucz, _, _ = zbiory
    waznosci = nazwane(X_ucz, wytrenowany(las, X_ucz, y_ucz).feature_importances_)
    tropy = {"W indeksie są numery wierszy zamiast nazw cech.": dict(enumerate(waznosci.values()))}
    kolumna = porownaj_waznosci(*zbiory, las.n_estimators, powtorzenia).wedlug_indeksu("gini")
    kolumna.rowna_sie(waznosci, "Pod nazwą cechy stoi jej ważność w lesie wytrenowanym na zbiorze uczącym.", tropy)


def test_druga_miara_pochodzi_ze_zbioru_testowego(porownaj_waznosci, zbiory, las, powtorzenia):
    X_ucz, y_ucz, X_test, y_test = zbiory
    spadki = po_tasowaniu(las, X_ucz, y_ucz, X_test, y_test, powtorzenia)
    tropy = {
        "To odchylenie, a nie średnia.": nazwane(X_test, spadki.importances_std),
        "To mediana, a nie średnia.": nazwane(X_test, np.median(spadki.importances, axis=1)),
        "To wynik jednego przetasowania, a nie średnia.": nazwane(X_test, spadki.importances[:, 0]),
        "Ujemne wartości straciły znak. Usuń abs().": nazwane(X_test, abs(spadki.importances_mean)),
        "Ujemne ważności są zastąpione zerem, a mają pozostać ujemne.": nazwane(
            X_test, spadki.importances_mean.clip(0)
        ),
    }
    kolumna = porownaj_waznosci(*zbiory, las.n_estimators, powtorzenia).wedlug_indeksu("permutacyjna")
    zasada = "Średnia z permutation_importance na X_test, z random_state=42."
    kolumna.rowna_sie(nazwane(X_test, spadki.importances_mean), zasada, tropy)


def test_powtorzen_moze_byc_wiele(porownaj_waznosci, paski):
    X, y = paski[0].assign(szum_ciagly=0.5, szum_binarny=0), paski[1]
    las = RandomForestClassifier(n_estimators=1, random_state=42)
    spadek = po_tasowaniu(las, X, y, X, y, 12).importances_mean[0]
    wynik = porownaj_waznosci(X, y, X, y, 1, 12).wedlug_indeksu("permutacyjna")
    wynik.klucz("pozycja").rowna_sie(spadek, "Średnia z dwunastu przetasowań, bo tyle wynosi n_repeats.")


def test_waznosc_permutacyjna_moze_byc_ujemna(porownaj_waznosci, paski):
    X, y = paski[1].to_frame("klasa").assign(szum_ciagly=0.5, szum_binarny=0), paski[1]
    wynik = porownaj_waznosci(X, y, X, 1 - y, 1, 1).wedlug_indeksu("permutacyjna")
    zasada = "Ujemna ważność kolumny klasa: etykiety testowe są tu odwrócone, więc jej tasowanie poprawia wynik."
    wynik.wymagaj(wynik.klucz("klasa").liczba() < 0, zasada, rada="Czy ujemne ważności zachowują swój znak?")


def test_waznosc_permutacyjna_szumu_jest_bliska_zera(porownaj_waznosci, z_szumem):
    X, y = z_szumem
    wynik = porownaj_waznosci(X.iloc[:480], y.iloc[:480], X.iloc[480:], y.iloc[480:], 10, 2)
    kolumna = wynik.wedlug_indeksu("permutacyjna")
    for nazwa in SZUM:
        kolumna.klucz(nazwa).rowna_sie(0, "Z dokładnością do 0.05.", tolerancja=0.05)


def test_oba_lasy_maja_ziarno_42_i_podana_liczbe_drzew(wplyw_szumu, X, X_plus, y, cv, las):
    trenuje_tylko(wplyw_szumu, (X, X_plus, y, cv, las.n_estimators), las)


def test_wplyw_to_roznica_srednich_z_podanych_foldow(wplyw_szumu, X, X_plus, y, cv, las):
    wynik = wplyw_szumu(X, X_plus, y, cv, las.n_estimators)
    sprawdz_roznice(wynik, Walidacja(las, X_plus, y, cv), Walidacja(las, X, y, cv), "Średnia z szumem minus bez szumu.")


@pytest.mark.parametrize("znak", [-1, 1])
def test_wplyw_moze_miec_kazdy_znak(wplyw_szumu, paski, cv, znak):
    X, y = paski if znak < 0 else (paski[0] // 2, paski[1])
    X_plus = X.assign(szum_ciagly=np.sin(np.arange(len(X))), szum_binarny=y * (znak > 0))
    las = RandomForestClassifier(n_estimators=1, random_state=42)
    zasada = "Tu szum wyraźnie szkodzi." if znak < 0 else "Tu dodana kolumna zdradza etykietę, więc wynik rośnie."
    sprawdz_roznice(wplyw_szumu(X, X_plus, y, cv, 1), Walidacja(las, X_plus, y, cv), Walidacja(las, X, y, cv), zasada)


def test_szum_prawie_nie_zmienia_wyniku(wplyw_szumu, z_szumem, cv):
    X_plus, y = z_szumem
    wplyw_szumu(X_plus.drop(columns=SZUM), X_plus, y, cv, 10).rowna_sie(0, "Z dokładnością do 0.05.", tolerancja=0.05)
