import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import przypadek
from kata.checks.modele import nie_uzywa, sprawdz_ustawienia
from kata.checks.przyklady import dane
from kata.drzewa.modele import drogi
from kata.drzewa.przyklady import drzewo_o_glosach


def zespol(bagging, X, y, n_drzew, ziarno):
    """Pary (drzewo, pozycje), o ile mają postać z opisu."""
    wynik = bagging(X, y, n_drzew, np.random.default_rng(ziarno)).jako(list, n_drzew)
    pary = [wynik.czesc("element listy", para).elementy("drzewo", "pozycje") for para in wynik.wartosc]
    for drzewo, pozycje in pary:
        drzewo.jako(DecisionTreeClassifier).wymagaj(
            hasattr(drzewo.wartosc, "tree_"), "Drzewo po wywołaniu fit.", "Brakuje wywołania fit."
        )
        rozmiar = pozycje.jako(np.ndarray).wartosc.size
        pozycje.wymagaj(
            rozmiar == len(X),
            f"Tyle pozycji, ile wierszy ma X: {len(X)}.",
            f"Rozmiar próby wynosi {rozmiar}, a ma być równy liczbie wierszy X.",
        )
        numery = pozycje.jako(np.ndarray, len(X)).wartosc
        poprawne = numery.dtype.kind in "iu" and numery.min() >= 0 and numery.max() < len(X)
        trop = (
            "To etykiety indeksu, a nie pozycje wierszy."
            if not poprawne and pd.Index(numery).isin(X.index).all()
            else ""
        )
        pozycje.wymagaj(poprawne, f"Liczby całkowite od 0 do {len(X) - 1}.", trop)
    return pary


def krotnosci(pary, n):
    """Ile razy każde drzewo wylosowało każdy wiersz."""
    return np.array([np.bincount(pozycje.wartosc.astype(int), minlength=n) for _, pozycje in pary])


def zespol_o_glosach(X, glosy, proby):
    return [(drzewo_o_glosach(X, wiersz), np.array(proba)) for wiersz, proba in zip(glosy, proby, strict=True)]


def test_zespol_powstaje_bez_gotowych_klas(bagging, X, y):
    zakazane = ["BaggingClassifier", "RandomForestClassifier", "BaseBagging", "BaseForest"]
    nie_uzywa(bagging, (X, y, 1, np.random.default_rng(0)), *zakazane)


def test_drzewa_sa_nieprzyciete_i_maja_ziarno_42(bagging, X, y):
    for drzewo, _ in zespol(bagging, X, y, 3, ziarno=0):
        sprawdz_ustawienia(drzewo, drzewo.wartosc.get_params(), DecisionTreeClassifier(random_state=42))


def test_kazde_drzewo_uczy_sie_na_swoich_pozycjach(bagging, X, y):
    pary = zespol(bagging, X, y, 4, ziarno=1)
    pary[0][0].wymagaj(
        pary[0][0].wartosc is not pary[1][0].wartosc,
        "Osobne drzewa.",
        "Lista zawiera wciąż to samo drzewo. Twórz je wewnątrz pętli.",
    )
    for drzewo, pozycje in pary:
        wezly, proba = drzewo.wartosc.tree_, X.iloc[pozycje.wartosc].to_numpy()
        zasada = "Drzewo wytrenowane na X.iloc[pozycje] i y.iloc[pozycje], z powtórzeniami."
        drzewo.wymagaj(wezly.n_features == X.shape[1], zasada, "Drzewo ma widzieć wszystkie kolumny.")
        droga = drogi(drzewo.wartosc, proba)
        drzewo.wymagaj(
            np.allclose(droga.sum(axis=0), wezly.weighted_n_node_samples),
            zasada,
            "Drzewo uczyło się na innych wierszach niż te ze zwróconych pozycji.",
        )
        jedynki = y.iloc[pozycje.wartosc].to_numpy() @ droga / droga.sum(axis=0)
        te_same = np.allclose(jedynki, wezly.value[:, 0, -1] / wezly.value[:, 0].sum(axis=1))
        drzewo.wymagaj(te_same, zasada, "Etykiety nie pasują do wylosowanych wierszy.")


