"""Sztuczne dane dla testów i widoków."""

import numpy as np
import pandas as pd


def tabela(los: np.random.Generator, wiersze: int, cechy: int) -> tuple[pd.DataFrame, pd.Series]:
    """Indeks jest pomieszany, więc kod, który myli etykiety z pozycjami, da zły wynik."""
    nazwy = [f"cecha_{numer}" for numer in range(cechy)]
    X = pd.DataFrame(los.normal(size=(wiersze, cechy)), los.permutation(wiersze), nazwy)
    return X, 3 * X["cecha_0"] - 2 * X["cecha_1"] + 5 + los.normal(size=wiersze)
