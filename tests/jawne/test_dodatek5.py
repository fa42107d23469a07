import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from kata.checks import DOKLADNIE, przypadek, raz
from kata.checks.modele import Walidacja, sprawdz_ustawienia, trenuje_tylko, wytrenowany
from kata.checks.przyklady import dane, pomieszaj
from kata.drzewa.modele import przewidywania
from kata.drzewa.przyklady import drzewo_o_glosach, drzewo_o_lisciach

DRZEWO = DecisionTreeClassifier(random_state=42)
GRUPY = ("oba", "tylko_drzewo", "tylko_las", "zaden")


def o_limicie(limit):
    return DecisionTreeClassifier(max_leaf_nodes=limit, random_state=42)


@pytest.fixture(scope="module")
def limity():
    return [7, 2, 500, 3]


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, limity):
    return Walidacja(DRZEWO, X, y, cv, [{"max_leaf_nodes": limit} for limit in limity])


@pytest.fixture(scope="module")
def las(X, y):
    """Las ma cztery drzewa, więc ich głosy czasem dzielą się po równo."""
    return wytrenowany(RandomForestClassifier(4, random_state=0), X.iloc[:80], y.iloc[:80])


def test_drzewa_maja_ziarno_42_i_podane_limity(cena_prostoty, X, y, cv, limity):
    trenuje_tylko(cena_prostoty, (X, y, cv, limity), DRZEWO, max_leaf_nodes=limity)


def test_wiersze_sa_w_podanej_kolejnosci(cena_prostoty, X, y, cv, limity):
    wynik = cena_prostoty(X, y, cv, limity).jako(pd.DataFrame).ma_nazwy("max_leaf_nodes", "srednia_cv", "przeoczeni")
    wynik.ustawienia("max_leaf_nodes").rowna_sie(list(limity), "Jeden wiersz na limit, w podanej kolejności.")


def test_srednia_pochodzi_z_podanych_foldow(cena_prostoty, X, y, cv, limity, wzorzec):
    wzorzec.sprawdz_srednie(cena_prostoty(X, y, cv, limity))


@raz
def odlozone_odpowiedzi(X, y, cv, limity):
    return np.array([cross_val_predict(o_limicie(limit), X.to_numpy(), y.to_numpy(), cv=cv) for limit in limity])


def test_przeoczeni_to_chorzy_uznani_za_zdrowych(cena_prostoty, X, y, cv, limity, wzorzec):
    wynik = cena_prostoty(X, y, cv, limity).kolumna("przeoczeni")
    chorzy, odpowiedzi = y.to_numpy() == 1, odlozone_odpowiedzi(X, y, cv, limity)
    pominieci, alarmy = chorzy & (odpowiedzi == 0), (~chorzy & (odpowiedzi == 1)).sum(axis=1)
    w_foldach = np.array([pominieci[:, odlozone].sum(axis=1) for _, odlozone in cv.split(X, y)])
    razem = w_foldach.sum(axis=0)
    tropy = {
        "To fałszywe alarmy, czyli zdrowi uznani za chorych, a liczą się chorzy uznani za zdrowych.": alarmy,
        "To wszystkie pomyłki, a liczą się tylko chorzy uznani za zdrowych.": razem + alarmy,
        "To chorzy, których drzewo wykryło, a nie ci, których przeoczyło.": chorzy.sum() - razem,
        "To wszyscy uznani za zdrowych, także ci naprawdę zdrowi.": (odpowiedzi == 0).sum(axis=1),
        "To przeoczeni z ostatniego foldu, a potrzebna jest suma ze wszystkich.": w_foldach[-1],
        "To średnia z foldów, a potrzebna jest suma.": w_foldach.mean(axis=0),
        "To udział przeoczonych wśród chorych, a potrzebna jest ich liczba.": razem / chorzy.sum(),
        "To udział przeoczonych wśród wszystkich, a potrzebna jest ich liczba.": razem / len(y),
        "Licznik rośnie z wiersza na wiersz. Zeruj go dla każdego limitu.": razem.cumsum(),
        "To przeoczeni wśród wierszy, na których drzewo się uczyło, a nie wśród odłożonych.": lambda: [
            (chorzy & (drzewo.predict(X.to_numpy()) == 0)).sum() for drzewo in wzorzec.modele
        ],
    }
    for foldy in (5, cv.get_n_splits()):
        tropy[f"To wynik na własnych foldach (cv={foldy}). Także przeoczonych licz na foldach z argumentu cv."] = (
            lambda foldy=foldy: (chorzy & (odlozone_odpowiedzi(X, y, foldy, limity) == 0)).sum(axis=1)
        )
    wynik.rowna_sie(list(razem), "Wiersze odłożone z etykietą 1 i przewidywaniem 0, ze wszystkich foldów.", tropy)


