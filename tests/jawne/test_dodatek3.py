import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from kata.checks import ZAOKRAGLENIE, pasuje, przypadek
from kata.checks.modele import nie_uzywa, sprawdz_ustawienia
from kata.checks.przyklady import dane
from kata.drzewa.modele import drogi, przewidywania


def model(boosting, X, y, n_drzew, *ustawienia):
    """`start` i lista drzew, o ile mają postać z opisu."""
    start, lista = boosting(X, y, n_drzew, *ustawienia).elementy("start", "drzewa")
    drzewa = [lista.czesc(f"drzewa[{i}]", drzewo) for i, drzewo in enumerate(lista.jako(list, n_drzew).wartosc)]
    for drzewo in drzewa:
        drzewo.jako(DecisionTreeRegressor).wymagaj(
            hasattr(drzewo.wartosc, "tree_"), "Drzewo po wywołaniu fit.", "Brakuje wywołania fit."
        )
        drzewo.wymagaj(drzewo.wartosc.n_features_in_ == X.shape[1], "Drzewo wytrenowane na wszystkich kolumnach X.")
        drzewo.wymagaj(drzewo.wartosc.n_outputs_ == 1, "Drzewo, które przewiduje jedną liczbę dla wiersza.")
    return start, drzewa


def sprawdz_reszty(drzewa, X, y, tempo):
    """Wartość każdego węzła to średnia z tego, czego drzewo się w nim uczyło."""
    X, y = X.to_numpy(), y.to_numpy()
    reszty, ostatnie, suma = y - y.mean(), 0, 0
    for numer, drzewo in enumerate(drzewa, 1):
        wezly = drzewo.wartosc.tree_
        droga = drogi(drzewo.wartosc, X)
        drzewo.wymagaj(
            np.array_equal(droga.sum(axis=0), wezly.n_node_samples),
            "Drzewo wytrenowane na całym X.",
            "Drzewo uczy się na innych wierszach niż całe X.",
        )
        drzewo.wymagaj(
            np.ptp(wezly.weighted_n_node_samples / wezly.n_node_samples) < 1e-9,
            "Drzewo, dla którego każdy wiersz waży tyle samo.",
            "Drzewo uczy się z wagami wierszy (sample_weight), a ma poprawiać błędy samymi resztami.",
        )
        srednie = droga.T / droga.sum(axis=0)[:, None]
        pomylki = {
            "Pierwsze drzewo uczy się etykiet, a nie reszt: od y trzeba odjąć start.": y,
            "Reszty się nie zmieniają. Po każdym drzewie popraw przewidywania.": y - y.mean(),
            "Przewidywania drzew trzeba pomnożyć przez tempo.": y - y.mean() - suma,
            "Liczy się u Ciebie tylko ostatnie drzewo, a poprawki mają się sumować.": y - y.mean() - tempo * ostatnie,
            "Reszty mają odwrócony znak: to y minus przewidywanie.": -reszty,
            "Drzewo uczy się wartości bezwzględnych reszt, bez ich znaku.": abs(reszty),
            "Tempo ma mnożyć przewidywania drzewa, a nie reszty, których ono się uczy.": tempo * reszty,
            "Poprawki drzew są odejmowane od przewidywań, a mają być dodawane.": y - y.mean() + tempo * suma,
            "Reszty liczysz od klasy 0 albo 1, a trzeba od przewidywanej liczby.": y - (y - reszty >= 0.5),
            "Nie obcinaj przewidywań do przedziału od 0 do 1.": y - np.clip(y - reszty, 0, 1),
        }
        zasada = "Drzewo uczy się reszt: y - (start + tempo × suma przewidywań wcześniejszych drzew)."
        tropy = {trop: srednie @ cel for trop, cel in pomylki.items()}
        wartosci = drzewo.czesc(f"średnie w węzłach drzewa numer {numer}", wezly.value.ravel().round(9))
        wartosci.rowna_sie((srednie @ reszty).round(9), zasada, tropy)
        ostatnie = przewidywania(drzewo.wartosc, X)
        reszty, suma = reszty - tempo * ostatnie, suma + ostatnie


@pytest.fixture(scope="module")
def ustawienia():
    """n_drzew, tempo, max_depth"""
    return 4, 0.3, 2


def test_model_powstaje_bez_gotowej_klasy(boosting, X, y):
    nie_uzywa(boosting, (X, y, 1, 0.5), "GradientBoostingRegressor", "BaseGradientBoosting")


def test_start_to_srednia_etykiet(boosting):
    start, _ = model(boosting, *dane([0, 1, 0], a=[1, 2, 3]), 1, 0.5)
    start.rowna_sie(1 / 3, "To średnia z y.")


def test_drzewa_maja_podana_glebokosc_i_ziarno_42(boosting, X, y, ustawienia):
    _, drzewa = model(boosting, X, y, *ustawienia)
    drzewa[0].wymagaj(
        drzewa[0].wartosc is not drzewa[1].wartosc,
        "Osobne drzewa.",
        "Lista zawiera wciąż to samo drzewo. Twórz je wewnątrz pętli.",
    )
    wzorzec = DecisionTreeRegressor(max_depth=ustawienia[2], random_state=42)
    for drzewo in drzewa:
        sprawdz_ustawienia(drzewo, drzewo.wartosc.get_params(), wzorzec)


