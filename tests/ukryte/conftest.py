"""Testy ukryte sprawdzają te same zdania co jawne, ale na danych, kolumnach, foldach i siatkach z ziarna.

Plik ukryty importuje te testy jawne, które biorą dane z fikstur, i podstawia im własne fikstury. Opis testu albo
fikstury mówi, czym wyróżniają się dane; student zobaczy go przy błędzie.
"""

import pytest

from kata.checks.modele import NierowneFoldy
from kata.checks.przyklady import pomieszaj
from kata.drzewa.synthetic import generate
from kata.drzewa.table import FEATURES, LABEL


@pytest.fixture(scope="session")
def tabela_z_ziarna(losuj):
    los = losuj("tabela")
    return pomieszaj(generate(int(los.integers(200, 260)), los), los)


@pytest.fixture(scope="session")
def X(tabela_z_ziarna, losuj):
    """Tabela jest inna niż w testach jawnych: ma dziewięć cech o innych nazwach i inną liczbę wierszy."""
    los = losuj("kolumny")
    cechy = tabela_z_ziarna[FEATURES].assign(losowa=los.normal(size=len(tabela_z_ziarna)))
    return cechy.iloc[:, los.permutation(9)].set_axis([f"cecha_{n}" for n in los.choice(100, 9, replace=False)], axis=1)


@pytest.fixture(scope="session")
def y(tabela_z_ziarna):
    return tabela_z_ziarna[LABEL].rename("choroba")


@pytest.fixture(scope="session")
def cv(losuj):
    """Foldy są dwa, o różnej wielkości."""
    return NierowneFoldy(2, shuffle=True, random_state=int(losuj("foldy").integers(1, 10**6)))
