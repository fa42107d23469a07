from functools import cache

import pandas as pd

from kata import pages
from kata.drzewa.dane import kandydaci_alfa
from kata.drzewa.scene import Scene, View, best_row, compare, scores_table, size_and_score


@cache
def _table(scene: Scene) -> pd.DataFrame:
    alphas = kandydaci_alfa(scene.X, scene.y)
    return scene.table("ocen_alfy", ["ccp_alpha", "liczba_lisci"], ["srednia_cv", "odchylenie_cv"], alphas)


def _chosen(scene: Scene) -> dict:
    table = _table(scene)
    return best_row(table[table["ccp_alpha"] == scene.call("najlepsza_alfa", table)])


def ocen_alfy(scene: Scene) -> View:
    yield scores_table(_table(scene), tall=True)


def najlepsza_alfa(scene: Scene) -> View:
    row = _chosen(scene)
    yield f"Najlepsza alfa to {row['ccp_alpha']:.6f}: drzewo ma {size_and_score(row)}."


def wykres_alfy(scene: Scene) -> View:
    yield pages.figure(scene.call("wykres_alfy", _table(scene)), "Wynik w zależności od alfy")


def przewaga_przycinania(scene: Scene) -> View:
    row = _chosen(scene)
    lead = float(scene.call("przewaga_przycinania", scene.X, scene.y, scene.cv, row["ccp_alpha"]))
    other = f"drzewa o głębokości 5 i liściach od 10 wierszy ({row['srednia_cv'] - lead:.4f})"
    yield compare("Drzewo przycięte", other, lead, row["odchylenie_cv"])
