"""Probes of the steps that read a table or a ranking: inputs, each with the values that known mistakes give for it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from kata.diagnosis.rules.probes import Probes


def _one_of(values: Any) -> Callable[[Any], bool]:
    return lambda answer: answer in values


def _one_of_about(values: Any) -> Callable[[Any], bool]:
    return lambda answer: np.isclose(answer, values).any()


def _saturations(column: str) -> Probes:
    for seed in range(18):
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
        yield (table, tolerance), _saturation_mistakes(table, column, tolerance)


def _saturation_mistakes(table: pd.DataFrame, column: str, tolerance: float) -> dict[str, Any]:
    sizes, scores = table[column].to_numpy(), table["srednia_cv"].to_numpy()
    best, ascending = scores.max(), sizes.argsort()
    enough = np.flatnonzero(best - scores <= tolerance)
    right_row = enough[sizes[enough].argmin()]
    rises = np.diff(scores[ascending])

    def least(reaches: np.ndarray) -> Any:
        return min(sizes[reaches], default=None)

    mistakes = {
        "Wynik równy granicy też wystarcza. Porównuj przez >=, a nie >.": least(best - scores < tolerance),
        "To wiersz o najwyższej średniej. Uwzględnij tolerancję.": lambda answer: answer in sizes[scores == best],
        "To pierwszy pasujący wiersz, a tabela nie jest posortowana.": sizes[enough[0]],
        "To ostatni pasujący wiersz, a nie ten o najmniejszej wartości.": sizes[enough[-1]],
        "To największa z wystarczających wartości, a potrzebna jest najmniejsza.": sizes[enough].max(),
        f"Spośród wystarczających wierszy wybierasz ten o najniższej średniej, a nie o najmniejszej {column}.": (
            lambda answer: answer in sizes[scores == scores[enough].min()]
        ),
        "Tolerancja jest u Ciebie ułamkiem najlepszego wyniku, a trzeba ją po prostu odjąć.": least(
            scores >= best * (1 - tolerance)
        ),
        "Punktem odniesienia jest u Ciebie największy model, a nie najlepszy wynik.": least(
            scores >= scores[sizes.argmax()] - tolerance
        ),
        "Punktem odniesienia jest u Ciebie ostatni wiersz, a nie najlepszy wynik.": least(
            scores >= scores[-1] - tolerance
        ),
        "Punktem odniesienia jest u Ciebie średnia kolumny, a nie najlepszy wynik.": least(
            scores >= scores.mean() - tolerance
        ),
        "Zwracasz numer albo etykietę wiersza, a nie wartość z niego.": right_row,
        **{
            f"Zwracasz wartość z kolumny {name}, a nie {column}.": table[name][right_row]
            for name in table.drop(columns=column)
        },
    }
    neighbours = "Porównujesz sąsiednie wiersze ze sobą, a każdy trzeba porównać z najlepszym wynikiem."
    flat = [
        np.append(is_flat, True).argmax()
        for is_flat in (rises < tolerance, rises <= tolerance, abs(rises) <= tolerance)
    ]
    around_flat = [size for start in flat for size in sizes[ascending][start : start + 2]]
    walked = next(
        (n for n in range(list(ascending).index(scores.argmax()), 0, -1) if ascending[n - 1] not in enough), 0
    )
    return mistakes | {
        neighbours: lambda answer: answer in around_flat,
        "Szukanie kończy się na pierwszym za słabym wierszu, a mniejszy może znów wystarczać.": sizes[ascending][
            walked
        ],
    }


def _best_alphas() -> Probes:
    for seed in range(8):
        rng = np.random.default_rng(seed)
        alphas, scores = (rng.permutation(8) + 1) / 16, rng.integers(40, 54, 8) / 64
        tied = np.sort(rng.choice(8, 3, replace=False))
        scores[tied] = 0.875
        deviations, leaves = rng.uniform(0, 0.2, 8), rng.permutation(8) + 20
        table = pd.DataFrame(
            {"ccp_alpha": alphas, "srednia_cv": scores, "odchylenie_cv": deviations, "liczba_lisci": leaves}
        )
        yield (
            (table,),
            {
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
                "Wybierasz według średniej minus odchylenie, a liczy się sama średnia.": alphas[
                    (scores - deviations).argmax()
                ],
            },
        )


def _leads_over_bagging() -> Probes:
    for seed in range(6):
        rng = np.random.default_rng(seed)
        variants = rng.permutation(np.array([1, "sqrt", 4, 6, None], object))
        scores = pd.Series(rng.uniform(0.6, 0.9, 5), list(map(str, variants)))
        if seed < 2:
            scores["None"] = 0.95
        bagging, others = scores["None"], scores.drop("None")
        table = pd.DataFrame({"max_features": variants, "srednia_cv": scores.to_numpy(), "odchylenie_cv": 0.01})
        yield (
            (table,),
            {
                (
                    "Wynik nigdy nie jest ujemny: wiersz z None bierze udział w wyborze najlepszego albo minus "
                    "znika przez max."
                ): scores.max() - bagging,
                "Odejmujesz najsłabszy wynik, a nie wynik wiersza z None.": others.max() - scores.min(),
                'Liczy się najlepszy wariant, a nie zawsze "sqrt".': scores["sqrt"] - bagging,
                "Liczy się najlepszy wariant, a nie średnia z wariantów.": others.mean() - bagging,
                "Liczy się najlepszy wariant, a nie najsłabszy.": others.min() - bagging,
                "Liczy się najlepszy wariant, a nie pierwszy w tabeli.": others.iloc[0] - bagging,
                "Liczy się najlepszy wariant, a nie ostatni w tabeli.": others.iloc[-1] - bagging,
                "To sam wynik najlepszego wariantu. Odejmij od niego wynik wiersza z None.": others.max(),
                "To przewaga względna: dzielisz przez wynik wiersza z None.": others.max() / bagging - 1,
                'Wariant "sqrt" jest brany za None: po zamianie na liczby napis staje się NaN.': _one_of_about(
                    others.drop("sqrt").max() - scores[["sqrt", "None"]]
                ),
                "To iloraz wyników, a nie ich różnica.": others.max() / bagging,
            },
        )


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
        mistakes = {
            "To najlepszy wynik minus najsłabszy. Wiersze wybieraj według max_iter.": in_order.max() - in_order.min(),
            "Odejmujesz wiersz pierwszy od ostatniego, a tabela nie jest posortowana.": in_order.last()
            - in_order.first(),
            "Odejmujesz wiersz ostatni od pierwszego, a tabela nie jest posortowana.": in_order.first()
            - in_order.last(),
            "Odejmujesz od najlepszego wyniku, a nie od wyniku przy największym max_iter.": in_order.max() - grid[15],
            "Porównujesz dwie najmniejsze liczby iteracji, a nie skrajne.": grid[40] - grid[15],
            "Porównujesz dwie największe liczby iteracji, a nie skrajne.": grid[300] - grid[120],
            "To przyrost względny: dzielisz przez wynik początkowy.": grid[300] / grid[15] - 1,
            "To sam wynik przy największym max_iter, bez odejmowania.": grid[300],
        }
        yield (
            (table,),
            {cause: values.to_dict() for cause, values in mistakes.items()}
            | {
                "W indeksie są numery wierszy zamiast wartości learning_rate.": lambda answer: all(
                    isinstance(label, int) for label in answer
                )
            },
        )


def _noise_places() -> Probes:
    for order in ("abcde", "dcabe", "edbca", "baecd"):
        names = [{"c": "szum_ciagly", "d": "szum_binarny"}.get(letter, letter) for letter in order]
        ranking = pd.Series([0.4, 0.3, 0.15, 0.1, 0.05], names)
        first, second = order.find("c"), order.find("d")
        yield (
            (ranking,),
            {
                "Miejsca liczymy od 1, a nie od 0.": (first, second),
                "Miejsca są zamienione: najpierw szum ciągły, potem binarny.": (second + 1, first + 1),
                "Miejsca są w kolejności rankingu, a pierwszy ma być zawsze szum ciągły.": sorted(
                    (first + 1, second + 1)
                ),
                "Miejsca są liczone od końca: pierwsze należy do największej ważności.": (5 - first, 5 - second),
                "Miejsce szumu ciągłego jest liczone od 0, a nie od 1.": (first, second + 1),
                "Miejsce szumu binarnego jest liczone od 0, a nie od 1.": (first + 1, second),
                "To ważności, a nie miejsca.": (ranking.iloc[first], ranking.iloc[second]),
            },
        )


PROBES: dict[str, list[Callable[[], Probes]]] = {
    "glebokosc_nasycenia": [partial(_saturations, "glebokosc")],
    "punkt_nasycenia": [partial(_saturations, "n_estimators")],
    "najlepsza_alfa": [_best_alphas],
    "przewaga_nad_baggingiem": [_leads_over_bagging],
    "cechy_w_korzeniach": [_root_shares],
    "przyrost_z_iteracji": [_gains],
    "miejsca_szumu": [_noise_places],
}