@przypadek("wszyscy są zdrowi")
def test_bez_chorych_nie_ma_przeoczonych(cena_prostoty, cv):
    wynik = cena_prostoty(*dane([0] * 12, a=range(12)), cv, [2])
    wynik.kolumna("przeoczeni").rowna_sie([0], "Nie ma kogo przeoczyć.")


def test_kolejne_wywolanie_zaczyna_od_pustej_tabeli(cena_prostoty, X, y, cv, limity):
    cena_prostoty(X, y, cv, limity)
    cena_prostoty(X, y, cv, [4]).ustawienia("max_leaf_nodes").rowna_sie([4], "Tylko wiersze z tego wywołania.")


def sprawdz_grupy(wynik, liczby, zasada):
    wynik.jako(dict).ma_nazwy(*GRUPY)
    for grupa, liczba in zip(GRUPY, liczby, strict=True):
        wynik.klucz(grupa).rowna_sie(liczba, zasada)


def zapytaj(kto_ma_racje, prawda, drzewo, las):
    X, y = dane(prawda, a=range(len(prawda)))
    return kto_ma_racje(drzewo_o_glosach(X, drzewo), drzewo_o_glosach(X, las), X, y)


def test_kazdy_wiersz_trafia_do_jednej_grupy(kto_ma_racje):
    prawda = [0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 1]
    drzewo = [0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0]
    las = [0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0]
    zasada = f"Drzewo przewiduje {drzewo}, a las {las}."
    sprawdz_grupy(zapytaj(kto_ma_racje, prawda, drzewo, las), [5, 2, 3, 1], zasada)


@przypadek("któraś grupa jest pusta; jej klucz ma wtedy wartość 0")
@pytest.mark.parametrize(("glosy", "liczby"), [([0, 1, 1], [3, 0, 0, 0]), ([1, 0, 0], [0, 3, 0, 0])])
def test_pusta_grupa_tez_ma_klucz(kto_ma_racje, glosy, liczby):
    zasada = f"Drzewo nie myli się nigdy, a las przewiduje {glosy}."
    sprawdz_grupy(zapytaj(kto_ma_racje, [0, 1, 1], [0, 1, 1], glosy), liczby, zasada)


def test_grupy_dla_prawdziwego_drzewa_i_lasu(kto_ma_racje, X, y, las):
    drzewo = wytrenowany(o_limicie(3), X.iloc[80:], y.iloc[80:])
    liczby = confusion_matrix(drzewo.predict(X) != y, las.predict(X) != y, labels=[False, True]).ravel()
    sprawdz_grupy(kto_ma_racje(drzewo, las, X, y), liczby, "Odpowiedzi obu modeli podaje predict.")


@pytest.fixture(scope="module")
def tabele(X):
    """X oraz X_nowe. W obu część wierszy się powtarza."""
    los = np.random.default_rng(0)
    return pomieszaj(X.iloc[np.r_[70:160, 70:90]], los), pomieszaj(X.iloc[np.r_[150 : len(X), 160:190]], los)


def zastepca(drzewo_zastepcze, las, X, X_nowe, limit):
    """Drzewo i wierność, o ile mają postać z opisu."""
    drzewo, wiernosc = drzewo_zastepcze(las, X, X_nowe, limit).elementy("drzewo", "wierność")
    model = drzewo.jako(DecisionTreeClassifier).wartosc
    drzewo.wymagaj(hasattr(model, "tree_"), "Drzewo po wywołaniu fit.", "Brakuje wywołania fit.")
    sprawdz_ustawienia(drzewo, model.get_params(), o_limicie(limit))
    drzewo.wymagaj(model.n_features_in_ == X.shape[1], "Drzewo wytrenowane na wszystkich kolumnach X.")
    drzewo.wymagaj(model.n_outputs_ == 1, "Drzewo, które przewiduje jedną klasę dla wiersza.")
    return drzewo, wiernosc


