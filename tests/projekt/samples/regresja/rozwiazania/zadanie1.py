"""Zadanie 1: błąd i kara w regresji."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score


def rmse(prawdziwe: np.ndarray, przewidziane: np.ndarray) -> float:
    return float(np.sqrt(np.mean((prawdziwe - przewidziane) ** 2)))


def ocen_kary(X: pd.DataFrame, y: pd.Series, kary: list[float], cv) -> pd.DataFrame:
    wiersze = []
    for alpha in kary:
        bledy = -cross_val_score(Ridge(alpha=alpha), X, y, cv=cv, scoring="neg_root_mean_squared_error")
        wiersze.append({"alpha": alpha, "rmse_cv": bledy.mean(), "rmse_std": bledy.std()})
    return pd.DataFrame(wiersze)


def wykres_kar(wyniki: pd.DataFrame) -> Figure:
    fig, ax = plt.subplots()
    ax.errorbar(wyniki["alpha"], wyniki["rmse_cv"], yerr=wyniki["rmse_std"], marker="o")
    ax.set_xscale("log")
    ax.set_xlabel("alpha")
    ax.set_ylabel("RMSE")
    return fig
