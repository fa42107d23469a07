"""Probes of the steps that measure impurity: inputs, each with the values that known mistakes give for it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from kata.checks import pasuje
from kata.diagnosis.rules.probes import Probes


def _of_share(share: Any) -> Any:
    """As in the lesson: the impurity of two classes, one of which has that share."""
    return 2 * share * (1 - share)


def _impurities() -> Probes:
    for counts in map(np.array, [(3, 8), (7, 2), (5, 2, 4), (1, 6, 3, 7), (9, 4, 2)]):
        labels, n = np.repeat(range(len(counts)), counts), counts.sum()
        p = counts / n
        two_classes = "Kod zakłada, że klasy są dwie, a może ich być dowolnie wiele"
        mistakes = {
            "To suma kwadratów udziałów. Odejmij ją od jedynki.": p @ p,
            "Wynik jest podwojony: to dwa razy nieczystość Giniego.": 2 - 2 * p @ p,
            "Wynik to połowa nieczystości Giniego.": 0.5 - p @ p / 2,
            "To entropia, a nie nieczystość Giniego.": -p @ np.log2(p),
            "To entropia (z logarytmem naturalnym), a nie nieczystość Giniego.": -p @ np.log(p),
            "To udział wierszy spoza największej klasy, a nie nieczystość Giniego.": 1 - p.max(),
            "Od jedynki odejmujesz kwadrat udziału tylko największej klasy.": 1 - p.max() ** 2,
            "Do kwadratu podnosisz liczności, a nie udziały.": 1 - counts @ counts,
            "Sumę kwadratów liczności dzielisz przez n, a nie przez kwadrat n.": 1 - counts @ counts / n,
            "Liczności dzielisz przez liczbę klas, a nie etykiet.": 1 - counts @ counts / len(counts) ** 2,
            "Kwadraty udziałów są uśrednione, a mają być zsumowane.": 1 - np.mean(p**2),
            "Jedynka jest odejmowana dla każdej klasy, a ma być raz, od całej sumy.": np.sum(1 - p**2),
            "Pętla idzie po etykietach, a nie po klasach, więc każda klasa liczy się wiele razy.": 1 - n * p @ p**2,
            f"{two_classes}: bierze średnią etykiet za udział klasy.": _of_share(labels.mean()),
            f"{two_classes}: liczy tylko klasy 0 i 1.": 1 - p[0] ** 2 - p[1] ** 2,
            f"{two_classes}: wszystkie poza klasą 1 traktuje jak jedną.": _of_share(p[1]),
            f"{two_classes}: wszystkie poza pierwszą traktuje jak jedną.": _of_share(p[0]),
            f"{two_classes}: wszystkie poza największą traktuje jak jedną.": _of_share(p.max()),
        }
        yield (labels.tolist(),), mistakes


def _at(position: int, *values: Any) -> Callable[[Any], bool]:
    return lambda answer: any(pasuje(answer[position], value) for value in values)


def _roots() -> Probes:
    misplaced = "Próg odczytujesz pod numerem cechy, a tablice drzewa są ułożone według węzłów; korzeń ma numer 0."
    for seed in (3, 5, 8, 9):
        rng, names = np.random.default_rng(seed), list("pqrstu")
        X = pd.DataFrame(rng.normal(size=(40, 6)), columns=names)
        tree = DecisionTreeClassifier(random_state=0).fit(X, rng.integers(0, 2, 40))
        columns, thresholds, strongest = tree.tree_.feature, tree.tree_.threshold, tree.feature_importances_.argmax()
        number, threshold = next(zip(columns, thresholds, strict=True))
        mistakes = {
            "Zwracasz numer kolumny. Zamień go na nazwę.": (number, threshold),
            "Kolejność jest odwrócona: najpierw cecha, potem próg.": (threshold, names[number]),
            "To najważniejsza cecha drzewa, a nie cecha z korzenia.": _at(0, names[strongest]),
            "To węzeł numer 1, a korzeń ma numer 0.": (names[columns[1]], thresholds[1]),
            "To zawsze pierwsza kolumna, a nie ta, według której dzieli korzeń.": _at(0, names[0]),
            misplaced: (names[number], thresholds[number]),
            "Zamiast progu zwracasz nieczystość korzenia.": (names[number], tree.tree_.impurity[0]),
        }
        yield (tree, names), mistakes


def _splits() -> Probes:
    """The feature's values are equally common, so any k of them have the impurity 1 - 1/k."""
    for seed, (values, cut) in enumerate([(8, 2), (7, 1), (9, 3)]):
        rng = np.random.default_rng(seed)
        column, y = rng.permutation(3 * values) // 3, pd.Series(rng.integers(0, 2, 3 * values))
        low, high, share = y[column <= cut], y[column > cut], (cut + 1) / values
        root, left, right = (_of_share(labels.mean()) for labels in (y, low, high))
        of_a_side = {
            "Strony są zamienione: na lewo idzie cecha <= prog.": {"gini_lewego": right, "gini_prawego": left},
            "Wartość równa progowi ma iść na lewo. Użyj <= zamiast <.": {
                "gini_lewego": _of_share(y[column < cut].mean())
            },
            "Wiersz równy progowi trafia także na prawo. Użyj > zamiast >=.": {
                "gini_prawego": _of_share(y[column >= cut].mean())
            },
            "Liczysz nieczystość wartości cechy, a nie etykiet y.": {"gini_lewego": 1 - 1 / (cut + 1)},
            "Nieczystość korzenia liczysz z wartości cechy, a nie z etykiet y.": {"gini_korzenia": 1 - 1 / values},
            "Nieczystości stron są w słowniku już pomnożone przez wagi.": {"gini_lewego": share * left},
            "Etykiety nie pasują do wierszy: strony powstają z kolejnych etykiet y, a nie według cechy.": {
                "gini_lewego": _of_share(y[: len(low)].mean())
            },
        }
        gains = {
            "Zysk odejmuje zwykłą średnią obu stron. Większa strona ma ważyć więcej.": root - (left + right) / 2,
            "Nieczystości stron odejmujesz bez wag.": root - left - right,
            "Wagi stron są zamienione.": root - (1 - share) * left - share * right,
            "Wagami są liczby wierszy, a nie ich udziały.": root - len(low) * left - len(high) * right,
            "To ważona nieczystość stron. Odejmij ją od nieczystości korzenia.": share * left + (1 - share) * right,
            "Prawa strona jest dodawana, a nie odejmowana: brakuje nawiasu.": root - share * left + (1 - share) * right,
        }
        X = pd.DataFrame({"b": rng.permutation(column), "a": column})
        yield (X, y, "a", cut), of_a_side | {cause: {"zysk": gain} for cause, gain in gains.items()}


