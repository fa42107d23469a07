"""Probes of the steps that read a table or a ranking: inputs, each with the values that known mistakes give for it."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from kata.checks import jest_liczba
from kata.diagnosis.rules.probes import Probes


def _one_of(values: Any) -> Callable[[Any], bool]:
    return lambda answer: jest_liczba(answer) and bool(np.isclose(answer, values).any())


def _curve(column: str, seed: int) -> tuple[pd.DataFrame, float]:
    """A table of sizes and scores, and a tolerance."""
    rng = np.random.default_rng(seed)
    sizes, scores = rng.choice(np.arange(10, 90), 7, replace=False), rng.integers(24, 40, 7) / 64
    tolerance, deviations = rng.integers(2, 7) / 64, rng.uniform(0, 0.1, 7)
    if seed % 3:  # a curve that mostly rises, as real ones do
        scores[sizes.argsort()] = (30 + np.cumsum(rng.integers(-1, 7, 7))) / 64
        scores[sizes.argmax()] -= (seed % 3 - 1) * 12 / 64
    elif seed % 2:  # a row on the limit
        scores[sizes.argmin()] = np.delete(scores, sizes.argmin()).max() - tolerance
    others = {"max_depth": sizes + 100, "liczba_lisci": rng.permutation(7) + 300}
    others = others if column == "glebokosc" else {"czas_s": rng.uniform(1, 2, 7)}
    table = pd.DataFrame({column: sizes, "srednia_cv": scores, "odchylenie_cv": deviations, **others})
    return table, tolerance


def _saturations(column: str) -> Probes:
    for table, tolerance in (_curve(column, seed) for seed in range(18)):
        sizes, scores = table[column].to_numpy(), table["srednia_cv"].to_numpy()
        best, ascending = scores.max(), sizes.argsort()
        enough, rises = np.flatnonzero(best - scores <= tolerance), np.diff(scores[ascending])
        flat = (rises < tolerance, rises <= tolerance, abs(rises) <= tolerance)
        at_flat = np.hstack([sizes[ascending][np.append(is_flat, True).argmax() :][:2] for is_flat in flat])
        walk = takewhile(enough.__contains__, ascending[list(ascending).index(scores.argmax()) :: -1])
        slack = best * tolerance
        wrong_start = "Punktem odniesienia jest u Ciebie {}, a nie najlepszy wynik.".format
        limits = {
            "Tolerancja jest u Ciebie ułamkiem najlepszego wyniku, a trzeba ją po prostu odjąć.": best - slack,
            wrong_start("największy model"): scores[sizes.argmax()] - tolerance,
            wrong_start("ostatni wiersz"): scores[-1] - tolerance,
            wrong_start("średnia kolumny"): scores.mean() - tolerance,
        }
        mistakes = {
            "Wynik równy granicy też wystarcza. Porównuj przez >=, a nie >.": sizes[best - scores < tolerance].min(),
            "To wiersz o najwyższej średniej. Uwzględnij tolerancję.": _one_of(sizes[scores == best]),
            "To pierwszy pasujący wiersz, a tabela nie jest posortowana.": sizes[enough[0]],
            "To ostatni pasujący wiersz, a nie ten o najmniejszej wartości.": sizes[enough[-1]],
            "To największa z wystarczających wartości, a potrzebna jest najmniejsza.": sizes[enough].max(),
            f"Spośród wystarczających wierszy wybierasz ten o najniższej średniej, a nie o najmniejszej {column}.": (
                _one_of(sizes[scores == scores[enough].min()])
            ),
            **{cause: sizes[scores >= limit].min() for cause, limit in limits.items()},
            "Zwracasz numer albo etykietę wiersza, a nie wartość z niego.": _one_of(enough),
            **{
                f"Zwracasz wartość z kolumny {name}, a nie {column}.": _one_of(table[name][enough])
                for name in table.drop(columns=column)
            },
            "Porównujesz sąsiednie wiersze ze sobą, a każdy trzeba porównać z najlepszym wynikiem.": _one_of(at_flat),
            "Szukanie kończy się na pierwszym za słabym wierszu, a mniejszy może znów wystarczać.": sizes[[*walk][-1]],
        }
        yield (table, tolerance), mistakes


def _best_alphas() -> Probes:
    for seed in range(8):
        rng = np.random.default_rng(seed)
        alphas, scores = (rng.permutation(8) + 1) / 16, rng.integers(40, 54, 8) / 64
        tied = np.sort(rng.choice(8, 3, replace=False))
        scores[tied] = 0.875
        deviations, leaves = rng.uniform(0, 0.2, 8), rng.permutation(8) + 20
        cautious = (scores - deviations).argmax()
        table = pd.DataFrame(
            {"ccp_alpha": alphas, "srednia_cv": scores, "odchylenie_cv": deviations, "liczba_lisci": leaves}
        )
        mistakes = {
            "Przy remisie wybierasz mniejszą alfę, a ma wygrać większa.": alphas[tied].min(),
            "Przy remisie wygrywa u Ciebie pierwszy wiersz tabeli, a ma wygrać większa alfa.": alphas[tied[0]],
            "Przy remisie wygrywa u Ciebie ostatni wiersz tabeli, a ma wygrać większa alfa.": alphas[tied[-1]],
            "Remis rozstrzygasz liczbą liści, a ma wygrać większa alfa.": alphas[tied[leaves[tied].argmin()]],
            "Remis rozstrzygasz odchyleniem, a ma wygrać większa alfa.": alphas[tied[deviations[tied].argmin()]],
            "Zwracasz najlepszy wynik, a nie alfę, która go daje.": 0.875,
            "Zwracasz numer albo etykietę wiersza. Odczytaj z niego ccp_alpha.": _one_of(tied),
            "To największa alfa w całej tabeli, bez względu na wynik.": alphas.max(),
            "To najmniejsza alfa w całej tabeli, bez względu na wynik.": alphas.min(),
            "To wiersz o najniższej średniej, a nie o najwyższej.": _one_of(alphas[scores == scores.min()]),
            "Wybierasz według średniej minus odchylenie, a liczy się sama średnia.": alphas[cautious],
        }
        yield (table,), mistakes


def _leads_over_bagging() -> Probes:
    for seed in range(6):
        rng = np.random.default_rng(seed)
        variants = rng.permutation(np.array([1, "sqrt", 4, 6, None], object))
        scores = pd.Series(rng.uniform(0.6, 0.9, 5), list(map(str, variants)))
        if seed < 2:
            scores["None"] = 0.95
        bagging, others = scores["None"], scores.drop("None")
        table = pd.DataFrame({"max_features": variants, "srednia_cv": scores.to_numpy(), "odchylenie_cv": 0.01})
        mistakes = {
            "Wynik nigdy nie jest ujemny: wiersz z None bierze udział w wyborze najlepszego albo minus znika "
            "przez max.": scores.max() - bagging,
            "Odejmujesz najsłabszy wynik, a nie wynik wiersza z None.": others.max() - scores.min(),
            'Liczy się najlepszy wariant, a nie zawsze "sqrt".': scores["sqrt"] - bagging,
            "Liczy się najlepszy wariant, a nie średnia z wariantów.": others.mean() - bagging,
            "Liczy się najlepszy wariant, a nie najsłabszy.": others.min() - bagging,
            "Liczy się najlepszy wariant, a nie pierwszy w tabeli.": others.iloc[0] - bagging,
            "Liczy się najlepszy wariant, a nie ostatni w tabeli.": others.iloc[-1] - bagging,
            "To sam wynik najlepszego wariantu. Odejmij od niego wynik wiersza z None.": others.max(),
            "To przewaga względna: dzielisz przez wynik wiersza z None.": others.max() / bagging - 1,
            'Wariant "sqrt" jest brany za None: po zamianie na liczby napis staje się NaN.': _one_of(
                others.drop("sqrt").max() - scores[["sqrt", "None"]]
            ),
            "To iloraz wyników, a nie ich różnica.": others.max() / bagging,
        }
        yield (table,), mistakes


def _root_shares() -> Probes:
    for seed, size in enumerate((5, 7)):
        rng, names = np.random.default_rng(seed), list("qpsr")
        X = pd.DataFrame(rng.normal(size=(30, 4)), columns=names)
        forest = RandomForestClassifier(size, max_features=1, random_state=seed).fit(X, rng.integers(0, 2, 30))
        nodes = [tree.tree_.feature for tree in forest]
        counts = np.bincount([features[0] for features in nodes], minlength=4)
        everywhere = np.bincount(np.concatenate([features[features >= 0] for features in nodes]), minlength=4)
        mistakes = {
            "To liczby drzew. Podziel je przez liczbę wszystkich drzew.": counts,
            "Dzielisz przez 100, a las może mieć inną liczbę drzew.": counts / 100,
            "Dzielisz przez liczbę cech, a nie przez liczbę drzew.": counts / 4,
            "Cecha liczy się tylko raz, choćby była w korzeniach wielu drzew.": (counts > 0) / size,
            "To ważności cech, a nie udziały w korzeniach.": forest.feature_importances_,
            "Liczysz cechy ze wszystkich węzłów, a nie tylko z korzeni.": everywhere / everywhere.sum(),
            "Liczysz cechy ze wszystkich węzłów drzew, a nie tylko z korzeni.": everywhere / size,
        }
        yield (forest, names), {cause: dict(zip(names, values, strict=True)) for cause, values in mistakes.items()}


def _gains() -> Probes:
    for seed in range(3):
        rng, rates, lengths = np.random.default_rng(seed), [0.02, 0.3, 0.7], [15, 40, 120, 300]
        grid = pd.DataFrame(rng.uniform(0.6, 0.9, (3, 4)), rates, lengths)
        table = grid.stack().rename_axis(["learning_rate", "max_iter"]).reset_index(name="srednia_cv")
        table = table.sample(frac=1, random_state=seed, ignore_index=True).assign(odchylenie_cv=0.01)
        in_order = table.groupby("learning_rate")["srednia_cv"]
        first, last = in_order.first(), in_order.last()
        mistakes = {
            "To najlepszy wynik minus najsłabszy. Wiersze wybieraj według max_iter.": in_order.max() - in_order.min(),
            "Odejmujesz wiersz pierwszy od ostatniego, a tabela nie jest posortowana.": last - first,
            "Odejmujesz wiersz ostatni od pierwszego, a tabela nie jest posortowana.": first - last,
            "Odejmujesz od najlepszego wyniku, a nie od wyniku przy największym max_iter.": in_order.max() - grid[15],
            "Porównujesz dwie najmniejsze liczby iteracji, a nie skrajne.": grid[40] - grid[15],
            "Porównujesz dwie największe liczby iteracji, a nie skrajne.": grid[300] - grid[120],
            "To przyrost względny: dzielisz przez wynik początkowy.": grid[300] / grid[15] - 1,
            "To sam wynik przy największym max_iter, bez odejmowania.": grid[300],
        }
        numbered = {"W indeksie są numery wierszy zamiast wartości learning_rate.": _has_whole_labels}
        yield (table,), {cause: values.to_dict() for cause, values in mistakes.items()} | numbered


def _has_whole_labels(answer: dict) -> bool:
    return all(isinstance(label, int) for label in answer)


def _noise_places() -> Probes:
    for order in ("abcde", "dcabe", "edbca", "baecd"):
        names = [{"c": "szum_ciagly", "d": "szum_binarny"}.get(letter, letter) for letter in order]
        ranking = pd.Series([0.4, 0.3, 0.15, 0.1, 0.05], names)
        first, second = order.find("c"), order.find("d")
        mistakes = {
            "Miejsca liczymy od 1, a nie od 0.": (first, second),
            "Miejsca są zamienione: najpierw szum ciągły, potem binarny.": (second + 1, first + 1),
            "Miejsca są w kolejności rankingu, a pierwszy ma być zawsze szum ciągły.": sorted((first + 1, second + 1)),
            "Miejsca są liczone od końca: pierwsze należy do największej ważności.": (5 - first, 5 - second),
            "Miejsce szumu ciągłego jest liczone od 0, a nie od 1.": (first, second + 1),
            "Miejsce szumu binarnego jest liczone od 0, a nie od 1.": (first + 1, second),
            "To ważności, a nie miejsca.": (ranking.iloc[first], ranking.iloc[second]),
        }
        yield (ranking,), mistakes


PROBES: dict[str, list[Callable[[], Probes]]] = {
    "glebokosc_nasycenia": [partial(_saturations, "glebokosc")],
    "punkt_nasycenia": [partial(_saturations, "n_estimators")],
    "najlepsza_alfa": [_best_alphas],
    "przewaga_nad_baggingiem": [_leads_over_bagging],
    "cechy_w_korzeniach": [_root_shares],
    "przyrost_z_iteracji": [_gains],
    "miejsca_szumu": [_noise_places],
}
