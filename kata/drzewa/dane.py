"""Dane i ustawienia kursu, do użycia w notatniku albo w bloku `if __name__ == "__main__":`.

from kata.drzewa.dane import foldy, kandydaci_alfa, podzial

X_ucz, X_test, y_ucz, y_test = podzial()
kfold = foldy()
kandydaci = kandydaci_alfa(X_ucz, y_ucz)
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.tree import DecisionTreeClassifier

from kata.course import ENGINE, PACKAGED_COURSE, find_root, load_course
from kata.drzewa.alphas import pruning_paths, written
from kata.drzewa.table import FEATURES, LABEL, read_table


def wczytaj(plik: str | Path | None = None) -> pd.DataFrame:
    """Cała tabela pacjentów: z podanego pliku albo z tego, który wskazuje `kurs.toml`."""
    if plik:
        return read_table(Path(plik))
    kurs = load_course(find_root(ENGINE.parent, PACKAGED_COURSE))
    return read_table(kurs.data or kurs.root / "dane" / "diabetes.csv")


def podzial(plik: str | Path | None = None) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series, pd.Series]:
    """`X_ucz, X_test, y_ucz, y_test`: osiem cech i etykieta, 80% wierszy do uczenia i 20% do testu."""
    tabela = wczytaj(plik)
    X, y = tabela[FEATURES], tabela[LABEL]
    return tuple(train_test_split(X, y, test_size=0.2, stratify=y, random_state=42))


def foldy() -> StratifiedKFold:
    """Pięć foldów walidacji krzyżowej, na których porównujemy wszystkie modele."""
    return StratifiedKFold(5, shuffle=True, random_state=42)


def kandydaci_alfa(X: pd.DataFrame, y: pd.Series) -> list[float]:
    """Do 12 wartości `ccp_alpha`: kwantyle (od 0.5 do 1) dodatnich alf ze ścieżki przycinania pełnego drzewa."""
    alfy = DecisionTreeClassifier(random_state=42).cost_complexity_pruning_path(X, y).ccp_alphas
    return np.unique(np.quantile(alfy[alfy > 0], np.linspace(0.5, 1, 12))).tolist()


def zapis_alf(alfy: list[float], X: pd.DataFrame, y: pd.Series) -> list[str]:
    """Każda alfa z tyloma cyframi, żeby przepisana dała to samo drzewo i ten sam wynik na foldach kursu."""
    sciezki = pruning_paths(X, y, foldy())
    return [written(alfa, sciezki) for alfa in alfy]
