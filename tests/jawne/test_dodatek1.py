import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import ROUNDING, is_number
from kata.drzewa.modele import nie_uzywa
from kata.drzewa.przyklady import dane, tabela

DRZEWA_SKLEARN = ["DecisionTreeClassifier", "DecisionTreeRegressor", "BaseDecisionTree"]
LUZ = 2 * ROUNDING  # funkcja gini z zadania 1 może zaokrąglać
BEZ_ZYSKU = {
    "jedna-klasa": dane([1, 1, 1], a=[1, 2, 3]),
    "stala-cecha": dane([0, 1, 1], a=[5, 5, 5]),
    "jeden-wiersz": dane([1], a=[5]),
    "xor": dane([0, 1, 1, 0], a=[0, 0, 1, 1], b=[0, 1, 0, 1]),
    "rowne-udzialy": dane([0, 0, 1] * 5, a=[1] * 3 + [2] * 3 + [3] * 9),
}


def zysk_pnia(X, y):
    """Największy możliwy zysk, według scikit-learn. Rangi chronią bliskie wartości przed zlaniem się we float32."""
    pien = DecisionTreeClassifier(max_depth=1).fit(X.rank().to_numpy(), y.to_numpy())
    return pien.tree_.compute_feature_importances(normalize=False).sum()


def sprawdz_podzial(cecha, prog, X, y):
    """Każdy z równie dobrych podziałów jest poprawny. Zwraca maskę lewej strony."""
    cecha.wymagaj(isinstance(cecha.wartosc, str) and cecha.wartosc in X, f"Nazwa jednej z kolumn: {list(X)}.")
    wartosci = np.unique(X[cecha.wartosc])
    srodki = np.convolve(wartosci, [0.5, 0.5])[1:-1]
    prog.wymagaj(
        is_number(prog.wartosc) and any(np.isclose(float(prog.wartosc), srodki, rtol=2e-7, atol=1e-12)),
        f"Niezaokrąglony środek między dwiema sąsiednimi, różnymi wartościami cechy {cecha.wartosc} w tym węźle.",
    )
    na_lewo = X[cecha.wartosc] <= prog.wartosc
    zysk, najlepszy = zysk_pnia(na_lewo.to_frame(), y), zysk_pnia(X, y)
    prog.wymagaj(
        zysk >= najlepszy - LUZ,
        f"Podział o zysku {najlepszy:.4f}. Warunek {cecha.wartosc} <= {float(prog.wartosc):g} daje tylko {zysk:.4f}.",
        "Sprawdź wszystkie cechy i wszystkie progi, a strony waż liczbą wierszy.",
    )
    return na_lewo


def sprawdz_wezel(wezel, X, y, zostalo, droga="drzewo"):
    klucze = wezel.jako(dict).wartosc.keys() & {"klasa", "cecha", "prog", "lewe", "prawe"}
    lisc, wezel = klucze == {"klasa"}, wezel.czesc(droga, wezel.wartosc)
    wezel.wymagaj(lisc or klucze == {"cecha", "prog", "lewe", "prawe"}, "Albo klasa, albo cecha, prog, lewe i prawe.")
    if zostalo == 0 or zysk_pnia(X, y) <= 1e-12:
        wezel.wymagaj(
            lisc, "Liść, bo " + ("to już głębokość max_depth." if zostalo == 0 else "żaden podział nie zyskuje.")
        )
    elif zysk_pnia(X, y) > LUZ:
        wezel.wymagaj(not lisc, "Węzeł: głębokość na to pozwala (korzeń ma głębokość 0) i jest podział z zyskiem.")
    czesc = {klucz: wezel.czesc(f"{droga}[{klucz!r}]", wezel.wartosc[klucz]) for klucz in klucze}
    if lisc:
        zasada = f"Klasa większości, a przy remisie 0. Zer w tym liściu: {sum(y == 0)}, jedynek: {sum(y == 1)}."
        czesc["klasa"].rowna_sie(y.mode().min(), zasada)
        return
    na_lewo = sprawdz_podzial(czesc["cecha"], czesc["prog"], X, y)
    for strona, maska in (("lewe", na_lewo), ("prawe", ~na_lewo)):
        sprawdz_wezel(czesc[strona], X[maska], y[maska], zostalo and zostalo - 1, f"{droga}[{strona!r}]")


@pytest.fixture(scope="module")
def malo(X, y):
    return X.iloc[:40, [1, 5, 7]], y.iloc[:40]


def test_podzial_powstaje_bez_drzew_scikit_learn(najlepszy_podzial):
    nie_uzywa(najlepszy_podzial, dane([0, 0, 1], a=[1, 2, 3]), *DRZEWA_SKLEARN)


