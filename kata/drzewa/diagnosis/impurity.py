"""Probes of the steps that measure impurity: inputs, each with the values that known mistakes give for it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from kata.diagnosis.rules.probes import Probes


def mixed(labels: Any) -> float:
    """The chance that two rows differ in class."""
    values = np.asarray(labels)
    return float(np.mean(values[:, None] != values)) if len(values) else 0.0


def _impurities() -> Probes:
    for counts in map(np.array, [(3, 8), (7, 2), (5, 2, 4), (1, 6, 3, 7), (9, 4, 2)]):
        labels, n = np.repeat(range(len(counts)), counts), counts.sum()
        p, mean = counts / n, labels.mean()
        two_classes = "Kod zakłada, że klasy są dwie, a może ich być dowolnie wiele"
        yield (
            (labels.tolist(),),
            {
                "To suma kwadratów udziałów. Odejmij ją od jedynki.": p @ p,
                "Wynik jest podwojony: to dwa razy nieczystość Giniego.": 2 * mixed(labels),
                "Wynik to połowa nieczystości Giniego.": mixed(labels) / 2,
                "To entropia, a nie nieczystość Giniego.": -p @ np.log2(p),
                "To entropia (z logarytmem naturalnym), a nie nieczystość Giniego.": -p @ np.log(p),
                "To udział wierszy spoza największej klasy, a nie nieczystość Giniego.": 1 - p.max(),
                "Od jedynki odejmujesz kwadrat udziału tylko największej klasy.": 1 - p.max() ** 2,
                "Do kwadratu podnosisz liczności, a nie udziały.": 1 - counts @ counts,
                "Sumę kwadratów liczności dzielisz przez n, a nie przez kwadrat n.": 1 - counts @ counts / n,
                "Liczności dzielisz przez liczbę klas, a nie etykiet.": 1 - counts @ counts / len(counts) ** 2,
                "Kwadraty udziałów są uśrednione, a mają być zsumowane.": 1 - np.mean(p**2),
                "Jedynka jest odejmowana dla każdej klasy, a ma być raz, od całej sumy.": np.sum(1 - p**2),
                "Pętla idzie po etykietach, a nie po klasach, więc każda klasa liczy się wiele razy.": 1
                - counts @ p**2,
                f"{two_classes}: bierze średnią etykiet za udział klasy.": 2 * mean * (1 - mean),
                f"{two_classes}: liczy tylko klasy 0 i 1.": 1 - p[0] ** 2 - p[1] ** 2,
                f"{two_classes}: wszystkie poza klasą 1 traktuje jak jedną.": 2 * p[1] * (1 - p[1]),
                f"{two_classes}: wszystkie poza pierwszą traktuje jak jedną.": 2 * p[0] * (1 - p[0]),
                f"{two_classes}: wszystkie poza największą traktuje jak jedną.": 2 * p.max() * (1 - p.max()),
            },
        )


def _roots() -> Probes:
    for seed in (3, 5, 8, 9):
        rng, names = np.random.default_rng(seed), list("pqrstu")
        X = pd.DataFrame(rng.normal(size=(40, 6)), columns=names)
        tree = DecisionTreeClassifier(random_state=0).fit(X, rng.integers(0, 2, 40))
        columns, thresholds = tree.tree_.feature, tree.tree_.threshold
        number, threshold = next(zip(columns, thresholds, strict=True))
        yield (
            (tree, names),
            {
                "Zwracasz numer kolumny. Zamień go na nazwę.": (number, threshold),
                "Kolejność jest odwrócona: najpierw cecha, potem próg.": (threshold, names[number]),
                "To najważniejsza cecha drzewa, a nie cecha z korzenia.": _starts_with(
                    names[tree.feature_importances_.argmax()]
                ),
                "To węzeł numer 1, a korzeń ma numer 0.": (names[columns[1]], thresholds[1]),
                "To zawsze pierwsza kolumna, a nie ta, według której dzieli korzeń.": _starts_with(names[0]),
                "Próg odczytujesz pod numerem cechy, a tablice drzewa są ułożone według węzłów; korzeń ma numer 0.": (
                    names[number],
                    thresholds[number],
                ),
                "Zamiast progu zwracasz nieczystość korzenia.": (names[number], tree.tree_.impurity[0]),
            },
        )


def _starts_with(name: str) -> Callable[[Any], bool]:
    return lambda answer: answer[0] == name


def _splits() -> Probes:
    for seed in range(3):
        rng = np.random.default_rng(seed)
        X, y = pd.DataFrame(rng.integers(0, 9, (23, 2)), columns=["b", "a"]), pd.Series(rng.integers(0, 2, 23))
        column = X["a"]
        cut = int(column.sort_values().iloc[6])
        low, high = y[column <= cut], y[column > cut]
        root, left, right, share = mixed(y), mixed(low), mixed(high), len(low) / len(y)
        yield (
            (X, y, "a", cut),
            {
                "Strony są zamienione: na lewo idzie cecha <= prog.": {"gini_lewego": right, "gini_prawego": left},
                "Wartość równa progowi ma iść na lewo. Użyj <= zamiast <.": {"gini_lewego": mixed(y[column < cut])},
                "Wiersz równy progowi trafia także na prawo. Użyj > zamiast >=.": {
                    "gini_prawego": mixed(y[column >= cut])
                },
                "Liczysz nieczystość wartości cechy, a nie etykiet y.": {"gini_lewego": mixed(column[column <= cut])},
                "Nieczystość korzenia liczysz z wartości cechy, a nie z etykiet y.": {"gini_korzenia": mixed(column)},
                "Nieczystości stron są w słowniku już pomnożone przez wagi.": {"gini_lewego": share * left},
                "Zysk odejmuje zwykłą średnią obu stron. Większa strona ma ważyć więcej.": {
                    "zysk": root - (left + right) / 2
                },
                "Nieczystości stron odejmujesz bez wag.": {"zysk": root - left - right},
                "Etykiety nie pasują do wierszy: strony powstają z kolejnych etykiet y, a nie według cechy.": {
                    "gini_lewego": mixed(y[: len(low)])
                },
                "Wagi stron są zamienione.": {"zysk": root - (1 - share) * left - share * right},
                "Wagami są liczby wierszy, a nie ich udziały.": {"zysk": root - len(low) * left - len(high) * right},
                "To ważona nieczystość stron. Odejmij ją od nieczystości korzenia.": {
                    "zysk": share * left + (1 - share) * right
                },
                "Prawa strona jest dodawana, a nie odejmowana: brakuje nawiasu.": {
                    "zysk": root - share * left + (1 - share) * right
                },
            },
        )


def _best_splits() -> Probes:
    for seed in (1, 2, 4, 7):
        rng = np.random.default_rng(seed)
        X, y = pd.DataFrame(rng.normal(size=(13, 3)).round(3), columns=list("abc")), pd.Series(rng.integers(0, 2, 13))
        cuts = pd.DataFrame([_cut(X[name], y, position) for name in X for position in range(12)])
        best = cuts.nsmallest(1, "weighted").iloc[0]
        before = mixed(y)

        def gains(chosen: pd.DataFrame, before: float = before) -> Callable[[Any], bool]:
            return lambda answer: abs(answer[2] - before + chosen["weighted"].min()) < 1e-4

        def has(position: int, value: Any) -> Callable[[Any], bool]:
            return lambda answer: abs(answer[position] - value) < 1e-4

        yield (
            (X, y),
            {
                "Zamiast nazwy cechy zwracasz numer kolumny.": lambda answer: (
                    not isinstance(answer[0], str | None) and answer[0] in (0, 1, 2)
                ),
                "Progiem jest wartość cechy, a nie środek między sąsiednimi wartościami.": lambda answer, X=X: (
                    answer[1] in X.to_numpy()
                ),
                (
                    "Progiem jest średnia cechy. Sprawdź wszystkie środki między sąsiednimi wartościami."
                ): lambda answer, X=X: np.isclose(answer[1], X.mean()).any(),
                "Zamiast zysku zwracasz ważoną nieczystość stron.": has(2, best["weighted"]),
                "Strony nie są ważone liczbą wierszy: zysk odejmuje ich zwykłą średnią.": has(
                    2, before - cuts["plain"].min()
                ),
                "Liczy się tylko pierwsza cecha.": gains(cuts[cuts["name"] == "a"]),
                "Liczy się tylko ostatnia cecha.": gains(cuts[cuts["name"] == "c"]),
                "Wygrywa pierwszy podział z zyskiem, a nie najlepszy.": gains(
                    cuts[cuts["weighted"] < before - 1e-9].head(1)
                ),
                "Wygrywa ostatni podział z zyskiem, a nie najlepszy.": gains(
                    cuts[cuts["weighted"] < before - 1e-9].tail(1)
                ),
                "Wygrywa podział o najmniejszym zysku, a nie o największym.": gains(cuts.nlargest(1, "weighted")),
            },
        )


def _outer_thresholds(end: int) -> Probes:
    cause = f"Pętla pomija {'ostatni' if end else 'pierwszy'} próg cechy. Sprawdź jej zakres."
    X, rows = pd.DataFrame({"a": np.arange(7.0)}), np.arange(7)
    yield (X, pd.Series(rows > 3, dtype=int)), {cause: lambda answer: answer[1] == 3.5}
    yield (X, pd.Series(rows == rows[end], dtype=int)), {cause: lambda answer: answer[1] == (4.5 if end else 1.5)}


def _neighbours() -> Probes:
    unsorted = "Progi leżą między kolejnymi wierszami, a nie sąsiednimi wartościami: brakuje sortowania."
    repeated = "Kod tnie między równymi wartościami cechy. Próg leży tylko między różnymi."
    y = pd.Series([0, 1, 0, 1])
    yield (
        (pd.DataFrame({"a": [1.0, 2.0, 0.0, 9.0]}), y),
        {
            unsorted: lambda answer: answer[1] == 1.5,
            repeated: lambda answer: answer[1] == 1.5,
        },
    )
    yield (
        (pd.DataFrame({"a": [0.0, 8.0, 2.0, 9.0]}), y),
        {
            unsorted: lambda answer: answer[1] == 4,
            repeated: lambda answer: answer[1] == 5,
        },
    )
    yield (
        (pd.DataFrame({"a": [1.0, 2.0, 2.0, 3.0]}), pd.Series([0, 0, 1, 1])),
        {
            unsorted: lambda answer: True,
            repeated: lambda answer: answer[1] == 2,
        },
    )


def _cut(column: pd.Series, y: pd.Series, position: int) -> dict[str, Any]:
    sides = np.split(y.to_numpy()[column.to_numpy().argsort()], [position + 1])
    impurities = [mixed(side) for side in sides]
    weighted = np.average(impurities, weights=[len(side) for side in sides])
    return {"name": column.name, "weighted": weighted, "plain": np.mean(impurities)}


PROBES: dict[str, list[Callable[[], Probes]]] = {
    "gini": [_impurities],
    "odczytaj_korzen": [_roots],
    "policz_podzial": [_splits],
    "najlepszy_podzial": [_best_splits, partial(_outer_thresholds, -1), partial(_outer_thresholds, 0), _neighbours],
}
