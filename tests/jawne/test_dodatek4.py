import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from kata.checks import DOKLADNIE, pasuje, przypadek
from kata.checks.modele import dokladnosc, nie_uzywa, podglad
from kata.checks.przyklady import dane
from kata.drzewa.przyklady import drzewo_o_korzeniu


def sprawdz_sciezke(wynik, warunki, zasada, tropy=None):
    for warunek in wynik.jako(list).wartosc:
        _, znak, _ = wynik.czesc("warunek", warunek).elementy("cecha", "znak", "próg")
        jest_znakiem = any(pasuje(znak.wartosc, dobry) for dobry in ("<=", ">"))
        znak.wymagaj(jest_znakiem, '"<=" albo ">".', 'Drugim elementem warunku jest coś innego niż znak "<=" albo ">".')
    wynik.rowna_sie(warunki, zasada, tropy, DOKLADNIE)


@pytest.fixture(scope="module")
def drzewo():
    """wiek <= 45: klasa 0. Wyżej decyduje bmi <= 27.5."""
    X, y = dane([0, 0, 0, 0, 1, 1], bmi=[25, 30, 30, 25, 30, 30], wiek=[40, 40, 40, 50, 50, 50])
    return DecisionTreeClassifier(random_state=42).fit(X, y)


def test_warunki_ida_od_korzenia_do_liscia(sciezka_decyzji, drzewo):
    warunki = [("wiek", ">", 45.0), ("bmi", "<=", 27.5)]
    tropy = {
        "Kolejność jest odwrócona.": warunki[::-1],
        "W warunku ma być nazwa cechy, a nie jej numer.": [(1, ">", 45.0), (0, "<=", 27.5)],
        "Ścieżka zawiera także liść, a on nie ma warunku.": [*warunki, ("bmi", ">", -2.0)],
        'Znak to zawsze "<=", także gdy pacjent idzie w prawo.': [("wiek", "<=", 45.0), warunki[1]],
        "W warunku ma być próg z drzewa, a nie wartość pacjenta.": [("wiek", ">", 60), ("bmi", "<=", 22)],
    }
    wynik = sciezka_decyzji(drzewo, pd.Series({"bmi": 22.0, "wiek": 60.0}))
    sprawdz_sciezke(wynik, warunki, "Jeden warunek na podział; liść nie ma warunku.", tropy)


def test_wartosc_rowna_progowi_idzie_na_lewo(sciezka_decyzji, drzewo):
    tropy = {"Użyj <= zamiast <.": [("wiek", ">", 45.0), ("bmi", ">", 27.5)]}
    wynik = sciezka_decyzji(drzewo, pd.Series({"bmi": 35.0, "wiek": 45.0}))
    sprawdz_sciezke(wynik, [("wiek", "<=", 45.0)], "Wiek równy progowi spełnia warunek <=.", tropy)


@pytest.mark.parametrize("prog", [0.123456789, -2.0])
def test_prog_jest_dowolny_a_drzewo_moze_nie_znac_nazw(sciezka_decyzji, prog):
    drzewo = drzewo_o_korzeniu(1, 2, prog)
    warunki = [("a", ">", drzewo.tree_.threshold[0]), ("b", ">", 4.5)]
    tropy = (
        {"Liść poznasz po braku dzieci, a nie po progu: ten może być ujemny, nawet równy -2.": []} if prog < 0 else {}
    )
    wynik = sciezka_decyzji(drzewo, pd.Series({"b": 7.0, "a": 3.0}))
    sprawdz_sciezke(wynik, warunki, "Nazwy pochodzą z indeksu pacjenta, a progi z drzewa.", tropy)


@przypadek("ta sama cecha powtarza się na ścieżce")
def test_ta_sama_cecha_moze_sie_powtarzac(sciezka_decyzji):
    drzewo = DecisionTreeClassifier().fit(*dane([0, 0, 0, 1, 1, 0], a=[1, 2, 3, 4, 5, 6]))
    wynik = sciezka_decyzji(drzewo, pd.Series({"a": 9}))
    tropy = {"Z kilku warunków na tę samą cechę zostaje tylko ostatni.": [("a", ">", 5.5)]}
    tropy["Z kilku warunków na tę samą cechę zostaje tylko pierwszy."] = [("a", ">", 3.5)]
    sprawdz_sciezke(wynik, [("a", ">", 3.5), ("a", ">", 5.5)], "Każdy podział daje osobny warunek.", tropy)


