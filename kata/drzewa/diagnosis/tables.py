"""Known mistakes of the steps that read a table or a ranking, and fresh inputs that tell them apart."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.rules.probes import NOTHING, Inputs, Mistakes, Probe

_STRICT = "Wynik równy granicy też wystarcza. Porównuj przez >=, a nie >."
_FIRST_AND_LAST = "Odejmujesz od siebie pierwszy i ostatni wiersz, a tabela nie jest posortowana."


def _least(values: Any) -> Any:
    return min(values, default=NOTHING)


def _row_numbers(table: pd.DataFrame, rows: Any) -> list[set[int]]:
    """Positions, labels, and positions from 1. The right row is not singled out, since its number solves the step."""
    return [set(rows), set(table.index[rows]), {row + 1 for row in rows}]


def _curves(column: str, shuffled: bool = True, on_the_limit: bool = False) -> Inputs:
    for seed in range(20):
        rng, n = np.random.default_rng(seed), 6 + seed % 3
        sizes, tolerance = np.sort(rng.choice(np.arange(10, 90), n, replace=False)), rng.integers(40, 120) / 1024
        scores = rng.choice(np.arange(400, 640), n, replace=False) / 1024
        if seed % 4:  # a curve that mostly rises, as real ones do
            scores = (400 + np.cumsum(rng.integers(-30, 120, n)) - np.arange(n) / 8) / 1024
            scores[-1] -= (seed % 2) * 200 / 1024
        if on_the_limit and seed % 5 < 2:
            scores[0] = scores[1:].max() - tolerance
        table = pd.DataFrame({column: sizes, "srednia_cv": scores, "odchylenie_cv": rng.uniform(0, 0.1, n)})
        for other in ("max_depth", "liczba_lisci") if column == "glebokosc" else ("czas_s",):
            table[other] = rng.choice(np.arange(100, 400), n, replace=False)
        yield table.iloc[rng.permutation(n)].reset_index(drop=True) if shuffled else table, tolerance


def _with_the_default_tolerance(column: str) -> Inputs:
    for table, tolerance in _curves(column):
        yield (table.assign(srednia_cv=0.5 + table["srednia_cv"] * 0.005 / tolerance),)


def _with_every_depth_reached() -> Inputs:
    return ((table.assign(max_depth=table["glebokosc"]), tolerance) for table, tolerance in _curves("glebokosc"))


def _saturation(table: pd.DataFrame, tolerance: float = 0.005) -> Mistakes:
    column = "glebokosc" if "glebokosc" in table else "n_estimators"  # given another, this would solve the step
    sizes, scores, deviations = (table[name].to_numpy() for name in (column, "srednia_cv", "odchylenie_cv"))
    best, of_the_best, ascending = scores.max(), deviations[scores.argmax()], sizes.argsort()
    enough = [row for row in ascending if scores[row] >= best - tolerance]
    wrong_start = "Punktem odniesienia jest u Ciebie {}, a nie najlepszy wynik.".format
    for cause, limit in [
        ("Tolerancja jest u Ciebie ułamkiem najlepszego wyniku, a trzeba ją po prostu odjąć.", best * (1 - tolerance)),
        ("Od najlepszego wyniku odejmujesz odchylenie, a nie tolerancję.", best - of_the_best),
        ("Granicę obniża u Ciebie także odchylenie, a ma tylko tolerancja.", best - tolerance - deviations),
        ("Granicę obniża u Ciebie także odchylenie, a ma tylko tolerancja.", best - tolerance - of_the_best),
        (wrong_start("największy model"), scores[sizes.argmax()] - tolerance),
        (wrong_start("ostatni wiersz"), scores[-1] - tolerance),
        (wrong_start("pierwszy wiersz"), scores[0] - tolerance),
        (wrong_start("średnia kolumny"), scores.mean() - tolerance),
    ]:
        yield cause, _least(sizes[scores >= limit])
    yield _STRICT, _least(sizes[scores > best - tolerance])
    yield "To wiersz o najwyższej średniej. Uwzględnij tolerancję.", _least(sizes[scores == best])
    yield "To pierwszy pasujący wiersz, a tabela nie jest posortowana.", sizes[min(enough)]
    yield "To ostatni pasujący wiersz, a nie ten o najmniejszej wartości.", sizes[max(enough)]
    yield "To największa z wystarczających wartości, a potrzebna jest najmniejsza.", sizes[enough].max()
    yield "To najmniejsza wartość w całej tabeli, bez względu na wynik.", sizes.min()
    yield "Wybierasz spośród za słabych wierszy, a nie spośród wystarczających.", _least(np.delete(sizes, enough))
    nearest = abs(scores - best + tolerance).argmin()
    yield "To wiersz najbliższy granicy, a potrzebny jest najmniejszy z tych, które ją osiągają.", sizes[nearest]
    for name in table.drop(columns=column):
        values = table[name].to_numpy(float)[enough]
        if name in ("srednia_cv", "czas_s"):  # the others may well point to the right row
            yield f"Z wystarczających wierszy wybierasz według {name}, a nie {column}.", sizes[enough][values.argmin()]
        for value in (values[0], values.min(), np.nanmin([*values, np.inf])):
            yield f"Zwracasz wartość z kolumny {name}, a nie {column}.", value
    for numbers in _row_numbers(table, enough):
        yield "Zwracasz numer albo etykietę wiersza, a nie wartość z niego.", numbers.__contains__
    neighbours = "Porównujesz sąsiednie wiersze ze sobą, a każdy trzeba porównać z najlepszym wynikiem."
    for order in (ascending, np.arange(len(sizes))):
        rises = np.diff(scores[order])
        for is_flat in (rises < tolerance, rises <= tolerance, abs(rises) <= tolerance):
            stop = np.append(is_flat, True).argmax()
            yield from ((neighbours, size) for size in np.append(sizes[order], sizes[order][-1])[stop : stop + 2])
    so_far = sizes[scores >= np.maximum.accumulate(scores) - tolerance]
    yield "Porównujesz z najlepszym wynikiem widzianym dotąd, a nie z najlepszym w całej tabeli.", so_far.min()
    for start in (list(ascending).index(scores.argmax()), len(sizes) - 1):
        walk = [ascending[start], *takewhile(enough.__contains__, ascending[start::-1])]
        yield "Szukanie kończy się na pierwszym za słabym wierszu, a mniejszy może znów wystarczać.", sizes[walk[-1]]


def _alpha_tables(ties: int) -> Inputs:
    for seed in range(10):
        rng, n = np.random.default_rng(seed), 7 + seed % 3
        alphas, scores = (rng.permutation(n) + 1) / 1024, rng.choice(np.arange(720, 890), n, replace=False) / 1024
        scores[rng.choice(n, ties, replace=False)] = (896 + seed) / 1024
        others = {"odchylenie_cv": rng.uniform(0, 0.2, n), "liczba_lisci": rng.permutation(n) + 20}
        yield (pd.DataFrame({"ccp_alpha": alphas, "srednia_cv": scores, **others}),)


def _best_alpha(table: pd.DataFrame) -> Mistakes:
    alphas, scores, deviations, leaves = table[["ccp_alpha", "srednia_cv", "odchylenie_cv", "liczba_lisci"]].values.T
    tied = np.flatnonzero(scores == scores.max())
    yield "Przy remisie wybierasz mniejszą alfę, a ma wygrać większa.", alphas[tied].min()
    yield "Przy remisie wygrywa u Ciebie pierwszy wiersz tabeli, a ma wygrać większa alfa.", alphas[tied[0]]
    yield "Przy remisie wygrywa u Ciebie ostatni wiersz tabeli, a ma wygrać większa alfa.", alphas[tied[-1]]
    yield "Remis rozstrzygasz liczbą liści, a ma wygrać większa alfa.", alphas[tied[leaves[tied].argmin()]]
    yield "Remis rozstrzygasz odchyleniem, a ma wygrać większa alfa.", alphas[tied[deviations[tied].argmin()]]
    yield "Zwracasz najlepszy wynik, a nie alfę, która go daje.", scores.max()
    for numbers in _row_numbers(table, tied):
        yield "Zwracasz numer albo etykietę wiersza. Odczytaj z niego ccp_alpha.", numbers.__contains__
    yield "To największa alfa w całej tabeli, bez względu na wynik.", alphas.max()
    yield "To najmniejsza alfa w całej tabeli, bez względu na wynik.", alphas.min()
    yield "To wiersz o najniższej średniej, a nie o najwyższej.", alphas[scores.argmin()]
    yield "To wiersz o najmniejszym odchyleniu, a nie o najwyższej średniej.", alphas[deviations.argmin()]
    yield "To wiersz o najmniejszej liczbie liści, a nie o najwyższej średniej.", alphas[leaves.argmin()]
    for penalty, name in ((deviations, "odchylenie"), (alphas * leaves, "karę za liście")):
        yield f"Od średniej odejmujesz {name}, a liczy się sama średnia.", alphas[(scores - penalty).argmax()]
    for slack in (deviations[tied[0]], deviations):
        close = scores >= scores.max() - slack
        yield "Za remis uznajesz różnicę mniejszą od odchylenia, a liczy się tylko dokładny remis.", alphas[close].max()
    for order in (alphas.argsort(), np.arange(len(alphas))):
        falls = np.append(np.diff(scores[order]) < 0, True)
        yield "Szukanie kończy się na pierwszym spadku, a dalej wynik może być wyższy.", alphas[order][falls.argmax()]


def _variants(none_is_last: bool = False) -> Inputs:
    for seed in range(8):
        rng, variants = np.random.default_rng(seed), np.array([1, "sqrt", 4, 6, None], object)
        table = pd.DataFrame({"max_features": variants, "srednia_cv": rng.uniform(0.6, 0.9, 5)})
        table.loc[4, "srednia_cv"] = 0.55 + seed / 100 if none_is_last else 0.95 - seed / 20
        rows = [*rng.permutation(4 - seed % 2), 4]
        rows = rows if none_is_last else list(rng.permutation(rows))
        yield (table.assign(odchylenie_cv=rng.uniform(0, 0.1, 5)).iloc[rows].reset_index(drop=True),)


def _lead_over_bagging(table: pd.DataFrame) -> Mistakes:
    scores = table["srednia_cv"].set_axis(list(map(str, table["max_features"])))
    bagging, others = scores["None"], scores.drop("None")
    the_best = "Liczy się najlepszy wariant, a nie {}.".format
    yield "Gdy wygrywa wiersz z None, zwracasz 0, a wynik ma być wtedy ujemny.", scores.max() - bagging
    yield "Odejmujesz najsłabszy wynik, a nie wynik wiersza z None.", others.max() - scores.min()
    yield "Za wiersz z None bierzesz ostatni, a kolejność jest dowolna.", scores.iloc[:-1].max() - scores.iloc[-1]
    yield "Za wiersz z None bierzesz pierwszy, a kolejność jest dowolna.", scores.iloc[1:].max() - scores.iloc[0]
    yield the_best('zawsze "sqrt"'), scores.get("sqrt", NOTHING) - bagging
    yield the_best("średnia z wariantów"), others.mean() - bagging
    yield the_best("najsłabszy"), others.min() - bagging
    yield the_best("pierwszy w tabeli"), others.iloc[0] - bagging
    yield the_best("ostatni w tabeli"), others.iloc[-1] - bagging
    yield "To sam wynik najlepszego wariantu. Odejmij od niego wynik wiersza z None.", others.max()
    yield "To przewaga względna: dzielisz przez wynik wiersza z None.", others.max() / bagging - 1
    yield "To iloraz wyników, a nie ich różnica.", others.max() / bagging
    numeric = others[others.index.str.isdigit()].max()
    yield 'Pomijasz warianty zapisane napisem, takie jak "sqrt".', numeric - bagging
    nameless = scores[~scores.index.str.isdigit()]
    for mistaken in (nameless.iloc[0], nameless.iloc[-1], nameless.max(), nameless.mean()):
        yield 'Wariant "sqrt" jest brany za None. Czy po zamianie na liczby nie staje się NaN?', numeric - mistaken


def _grids(in_order: bool = False) -> Inputs:
    for seed in range(4):
        rng, lengths = np.random.default_rng(seed), [15 + seed, 40, 120, 300, 800][: 4 + seed % 2]
        grid = pd.DataFrame(rng.uniform(0.6, 0.9, (3, len(lengths))), [0.02, 0.3, 0.7], lengths)
        table = grid.stack().rename_axis(["learning_rate", "max_iter"]).reset_index(name="srednia_cv")
        table = table.assign(odchylenie_cv=0.01)
        yield (table if in_order else table.sample(frac=1, random_state=seed, ignore_index=True),)


def _gain(table: pd.DataFrame) -> Mistakes:
    grid = table.pivot(index="learning_rate", columns="max_iter", values="srednia_cv")
    short, second, last_but_one, long = (grid.iloc[:, position] for position in (0, 1, -2, -1))
    rows, as_texts = table.groupby("learning_rate")["srednia_cv"], sorted(grid, key=str)
    for cause, gains in [
        ("To najlepszy wynik minus najsłabszy. Wiersze wybieraj według max_iter.", rows.max() - rows.min()),
        (_FIRST_AND_LAST, rows.last() - rows.first()),
        (_FIRST_AND_LAST, rows.first() - rows.last()),
        ("Ujemne przyrosty tracą znak, a mają go zachować.", abs(long - short)),
        ("Odejmujesz od najlepszego wyniku, a nie od wyniku przy największym max_iter.", rows.max() - short),
        ("Odejmujesz najsłabszy wynik, a nie wynik przy najmniejszym max_iter.", long - rows.min()),
        ("Porównujesz dwie najmniejsze liczby iteracji, a nie skrajne.", second - short),
        ("Porównujesz dwie największe liczby iteracji, a nie skrajne.", long - last_but_one),
        ("Liczby iteracji porównujesz jak napisy, więc 120 wypada przed 30.", grid[as_texts[-1]] - grid[as_texts[0]]),
        ("To średni przyrost między sąsiednimi wierszami, a nie cały.", (long - short) / (grid.shape[1] - 1)),
        ("To przyrost względny: dzielisz przez wynik początkowy.", long / short - 1),
        ("To sam wynik przy największym max_iter, bez odejmowania.", long),
    ]:
        yield cause, gains.to_dict()


def _rankings() -> Inputs:
    for order in ("abCB", "BCadefg", "aBbCd", "abdeCfB", "aBdefC"):
        names = [{"C": "szum_ciagly", "B": "szum_binarny"}.get(letter, letter) for letter in order]
        yield (pd.Series(0.5 ** np.arange(1, len(names) + 1), names),)


def _noise_places(ranking: pd.Series) -> Mistakes:
    noise, length = ["szum_ciagly", "szum_binarny"], len(ranking)
    first, second = (list(ranking.index).index(name) for name in noise)
    yield "Miejsca liczymy od 1, a nie od 0.", (first, second)
    yield "Miejsca są o jeden za duże: pierwsza cecha ma miejsce 1.", (first + 2, second + 2)
    yield "Miejsca są zamienione: najpierw szum ciągły, potem binarny.", (second + 1, first + 1)
    yield "Miejsca są w kolejności rankingu, a pierwszy ma być zawsze szum ciągły.", sorted((first + 1, second + 1))
    yield "Miejsca liczymy od 1, a nie od 0, i pierwszy podajemy zawsze szum ciągły.", sorted((first, second))
    without_the_other = (first + (first < second), second + (second < first))
    yield "Licząc miejsce, pomijasz drugą kolumnę szumu, a ona też je zajmuje.", without_the_other
    yield "Numerujesz same kolumny szumu, a miejsca liczą się w całym rankingu.", (1, 2) if first < second else (2, 1)
    yield "Zakładasz, że szum binarny stoi tuż za ciągłym, a może stać gdziekolwiek.", (first + 1, first + 2)
    for end in (length, length - 1):
        yield "Miejsca są liczone od końca: pierwsze należy do największej ważności.", (end - first, end - second)
    yield "Miejsce szumu ciągłego jest liczone od 0, a nie od 1.", (first, second + 1)
    yield "Miejsce szumu binarnego jest liczone od 0, a nie od 1.", (first + 1, second)
    yield "Zwracasz zawsze dwa ostatnie miejsca, a szum może stać gdziekolwiek.", (length - 1, length)
    yield "To ważności, a nie miejsca.", ranking[noise].tolist()


def _of_saturation(column: str, *further: Callable[[], Inputs]) -> Probe:
    curves, by_default = partial(_curves, column), partial(_with_the_default_tolerance, column)
    inputs = [partial(curves, on_the_limit=True), curves, partial(curves, shuffled=False), by_default]
    return Probe(_saturation, [*inputs, *further], [_STRICT])


PROBES = {
    "glebokosc_nasycenia": _of_saturation("glebokosc", _with_every_depth_reached),
    "punkt_nasycenia": _of_saturation("n_estimators"),
    "najlepsza_alfa": Probe(_best_alpha, [partial(_alpha_tables, 3), partial(_alpha_tables, 1)]),
    "przewaga_nad_baggingiem": Probe(_lead_over_bagging, [_variants, partial(_variants, none_is_last=True)]),
    "przyrost_z_iteracji": Probe(_gain, [_grids, partial(_grids, in_order=True)], [_FIRST_AND_LAST]),
    "miejsca_szumu": Probe(_noise_places, [_rankings]),
}