def _best_splits() -> Probes:
    for seed in (1, 2, 4, 7):
        rng, below = np.random.default_rng(seed), np.arange(1, 13)
        X, y = pd.DataFrame(rng.normal(size=(13, 3)).round(3), columns=list("abc")), rng.integers(0, 2, 13)
        ones = y[X.to_numpy().T.argsort()].cumsum(axis=1)[:, :-1]  # a row for each feature, a column for each cut
        root, left, right = _of_share(y.mean()), _of_share(ones / below), _of_share((y.sum() - ones) / (13 - below))
        gains = root - right - (left - right) * below / 13
        in_place_of_the_gain = {
            "Zamiast zysku zwracasz ważoną nieczystość stron.": root - gains.max(),
            "Strony nie są ważone liczbą wierszy: zysk odejmuje ich zwykłą średnią.": root - (left + right).min() / 2,
            "Liczy się tylko pierwsza cecha.": gains[0].max(),
            "Liczy się tylko ostatnia cecha.": gains[-1].max(),
            "Wygrywa pierwszy podział z zyskiem, a nie najlepszy.": gains[gains > 1e-9][0],
            "Wygrywa ostatni podział z zyskiem, a nie najlepszy.": gains[gains > 1e-9][-1],
            "Wygrywa podział o najmniejszym zysku, a nie o największym.": gains.min(),
        }
        mistakes = {
            "Zamiast nazwy cechy zwracasz numer kolumny.": _at(0, 0, 1, 2),
            "Progiem jest wartość cechy, a nie środek między sąsiednimi wartościami.": _at(1, *X.to_numpy().flat),
            "Progiem jest średnia cechy. Sprawdź wszystkie środki między sąsiednimi wartościami.": _at(1, *X.mean()),
        }
        yield (X, pd.Series(y)), mistakes | {cause: _at(2, gain) for cause, gain in in_place_of_the_gain.items()}


def _outer_thresholds(end: int) -> Probes:
    cause = f"Pętla pomija {'ostatni' if end else 'pierwszy'} próg cechy. Sprawdź jej zakres."
    X, rows = pd.DataFrame({"a": np.arange(7.0)}), np.arange(7)
    yield (X, pd.Series(rows > 3, dtype=int)), {cause: _at(1, 3.5)}
    yield (X, pd.Series(rows == rows[end], dtype=int)), {cause: _at(1, 4.5 if end else 1.5)}


def _neighbours() -> Probes:
    unsorted = "Progi leżą między kolejnymi wierszami, a nie sąsiednimi wartościami: brakuje sortowania."
    repeated = "Kod tnie między równymi wartościami cechy. Próg leży tylko między różnymi."
    for values, labels, if_unsorted, if_repeated in [
        ([1.0, 2.0, 0.0, 9.0], [0, 1, 0, 1], _at(1, 1.5), _at(1, 1.5)),
        ([0.0, 8.0, 2.0, 9.0], [0, 1, 0, 1], _at(1, 4), _at(1, 5)),
        ([1.0, 2.0, 2.0, 3.0], [0, 0, 1, 1], lambda answer: True, _at(1, 2)),
    ]:
        yield (pd.DataFrame({"a": values}), pd.Series(labels)), {unsorted: if_unsorted, repeated: if_repeated}


PROBES: dict[str, list[Callable[[], Probes]]] = {
    "gini": [_impurities],
    "odczytaj_korzen": [_roots],
    "policz_podzial": [_splits],
    "najlepszy_podzial": [_best_splits, partial(_outer_thresholds, -1), partial(_outer_thresholds, 0), _neighbours],
}