@pytest.mark.parametrize("ktory", range(3))
def test_drzewo_uczy_sie_na_X_odpowiedzi_lasu(drzewo_zastepcze, las, tabele, limity, ktory):
    (X, X_nowe), limit = tabele, limity[ktory]
    drzewo, _ = zastepca(drzewo_zastepcze, las, X, X_nowe, limit)
    wezly, wzor = drzewo.wartosc.tree_, wytrenowany(o_limicie(limit), X, las.predict(X))
    wiersze = drzewo.czesc("liczba wierszy w korzeniu", wezly.n_node_samples[0])
    trop = f"Drzewo ma się uczyć na całym X i tylko na nim. X ma {len(X)} wierszy, a X_nowe {len(X_nowe)}."
    wiersze.wymagaj(wiersze.wartosc == len(X), str(len(X)), trop)
    zasada = "Tak wygląda drzewo wytrenowane na X i na klasach, które przewiduje dla niego las."
    remis_za_chora = wytrenowany(o_limicie(limit), X, las.predict_proba(X)[:, 1] >= 0.5)
    tropy = {"Przy remisie głosów bierzesz klasę 1, a las.predict podaje wtedy 0.": remis_za_chora.tree_.impurity}
    drzewo.czesc("nieczystości węzłów", wezly.impurity).rowna_sie(wzor.tree_.impurity, zasada, tropy)
    drzewo.czesc("progi", wezly.threshold).rowna_sie(wzor.tree_.threshold, zasada)
    drzewo.czesc("przewidywania dla X", przewidywania(drzewo.wartosc, X)).rowna_sie(wzor.predict(X), zasada)


@pytest.mark.parametrize("ktory", range(3))
def test_wiernosc_to_zgodnosc_z_lasem_na_nowych_wierszach(drzewo_zastepcze, las, tabele, limity, ktory):
    (X, X_nowe), limit = tabele, limity[ktory]
    drzewo, wiernosc = zastepca(drzewo_zastepcze, las, X, X_nowe, limit)
    stare, nowe = (przewidywania(drzewo.wartosc, wiersze) == las.predict(wiersze) for wiersze in tabele)
    tropy = {
        "Wierność jest zmierzona na X, czyli na wierszach, na których drzewo się uczyło.": stare.mean(),
        "Wierność jest zmierzona na obu tabelach, a ma być tylko na X_nowe.": np.r_[stare, nowe].mean(),
        "To liczba zgodnych wierszy, a potrzebny jest ich ułamek.": nowe.sum(),
        "To wynik w procentach, a potrzebny jest ułamek.": 100 * nowe.mean(),
        "Liczbę zgodnych wierszy dzielisz przez długość X, a nie X_nowe.": nowe.sum() / len(X),
    }
    wiernosc.rowna_sie(nowe.mean(), f"Drzewo zgadza się z lasem w {nowe.sum()} z {len(nowe)} wierszy X_nowe.", tropy)


def sprawdz_prog(wynik, prog, zasada):
    wynik.wymagaj(wynik.wartosc is not None or prog is None, f"{prog}\n{zasada}")
    wynik.rowna_sie(prog, zasada, tolerancja=DOKLADNIE)


def pacjent(**cechy):
    return pd.Series(cechy, dtype=float)


NA_PRZEMIAN = {"chorzy": [0, 10, 0, 10], "a": [10, 30, 50, 70], "b": [1, 1, 1, 1]}


@pytest.mark.parametrize(("wartosc", "prog"), [(34, 40), (26, 20), (3, 20), (95, 60)])
def test_wygrywa_najblizszy_prog_w_gore_albo_w_dol(najblizsza_zmiana, wartosc, prog):
    wynik = najblizsza_zmiana(drzewo_o_lisciach(**NA_PRZEMIAN), pacjent(a=wartosc, b=1), "a")
    sprawdz_prog(wynik, prog, "Klasa zmienia się na progach 20, 40 i 60.")


@pytest.mark.parametrize(("wartosc", "prog"), [(38, 20), (43, 60)])
def test_prog_ktory_nie_zmienia_klasy_sie_nie_liczy(najblizsza_zmiana, wartosc, prog):
    wynik = najblizsza_zmiana(drzewo_o_lisciach([0, 10, 7, 0], a=[10, 30, 50, 70]), pacjent(a=wartosc), "a")
    sprawdz_prog(wynik, prog, "Klasa zmienia się na progach 20 i 60. Po obu stronach progu 40 jest klasa 1.")


@pytest.mark.parametrize(("chorzy", "wartosc", "prog"), [([0, 4, 6], 5, 40), ([4, 6, 10], 55, 20)])
def test_prog_nie_musi_lezec_na_drodze_pacjenta(najblizsza_zmiana, chorzy, wartosc, prog):
    wynik = najblizsza_zmiana(drzewo_o_lisciach(chorzy, a=[10, 30, 50]), pacjent(a=wartosc), "a")
    sprawdz_prog(wynik, prog, f"Pacjent mija tylko próg {60 - prog}, ale klasa zmienia się dopiero na progu {prog}.")


@pytest.mark.parametrize(("b", "wartosc", "prog"), [(0, 55, 20), (8, 25, 60), (4, 55, 20)])
def test_pozostale_cechy_zostaja_takie_jak_u_pacjenta(najblizsza_zmiana, b, wartosc, prog):
    drzewo = drzewo_o_lisciach([0, 10, 10, 10, 0, 0, 0, 10], b=[0] * 4 + [8] * 4, a=[10, 30, 50, 70] * 2)
    wynik = najblizsza_zmiana(drzewo, pacjent(b=b, a=wartosc), "a")
    sprawdz_prog(wynik, prog, "Dla b <= 4 klasa zmienia się na progu a = 20, a dla większych b na progu a = 60.")


