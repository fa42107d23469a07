"""Known mistakes of the steps that combine trees, and fresh inputs that tell them apart."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from kata.diagnosis.rules.probes import Inputs, Mistakes, Part, Probe
from kata.drzewa.przyklady import drzewo_o_glosach

_TIE = "Remis daje u Ciebie 0, a ma dać 1."
_CLIPPED = "Nie obcinaj przewidywań do przedziału od 0 do 1."


def _ballots(*sizes: int) -> Inputs:
    return ((np.random.default_rng(seed).integers(0, 2, (trees, 20 + seed)),) for seed, trees in enumerate(sizes))


def _vote(votes: np.ndarray) -> Mistakes:
    (trees, patients), ones = votes.shape, votes.sum(axis=0)
    yield f"{_TIE} Tak działają >, np.round i argmax.", 2 * ones > trees
    for which, tree in (("pierwszego", 0), ("ostatniego", -1)):
        yield f"Remis rozstrzyga u Ciebie głos {which} drzewa, a ma wygrać 1.", 2 * ones + votes[tree] > trees
        yield f"Liczy się tylko głos {which} drzewa.", votes[tree]
    yield "Połowa głosów jest zaokrąglona w dół (jak przez //), więc wygrywa też mniejszość.", ones >= trees // 2
    yield "Zliczasz głosy w wierszach, a pacjenci są w kolumnach (axis=0).", lambda got: len(got) == trees != patients
    yield "To udziały głosów, a nie klasy.", ones / trees
    yield "To liczby głosów, a nie klasy.", ones
    yield "Remis daje u Ciebie 0.5, a ma dać 1.", np.median(votes, axis=0)
    yield "Wygrywa u Ciebie mniejszość, a nie większość.", 2 * ones <= trees
    yield "Jedynkę daje u Ciebie już jeden głos, a potrzeba co najmniej połowy.", ones > 0
    yield "Jedynkę daje u Ciebie tylko jednomyślność, a wystarczy połowa głosów.", ones // trees
    yield "Głosy porównujesz z połową liczby pacjentów, a nie liczby drzew.", 2 * ones >= patients


def _samples(ties: bool = True, unvoted: bool = True) -> Inputs:
    for seed in range(4):
        rng, rows = np.random.default_rng(seed), 41 + 2 * seed
        X, y = pd.DataFrame({"a": range(rows)}), pd.Series(rng.integers(0, 2, rows))
        voters = rng.choice([0] * unvoted + [1, 3, 7] + [2] * ties, rows)
        has_seen = rng.random((rows, 8)).argsort() >= voters[:, None]
        samples = [np.resize(np.flatnonzero(each), rows) for each in has_seen.T]
        yield [(drzewo_o_glosach(X, rng.binomial(1, 0.35, rows).tolist()), sample) for sample in samples], X, y


def _oob(ensemble: list[tuple[Any, np.ndarray]], X: pd.DataFrame, labels: pd.Series) -> Mistakes:
    y, rows, votes = labels.to_numpy(), len(X), np.array([tree.predict(X) for tree, _ in ensemble])
    seen = np.array([np.isin(range(rows), sample) for _, sample in ensemble])
    cast, in_bag, mirrored = (np.ma.array(votes, mask=mask) for mask in (seen, ~seen, ~seen[:, ::-1]))
    share, hits, of_all = cast.mean(axis=0), cast == y, votes.mean(axis=0) >= 0.5
    soft = np.ma.array([tree.predict_proba(X)[:, -1] for tree, _ in ensemble], mask=seen).mean(axis=0)
    for cause, voted in [
        ("Głosują wszystkie drzewa, także te, które widziały wiersz.", of_all),
        ("Głosują wszystkie drzewa, także te, które widziały wiersz.", np.ma.array(of_all, mask=share.mask)),
        ("Głosują drzewa, które wylosowały wiersz, a mają te, które go pominęły.", in_bag.mean(axis=0) >= 0.5),
        ("Operator ~ odwraca maskę logiczną, a pozycje to numery wierszy.", mirrored.mean(axis=0) >= 0.5),
        (_TIE, share > 0.5),
        ("Wiersze bez głosu dostają u Ciebie klasę 0, a trzeba je pominąć.", share.filled(0) >= 0.5),
        ("Wiersze bez głosu dostają u Ciebie klasę 1, a trzeba je pominąć.", share.filled(1) >= 0.5),
        ("To głosowanie miękkie, średnią z predict_proba. Głosem ma być wynik predict.", soft >= 0.5),
        ("Głosy dzielisz przez liczbę wszystkich drzew, a nie tych, które głosowały.", cast.sum(0) / len(votes) >= 0.5),
        ("Jedynkę daje u Ciebie już jeden głos, a potrzeba co najmniej połowy.", share > 0),
        ("Pomijasz także wiersze, które dostały same głosy na 0.", np.ma.masked_equal(share, 0) >= 0.5),
    ]:
        yield cause, float((voted == y).mean())
    by_row = [column.compressed() for column in hits.T if column.count()]
    yield "Wiersze bez głosu liczysz jako błędy, a trzeba je pominąć.", ((share >= 0.5) == y).sum() / rows
    yield "To odsetek pomyłek, a nie dokładność.", ((share >= 0.5) != y).mean()
    yield "To średnia dokładność drzew, a nie dokładność głosowania.", hits.mean(axis=1).mean()
    yield "To średni udział trafnych głosów w wierszu, a nie dokładność głosowania.", hits.mean(axis=0).mean()
    yield "To udział trafnych głosów wśród wszystkich oddanych, a nie dokładność głosowania.", hits.mean()
    yield "W wierszu liczy się tylko głos ostatniego drzewa.", np.mean([row[-1] for row in by_row])
    yield "W wierszu liczy się tylko głos pierwszego drzewa.", np.mean([row[0] for row in by_row])
    yield "To liczba trafnych głosowań. Podziel ją przez liczbę wierszy z głosem.", ((share >= 0.5) == y).sum()


def _label_sets() -> Inputs:
    for trees, labels in enumerate(([0, 0, 0, 1, 1], [1, 1, 1, 0], [0, 1, 0, 0, 0]), 2):
        yield pd.DataFrame({"a": range(len(labels))}), pd.Series(labels), trees, 0.5


def _start(X: pd.DataFrame, y: pd.Series, *_: Any) -> Mistakes:
    odds = np.log(y.mean() / (1 - y.mean()))
    for what, start in [
        ("0", 0),
        ("0.5", 0.5),
        ("mediana albo klasa większości", y.median()),
        ("logarytm szans", odds),
    ]:
        yield f"start to u Ciebie {what}, a ma być średnią z y.", Part("start", start)


def _models(spread: float) -> Inputs:
    for seed in range(3):
        rng, X = np.random.default_rng(seed), pd.DataFrame({"a": range(6 + seed)})
        trees = [DecisionTreeRegressor().fit(X, step) for step in rng.uniform(-spread, spread, (4 + seed, len(X)))]
        yield 0.41 + seed / 20, trees, 0.6 - seed / 7, X, pd.Series(rng.integers(0, 2, len(X)))


def _error_curve(start: float, trees: list[Any], rate: float, X: pd.DataFrame, labels: pd.Series) -> Mistakes:
    y, steps = labels.to_numpy(), np.array([tree.predict(X) for tree in trees])
    sums, stages = np.tril(np.ones((len(steps),) * 2)) @ steps, np.arange(1, len(steps) + 1)[:, None]
    model = start + rate * sums
    for cause, predictions in [
        ("Pierwszy błąd liczymy po pierwszym drzewie, a nie dla samego startu.", np.insert(model, 0, start, axis=0)),
        ("Błąd liczysz przed dodaniem drzewa, a nie po nim.", model - rate * steps),
        ("Przewidywania drzew trzeba pomnożyć przez tempo.", start + sums),
        ("Liczy się u Ciebie tylko bieżące drzewo, a poprawki mają się sumować.", start + rate * steps),
        ("Wcześniejsze drzewa są dodawane ponownie przy każdym następnym.", start + rate * sums.cumsum(axis=0)),
        ("Tempo mnoży także start, a ma mnożyć tylko drzewa.", rate * (start + sums)),
        ("start jest dodawany przy każdym drzewie, a ma być raz.", start * stages + rate * sums),
        ("W przewidywaniu brakuje wartości start.", rate * sums),
        ("Poprawki drzew są odejmowane, a mają być dodawane.", start - rate * sums),
        ("Poprawki drzew są uśredniane, a mają się sumować.", start + rate * sums / stages),
        (_CLIPPED, model.clip(0, 1)),
        ("To odsetek pomyłek po zamianie przewidywań na klasy, a nie błąd średniokwadratowy.", model >= 0.5),
        ("Użyj argumentu start, a nie średniej z y.", model - start + y.mean()),
    ]:
        yield cause, np.square(y - predictions).mean(axis=1)
    errors, squares = y - model, np.square(y - model).sum(axis=1)
    all_pairs = np.square(y[:, None] - model[:, None]).mean(axis=(1, 2))
    yield "To średni błąd bezwzględny, a nie średniokwadratowy.", abs(errors).mean(axis=1)
    yield "To pierwiastek z błędu średniokwadratowego (RMSE).", np.sqrt(squares / len(y))
    yield "To suma kwadratów, a nie średnia.", squares
    yield "Sumę kwadratów dzielisz przez n - 1, a nie przez n.", squares / (len(y) - 1)
    yield "Każde przewidywanie porównujesz z każdą etykietą. Czy kształty tablic się zgadzają?", all_pairs
    yield "To wariancja błędów: od każdego odejmujesz ich średnią.", errors.var(axis=1)
    yield "To kwadrat średniego błędu, a nie średnia kwadratów.", errors.mean(axis=1) ** 2
    yield "Błędy nie zostały podniesione do kwadratu.", errors.mean(axis=1)
    yield "To najmniejszy dotychczasowy błąd, a krzywa może też rosnąć.", np.minimum.accumulate(squares / len(y))
    yield "To błąd tylko po ostatnim drzewie, a potrzebny jest po każdym.", squares[-1:] / len(y)
    yield "Każdy element to błąd całego modelu, a nie kolejnego etapu.", [squares[-1] / len(y)] * len(trees)
    yield "Brakuje błędu po ostatnim drzewie.", squares[:-1] / len(y)


PROBES = {
    "glosuj": Probe(_vote, [partial(_ballots, 4, 5, 6, 3), partial(_ballots, 3, 5, 7)]),
    "wynik_oob": Probe(_oob, [_samples, partial(_samples, ties=False), partial(_samples, unvoted=False)], [_TIE]),
    "boosting": Probe(_start, [_label_sets], parts=("start", "drzewa")),
    "krzywa_bledu": Probe(_error_curve, [partial(_models, 2), partial(_models, 0.15)], [_CLIPPED]),
}