def test_kazde_drzewo_uczy_sie_reszt_poprzednich(boosting, X, y, ustawienia):
    start, drzewa = model(boosting, X, y, *ustawienia)
    start.rowna_sie(y.mean(), "To średnia z y.")
    sprawdz_reszty(drzewa, X, y, tempo=ustawienia[1])


@przypadek("reszty spadają do zera; drzew ma być i wtedy n_drzew")
def test_drzew_jest_n_drzew_nawet_gdy_reszty_sa_zerowe(boosting):
    X, y = dane([0, 1], a=[1, 2])
    sprawdz_reszty(model(boosting, X, y, 3, 1.0)[1], X, y, tempo=1)


@pytest.mark.parametrize("etykiety", [[0, 0, 0, 1], [1, 1, 1, 0]])
def test_przewidywan_nie_obcinamy(boosting, etykiety):
    X, y = dane(etykiety, a=[0, 0, 1, 1], b=[0, 1, 0, 1])  # po dwóch pniach pierwszy wiersz ma -0.25 albo 1.25
    sprawdz_reszty(model(boosting, X, y, 3, 1.0, 1)[1], X, y, tempo=1)


def test_dla_pni_model_rowna_sie_gradient_boosting_regressor(boosting, z_szumem):
    X, y = z_szumem
    start, drzewa = model(boosting, X, y, 5, 0.5, 1)
    wzorzec = GradientBoostingRegressor(n_estimators=5, learning_rate=0.5, max_depth=1, random_state=42).fit(X, y)
    suma = start.liczba() + 0.5 * sum(przewidywania(drzewo.wartosc, X) for drzewo in drzewa)
    zgodne = pasuje(suma, wzorzec.predict(X), 2 * ZAOKRAGLENIE)
    start.czesc("przewidywania", suma).wymagaj(zgodne, "Takie same jak w GradientBoostingRegressor.")


def test_blad_liczymy_po_kazdym_drzewie(krzywa_bledu):
    X, y = dane([0, 1], a=[1, 2])
    drzewa = [DecisionTreeRegressor().fit(X, reszty) for reszty in ([-0.5, 0.5], [-0.25, 0.25])]
    wynik = krzywa_bledu(0.5, drzewa, 0.5, X, y).jako(np.ndarray)
    wynik.rowna_sie([0.0625, 0.015625], "Model przewiduje najpierw 0.25 i 0.75, a potem 0.125 i 0.875.")


def test_blad_dotyczy_nieobcietych_przewidywan_od_podanego_startu(krzywa_bledu):
    X, y = dane([0, 1], a=[1, 2])
    wynik = krzywa_bledu(0.75, [DecisionTreeRegressor().fit(X, [-1, 1])], 1.0, X, y).jako(np.ndarray)
    wynik.rowna_sie([0.3125], "Model przewiduje -0.25 i 1.75.")


def test_blad_moze_rosnac(krzywa_bledu):
    X, y = dane([0, 1], a=[1, 2])
    drzewa = [DecisionTreeRegressor().fit(X, [reszta, -reszta]) for reszta in (-0.25, 0.5, -0.25)]
    wynik = krzywa_bledu(0.5, drzewa, 1.0, X, y).jako(np.ndarray)
    wynik.rowna_sie([0.0625, 0.5625, 0.25], "Drugie drzewo pogarsza model, a krzywa ma to pokazać.")


@przypadek("wiersze się powtarzają albo zawierają zera")
def test_blad_obejmuje_kazdy_wiersz(krzywa_bledu):
    X, y = dane([0, 0, 0, 1], a=[0, 0, 0, 2], b=[1, 1, 1, 1])
    wynik = krzywa_bledu(0.5, [DecisionTreeRegressor().fit(X, [0, 0, 0, 0.5])], 1.0, X, y).jako(np.ndarray)
    wynik.rowna_sie([0.1875], "Trzy wiersze z czterech mają błąd 0.5.")


def test_wiersze_nie_musza_byc_uczace(krzywa_bledu, X, y, ustawienia):
    n_drzew, tempo, glebokosc = ustawienia
    wzorzec = GradientBoostingRegressor(n_estimators=n_drzew, learning_rate=tempo, max_depth=glebokosc, random_state=42)
    wzorzec.fit(X.iloc[::2], y.iloc[::2])
    X_nowe, y_nowe = X.iloc[1::2], y.iloc[1::2]
    bledy = [((y_nowe - etap) ** 2).mean() for etap in wzorzec.staged_predict(X_nowe)]
    wynik = krzywa_bledu(y.iloc[::2].mean(), list(wzorzec.estimators_[:, 0]), tempo, X_nowe, y_nowe)
    wynik.jako(np.ndarray).rowna_sie(bledy, "Takie błędy ma na tych wierszach GradientBoostingRegressor z tych drzew.")
