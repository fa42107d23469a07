from functools import cache

import pandas as pd

from kata import pages
from kata.drzewa.scene import Scene, View, best_row, scores_table


@cache
def _table(scene: Scene) -> pd.DataFrame:
    return scene.table("ocen_liczbe_drzew", ["n_estimators"], ["srednia_cv", "odchylenie_cv", "czas_s"])


def ocen_liczbe_drzew(scene: Scene) -> View:
    yield scores_table(_table(scene))


def wykres_liczby_drzew(scene: Scene) -> View:
    yield pages.figure(
        scene.call("wykres_liczby_drzew", _table(scene)), "Wynik i jego rozrzut między foldami", tall=True
    )


def punkt_nasycenia(scene: Scene) -> View:
    table = _table(scene)
    trees = int(scene.call("punkt_nasycenia", table))
    chosen, largest = best_row(table[table["n_estimators"] == trees]), best_row(table.nlargest(1, "n_estimators"))
    yield f"Wynik nasyca się przy liczbie drzew równej {trees}: {chosen['srednia_cv']:.4f} w {chosen['czas_s']:.1f} s."
    if largest["n_estimators"] > trees:
        change = largest["srednia_cv"] - chosen["srednia_cv"]
        yield f"Największy las zmienia wynik o {change:+.4f}, a jego walidacja trwa {largest['czas_s']:.1f} s."
