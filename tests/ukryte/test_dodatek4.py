import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks.przyklady import dane
from tests.jawne.test_dodatek4 import (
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
