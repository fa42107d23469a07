import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.checks import przypadek
from kata.checks.modele import NierowneFoldy, Walidacja, trenuje_tylko
from kata.checks.przyklady import tabela
from kata.drzewa.przyklady import las_o_korzeniach


def wyniki(max_features, srednia_cv):
    return tabela(max_features=max_features, srednia_cv=srednia_cv, odchylenie_cv=[0.01] * len(srednia_cv))


@pytest.fixture(scope="module")
def warianty():
    return ["sqrt", None, 2, 1]


@pytest.fixture(scope="module")
def las():
    return RandomForestClassifier(n_estimators=2, random_state=42)


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, warianty, las):
    return Walidacja(las, X, y, cv, [{"max_features": wariant} for wariant in warianty])


def test_lasy_maja_ziarno_42_i_podana_liczbe_drzew(ocen_max_features, X, y, cv, warianty, las):
    trenuje_tylko(ocen_max_features, (X, y, cv, warianty, las.n_estimators), las, dowolne=["max_features"])


def test_tabela_ma_kolumny_z_opisu(ocen_max_features, X, y, cv, warianty, las):
    wynik = ocen_max_features(X, y, cv, warianty, las.n_estimators).jako(pd.DataFrame)
    wynik.ma_nazwy("max_features", "srednia_cv", "odchylenie_cv")


def test_wiersze_sa_w_podanej_kolejnosci(ocen_max_features, X, y, cv, warianty, las):
    tropy = {"To wartości domyślne. Użyj argumentu warianty.": [1, 2, "sqrt", 4, 6, None]}
    kolumna = ocen_max_features(X, y, cv, warianty, las.n_estimators).ustawienia("max_features")
    kolumna.rowna_sie(warianty, "Jeden wiersz na wariant, w podanej kolejności.", tropy)


def test_srednia_pochodzi_z_podanych_foldow(ocen_max_features, X, y, cv, warianty, las, wzorzec):
    wzorzec.sprawdz_srednie(ocen_max_features(X, y, cv, warianty, las.n_estimators))


def test_odchylenie_pochodzi_z_podanych_foldow(ocen_max_features, X, y, cv, warianty, las, wzorzec):
    wzorzec.sprawdz_odchylenia(ocen_max_features(X, y, cv, warianty, las.n_estimators))


@przypadek("cech nie jest osiem; przekaż wariant lasowi bez zamiany na liczbę")
def test_wariant_trafia_do_lasu_przy_kazdej_liczbie_cech(ocen_max_features, paski):
    y, warianty = paski[1], ["log2", "sqrt", None]  # przy 30 cechach to 4, 5 i 30
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(len(y), 30)), y.index).add_prefix("cecha_")
    las, cv = RandomForestClassifier(n_estimators=1, random_state=42), NierowneFoldy(2, shuffle=True, random_state=0)
    wzorzec = Walidacja(las, X, y, cv, [{"max_features": wariant} for wariant in warianty])
    kolumna = ocen_max_features(X, y, cv, warianty, 1).kolumna("srednia_cv")
    kolumna.rowna_sie(list(wzorzec.srednie), "Wariant trafia do lasu bez zmian, bo cech nie musi być osiem.")


def test_od_najlepszego_wariantu_odejmujemy_wiersz_none(przewaga_nad_baggingiem):
    wynik = przewaga_nad_baggingiem(wyniki([1, "sqrt", 4, None], [0.8512, 0.9211, 0.9323, 0.9]))
    wynik.rowna_sie(0.0323, "Bo 0.9323 - 0.9.")


@pytest.mark.parametrize(
    ("max_features", "srednie"), [([None, 3, 5], [0.75, 0.875, 0.5]), ([3, None, "log2"], [0.5, 0.75, 0.875])]
)
def test_wiersz_none_moze_stac_gdziekolwiek(przewaga_nad_baggingiem, max_features, srednie):
    wynik = przewaga_nad_baggingiem(wyniki(max_features, srednie))
    wynik.rowna_sie(0.125, "Bo 0.875 - 0.75. Wiersz z None znajdziesz metodą .isna(), gdziekolwiek stoi.")


@przypadek("inny wariant ma taki sam wynik jak None; pomiń tylko wiersz z None")
def test_remis_z_wierszem_none_daje_zero(przewaga_nad_baggingiem):
    przewaga_nad_baggingiem(wyniki([1, 8, None], [0.5, 0.875, 0.875])).rowna_sie(0, "Bo 0.875 - 0.875.")


@przypadek("wygrywa wiersz z None i wynik ma być ujemny")
def test_przewaga_moze_byc_ujemna(przewaga_nad_baggingiem):
    przewaga_nad_baggingiem(wyniki([1, 2, None], [0.5, 0.75, 0.875])).rowna_sie(-0.125, "Bo 0.75 - 0.875.")


def test_wynik_to_udzial_drzew_z_cecha_w_korzeniu(cechy_w_korzeniach):
    las = las_o_korzeniach([0, 2, 0, 1, 0, 2, 0], liczba_kolumn=3)
    tropy = {"W indeksie są numery kolumn zamiast nazw.": {0: 4 / 7, 1: 1 / 7, 2: 2 / 7}}
    udzialy = cechy_w_korzeniach(las, ["c", "a", "b"]).wedlug_indeksu()
    udzialy.rowna_sie({"c": 4 / 7, "a": 1 / 7, "b": 2 / 7}, "W korzeniach są kolejno c, b, c, a, c, b, c.", tropy)


def test_cecha_spoza_korzeni_dostaje_zero(cechy_w_korzeniach):
    udzialy = cechy_w_korzeniach(las_o_korzeniach([1, 1], liczba_kolumn=3), pd.Index(["a", "b", "c"])).wedlug_indeksu()
    tropy = {"Brakuje cech, których nie ma w żadnym korzeniu.": {"b": 1}}
    tropy["Cechy spoza korzeni mają NaN. Zastąp NaN zerem (fillna)."] = {"a": np.nan, "b": 1, "c": np.nan}
    udzialy.rowna_sie({"a": 0, "b": 1, "c": 0}, "Oba drzewa mają w korzeniu b, a pozostałe cechy dostają 0.", tropy)
