import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import ZAOKRAGLENIE, pasuje, przypadek, raz, zapis
from kata.checks.modele import nie_uzywa
from kata.checks.przyklady import dane, tabela

DRZEWA_SKLEARN = ["DecisionTreeClassifier", "DecisionTreeRegressor", "BaseDecisionTree"]
LUZ = 2 * ZAOKRAGLENIE  # funkcja gini z zadania 1 może zaokrąglać
MARGINES = "Kod dzieli wiersze, choć zysk nie przekracza marginesu 1e-12 z opisu."
Z_ZYSKIEM = {
    "przyklad": dane([0, 0, 1, 1], a=[1, 2, 4, 8]),
    "druga-cecha": dane([0, 0, 1, 0, 0], b=[1, 2, 3, 4, 5], a=[2, -3, 9, 1, 2]),
    "pierwszy-prog": dane([1, 0, 0, 0], a=[-7, 3, 2, 1], b=[1, 1, 2, 2]),
    "prog-zero": dane([0, 1], stala=[5, 5], a=[-1, 1]),
    "powtorzenia": dane([0, 0, 1, 1, 1], a=[1, 2, 2, 2, 3]),
    "wiele-progow": dane([0, 1, 0, 0, 1, 1, 0, 1, 1], a=range(9)),
    "ta-sama-wiekszosc": dane([0, 0, 1, 0, 0], a=range(5)),
    "bliskie-wartosci": dane([0, 1], a=[0.00012341, 0.00012372]),
    "zera": dane([1, 1, 0, 0], a=[0, 0, 4, 6], b=[3, 1, 2, 4]),
    "maly-zysk": dane([0] * 16 + [1] * 30 + [0] * 15 + [1], a=[1] * 31 + [2] * 31),
}
BEZ_ZYSKU = {
    "jedna-klasa": dane([1, 1, 1], a=[1, 2, 3]),
    "stala-cecha": dane([0, 1, 1], a=[5, 5, 5]),
    "jeden-wiersz": dane([1], a=[5]),
    "xor": dane([0, 1, 1, 0], a=[0, 0, 1, 1], b=[0, 1, 0, 1]),
    "rowne-udzialy": dane([0, 0, 0, 1, 1] * 7, a=np.repeat(range(7), 5)),  # tu zysk 0 wychodzi jako około 1e-16
}
SZCZEGOLNE = {
    "pierwszy-prog": "najlepszy jest pierwszy próg, a wartości nie są posortowane",
    "prog-zero": "najlepszy próg wynosi 0, a pierwsza cecha jest stała",
    "powtorzenia": "wartości cechy się powtarzają; próg leży tylko między różnymi",
    "bliskie-wartosci": "wartości cechy różnią się bardzo mało",
    "zera": "niektóre wiersze zawierają zera",
    "maly-zysk": "zysk jest bardzo mały; wystarczy, że przekracza 1e-12",
}
PRZYKLADY = [
    pytest.param(zbior, id=nazwa, marks=[przypadek(SZCZEGOLNE[nazwa])] if nazwa in SZCZEGOLNE else [])
    for nazwa, zbior in Z_ZYSKIEM.items()
]


@raz
def zysk_pnia(X, y):
    """Największy możliwy zysk, według scikit-learn. Rangi chronią bliskie wartości przed zlaniem się we float32."""
    if len(set(y)) == 1:
        return 0.0
    rangi = np.array([np.unique(kolumna, return_inverse=True)[1] for kolumna in X.to_numpy().T], np.float32).T
    pien = DecisionTreeClassifier(max_depth=1).fit(rangi, y.to_numpy(), check_input=False)
    return pien.tree_.compute_feature_importances(normalize=False).sum()


def sprawdz_podzial(cecha, prog, X, y):
    """Każdy z równie dobrych podziałów jest poprawny. Zwraca maskę lewej strony."""
    cecha.wymagaj(isinstance(cecha.wartosc, str) and cecha.wartosc in X, f"Nazwa jednej z kolumn: {list(X)}.")
    wartosci = np.unique(X[cecha.wartosc])
    srodki = np.convolve(wartosci, [0.5, 0.5])[1:-1]
    zaokraglony = any(prog.liczba() in srodki.round(miejsca) for miejsca in range(2, 7))
    prog.wymagaj(
        any(np.isclose(prog.liczba(), srodki, rtol=2e-7, atol=1e-12)),
        f"Środek między sąsiednimi, różnymi wartościami cechy {cecha.wartosc} w tym węźle: {zapis(list(srodki))}.",
        "Próg jest zaokrąglony." if zaokraglony else "",
        rada="Czy uśredniasz sąsiednie wartości, posortowane i bez powtórzeń?",
    )
    na_lewo = X[cecha.wartosc] <= prog.liczba()
    zysk, najlepszy = zysk_pnia(na_lewo.to_frame(), y), zysk_pnia(X, y)
    prog.wymagaj(
        zysk >= najlepszy - LUZ,
        f"Podział o zysku {najlepszy:.4f}. Warunek {cecha.wartosc} <= {prog.liczba():g} daje tylko {zysk:.4f}.",
        rada="Czy sprawdzasz wszystkie cechy i progi, a strony ważysz liczbą wierszy?",
    )
    return na_lewo