@pytest.mark.parametrize(
    "zbior",
    [
        dane([0, 0, 1, 1], a=[1, 2, 4, 8]),
        dane([0, 0, 1, 0, 0], b=[1, 2, 3, 4, 5], a=[2, -3, 9, 1, 2]),
        dane([1, 0, 0, 0], a=[-7, 3, 2, 1], b=[1, 1, 2, 2]),
        dane([0, 0, 1, 1, 1], a=[1, 2, 2, 2, 3]),
        dane([0, 1, 0, 0, 1, 1, 0, 1, 1], a=range(9)),
        dane([0, 1], a=[0.0001234561, 0.0001234567]),
        dane([0] * 16 + [1] * 30 + [0] * 15 + [1], a=[1] * 31 + [2] * 31),
    ],
)
def test_wynik_to_podzial_o_najwiekszym_zysku(najlepszy_podzial, zbior):
    wynik = najlepszy_podzial(*zbior)
    wynik.wymagaj(
        wynik.wartosc is not None, f"Podział o zysku {zysk_pnia(*zbior):.4f}.", "None tylko przy braku zysku."
    )
    cecha, prog, zysk = wynik.elementy("cecha", "próg", "zysk")
    sprawdz_podzial(cecha, prog, *zbior)
    zysk.rowna_sie(zysk_pnia(*zbior), "Nieczystość korzenia minus ważona nieczystość stron.", tolerancja=LUZ)


@pytest.mark.parametrize("przypadek", BEZ_ZYSKU)
def test_bez_zysku_wynikiem_jest_none(najlepszy_podzial, przypadek):
    wynik = najlepszy_podzial(*BEZ_ZYSKU[przypadek])
    wynik.wymagaj(wynik.wartosc is None, "None, bo żaden podział nie daje zysku większego niż 1e-12.")


def test_reczny_zysk_rowna_sie_zyskowi_pnia(najlepszy_podzial, malo):
    test_wynik_to_podzial_o_najwiekszym_zysku(najlepszy_podzial, malo)


def test_drzewo_powstaje_bez_drzew_scikit_learn(zbuduj_drzewo):
    nie_uzywa(zbuduj_drzewo, (*dane([0, 0, 1], a=[1, 2, 3]), 2), *DRZEWA_SKLEARN)


@pytest.mark.parametrize("max_depth", [1, 0, 2, None])
def test_lisc_stoi_na_glebokosci_max_depth(zbuduj_drzewo, max_depth):
    X, y = dane([0, 0, 0, 1, 1, 0, 1, 1, 0], a=[1, 2, 3, 4, 5, 6, 7, 8, 9])
    sprawdz_wezel(zbuduj_drzewo(X, y, max_depth), X, y, max_depth)


@pytest.mark.parametrize("przypadek", BEZ_ZYSKU)
def test_bez_zysku_powstaje_lisc_z_klasa_wiekszosci(zbuduj_drzewo, przypadek):
    sprawdz_wezel(zbuduj_drzewo(*BEZ_ZYSKU[przypadek], 3), *BEZ_ZYSKU[przypadek], 3)


@pytest.mark.parametrize("etykiety", [[1, 0], [0, 1]])
def test_remis_w_lisciu_daje_zero(zbuduj_drzewo, etykiety):
    X, y = dane(etykiety, a=[1, 2])
    sprawdz_wezel(zbuduj_drzewo(X, y, 0), X, y, 0)


def test_none_oznacza_brak_ograniczenia(zbuduj_drzewo):
    X, y = dane([0, 1] * 12, a=range(24))
    sprawdz_wezel(zbuduj_drzewo(X, y, None), X, y, None)


def test_kazdy_wezel_najlepiej_dzieli_swoje_wiersze(zbuduj_drzewo, malo):
    sprawdz_wezel(zbuduj_drzewo(*malo, 3), *malo, 3)


def wezel(cecha, prog, lewe, prawe):
    lewe, prawe = (galaz if isinstance(galaz, dict) else {"klasa": galaz} for galaz in (lewe, prawe))
    return {"cecha": cecha, "prog": prog, "lewe": lewe, "prawe": prawe}


def test_klasy_sa_w_kolejnosci_wierszy(przewiduj):
    wynik = przewiduj(wezel("a", 3.5, 0, 1), tabela(a=[9, 1, 2, 8, 7])).jako(np.ndarray)
    tropy = {"Strony są zamienione.": [0, 1, 1, 0, 0], "Kolejność wynika z indeksu, a nie z wierszy.": [0, 0, 1, 1, 1]}
    wynik.rowna_sie([1, 0, 0, 1, 1], "Wiersze z a <= 3.5 idą do lewego liścia.", tropy)


def test_wartosc_rowna_progowi_idzie_na_lewo(przewiduj):
    wynik = przewiduj(wezel("a", 0, 1, 0), tabela(a=[0, 0.25])).jako(np.ndarray)
    wynik.rowna_sie([1, 0], "Na lewo idzie a <= 0.", {"Użyj <= zamiast <.": [0, 0]})


def test_wiersz_schodzi_az_do_liscia_wedlug_nazw_kolumn(przewiduj):
    drzewo = wezel("a", 5, wezel("b", 1.5, 1, 0), wezel("a", 7, 1, wezel("b", 0.5, 0, 1)))
    X = pd.DataFrame({"c": 0, "b": [1, 2, 0, 0, 1], "a": [1, 1, 6, 8, 8]}, index=[50, 20, 40, 10, 30])
    przewiduj(drzewo, X).jako(np.ndarray).rowna_sie([1, 0, 1, 0, 1], "Każdy wiersz trafia tu do innego liścia.")


@pytest.mark.parametrize("klasa", [0, 1])
def test_drzewo_moze_byc_samym_lisciem(przewiduj, klasa):
    wynik = przewiduj({"klasa": klasa}, tabela(a=[1, 2, 3])).jako(np.ndarray)
    wynik.rowna_sie([klasa] * 3, "Każdy wiersz dostaje klasę liścia.")