def test_proba_pomija_okolo_37_procent_wierszy(bagging, X, y):
    pary = zespol(bagging, X, y, 6, ziarno=2)
    pominiete = pary[0][1].czesc("średni udział pominiętych wierszy", np.mean(krotnosci(pary, len(X)) == 0))
    pominiete.wymagaj(pominiete.wartosc, "Około 0.37.", "Losujesz bez zwracania.")
    pominiete.rowna_sie(0.37, "W przybliżeniu: tyle pomija losowanie ze zwracaniem.", tolerancja=0.05)


def test_kazdy_wiersz_ma_w_kazdej_probie_te_sama_szanse(bagging):
    X, y = dane([0] * 32 + [1] * 8, a=range(40))
    pary = zespol(bagging, X, y, 20, ziarno=3)
    tablica = krotnosci(pary, 40)
    razem = pary[0][1].czesc("ile razy wylosowano kolejne wiersze", list(tablica.sum(axis=0)))
    rozne = razem.czesc("liczba różnych prób", len(np.unique(tablica, axis=0)))
    rozne.wymagaj(
        rozne.wartosc > 15,
        "Własna próba dla każdego z 20 drzew.",
        "Drzewa dostają tę samą próbę. Losuj z rng od nowa dla każdego.",
    )
    nigdy = razem.czesc("pozycje, których nie ma w żadnej próbie", np.flatnonzero(~tablica.any(axis=0)).tolist())
    nigdy.wymagaj(
        not nigdy.wartosc,
        "Każdy wiersz około 20 razy.",
        f"Pozycje {nigdy.wartosc} nigdy nie są losowane. Zakres losowania ma objąć wszystkie, od 0 do 39.",
    )
    razem.wymagaj(np.var(razem.wartosc) < 60, "Każdy wiersz około 20 razy.", "Szanse wierszy nie są równe.")
    razem.wymagaj(
        np.ptp(tablica @ y.to_numpy()) > 0,
        "Różny skład klas w próbach.",
        "Kod losuje osobno w każdej klasie, a ma ze wszystkich wierszy naraz.",
    )


def test_skrajne_wiersze_maja_te_sama_szanse_co_srodkowe(bagging):
    pary = zespol(bagging, *dane([0, 1, 0, 1], a=range(4)), 100, ziarno=6)
    udzial = pary[0][1].czesc("udział pierwszego i ostatniego wiersza", krotnosci(pary, 4)[:, [0, 3]].sum() / 400)
    tropy = {"Zaokrąglanie losowych ułamków daje końcom zakresu tylko połowę szansy.": 1 / 3}
    udzial.rowna_sie(0.5, "W przybliżeniu: to dwa wiersze z czterech.", tropy, 0.1)


def test_o_probach_decyduje_tylko_rng(bagging, X, y):
    pierwsze, te_same, inne = (zespol(bagging, X, y, 2, ziarno) for ziarno in (4, 4, 5))
    powtarzalne = np.array_equal(krotnosci(pierwsze, len(X)), krotnosci(te_same, len(X)))
    te_same[0][1].wymagaj(
        powtarzalne,
        "Te same próby dla takiego samego rng.",
        "Próby zależą od losowości spoza rng, takiej jak np.random.",
    )
    rozne = all(np.any(krotnosci(pierwsze, len(X)) != krotnosci(inne, len(X)), axis=1))
    inne[0][1].wymagaj(rozne, "Inne próby dla innego rng.", "Próba nie zależy od otrzymanego rng. Losuj każdą z niego.")


def test_kazdy_pacjent_dostaje_klase_wiekszosci(glosuj):
    wynik = glosuj(np.array([[1, 0, 0, 1], [1, 0, 1, 1], [0, 0, 0, 1]])).jako(np.ndarray)
    wynik.rowna_sie([1, 0, 0, 1], "Kolumna to głosy oddane w sprawie jednego pacjenta.")
    wynik = glosuj(np.array([[1, 0], [1, 1], [1, 0]])).jako(np.ndarray)
    wynik.rowna_sie([1, 0], "Głosy każdego pacjenta liczy się osobno.")