def sprawdz_wezel(wezel, X, y, zostalo, droga="drzewo"):
    klucze = wezel.jako(dict).wartosc.keys() & {"klasa", "cecha", "prog", "lewe", "prawe"}
    lisc, wezel = klucze == {"klasa"}, wezel.czesc(droga, wezel.wartosc)
    wezel.ma_nazwy(*(["cecha", "prog", "lewe", "prawe"] if len(wezel.wartosc) > 1 and not lisc else ["klasa"]))
    wezel.wymagaj(lisc or "klasa" not in klucze, "Albo liść, albo węzeł.", "Węzeł ma także klucz klasa, jak liść.")
    zysk = 0 if zostalo == 0 else zysk_pnia(X, y)
    if zostalo == 0:
        wezel.wymagaj(lisc, "Liść, bo to już głębokość max_depth.")
    elif zysk <= 1e-12:
        wezel.wymagaj(lisc, "Liść, bo żaden podział nie zyskuje więcej niż błąd zaokrągleń.", MARGINES)
    elif zysk > LUZ:
        wezel.wymagaj(not lisc, "Węzeł: głębokość na to pozwala (korzeń ma głębokość 0) i jest podział z zyskiem.")
    czesc = {klucz: wezel.czesc(f"{droga}[{klucz!r}]", wezel.wartosc[klucz]) for klucz in klucze}
    if lisc:
        zasada = f"Klasa większości, a przy remisie 0. Zer w tym liściu: {sum(y == 0)}, jedynek: {sum(y == 1)}."
        czesc["klasa"].rowna_sie(y.mode().min(), zasada)
        return
    na_lewo = sprawdz_podzial(czesc["cecha"], czesc["prog"], X, y)
    lewa, prawa = ({"klasa": y.to_numpy()[maska].mean() > 0.5} for maska in (na_lewo, ~na_lewo))
    zamienione = lewa != prawa and pasuje([czesc["prawe"].wartosc, czesc["lewe"].wartosc], [lewa, prawa])
    wezel.wymagaj(not zamienione, "Na lewo idą wiersze, w których cecha <= prog.", "Strony są zamienione.")
    for strona, maska in (("lewe", na_lewo), ("prawe", ~na_lewo)):
        sprawdz_wezel(czesc[strona], X[maska], y[maska], zostalo and zostalo - 1, f"{droga}[{strona!r}]")


@pytest.fixture(scope="module")
def malo(X, y):
    return X.iloc[:40, [1, 5, 7]], y.iloc[:40]


def test_podzial_powstaje_bez_drzew_scikit_learn(najlepszy_podzial):
    nie_uzywa(najlepszy_podzial, dane([0, 0, 1], a=[1, 2, 3]), *DRZEWA_SKLEARN)


@pytest.mark.parametrize("zbior", PRZYKLADY)
def test_wynik_to_podzial_o_najwiekszym_zysku(najlepszy_podzial, zbior):
    wynik = najlepszy_podzial(*zbior)
    wynik.wymagaj(
        wynik.wartosc is not None,
        f"Podział o zysku {zysk_pnia(*zbior):.4f}.",
        rada="Czy sprawdzasz wszystkie cechy i progi, także próg równy zeru?",
    )
    cecha, prog, zysk = wynik.elementy("cecha", "próg", "zysk")
    sprawdz_podzial(cecha, prog, *zbior)
    zasada = "Nieczystość korzenia minus nieczystości stron, każda ważona swoim udziałem w liczbie wierszy."
    zysk.rowna_sie(zysk_pnia(*zbior), zasada, tolerancja=LUZ)


@pytest.mark.parametrize("nazwa", BEZ_ZYSKU)
def test_bez_zysku_wynikiem_jest_none(najlepszy_podzial, nazwa):
    wynik = najlepszy_podzial(*BEZ_ZYSKU[nazwa])
    jest_podzialem = isinstance(wynik.wartosc, tuple) and all(czesc is not None for czesc in wynik.wartosc)
    trop = MARGINES if jest_podzialem else "Gdy nie ma podziału z zyskiem, wynikiem ma być samo None."
    wynik.wymagaj(wynik.wartosc is None, "None, bo żaden podział nie zyskuje więcej niż błąd zaokrągleń.", trop)


