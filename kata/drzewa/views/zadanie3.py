from collections.abc import Iterator
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, plot_tree

from kata import pages
from kata.drzewa.alphas import pruning_paths, written
from kata.drzewa.dane import kandydaci_alfa
from kata.drzewa.scene import ForQuestion, Scene, View, best_row, compare, scores_table, size_and_score
from kata.drzewa.views.trees import tree_figure


@cache
def _table(scene: Scene) -> pd.DataFrame:
    alphas = kandydaci_alfa(scene.X, scene.y)
    return scene.table("ocen_alfy", ["ccp_alpha", "liczba_lisci"], ["srednia_cv", "odchylenie_cv"], alphas)


@cache
def _paths(scene: Scene) -> list[np.ndarray]:
    return pruning_paths(scene.X, scene.y, scene.cv)


@cache
def _written(scene: Scene) -> dict[float, str]:
    return {alpha: written(alpha, _paths(scene)) for alpha in _table(scene)["ccp_alpha"]}


def _chosen(scene: Scene) -> dict:
    table = _table(scene)
    return best_row(table[table["ccp_alpha"] == scene.call("najlepsza_alfa", table)])


def ocen_alfy(scene: Scene) -> View:
    table = _table(scene)
    yield scores_table(table.assign(ccp_alpha=table["ccp_alpha"].map(_written(scene))), tall=True)
    last, (_, *of_folds) = best_row(table.nlargest(1, "ccp_alpha")), _paths(scene)
    still_split = sum(path[-1] > last["ccp_alpha"] for path in of_folds)
    if last["liczba_lisci"] == 1 and still_split:
        yield (
            f"Drzewo z jednym liściem ma dokładność {max(scene.y.mean(), 1 - scene.y.mean()):.4f}, a w ostatnim "
            f"wierszu stoi {last['srednia_cv']:.4f}. Liście liczymy bowiem w drzewie z całego zbioru, a wynik pochodzi "
            "z drzew uczonych w foldach. Ostatnia alfa leży dokładnie na granicy, więc "
            f"w {still_split} z {len(of_folds)} foldów pierwszy podział daje odrobinę więcej, niż kosztuje, i zostaje."
        )


def najlepsza_alfa(scene: Scene) -> View:
    row = _chosen(scene)
    yield f"Najlepsza alfa to {_written(scene)[row['ccp_alpha']]}: drzewo ma {size_and_score(row)}."
    yield ForQuestion("Zadanie 3", _drawn(scene, row["ccp_alpha"]))
    yield ForQuestion("Zadanie 4", [f"Najlepsze przycięte drzewo ma {size_and_score(row)}."])


def _drawn(scene: Scene, alpha: float) -> Iterator[str]:
    tree = DecisionTreeClassifier(ccp_alpha=alpha, random_state=42).fit(scene.X, scene.y)

    def draw() -> Figure:
        drawing = plt.figure()
        plot_tree(tree, feature_names=list(scene.X), filled=True, fontsize=10, ax=drawing.subplots())
        return drawing

    yield tree_figure(tree, f"ccp_alpha={_written(scene)[alpha]}", draw)


def wykres_alfy(scene: Scene) -> View:
    yield pages.figure(scene.call("wykres_alfy", _table(scene)), "Wynik w zależności od alfy")


def przewaga_przycinania(scene: Scene) -> View:
    row = _chosen(scene)
    lead = float(scene.call("przewaga_przycinania", scene.X, scene.y, scene.cv, row["ccp_alpha"]))
    other = f"drzewa o głębokości 5 i liściach od 10 wierszy ({row['srednia_cv'] - lead:.4f})"
    yield compare("Drzewo przycięte", other, lead, row["odchylenie_cv"])
