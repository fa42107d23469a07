from functools import cache

import pandas as pd

from kata import pages
from kata.drzewa.scene import Scene, View, best_row, scores_table, size_and_score


@cache
def _table(scene: Scene) -> pd.DataFrame:
    settings = ["max_depth", "liczba_lisci", "glebokosc"]
    return scene.table("porownaj_glebokosci", settings, ["srednia_cv", "odchylenie_cv"])


def narysuj_drzewo(scene: Scene) -> View:
    drawings = [
        pages.figure(scene.call("narysuj_drzewo", scene.X, scene.y, depth), f"max_depth={depth}", zoom=True)
        for depth in (2, 4, 6, None)
    ]
    yield pages.block("side_by_side", drawings)


def porownaj_glebokosci(scene: Scene) -> View:
    yield scores_table(_table(scene))


def glebokosc_nasycenia(scene: Scene) -> View:
    table = _table(scene)
    depth = int(scene.call("glebokosc_nasycenia", table))
    chosen, deepest = best_row(table[table["glebokosc"] == depth]), best_row(table.nlargest(1, "glebokosc"))
    yield f"Wynik nasyca się na głębokości {depth}: drzewo ma tam {size_and_score(chosen)}."
    if deepest["glebokosc"] > depth:
        yield f"Najgłębsze drzewo ma {size_and_score(deepest)}."
