import numpy as np
import pytest

from tests.jawne.test_dodatek2 import (
    test_drzewa_sa_nieprzyciete_i_maja_ziarno_42,
    test_kazde_drzewo_uczy_sie_na_swoich_pozycjach,
    test_o_probach_decyduje_tylko_rng,
    zespol_o_glosach,
)


def wiekszosc(glosy):
    return int(sorted(glosy)[len(glosy) // 2])


@pytest.mark.parametrize("ksztalt", [(2, 30), (7, 7), (20, 50), (301, 9)])
def test_wiekszosc_dowolnych_glosow(glosuj, los, ksztalt):
    """Głosy są losowe, a drzew jest od 2 do 301."""
    glosy = los.integers(0, 2, ksztalt)
    glosuj(glosy).jako(np.ndarray).rowna_sie([wiekszosc(kolumna) for kolumna in glosy.T], "Większość; remis daje 1.")


@pytest.mark.parametrize("n_drzew", [1, 4, 9])
def test_wynik_dowolnego_zespolu(wynik_oob, X, y, los, n_drzew):
    """Wierszy jest 61, drzew od 1 do 9, a ich głosy i próby są losowe."""
    X, y = X.iloc[:61], y.iloc[:61]
    glosy, proby = los.integers(0, 2, (n_drzew, 61)), los.integers(0, 61, (n_drzew, 61))
    oddane = [
        [glosy[drzewo, wiersz] for drzewo in range(n_drzew) if wiersz not in proby[drzewo]] for wiersz in range(61)
    ]
    trafne = [wiekszosc(lista) == etykieta for lista, etykieta in zip(oddane, y, strict=True) if lista]
    zasada = f"Wierszy z głosem: {len(trafne)}, trafnych głosowań: {sum(trafne)}."
    wynik_oob(zespol_o_glosach(X, glosy, proby), X, y).rowna_sie(np.mean(trafne), zasada)