@przypadek("lewe dziecko nie jest następnym węzłem albo liść nie jest czysty")
def test_drzewo_moze_byc_przyciete(sciezka_decyzji):
    drzewo = DecisionTreeClassifier(max_leaf_nodes=4).fit(*dane([0, 1, 1, 0, 0, 0, 1, 1, 1], a=[1, *range(1, 9)]))
    warunki = [("a", "<=", 5.5), ("a", "<=", 2.5), ("a", "<=", 1.5)]
    zasada = "Drogę wyznaczają children_left i children_right. Liść nie musi być czysty."
    sprawdz_sciezke(sciezka_decyzji(drzewo, pd.Series({"a": 1})), warunki, zasada)


@przypadek("drzewo jest samym liściem; wynikiem jest wtedy pusta lista")
def test_sam_lisc_nie_ma_warunkow(sciezka_decyzji):
    lisc = DecisionTreeClassifier().fit(*dane([1, 1], a=[1, 2], b=[3, 4]))
    sprawdz_sciezke(sciezka_decyzji(lisc, pd.Series({"a": 1, "b": 3})), [], "To drzewo nie ma żadnego podziału.")


class Regula(ClassifierMixin, BaseEstimator):
    """Gotowy model, któremu wystarcza pierwsza kolumna."""

    classes_ = np.array([0, 1])

    def predict(self, X):
        return (np.asarray(X)[:, 0] >= 20).astype(int)

    def score(self, X, y, sample_weight=None):
        """To samo co w scikit-learn, tylko szybciej."""
        zwykle = sample_weight is None and np.shape(y) == (len(X),)
        return dokladnosc(self, X, y) if zwykle else super().score(X, y, sample_weight)


@pytest.fixture(scope="module")
def zadanie():
    """X, y, grupy, n_repeats. W każdej kolumnie reszta z dzielenia przez 100 to numer wiersza."""
    X, y = dane([1] * 3 + [0] * 17 + [1] * 23, b=range(43), a=range(100, 143), c=range(200, 243))
    return (
        X.rename(index=lambda i: 10 * i),
        y.rename(lambda i: 10 * i),
        {"jedna": ["b"], "dwie": ["a", "b"], "zbedna": ["c"]},
        3,
    )


