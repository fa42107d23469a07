"""Probes of the extras' algorithms: inputs, each with the values that known mistakes give for it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from kata.diagnosis.rules.probes import Probes
from kata.drzewa.przyklady import drzewo_o_glosach


def _depth(node: dict) -> int:
    return 0 if "klasa" in node else 1 + max(_depth(node["lewe"]), _depth(node["prawe"]))


def _depths() -> Probes:
    X, y = pd.DataFrame({"a": range(8)}), pd.Series([0, 1] * 4)
    for limit in (1, 2, 3):
        depths = {
            "Drzewo jest o jeden poziom za głębokie: liść ma stać już na głębokości max_depth.": limit + 1,
            "Drzewo jest o jeden poziom za płytkie: korzeń ma głębokość 0.": limit - 1,
            "max_depth nie zatrzymuje drzewa: głębokość nie zmienia się w kolejnych wywołaniach rekurencji.": 7,
        }
        yield (X, y, limit), {cause: lambda tree, depth=depth: _depth(tree) == depth for cause, depth in depths.items()}


def _zero_depth() -> Probes:
    cause = "max_depth=0 działa u Ciebie jak brak ograniczenia, a ma dać sam liść. Zero to nie None."
    X, y = pd.DataFrame({"a": range(6)}), pd.Series([0, 1] * 3)
    yield (X, y, 2), {cause: lambda tree: _depth(tree) == 2}
    yield (X, y, 0), {cause: lambda tree: _depth(tree) == 5}


def _both_branches() -> Probes:
    """The root splits in the middle, and each side then gains by one more split."""
    X, y = pd.DataFrame({"a": range(12)}), pd.Series([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
    X["b"], y[[2, 9]] = X["a"].isin([2, 9]).astype(int), [1, 0]
    cause = "Gałęzie nie dostają tej samej głębokości: po zbudowaniu jednej na drugą zostaje mniej poziomów."
    yield (X, y, 2), {cause: lambda tree: _depth(tree["lewe"]) != _depth(tree["prawe"])}
    yield (X, y, None), {cause: lambda tree: _depth(tree["lewe"]) == _depth(tree["prawe"])}


def _twin_leaves() -> Probes:
    cause = "Podział z zyskiem znika, gdy oba jego liście mają tę samą klasę. Opis każe go zostawić."
    X = pd.DataFrame({"a": range(5)})
    yield (X, pd.Series([0, 0, 1, 0, 0]), 1), {cause: lambda tree: _depth(tree) == 0}
    yield (X, pd.Series([0, 0, 1, 0, 0]), 2), {cause: lambda tree: _depth(tree) == 2}


def _predictions() -> Probes:
    def branch(name: str, low: Any, high: Any) -> dict:
        return {"cecha": name, "prog": 0.5, "lewe": low, "prawe": high}

    zero, one = {"klasa": 0}, {"klasa": 1}
    tree = branch("a", branch("b", one, zero), branch("b", zero, one))
    for seed in range(2):
        a, b = np.random.default_rng(seed).integers(0, 2, (2, 15))
        mistakes = {
            "Klasy są ułożone według liści, a nie w kolejności wierszy X.": (a == b)[np.lexsort([b, a])],
            "Każdy wiersz dostaje klasę pierwszego wiersza.": [a[0] == b[0]] * 15,
            "Każdy wiersz dostaje klasę ostatniego wiersza.": [a[-1] == b[-1]] * 15,
            "Wynik ma jedną klasę, a nie po jednej na wiersz.": lambda answer: len(answer) == 1,
        }
        yield (tree, pd.DataFrame({"a": a, "b": b})), mistakes


def _votes() -> Probes:
    for seed, trees in enumerate((4, 5, 6, 3)):
        votes = np.random.default_rng(seed).integers(0, 2, (trees, 24))
        ones = votes.sum(axis=0)
        mistakes = {
            "Remis daje u Ciebie 0, a ma dać 1. Tak działają >, np.round i argmax.": 2 * ones > trees,
            "Połowa głosów jest zaokrąglona w dół przez //, więc wygrywa też mniejszość.": ones >= trees // 2,
            "Zliczasz głosy w wierszach, a pacjenci są w kolumnach: użyj axis=0.": lambda answer, n=trees: (
                len(answer) == n
            ),
            "To udziały głosów, a nie klasy.": ones / trees,
            "To liczby głosów, a nie klasy.": ones,
            "Jedynkę daje u Ciebie już jeden głos, a potrzeba co najmniej połowy.": ones > 0,
            "Jedynkę daje u Ciebie tylko jednomyślność: udział głosów jest obcinany do liczby całkowitej.": ones
            // trees,
            "Głosy porównujesz z połową liczby pacjentów, a nie liczby drzew.": ones >= 12,
        }
        yield (votes,), mistakes


def _out_of_bag() -> Probes:
    for seed in range(5):
        rng, rows = np.random.default_rng(seed), 41
        X, y = pd.DataFrame({"a": range(rows)}), rng.integers(0, 2, rows)
        votes, samples = rng.integers(0, 2, (4, rows)), rng.integers(0, rows, (4, rows))
        ensemble = [(drzewo_o_glosach(X, each), sample) for each, sample in zip(votes, samples, strict=True)]
        unseen = np.array([np.bincount(sample, minlength=rows) == 0 for sample in samples])
        cast, seen = np.ma.array(votes, mask=~unseen), np.ma.array(votes, mask=unseen)
        share, hits, soft = cast.mean(axis=0), cast == y, (0.4 + 0.6 * cast).mean(axis=0)
        by_row = [column.compressed() for column in hits.T if column.count()]
        classes = {
            "Głosują wszystkie drzewa, także te, które widziały wiersz.": votes.mean(axis=0) >= 0.5,
            "Głosują drzewa, które wylosowały wiersz, a mają te, które go pominęły.": seen.mean(axis=0) >= 0.5,
            "Remis daje u Ciebie 0, a ma dać 1.": share > 0.5,
            "Wiersze bez głosu dostają u Ciebie klasę 0, a trzeba je pominąć.": share.filled(0) >= 0.5,
            "Wiersze bez głosu dostają u Ciebie klasę 1, a trzeba je pominąć.": share.filled(1) >= 0.5,
            "To głosowanie miękkie, średnią z predict_proba. Głosem ma być wynik predict.": soft >= 0.5,
            "Głosy dzielisz przez liczbę wszystkich drzew, a nie tych, które głosowały.": cast.sum(axis=0) >= 2,
        }
        mistakes = {cause: (voted == y).mean() for cause, voted in classes.items()} | {
            "Wiersze bez głosu liczysz jako błędy, a trzeba je pominąć.": ((share >= 0.5) == y).sum() / rows,
            "To średnia dokładność drzew, a nie dokładność głosowania.": hits.mean(axis=1).mean(),
            "To udział trafnych głosów w wierszu, uśredniony po wierszach, a nie dokładność głosowania.": (
                hits.mean(axis=0).mean()
            ),
            "To udział trafnych głosów wśród wszystkich oddanych, a nie dokładność głosowania.": hits.mean(),
            "W wierszu liczy się tylko głos ostatniego drzewa: głosy się nadpisują.": np.mean([r[-1] for r in by_row]),
            "W wierszu liczy się tylko głos pierwszego drzewa.": np.mean([row[0] for row in by_row]),
            "To liczba trafnych głosowań. Podziel ją przez liczbę wierszy z głosem.": ((share >= 0.5) == y).sum(),
        }
        yield (ensemble, X, pd.Series(y)), mistakes


def _starts() -> Probes:
    for labels in ([0, 0, 0, 1, 1], [1, 1, 1, 0]):
        starts = {
            "start to u Ciebie 0, a ma być średnią z y.": 0,
            "start to u Ciebie 0.5, a ma być średnią z y.": 0.5,
            "start to u Ciebie mediana albo klasa większości, a ma być średnią z y.": np.median(labels),
            "start to u Ciebie logarytm szans, a ma być średnią z y.": np.log(np.mean(labels) / (1 - np.mean(labels))),
        }
        arguments = (pd.DataFrame({"a": range(len(labels))}), pd.Series(labels), 1, 0.5)
        yield (
            arguments,
            {cause: lambda answer, start=start: np.isclose(answer[0], start) for cause, start in starts.items()},
        )


def _error_curves() -> Probes:
    for seed in range(2):
        rng, start, rate = np.random.default_rng(seed), 0.3, 0.6
        X, y = pd.DataFrame({"a": range(7)}), rng.integers(0, 2, 7)
        steps = rng.normal(size=(4, 7))
        trees = [DecisionTreeRegressor().fit(X, step) for step in steps]
        sums = np.tril(np.ones((4, 4))) @ steps
        model = start + rate * sums
        models = {
            "Pierwszy błąd liczymy po pierwszym drzewie, a nie dla samego startu.": np.insert(model, 0, start, axis=0),
            "Błąd liczysz przed dodaniem drzewa, a nie po nim.": model - rate * steps,
            "Przewidywania drzew trzeba pomnożyć przez tempo.": start + sums,
            "Liczy się u Ciebie tylko bieżące drzewo, a poprawki mają się sumować.": start + rate * steps,
            "Tempo mnoży także start, a ma mnożyć tylko drzewa.": rate * (start + sums),
            "start jest dodawany przy każdym drzewie, a ma być raz.": model + start * np.arange(4)[:, None],
            "Poprawki drzew są odejmowane, a mają być dodawane.": start - rate * sums,
            "Poprawki drzew są uśredniane, a mają się sumować.": start + rate * sums / np.arange(1, 5)[:, None],
            "Nie obcinaj przewidywań do przedziału od 0 do 1.": model.clip(0, 1),
            "To odsetek pomyłek po zamianie przewidywań na klasy, a nie błąd średniokwadratowy.": model >= 0.5,
            "Użyj argumentu start, a nie średniej z y.": model - start + y.mean(),
        }
        errors = y - model
        squares = np.square(errors).sum(axis=1)
        mistakes = {
            **{cause: np.square(y - each).mean(axis=1) for cause, each in models.items()},
            "To średni błąd bezwzględny, a nie średniokwadratowy.": abs(errors).mean(axis=1),
            "To pierwiastek z błędu średniokwadratowego (RMSE).": np.sqrt(squares / 7),
            "To suma kwadratów, a nie średnia.": squares,
            "To kwadrat średniego błędu, a nie średnia kwadratów. Sprawdź nawiasy.": errors.mean(axis=1) ** 2,
            "Błędy nie zostały podniesione do kwadratu.": errors.mean(axis=1),
            "To najmniejszy dotychczasowy błąd, a krzywa może też rosnąć.": np.minimum.accumulate(squares / 7),
            "To błąd tylko po ostatnim drzewie, a potrzebny jest po każdym.": squares[-1:] / 7,
        }
        yield (start, trees, rate, X, pd.Series(y)), mistakes


PROBES: dict[str, list[Callable[[], Probes]]] = {
    "zbuduj_drzewo": [_depths, _zero_depth, _both_branches, _twin_leaves],
    "przewiduj": [_predictions],
    "glosuj": [_votes],
    "wynik_oob": [_out_of_bag],
    "boosting": [_starts],
    "krzywa_bledu": [_error_curves],
}
