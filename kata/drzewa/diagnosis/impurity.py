"""Known mistakes of the steps that measure impurity, and fresh inputs that tell them apart."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kata.checks import pasuje
from kata.diagnosis.rules.probes import NOTHING, Inputs, Mistakes, Part, Probe

_ENTROPY = "To entropia, a nie nieczystość Giniego."
_STRICT = "Wartość równa progowi ma iść na lewo. Użyj <= zamiast <."
_BOTH_SIDES = "Wiersz równy progowi trafia także na prawo. Użyj > zamiast >=."
_UNSORTED = "Progi leżą między kolejnymi wierszami, a nie sąsiednimi wartościami: brakuje sortowania."
_MEAN = "Progiem jest u Ciebie średnia z wielu wartości, a trzeba sprawdzić środki między sąsiednimi."
_REPEATED = "Kod tnie między równymi wartościami cechy. Próg leży tylko między różnymi."


def _of_share(share: Any) -> Any:
    """As in the lesson: the impurity of two classes, one of which has that share."""
    return 2 * share * (1 - share)


def _entropy(share: float) -> float:
    return -sum(each * np.log2(each) for each in (share, 1 - share) if each)


def _labels() -> Inputs:
    for seed, each in enumerate([(3, 8), (7, 2), (5, 2, 4), (1, 6, 3, 7), (9, 4, 2)]):
        yield (np.random.default_rng(seed).permutation(np.repeat(range(len(each)), each)).tolist(),)


def _impurity(labels: Any) -> Mistakes:
    classes, codes, counts = np.unique(np.asarray(labels), return_inverse=True, return_counts=True)
    n, p = len(codes), counts / len(codes)
    zeros, ones = (sum(p[classes == label]) if classes.dtype.kind in "if" else 0 for label in (0, 1))
    two_classes = "Kod zakłada, że klasy są dwie, a może ich być dowolnie wiele"
    yield "To suma kwadratów udziałów. Odejmij ją od jedynki.", p @ p
    yield "Wynik jest podwojony: to dwa razy nieczystość Giniego.", 2 - 2 * p @ p
    yield "Wynik dzielisz przez największą możliwą nieczystość.", (1 - p @ p) / (1 - 1 / max(2, len(p)))
    yield "Losujesz dwa różne wiersze, a wzór opisuje losowanie ze zwracaniem.", (1 - p @ p) * n / max(1, n - 1)
    yield "Wynik to połowa nieczystości Giniego.", 0.5 - p @ p / 2
    yield _ENTROPY, -p @ np.log2(p)
    yield "To entropia (z logarytmem naturalnym), a nie nieczystość Giniego.", -p @ np.log(p)
    yield "To udział wierszy spoza największej klasy, a nie nieczystość Giniego.", 1 - p.max()
    yield "Od jedynki odejmujesz kwadrat udziału tylko największej klasy.", 1 - p.max() ** 2
    for last in (p[-1], p[list(dict.fromkeys(codes))[-1]]):
        yield "Od jedynki odejmujesz kwadrat udziału tylko ostatniej klasy.", 1 - last**2
    for skipped in (p[0], p[-1]):
        yield "Kod pomija jedną z klas: w sumie brakuje kwadratu jej udziału.", 1 - p @ p + skipped**2
    yield "Wynik to zawsze 0. Czy do kwadratu podnosisz każdy udział z osobna?", 0
    yield "Do kwadratu podnosisz liczności, a nie udziały.", 1 - counts @ counts
    yield "Sumę kwadratów liczności dzielisz przez n, a nie przez kwadrat n.", 1 - counts @ counts / n
    yield "Liczności dzielisz przez liczbę klas, a nie etykiet.", 1 - counts @ counts / len(counts) ** 2
    yield "Każda klasa dostaje ten sam udział, bez względu na to, ile ma wierszy.", 1 - 1 / len(counts)
    yield "Kwadraty udziałów są uśrednione, a mają być zsumowane.", 1 - np.mean(p**2)
    yield "Jedynka jest odejmowana dla każdej klasy, a ma być raz, od całej sumy.", np.sum(1 - p**2)
    yield "Sumujesz po etykietach, a nie po klasach, więc każda klasa liczy się wiele razy.", 1 - n * p @ p**2
    yield f"{two_classes}: bierze średnią etykiet za udział klasy.", _of_share(codes.mean())
    yield f"{two_classes}: liczy tylko klasy 0 i 1.", 1 - zeros**2 - ones**2
    for share in (ones, zeros, p[codes[0]], p.max()):
        yield f"{two_classes}: wszystkie poza jedną traktuje jak tę samą.", _of_share(share)


def _splits(on_a_value: bool) -> Inputs:
    for seed, (values, cut) in enumerate([(8, 2), (7, 1), (9, 3), (9, 5)]):
        rng = np.random.default_rng(seed)
        column, y = rng.permutation(3 * values) // 3, pd.Series(rng.integers(0, 2, 3 * values))
        yield pd.DataFrame({"b": rng.permutation(column), "a": column}), y, "a", cut if on_a_value else cut + 0.5


def _split(X: pd.DataFrame, y: pd.Series, feature: str, threshold: float) -> Mistakes:
    """For two classes."""
    column = X[feature].to_numpy()
    low, high, share = y[column <= threshold], y[column > threshold], np.mean(column <= threshold)
    root, left, right = (_of_share(labels.mean()) if len(labels) else 0 for labels in (y, low, high))
    at_the_root, at_left, at_right = (partial(Part, f"gini_{name}") for name in ("korzenia", "lewego", "prawego"))
    of_values = "Liczysz nieczystość wartości cechy, a nie etykiet y."
    yield of_values, at_the_root(1 - 1 / len(set(column)))  # on the inputs above, where they are equally common
    yield of_values, at_left(1 - 1 / max(1, len(set(column[column <= threshold]))))
    yield _ENTROPY, at_the_root(_entropy(y.mean()))
    yield "Strony są zamienione: na lewo idzie cecha <= prog.", at_left(right)
    yield _STRICT, at_left(_of_share(y[column < threshold].mean()))
    yield _BOTH_SIDES, at_right(_of_share(y[column >= threshold].mean()))
    yield "Nieczystości stron są w słowniku już pomnożone przez wagi.", at_left(share * left)
    yield "Udziały klas liczysz względem wszystkich wierszy, a nie jednej strony.", at_left(1 - share**2 * (1 - left))
    yield "Strony powstają z kolejnych etykiet y, a nie według cechy.", at_left(_of_share(y.iloc[: len(low)].mean()))
    for cause, gain in [
        ("Zysk odejmuje zwykłą średnią obu stron. Większa strona ma ważyć więcej.", root - (left + right) / 2),
        ("Nieczystości stron odejmujesz bez wag.", root - left - right),
        ("Wagi stron są zamienione.", root - (1 - share) * left - share * right),
        ("Wagami są liczby wierszy, a nie ich udziały.", root - len(low) * left - len(high) * right),
        ("To ważona nieczystość stron. Odejmij ją od nieczystości korzenia.", share * left + (1 - share) * right),
        (
            "Prawa strona jest dodawana, a nie odejmowana. Czy nie brakuje nawiasu?",
            root - share * left + (1 - share) * right,
        ),
    ]:
        yield cause, Part("zysk", gain)


def _tables(features: str = "abc", in_order: bool = False) -> Inputs:
    for seed in range(8):
        rng, n = np.random.default_rng(seed), 11 + seed % 3 * 2
        values = rng.normal(size=(n, len(features))).round(1) + np.arange(n)[:, None] / 512
        X = pd.DataFrame(np.sort(values, axis=0) if in_order else values, columns=list(features))
        yield X, pd.Series(rng.permutation(n) % 2)


def _repeats() -> Inputs:
    """The classes part best inside a run of equal values, where there is one."""
    for values in ([1.0, 2.0, 2.0, 3.0], [0.0, 4.0, 4.0, 9.0], [1.0, 2.0, 4.0, 8.0]):
        yield pd.DataFrame({"a": values}), pd.Series([0, 0, 1, 1])


def _outliers() -> Inputs:
    """The best cut is the first or the last."""
    for rows in (5, 8):
        for end in (0, rows - 1):
            yield pd.DataFrame({"a": np.arange(rows) * 2.0}), pd.Series(np.arange(rows) == end, dtype=int)


def _best_split(X: pd.DataFrame, y: pd.Series) -> Mistakes:
    labels, columns = y.to_numpy(), X.to_numpy(float).T
    root = _of_share(labels.mean())

    def gain(is_left: np.ndarray, weighted: bool = True, impurity: Any = _of_share) -> float:
        sides = [side for side in (labels[is_left], labels[~is_left]) if len(side)]
        after = sum(impurity(side.mean()) * (len(side) / len(labels) if weighted else 0.5) for side in sides)
        return impurity(labels.mean()) - after

    def gains(cuts: Any = lambda column: np.unique(column)[:-1], **how: Any) -> list[list[float]]:
        return [[gain(column <= cut, **how) for cut in cuts(column)] for column in columns]

    def in_row_order(column: np.ndarray) -> np.ndarray:
        return (pd.unique(column)[1:] + pd.unique(column)[:-1]) / 2

    rows, unweighted = gains(), gains(weighted=False)
    found = [each for row in rows for each in row]
    useful = [each for each in found if each > 1e-9]
    for cause, candidates in [
        ("Zamiast zysku zwracasz ważoną nieczystość stron.", [root - max(found)]),
        ("Strony nie są ważone liczbą wierszy: zysk odejmuje ich zwykłą średnią.", sum(unweighted, [])),
        ("Zysk liczysz z entropii, a nie z nieczystości Giniego.", sum(gains(impurity=_entropy), [])),
        ("Liczy się tylko pierwsza cecha.", rows[0]),
        ("Liczy się tylko ostatnia cecha.", rows[-1]),
        ("Kod pomija ostatnią cechę.", sum(rows[:-1], [])),
        ("Pomijasz podziały, które odcinają jeden wiersz.", [each for row in rows for each in row[1:-1]]),
        ("Kod pomija ostatni próg każdej cechy.", [each for row in rows for each in row[:-1]]),
        ("Kod pomija pierwszy próg każdej cechy.", [each for row in rows for each in row[1:]]),
        ("Wygrywa pierwszy podział z zyskiem, a nie najlepszy.", useful[:1]),
        ("Wygrywa ostatni podział z zyskiem, a nie najlepszy.", useful[-1:]),
        ("Wygrywa podział o najmniejszym zysku, a nie o największym.", [min(found)]),
        ("Wygrywa podział o najmniejszym zysku, a nie o największym.", sorted(useful)[:1]),
        (_UNSORTED, sum(gains(in_row_order), [])),
    ]:
        best = max(candidates, default=0)
        yield cause, NOTHING if pasuje(best, max(found), 1e-9) else partial(_gains, best)
    for cause, cuts in [
        (_UNSORTED, [cut for column in columns if np.any(np.diff(column) < 0) for cut in in_row_order(column)]),
        (_REPEATED, [cut for column in columns for cut in column[pd.Index(column).duplicated()]]),
    ]:
        yield cause, Part("próg", partial(_is_among, cuts)) if cuts else NOTHING
    yield "Zamiast nazwy cechy zwracasz numer kolumny.", Part("cecha", lambda cell: cell in range(len(columns)))
    on_a_value = Part("próg", partial(_is_among, columns))
    yield "Progiem jest wartość cechy, a nie środek między sąsiednimi wartościami.", on_a_value
    by_class = (columns[:, labels == 0].mean(axis=1) + columns[:, labels == 1].mean(axis=1)) / 2
    for cuts in (columns.mean(axis=1), by_class):
        yield _MEAN, Part("próg", partial(_is_among, cuts))


def _is_among(values: Any, cell: Any) -> bool:
    return bool(np.isclose(cell, values).any())


def _gains(gain: float, answer: Any) -> bool:
    return gain <= 1e-9 if answer is None else pasuje(answer[2], gain)


_CUTS: list[Callable[[], Inputs]] = [
    _tables,
    partial(_tables, features="a"),
    _repeats,
    partial(_tables, in_order=True),
    _outliers,
]
PROBES = {
    "gini": Probe(_impurity, [_labels]),
    "policz_podzial": Probe(_split, [partial(_splits, True), partial(_splits, False)], [_STRICT, _BOTH_SIDES]),
    "najlepszy_podzial": Probe(_best_split, _CUTS, [_UNSORTED, _MEAN], ("cecha", "próg", "zysk")),
}