def obserwuj(waznosc_grup, X, y, grupy, n_repeats, ziarno=0):
    """Wynik funkcji oraz, dla każdej grupy, różne przetasowane tabele, które zobaczył model."""
    pytania = [X.to_numpy()]
    with podglad(Regula, "predict", lambda _, X: pytania.append(np.array(X, dtype=float))):
        wynik = waznosc_grup(Regula(), X, y, grupy, np.random.default_rng(ziarno), n_repeats)
    for tablica in pytania:
        czesc = wynik.czesc("kształt tabeli podanej modelowi", tablica.shape)
        czesc.wymagaj(tablica.shape[1:] == X.shape[1:], "Model dostaje zawsze wszystkie kolumny X.")
    wiersze = np.vstack(pytania)
    wynik.wymagaj(len(wiersze) % len(X) == 0, "Model oceniany zawsze na wszystkich wierszach X.")
    widziane = {nazwa: [] for nazwa in grupy}
    for tablica in np.unique(wiersze.reshape(-1, *X.shape), axis=0):
        braki = "Model dostaje tabelę z NaN. Pandas wstawia je tam, gdzie przy przypisaniu nie pasuje indeks."
        wynik.czesc("tabela podana modelowi", tablica).wymagaj(not np.isnan(tablica).any(), "Tabela bez braków.", braki)
        wiersz = wynik.czesc("pierwszy wiersz podany modelowi", tablica[0])
        wiersz.wymagaj(
            all(tablica[0] // 100 == X.iloc[0] // 100),
            "Każda wartość zostaje w swojej kolumnie.",
            "Kod przenosi wartości między kolumnami, a ma przestawiać wiersze.",
        )
        numery = pd.DataFrame(tablica % 100, columns=X.columns)
        ruszone = [kolumna for kolumna in X if list(numery[kolumna]) != list(range(len(X)))]
        if ruszone:
            czesc = wynik.czesc("kolumny przetasowane naraz", ruszone)
            nazwa = next((nazwa for nazwa in grupy if set(grupy[nazwa]) == set(ruszone)), None)
            czesc.wymagaj(nazwa, "Wszystkie kolumny jednej grupy i żadna inna.")
            razem = np.ptp(numery[ruszone].to_numpy(), axis=1).max() == 0
            czesc.wymagaj(razem, "Jedna permutacja dla całej grupy.")
            kazdy_raz = sorted(numery[ruszone[0]]) == list(range(len(X)))
            czesc.wymagaj(kazdy_raz, "Permutacja: każdy wiersz dokładnie raz.")
            sasiednie = np.mean(np.diff(numery[ruszone[0]]) == 1)
            czesc.wymagaj(sasiednie < 0.3, "Losowa kolejność wszystkich wierszy.", "Przesunięcie to nie tasowanie.")
            widziane[nazwa].append(tablica)
    return wynik, widziane


def test_waznosc_powstaje_bez_gotowej_funkcji(waznosc_grup, zadanie):
    X, y, grupy, _ = zadanie
    nie_uzywa(
        waznosc_grup,
        (DecisionTreeClassifier().fit(X, y), X, y, grupy, np.random.default_rng(0), 1),
        "permutation_importance",
    )


def test_kazde_powtorzenie_tasuje_grupe_nowa_permutacja(waznosc_grup, zadanie):
    wynik, widziane = obserwuj(waznosc_grup, *zadanie)
    for nazwa, tablice in widziane.items():
        czesc = wynik.czesc(f"liczba różnych przetasowań grupy {nazwa}", len(tablice))
        czesc.rowna_sie(zadanie[3], "Tyle, ile wynosi n_repeats.")


@pytest.mark.parametrize("odwrocone", [False, True])
def test_waznosc_to_sredni_spadek_dokladnosci_takze_ujemny(waznosc_grup, zadanie, odwrocone):
    X, y, grupy, n_repeats = zadanie
    y = 1 - y if odwrocone else y
    wynik, widziane = obserwuj(waznosc_grup, X, y, grupy, n_repeats)
    wynik.wymagaj(all(widziane.values()), "Każda grupa przetasowana co najmniej raz.")
    po = pd.Series({nazwa: np.mean([Regula().score(tablica, y) for tablica in widziane[nazwa]]) for nazwa in grupy})
    tropy = {
        "To dokładność po tasowaniu, a nie jej spadek.": dict(po),
        "Odejmujesz od jedynki, a nie od dokładności modelu na X.": dict(1 - po),
        "Spadek jest podzielony przez liczbę kolumn grupy.": dict(
            (Regula().score(X, y) - po) / pd.Series(grupy).map(len)
        ),
        "Spadki są zsumowane, a mają być uśrednione.": dict(n_repeats * (Regula().score(X, y) - po)),
    }
    zasada = "Dokładność na X minus średnia dokładność z Twoich przetasowań."
    wynik.wedlug_indeksu().rowna_sie(dict(Regula().score(X, y) - po), zasada, tropy)


@przypadek("wiersze się powtarzają")
def test_model_dostaje_takze_powtorzone_wiersze(waznosc_grup):
    X, y = dane([0, 0, 0, 0, 0, 1, 1], a=[1, 1, 1, 1, 1, 30, 30])
    rozmiary = []
    with podglad(Regula, "predict", lambda _, X: rozmiary.append(len(X))):
        wynik = waznosc_grup(Regula(), X, y, {"jedna": ["a"]}, np.random.default_rng(0), 1)
    wynik.czesc("liczby wierszy podanych modelowi", rozmiary).wymagaj(
        sum(rozmiary) % len(X) == 0, "Model oceniany zawsze na wszystkich wierszach X."
    )


def test_o_permutacjach_decyduje_tylko_rng(waznosc_grup, zadanie):
    (wynik, pierwsze), (_, te_same), (_, inne) = (obserwuj(waznosc_grup, *zadanie, ziarno) for ziarno in (1, 1, 2))
    for nazwa in pierwsze:
        powtarzalne = np.array_equal(pierwsze[nazwa], te_same[nazwa])
        wynik.wymagaj(
            powtarzalne,
            "Te same permutacje dla takiego samego rng.",
            "Permutacje zależą od losowości spoza rng, takiej jak np.random.",
        )
        rozne = not np.array_equal(pierwsze[nazwa], inne[nazwa])
        wynik.wymagaj(
            rozne, "Inne permutacje dla innego rng.", "Permutacje nie zależą od otrzymanego rng. Losuj je z niego."
        )


def test_cecha_i_jej_kopia_sa_wazniejsze_razem_niz_osobno(waznosc_grup, z_szumem):
    """Model liniowy dzieli wagę po równo między obie kolumny; mały las potrafi oprzeć się tylko na jednej."""
    X = z_szumem[0].iloc[:150]
    X = pd.DataFrame({"cecha": X["szum_ciagly"], "inna": X["szum_binarny"], "kopia": X["szum_ciagly"]})
    y = (X["cecha"] > 0).astype(int)
    model = LogisticRegression(random_state=42).fit(X, y)
    grupy = {"cecha": ["cecha"], "kopia": ["kopia"], "obie": ["cecha", "kopia"]}
    wynik = waznosc_grup(model, X, y, grupy, np.random.default_rng(0), 3).wedlug_indeksu()
    cecha, kopia, obie = (wynik.klucz(nazwa).liczba() for nazwa in grupy)
    wynik.wymagaj(obie > max(cecha, kopia), "Największa ważność grupy obie: osobno jedna kolumna zastępuje drugą.")
