import numpy as np
import pandas as pd
import pytest

from kata.checks import raz
from kata.checks.modele import wytrenowany
from tests.jawne.test_dodatek5 import (
    las,
    o_limicie,
    sprawdz_prog,
    tabele,
    test_drzewa_maja_ziarno_42_i_podane_limity,
    test_drzewo_uczy_sie_na_X_odpowiedzi_lasu,
    test_grupy_dla_prawdziwego_drzewa_i_lasu,
    test_przeoczeni_to_chorzy_uznani_za_zdrowych,
    test_srednia_pochodzi_z_podanych_foldow,
    test_wiernosc_to_zgodnosc_z_lasem_na_nowych_wierszach,
    test_wiersze_sa_w_podanej_kolejnosci,
    wzorzec,
)


@pytest.fixture(scope="module")
def limity(losuj):
    """Limity są inne i podane w krotce."""
    return tuple(map(int, losuj("limity").choice(np.arange(2, 20), 3, replace=False)))


@raz
def progi_zmian(drzewo, osoba, cecha, siatka):
    """Każdy próg leży na siatce, więc wystarczy zapytać drzewo o wszystkie jej punkty."""
    klasy = drzewo.predict(pd.DataFrame({**osoba, cecha: siatka}))
    return siatka[:-1][klasy[:-1] != klasy[1:]]


@pytest.mark.parametrize("liscie", [None, 10])
def test_zmiany_w_dowolnym_drzewie(najblizsza_zmiana, X, y, los, liscie):
    """Drzewo ma wiele podziałów na dziewięciu cechach, a pytanie pada o każdą z nich."""
    X = X.rank(method="dense") / 8  # float32 przechowuje takie wartości i progi dokładnie
    drzewo, siatka = wytrenowany(o_limicie(liscie), X.iloc[::2], y.iloc[::2]), np.arange(2 * len(X) + 1) / 16
    for klasa in (0, 1):
        for _, osoba in X[drzewo.predict(X) == klasa].sample(2, replace=True, random_state=los).iterrows():
            for cecha in X:
                progi = progi_zmian(drzewo, osoba, cecha, siatka)
                prog = progi[abs(progi - osoba[cecha]).argmin()] if len(progi) else None
                zasada = f"Progi, na których zmienia się klasa: {progi.tolist()}."
                sprawdz_prog(najblizsza_zmiana(drzewo, osoba, cecha), prog, zasada)
