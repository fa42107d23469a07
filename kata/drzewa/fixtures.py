"""The tables that the tests take as arguments. The hidden tests replace `X`, `y` and `cv` with seeded ones."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kata.checks.modele import NierowneFoldy
from kata.course import BadInput
from kata.drzewa.dane import podzial
from kata.drzewa.synthetic import generate
from kata.drzewa.table import FEATURES, LABEL
from kata.plugin import COURSE

_SAMPLE = pytest.StashKey[tuple[pd.DataFrame, pd.Series]]()
_ROWS_OF_CLASS = {0: 160, 1: 81}
_REPEATED_ROWS = 7  # with this many, task 6's forest is best on its middle fold, so the clues about folds differ


def pytest_sessionstart(session: pytest.Session) -> None:
    """A bad table stops the run here, before it could look like a student's failure."""
    path = session.config.option.dane or session.config.stash[COURSE].data
    try:
        session.config.stash[_SAMPLE] = _sample(path)
    except BadInput as error:
        raise pytest.UsageError(str(error)) from None


@cache  # the runner's child may serve many sessions
def _sample(path: Path | None) -> tuple[pd.DataFrame, pd.Series]:
    X, _, y, _ = podzial(path)
    chosen = y.groupby(y).cumcount() < y.map(_ROWS_OF_CLASS)
    return _with_repeated_rows(X[chosen], y[chosen]), y[chosen]


def _with_repeated_rows(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """The last rows repeat earlier ones of their class, so code that drops duplicates gives another result."""
    rows = np.arange(len(X))
    for row in rows[-_REPEATED_ROWS:]:
        rows[row] = np.flatnonzero(y == y.iloc[row])[len(X) - row]
    return X.iloc[rows].set_axis(X.index)


@pytest.fixture(scope="session")
def X(pytestconfig: pytest.Config) -> pd.DataFrame:
    return pytestconfig.stash[_SAMPLE][0]


@pytest.fixture(scope="session")
def y(pytestconfig: pytest.Config) -> pd.Series:
    return pytestconfig.stash[_SAMPLE][1]


@pytest.fixture(scope="session")
def cv() -> NierowneFoldy:
    return NierowneFoldy(3, shuffle=True, random_state=0)


@pytest.fixture(scope="session")
def z_szumem() -> tuple[pd.DataFrame, pd.Series]:
    """For statistical properties: no option changes this table."""
    rng = np.random.default_rng(0)
    table = generate(600, rng).set_axis(rng.permutation(600))
    X = table[FEATURES].copy()
    X["szum_ciagly"], X["szum_binarny"] = rng.standard_normal(600), rng.choice(2, 600)
    return X, table[LABEL]


@pytest.fixture(scope="session")
def paski() -> tuple[pd.DataFrame, pd.Series]:
    """Classes that alternate along one feature: only a very deep tree learns them."""
    position = pd.Series(np.tile(np.arange(24), 6), index=np.arange(144)[::-1])
    return position.to_frame("pozycja"), position % 2
