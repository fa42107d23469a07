"""Zadanie 1: model i jego pomyłki."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression


def udzial_pomylek(prawdziwe: np.ndarray, przewidziane: np.ndarray) -> float:
    return float(np.mean(prawdziwe != przewidziane))


def wytrenuj_model(X: pd.DataFrame, y: pd.Series, C: float = 1.0) -> LogisticRegression:
    return LogisticRegression(C=C).fit(X, y)