def test_reczny_zysk_rowna_sie_zyskowi_pnia(najlepszy_podzial, malo):
    test_wynik_to_podzial_o_najwiekszym_zysku(najlepszy_podzial, malo)


def test_drzewo_powstaje_bez_drzew_scikit_learn(zbuduj_drzewo):
    nie_uzywa(zbuduj_drzewo, (*dane([0, 0, 1], a=[1, 2, 3]), 2), *DRZEWA_SKLEARN)


@pytest.mark.parametrize("zbior", PRZYKLADY)
def test_korzen_dzieli_przy_kazdym_zysku(zbuduj_drzewo, zbior):
    sprawdz_wezel(zbuduj_drzewo(*zbior, 1), *zbior, 1)


@pytest.mark.parametrize("max_depth", [0, 2, None])
def test_lisc_stoi_na_glebokosci_max_depth(zbuduj_drzewo, max_depth):
    X, y = dane([0, 0, 0, 1, 1, 0, 1, 1, 0], a=[1, 2, 3, 4, 5, 6, 7, 8, 9])
    sprawdz_wezel(zbuduj_drzewo(X, y, max_depth), X, y, max_depth)


@pytest.mark.parametrize("nazwa", BEZ_ZYSKU)
def test_bez_zysku_powstaje_lisc_z_klasa_wiekszosci(zbuduj_drzewo, nazwa):
    sprawdz_wezel(zbuduj_drzewo(*BEZ_ZYSKU[nazwa], 3), *BEZ_ZYSKU[nazwa], 3)


@pytest.mark.parametrize("etykiety", [[1, 0], [0, 1]])
@przypadek("w liściu jest remis; klasą ma być wtedy 0")
def test_remis_w_lisciu_daje_zero(zbuduj_drzewo, etykiety):
    X, y = dane(etykiety, a=[1, 2])
    sprawdz_wezel(zbuduj_drzewo(X, y, 0), X, y, 0)


@przypadek("max_depth to None, a drzewo jest bardzo głębokie")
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
    wynik.rowna_sie([1, 0, 0, 1, 1], "Wiersze z a <= 3.5 idą do lewego liścia.")


@przypadek("wartość jest równa progowi albo bardzo mu bliska")
def test_wartosc_rowna_progowi_idzie_na_lewo(przewiduj):
    wynik = przewiduj(wezel("a", 0, 1, 0), tabela(a=[0, 0.00001])).jako(np.ndarray)
    wynik.rowna_sie([1, 0], "Na lewo idzie a <= 0.")
    wynik = przewiduj(wezel("a", 500, 1, 0), tabela(a=[500, 500.001])).jako(np.ndarray)
    wynik.rowna_sie([1, 0], "Na lewo idzie a <= 500.", {"Wartość tuż nad progiem uznajesz za równą progowi.": [1, 1]})


@przypadek("drzewo ma kilka poziomów, a X kilka kolumn")
def test_wiersz_schodzi_az_do_liscia_wedlug_nazw_kolumn(przewiduj):
    drzewo = wezel("a", 5, wezel("b", 1.5, 1, 0), wezel("a", 7, 1, wezel("b", 0.5, 0, 1)))
    X = pd.DataFrame({"c": 0, "b": [1, 2, 0, 0, 1], "a": [1, 1, 6, 8, 8]}, index=[50, 20, 40, 10, 30])
    przewiduj(drzewo, X).jako(np.ndarray).rowna_sie([1, 0, 1, 0, 1], "Każdy wiersz trafia tu do innego liścia.")


@przypadek("wiersze się powtarzają")
def test_powtorzony_wiersz_tez_dostaje_klase(przewiduj):
    wynik = przewiduj(wezel("a", 3.5, 0, 1), tabela(a=[9, 1, 9])).jako(np.ndarray)
    wynik.rowna_sie([1, 0, 1], "Po jednej klasie na każdy wiersz X.")


@przypadek("drzewo jest bardzo głębokie")
def test_droga_moze_byc_dluga(przewiduj):
    drzewo = 1
    for prog in range(24):
        drzewo = wezel("a", prog, drzewo, 0)
    przewiduj(drzewo, tabela(a=[-1, 0.5])).jako(np.ndarray).rowna_sie([1, 0], "Oba wiersze mijają 24 węzły.")


@pytest.mark.parametrize("klasa", [0, 1])
@przypadek("drzewo jest samym liściem; każdy wiersz dostaje wtedy jego klasę")
def test_drzewo_moze_byc_samym_lisciem(przewiduj, klasa):
    wynik = przewiduj({"klasa": klasa}, tabela(a=[1, 2, 3])).jako(np.ndarray)
    tropy = {"Dla samego liścia zwracasz jedną klasę, a nie po jednej na wiersz.": [klasa]}
    wynik.rowna_sie([klasa] * 3, "Każdy wiersz dostaje klasę liścia.", tropy)