@przypadek("dwa progi są równie blisko; wygrywa wtedy mniejszy")
@pytest.mark.parametrize(("chorzy", "wartosc"), [([0, 10, 0, 10], 30), ([0, 10, 0, 10], 50), ([3, 10, 0, 0], 30)])
def test_z_rownie_bliskich_progow_wygrywa_mniejszy(najblizsza_zmiana, chorzy, wartosc):
    wynik = najblizsza_zmiana(drzewo_o_lisciach(chorzy, a=[10, 30, 50, 70]), pacjent(a=wartosc), "a")
    sprawdz_prog(wynik, wartosc - 10, f"Klasa zmienia się na progach {wartosc - 10} i {wartosc + 10}.")


@przypadek("wartość pacjenta jest równa progowi")
def test_pacjent_moze_stac_na_progu(najblizsza_zmiana):
    wynik = najblizsza_zmiana(drzewo_o_lisciach(**NA_PRZEMIAN), pacjent(a=40, b=1), "a")
    sprawdz_prog(wynik, 40, "Klasa zmienia się na progu 40, czyli w odległości 0.")


@przypadek("żaden próg nie zmienia klasy; wynikiem jest wtedy None")
@pytest.mark.parametrize(("chorzy", "cecha"), [([0, 3], "a"), ([0, 10], "b"), ([10, 10], "a")])
def test_bez_zmiany_klasy_wynikiem_jest_none(najblizsza_zmiana, chorzy, cecha):
    wynik = najblizsza_zmiana(drzewo_o_lisciach(chorzy, b=[1, 1], a=[10, 30]), pacjent(b=1, a=12), cecha)
    sprawdz_prog(wynik, None, f"Dla każdej wartości cechy {cecha} drzewo przewiduje tę samą klasę.")


@przypadek("w liściu jest remis; predict podaje wtedy klasę 0")
def test_klase_liscia_wyznacza_predict(najblizsza_zmiana):
    wynik = najblizsza_zmiana(drzewo_o_lisciach([0, 5, 10], a=[10, 30, 50]), pacjent(a=5), "a")
    sprawdz_prog(wynik, 40, "Między progami 20 i 40 połowa osób jest chora, a predict podaje klasę 0.")


@przypadek("próg jest zerem albo liczbą ujemną")
@pytest.mark.parametrize("prog", [0, -2])
def test_prog_moze_byc_zerem_albo_liczba_ujemna(najblizsza_zmiana, prog):
    drzewo = drzewo_o_lisciach([0, 10, 0], a=[prog - 1, prog + 1, 9])
    sprawdz_prog(najblizsza_zmiana(drzewo, pacjent(a=prog + 0.5), "a"), prog, "Drugi próg leży dalej.")


@przypadek("drzewo było trenowane na tablicy bez nazw")
def test_drzewo_moze_nie_znac_nazw(najblizsza_zmiana):
    drzewo = DecisionTreeClassifier().fit([[1, 10], [1, 30]], [0, 1])
    sprawdz_prog(najblizsza_zmiana(drzewo, pacjent(b=1, a=12), "a"), 20, "Cecha a to druga kolumna.")


@przypadek("pacjent ma same liczby całkowite, a progi są ułamkami")
def test_cechy_pacjenta_moga_byc_calkowite(najblizsza_zmiana):
    drzewo = drzewo_o_lisciach([0, 10, 0], a=[1.125, 1.375, 1.625])
    sprawdz_prog(najblizsza_zmiana(drzewo, pd.Series({"a": 1}), "a"), 1.25, "Progi to 1.25 i 1.5.")


@przypadek("progi leżą blisko siebie albo float32 nie odróżnia ich od sąsiednich liczb")
@pytest.mark.parametrize("wartosci", [(0.00101, 0.00103, 0.00105), (30000, 30001, 30002), (0.1, 0.2, 0.7)])
def test_prog_jest_dokladny_w_kazdej_skali(najblizsza_zmiana, wartosci):
    drzewo = drzewo_o_lisciach([0, 10, 0], a=wartosci)
    progi = sorted(drzewo.tree_.threshold[drzewo.tree_.feature == 0])
    for wartosc, prog in zip(wartosci[::2], progi, strict=True):
        sprawdz_prog(najblizsza_zmiana(drzewo, pacjent(a=wartosc), "a"), prog, "Klasę zmieniają oba progi drzewa.")
