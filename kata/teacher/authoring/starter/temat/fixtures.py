"""Argumenty, które może wziąć każdy test. Testy ukryte podstawiają własny `zbior`."""

import numpy as np
import pandas as pd
import pytest

from temat.dane import tabela

Zbior = tuple[pd.DataFrame, pd.Series]


@pytest.fixture(scope="module")
def zbior() -> Zbior:
    return tabela(np.random.default_rng(0), wiersze=60, cechy=3)


@pytest.fixture(scope="module")
def X(zbior: Zbior) -> pd.DataFrame:
    return zbior[0]


@pytest.fixture(scope="module")
def y(zbior: Zbior) -> pd.Series:
    return zbior[1]
