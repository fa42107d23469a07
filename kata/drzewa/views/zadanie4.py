from collections.abc import Iterator
from functools import cache

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from kata import pages
from kata.drzewa.scene import ForQuestion, Scene, View, best_row, score_and_spread, scores_table, seen_and_unseen
from kata.drzewa.views.regions import regions

_ROWS, _SIZES = 2000, (1, 5, 25, 100)
_PLANE, _POINTS = ["PlasmaGlucose", "BMI"], 300


@cache
def _table(scene: Scene) -> pd.DataFrame:
    return scene.table("ocen_liczbe_drzew", ["n_estimators"], ["srednia_cv", "odchylenie_cv", "czas_s"])


def ocen_liczbe_drzew(scene: Scene) -> View:
    yield scores_table(_table(scene))
    yield ForQuestion("Zadanie 4", _one_tree(scene))
    yield ForQuestion("Pytanie 1", _overfitting(scene))
    yield ForQuestion("Pytanie 2", _growth(scene))
    yield ForQuestion("Pytanie 3", _boundaries(scene))


def _one_tree(scene: Scene) -> Iterator[str]:
    yield f"Las z jednego drzewa ma {score_and_spread(best_row(_table(scene).nsmallest(1, 'n_estimators')))}."


def _overfitting(scene: Scene) -> Iterator[str]:
    X, _, y, _ = holdout = scene.holdout(_ROWS)
    forests = {size: scene.model_of("ocen_liczbe_drzew", RandomForestClassifier, X, y, (size,)) for size in _SIZES}
    yield f"Lasy uczą się na próbce wierszy ({len(X)}), a oceniamy je na niej i poza nią."
    yield pages.table({"n_estimators": size, **seen_and_unseen(forest, holdout)} for size, forest in forests.items())


def _growth(scene: Scene) -> Iterator[str]:
    yield "Las, któremu przybywa drzew:"
    yield pages.table(_table(scene)[["n_estimators", "srednia_cv", "odchylenie_cv"]].to_dict("records"))


def _boundaries(scene: Scene) -> Iterator[str]:
    X, _, y, _ = scene.holdout(_POINTS)
    plane, charts = X[_PLANE], []
    yield f"Oba lasy znają tylko dwie cechy i próbkę wierszy ({len(X)}). Kolor tła to odpowiedź modelu."
    for caption, trees in (("Jedno drzewo", 1), ("Las stu drzew", 100)):
        forest = scene.model_of("ocen_liczbe_drzew", RandomForestClassifier, plane, y, (trees,))
        charts.append(pages.figure(regions(forest, plane, y), caption))
    yield pages.block("side_by_side", charts)


def wykres_liczby_drzew(scene: Scene) -> View:
    drawing = scene.call("wykres_liczby_drzew", _table(scene))
    yield pages.figure(drawing, "Wynik i jego rozrzut między foldami", tall=True)


def punkt_nasycenia(scene: Scene) -> View:
    table = _table(scene)
    trees = int(scene.call("punkt_nasycenia", table))
    chosen, largest = best_row(table[table["n_estimators"] == trees]), best_row(table.nlargest(1, "n_estimators"))
    yield f"Wynik nasyca się przy liczbie drzew równej {trees}: {chosen['srednia_cv']:.4f} w {chosen['czas_s']:.1f} s."
    if largest["n_estimators"] > trees:
        change = largest["srednia_cv"] - chosen["srednia_cv"]
        yield f"Największy las zmienia wynik o {change:+.4f}, a jego walidacja trwa {largest['czas_s']:.1f} s."
