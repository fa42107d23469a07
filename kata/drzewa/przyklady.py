"""Trees built to order, so that a test knows the right answer without computing it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from kata.checks import raz


@raz
def drzewo_o_korzeniu(kolumna: int, liczba_kolumn: int, prog: float = 0.5) -> DecisionTreeClassifier:
    """A tree of depth 2, fitted on an array, whose root splits on that column though the next one matters more."""
    X = np.zeros((6, liczba_kolumn))
    X[:, kolumna] = prog + np.array([-1, -1, -1, 1, 1, 1])
    X[:, (kolumna + 1) % liczba_kolumn] = [0, 0, 9, 0, 0, 9]
    return DecisionTreeClassifier(random_state=42).fit(X, [0, 0, 1, 1, 1, 0])


@raz
def las_o_korzeniach(kolumny: Sequence[int], liczba_kolumn: int) -> RandomForestClassifier:
    forest = RandomForestClassifier(len(kolumny), random_state=42).fit(np.eye(2, liczba_kolumn), [0, 1])
    forest.estimators_ = [drzewo_o_korzeniu(column, liczba_kolumn) for column in kolumny]
    return forest


@raz
def drzewo_o_glosach(X: pd.DataFrame, glosy: Sequence[int]) -> DecisionTreeClassifier:
    """A tree that predicts these classes for these distinct rows. It is sure of its ones, but not of its zeros."""
    weights = [*np.full(len(X), 3), *(2 * (1 - np.array(glosy)))]
    return DecisionTreeClassifier(random_state=42).fit(pd.concat([X, X]), [*glosy, *[1] * len(X)], weights)


@raz
def drzewo_o_lisciach(chorzy: Sequence[int], **cechy: Sequence[float]) -> DecisionTreeClassifier:
    """An unpruned tree, fitted on ten people at each of these points, of whom `chorzy` are ill."""
    X = pd.DataFrame(cechy).iloc[np.repeat(range(len(chorzy)), 10)]
    return DecisionTreeClassifier(random_state=42).fit(X, [int(n < ill) for ill in chorzy for n in range(10)])
