import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks.przyklady import dane
from tests.jawne.test_dodatek4 import (
    Regula,
    sprawdz_sciezke,
    test_kazde_powtorzenie_tasuje_grupe_nowa_permutacja,
    test_waznosc_to_sredni_spadek_dokladnosci_takze_ujemny,
)


@pytest.mark.parametrize("liscie", [None, 12])
def test_sciezki_w_dowolnym_drzewie(sciezka_decyzji, X, y, los, liscie):
    """Drzewo jest głębokie, więc ścieżka ma wiele warunków."""
    X = X.rank(method="dense") / 8  # float32 przechowuje takie wartości i progi dokładnie
    drzewo = DecisionTreeClassifier(max_leaf_nodes=liscie, random_state=0).fit(X.iloc[::2], y.iloc[::2])
    wezly = drzewo.tree_
    for wiersz in los.choice(len(X), 8, replace=False):
        droga = drzewo.decision_path(X.iloc[[wiersz]]).indices
        warunki = [
            (X.columns[wezly.feature[od]], "<=" if do == wezly.children_left[od] else ">", wezly.threshold[od])
            for od, do in zip(droga, droga[1:], strict=False)
        ]
        sprawdz_sciezke(sciezka_decyzji(drzewo, X.iloc[wiersz]), warunki, "Tę drogę podaje decision_path.")


@pytest.fixture(scope="module")
def zadanie(X, losuj):
    """Grupy są cztery, nakładają się i mają do czterech kolumn, a powtórzeń jest ponad dziesięć."""
    los = losuj("grupy")
    n, (a, b, c, d) = int(los.integers(45, 70)), X.columns[:4]
    etykiety = (np.arange(n) >= 20) ^ (np.arange(n) % 9 == 0)
    X, y = dane(etykiety.astype(int), **{nazwa: 100 * i + np.arange(n) for i, nazwa in enumerate((a, b, c, d))})
    X.index = y.index = 100 + los.permutation(n)
    return X, y, {b: [c, a, d], "reszta": [d, b], a: [a], "wszystkie": [d, c, b, a]}, int(los.integers(11, 14))


@pytest.mark.parametrize("pomylki", [(0, 0.1), (0.25, 0.35), (0.8, 1)])
def test_spadek_jest_bliski_oczekiwanego(waznosc_grup, X, los, pomylki):
    """Wierszy jest tysiąc, a model patrzy tylko na pierwszą kolumnę, więc spadek da się przewidzieć bez tasowania."""
    wazna, zbedna = X.columns[:2]
    wartosci = los.integers(40, size=1000)
    etykiety = (wartosci >= 20) ^ (los.random(1000) < los.uniform(*pomylki))
    X, y = dane(etykiety.astype(int), **{wazna: wartosci, zbedna: los.permutation(wartosci)})
    jedynki = Regula().predict(X).mean()
    na_slepo = jedynki * y.mean() + (1 - jedynki) * (1 - y.mean())
    wynik = waznosc_grup(Regula(), X, y, {wazna: [wazna], zbedna: [zbedna]}, np.random.default_rng(0), 2)
    zasada = "Z dokładnością do 0.08: po przetasowaniu pierwszej kolumny model trafia tylko przypadkiem."
    # To ponad siedem odchyleń standardowych średniej z dwóch przetasowań.
    wynik.wedlug_indeksu().rowna_sie({wazna: Regula().score(X, y) - na_slepo, zbedna: 0}, zasada, tolerancja=0.08)
