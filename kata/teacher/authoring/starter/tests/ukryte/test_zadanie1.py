"""To samo co w testach jawnych, ale na danych z ziarna. Opis testu albo fikstury student zobaczy przy błędzie."""

import pytest

from temat.dane import tabela
from tests.jawne.test_zadanie1 import (  # noqa: F401  (pytest uruchomi je tutaj z poniższymi fiksturami)
    test_model_ma_podane_ustawienia,
    test_model_uczy_sie_na_calej_tabeli,
)


def test_dowolne_etykiety(udzial_pomylek, los):
    """Klas jest pięć, a etykiet kilkadziesiąt."""
    wiersze, pomylki = int(los.integers(40, 90)), int(los.integers(3, 19))
    prawdziwe = los.integers(5, size=wiersze)
    przewidziane = (prawdziwe + (los.permutation(wiersze) < pomylki)) % 5
    udzial_pomylek(prawdziwe, przewidziane).rowna_sie(pomylki / wiersze, f"Pomyłki: {pomylki} z {wiersze}.")


@pytest.fixture(scope="module")
def zbior(losuj):
    """Tabela ma pięć cech i inną liczbę wierszy."""
    los = losuj("tabela")
    return tabela(los, wiersze=int(los.integers(70, 120)), cechy=5)


@pytest.fixture(scope="module")
def C(losuj):
    return float(losuj("C").uniform(0.2, 0.8))
