"""Small tables built to order, whose index shows up code that takes labels for positions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def tabela(**kolumny: Sequence[Any]) -> pd.DataFrame:
    """A table whose index is never the rows' positions, and whose `None` stays `None`."""
    rows = len(next(iter(kolumny.values())))
    index = np.roll(np.arange(rows), 1) if rows > 1 else [7]
    mixed = {name for name, values in kolumny.items() if any(value is None for value in values)}
    return pd.DataFrame(
        {name: pd.Series(list(values), index, object if name in mixed else None) for name, values in kolumny.items()}
    )


def dane(etykiety: Sequence[int], **cechy: Sequence[float]) -> tuple[pd.DataFrame, pd.Series]:
    X = tabela(**cechy)
    return X, pd.Series(etykiety, X.index)


def pomieszaj(wiersze: pd.DataFrame, los: np.random.Generator) -> pd.DataFrame:
    """The same rows in another order, under labels that are nobody's position."""
    return wiersze.iloc[los.permutation(len(wiersze))].set_axis(100 + los.choice(900, len(wiersze), replace=False))