def test_remis_daje_jedynke(glosuj):
    wynik = glosuj(np.array([[0, 1, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]])).jako(np.ndarray)
    wynik.rowna_sie([1, 1, 0, 0], "U dwóch pierwszych pacjentów jest remis.")


@pytest.mark.parametrize(("glosy", "klasy"), [([[0, 1, 0]], [0, 1, 0]), ([[1], [0], [0], [1], [0]], [0])])
@przypadek("drzewo albo pacjent jest tylko jeden")
def test_drzewo_albo_pacjent_moze_byc_tylko_jeden(glosuj, glosy, klasy):
    glosuj(np.array(glosy)).jako(np.ndarray).rowna_sie(klasy, "Jedna klasa na pacjenta, czyli na kolumnę.")


def test_licza_sie_tylko_drzewa_ktore_nie_widzialy_wiersza(wynik_oob):
    X, y = dane([0, 1, 1], a=[1, 2, 3])
    drzewa = zespol_o_glosach(X, [[1, 1, 1], [0, 0, 1], [0, 1, 1]], [[1, 2, 2], [0, 0, 2], [0, 1, 1]])
    wynik_oob(drzewa, X, y).rowna_sie(1 / 3, "Każdy wiersz pominęło jedno drzewo; głosy to 1, 0, 1.")


@przypadek("któryś wiersz nie dostaje żadnego głosu; trzeba go pominąć")
def test_wiersze_bez_glosu_sie_nie_licza(wynik_oob):
    X, y = dane([0, 1, 0, 1, 1], a=[1, 2, 3, 4, 5])
    wynik = wynik_oob(zespol_o_glosach(X, [[0, 0, 0, 1, 1]], [[4, 2, 4, 3, 4]]), X, y)
    wynik.rowna_sie(0.5, "Głos dostały tylko dwa pierwsze wiersze, a trafny był jeden.")


def test_remis_poza_proba_daje_jedynke(wynik_oob):
    X, y = dane([1, 0, 1], a=[1, 2, 3])
    wynik = wynik_oob(zespol_o_glosach(X, [[0, 0, 1], [1, 0, 1]], [[1, 2, 2], [1, 1, 2]]), X, y)
    wynik.rowna_sie(1, "Głosy dostał tylko pierwszy wiersz: 0 i 1. Remis oznacza 1, czyli trafienie.")


@przypadek("wiersze się powtarzają albo zawierają zera")
def test_kazdy_wiersz_z_glosem_sie_liczy(wynik_oob):
    X, y = dane([1, 1, 0, 0, 0, 1], a=[4, 0, 2, 2, 2, 3], b=[1] * 6)
    wynik = wynik_oob(zespol_o_glosach(X, [[1] * 6], [[0] * 6]), X, y)
    wynik.rowna_sie(2 / 5, "Głos na 1 dostało pięć ostatnich wierszy, a trafny był w dwóch.")


def test_wiekszy_zespol(wynik_oob):
    X, y = dane([int(wiersz % 3 == 0) for wiersz in range(17)], a=range(17))
    glosy = [[int((wiersz * wiersz + drzewo) % 5 < 2) for wiersz in range(17)] for drzewo in range(4)]
    proby = [[(wiersz * wiersz * (drzewo + 1) + drzewo) % 17 for wiersz in range(17)] for drzewo in range(4)]
    wynik_oob(zespol_o_glosach(X, glosy, proby), X, y).rowna_sie(
        6 / 15, "Głos dostało 15 wierszy, a trafnych głosowań było 6."
    )


def test_glosem_jest_predict(wynik_oob):
    X, y = dane([0, 0, 1], a=[1, 2, 3])
    wynik = wynik_oob(zespol_o_glosach(X, [[0, 0, 1], [1, 0, 1], [0, 0, 1]], [[1, 2, 2]] * 3), X, y)
    wynik.rowna_sie(1, "Głosy dostał tylko pierwszy wiersz: 0, 1, 0. Wygrywa 0, czyli trafienie.")
