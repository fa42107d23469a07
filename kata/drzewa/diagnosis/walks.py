"""Known mistakes of the steps that read a tree's nodes, and fresh inputs that tell them apart."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from kata.diagnosis.rules.probes import NOTHING, Inputs, Mistakes, Part, Probe

_NAMES = list("qpsrut")
_SHIFTED = "Gdy cechy nie ma w żadnym korzeniu, udziały następnych przesuwają się pod cudze nazwy."


def _noise(seed: int, columns: int = 6) -> tuple[pd.DataFrame, np.ndarray]:
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(40, columns)).round(2), columns=_NAMES[:columns]), rng.integers(0, 2, 40)


def _trees() -> Inputs:
    for X, y in (_noise(seed, 5 + seed % 2) for seed in range(8)):
        yield DecisionTreeClassifier(random_state=0).fit(X, y), list(X)


def _root(tree: DecisionTreeClassifier, columns: Sequence[str]) -> Mistakes:
    names, nodes = list(columns), tree.tree_
    feature, threshold, splits = partial(Part, "cecha"), partial(Part, "próg"), np.flatnonzero(nodes.feature >= 0)
    number = nodes.feature[splits[0]]
    yield "Zwracasz numer kolumny. Zamień go na nazwę.", feature(number)
    yield "Kolejność jest odwrócona: najpierw cecha, potem próg.", feature(nodes.threshold[splits[0]])
    yield "To najważniejsza cecha drzewa, a nie cecha z korzenia.", feature(names[tree.feature_importances_.argmax()])
    yield "To zawsze pierwsza kolumna, a nie ta, według której dzieli korzeń.", feature(names[0])
    yield "To poprzednia kolumna: numery cech liczy się od 0.", feature(names[number - 1])
    yield "Sortujesz nazwy, a numer cechy dotyczy kolejności z trenowania.", feature(sorted(names)[number])
    for which, node in (("węzeł numer 1", 1), ("ostatni podział drzewa", splits[-1]), ("ostatni węzeł", -1)):
        yield f"To {which}, a korzeń ma numer 0.", feature(names[nodes.feature[node]])
        yield f"To {which}, a korzeń ma numer 0.", threshold(nodes.threshold[node])
    misplaced = "Próg odczytujesz pod numerem cechy, a tablice drzewa są ułożone według węzłów; korzeń ma numer 0."
    yield misplaced, threshold(nodes.threshold[number]) if number < nodes.node_count else NOTHING
    yield "Zamiast progu zwracasz nieczystość korzenia.", threshold(nodes.impurity[0])


def _forests(columns: int, *sizes: int) -> Inputs:
    for seed, size in enumerate(sizes):
        forest = RandomForestClassifier(size, max_features=1, max_depth=3, random_state=seed)
        yield forest.fit(*_noise(seed, columns)), _NAMES[:columns]


def _shares(forest: RandomForestClassifier, columns: Sequence[str]) -> Mistakes:
    names, nodes = list(columns), [tree.tree_.feature for tree in forest]

    def tally(features: Any) -> np.ndarray:
        return np.bincount(np.array(features, int) % len(names), minlength=len(names))

    size, counts = len(nodes), tally([each[0] for each in nodes])
    everywhere = tally([number for each in nodes for number in each if number >= 0])
    anywhere = tally([number for each in nodes for number in set(each) if number >= 0])
    strongest = tally([tree.feature_importances_.argmax() for tree in forest])
    for cause, values in [
        ("To liczby drzew. Podziel je przez liczbę wszystkich drzew.", counts),
        ("Dzielisz przez 100, a las może mieć inną liczbę drzew.", counts / 100),
        ("Dzielisz przez liczbę cech, a nie przez liczbę drzew.", counts / len(names)),
        ("Cecha liczy się tylko raz, choćby była w korzeniach wielu drzew.", (counts > 0) / size),
        ("To ważności cech, a nie udziały w korzeniach.", forest.feature_importances_),
        ("Liczysz najważniejszą cechę każdego drzewa, a nie tę z korzenia.", strongest / size),
        ("Liczysz cechy ze wszystkich węzłów, a nie tylko z korzeni.", everywhere / everywhere.sum()),
        ("Liczysz cechy ze wszystkich węzłów, a nie tylko z korzeni.", everywhere / size),
        ("Liczysz drzewa, które używają cechy gdziekolwiek, a nie w korzeniu.", anywhere / size),
        ("Czytasz węzeł numer 1, a korzeń ma numer 0.", tally([each[1] for each in nodes]) / size),
        ("Czytasz węzeł numer 1, a korzeń ma numer 0.", tally([each[1] for each in nodes]) / len(names)),
        (_SHIFTED, np.append(counts[counts > 0], counts[counts == 0]) / size),
        ("Udziały są posortowane bez nazw, więc trafiają pod cudze.", np.sort(counts)[::-1] / size),
        ("Numery cech liczy się od 0, a u Ciebie udziały są przesunięte o jedną kolumnę.", np.roll(counts, -1) / size),
    ]:
        yield cause, dict(zip(names, values, strict=True))


def _patients() -> Inputs:
    for seed in range(8):
        X, y = _noise(seed)
        yield DecisionTreeClassifier(max_leaf_nodes=9, random_state=0).fit(X, y), X.iloc[seed] + 0.001


def _path(tree: DecisionTreeClassifier, patient: pd.Series) -> Mistakes:
    nodes = tree.tree_
    names, values = patient.index[nodes.feature % len(patient)], patient.to_numpy()[nodes.feature % len(patient)]
    goes_left = values <= nodes.threshold
    conditions = list(zip(names, np.where(goes_left, "<=", ">"), nodes.threshold, strict=True))
    numbers, lefts, rights = np.arange(nodes.node_count), nodes.children_left, nodes.children_right

    def walk(left: np.ndarray, right: np.ndarray) -> list[tuple]:
        node, passed = 0, []
        while 0 <= node < nodes.node_count and nodes.feature[node] >= 0:
            passed.append(conditions[node])
            node = left[node] if goes_left[node] else right[node]
        return passed

    computed = "Kod sam wylicza numery węzłów, a dzieci węzła podają tylko tablice children_left i children_right."
    for left, right in ((2 * numbers + 1, 2 * numbers + 2), (numbers + 1, numbers + 2), (numbers + 1, numbers + 1)):
        yield computed, walk(left, right)
    yield "Strony są zamienione: przy <= pacjent idzie do children_left.", walk(rights, lefts)
    yield "Kod schodzi zawsze w lewo, bez względu na warunek.", walk(lefts, lefts)
    yield "Kod schodzi zawsze w prawo, bez względu na warunek.", walk(rights, rights)
    splits = [conditions[node] for node in numbers[nodes.feature >= 0]]
    yield "To wszystkie podziały drzewa, a nie tylko te na drodze pacjenta.", splits
    yield "To sam warunek z korzenia, a droga prowadzi aż do liścia.", conditions[:1]


def _branch(name: str, low: Any, high: Any) -> dict:
    return {"cecha": name, "prog": 0.5, "lewe": low, "prawe": high}


def _rows() -> Inputs:
    zero, one = {"klasa": 0}, {"klasa": 1}
    tree = _branch("a", _branch("b", zero, one), _branch("b", _branch("c", one, zero), one))
    for seed in range(5):
        yield tree, pd.DataFrame(np.random.default_rng(seed).integers(0, 2, (12 + seed, 3)), columns=list("cab"))


def _prediction(tree: dict, X: pd.DataFrame) -> Mistakes:
    def leaves(goes_left: Callable[[Any, dict], bool]) -> list[tuple[str, int]]:
        """For each row, the turns that it takes and the class that it ends at."""
        ends = []
        for _, row in X.iterrows():
            node, turns = tree, ""
            while "klasa" not in node:
                turns += "l" if goes_left(row, node) else "p"
                node = node["lewe" if turns[-1] == "l" else "prawe"]
            ends.append((turns, node["klasa"]))
        return ends

    for cause, goes_left in [
        ("Strony są zamienione: na lewo idzie wartość <= prog.", lambda row, node: row[node["cecha"]] > node["prog"]),
        ("W każdym węźle sprawdzasz cechę z korzenia.", lambda row, node: row[tree["cecha"]] <= node["prog"]),
        ("W każdym węźle sprawdzasz pierwszą kolumnę.", lambda row, node: row.iloc[0] <= node["prog"]),
    ]:
        yield cause, [label for _, label in leaves(goes_left)]
    ends = leaves(lambda row, node: row[node["cecha"]] < node["prog"])
    yield "Klasy są ułożone według liści, a nie w kolejności wierszy X.", [label for _, label in sorted(ends)]
    yield "Każdy wiersz dostaje klasę pierwszego wiersza.", [ends[0][1]] * len(X)
    yield "Każdy wiersz dostaje klasę ostatniego wiersza.", [ends[-1][1]] * len(X)
    yield "Wynik ma jedną klasę, a nie po jednej na wiersz.", lambda answer: len(answer) == 1 < len(X)


PROBES = {
    "odczytaj_korzen": Probe(_root, [_trees], parts=("cecha", "próg")),
    "cechy_w_korzeniach": Probe(_shares, [partial(_forests, 6, 5, 7, 4), partial(_forests, 3, 11, 13)], [_SHIFTED]),
    "sciezka_decyzji": Probe(_path, [_patients]),
    "przewiduj": Probe(_prediction, [_rows]),
}
