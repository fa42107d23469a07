import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

from kata.checks import przyklady
from temat.dane import tabela
from tests.jawne.test_zadanie1 import (  # noqa: F401
    cv,
    test_odchylenia,
    test_punkty_i_podpisy,
    test_rozrzut,
    test_srednie,
    test_wiersz_na_kazda_kare,
    wzor,
)


def test_dowolne_liczby(rmse, los):
    """Liczb jest trzydzieści, także ujemnych."""
    a, b = los.normal(size=(2, 30))
    rmse(a, b).rowna_sie(root_mean_squared_error(a, b), "Pierwiastek ze średniej kwadratów.")


@pytest.fixture(scope="module")
def zbior(losuj):
    """Tabela ma pięć cech i inną liczbę wierszy."""
    los = losuj("tabela")
    return tabela(los, wiersze=int(los.integers(70, 120)), cechy=5)


@pytest.fixture(scope="module")
def kary(losuj):
    """Kary są cztery."""
    return losuj("kary").uniform(1, 80, 4).round(2).tolist()


@pytest.fixture(scope="module")
def wyniki(losuj):
    """Tabela ma pięć wierszy."""
    los = losuj("wyniki")
    return przyklady.tabela(
        alpha=np.logspace(-2, 2, 5) * los.uniform(1, 3), rmse_cv=los.uniform(2, 5, 5), rmse_std=los.uniform(0.1, 0.6, 5)
    )
