from collections.abc import Iterator
from functools import cache, partial

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.drzewa.scene import ForQuestion, Scene, View, best_row, score_and_spread, scores_table, size_and_score
from kata.drzewa.views.trees import tree_figure


@cache
def _table(scene: Scene) -> pd.DataFrame:
    settings = ["max_depth", "liczba_lisci", "glebokosc"]
    return scene.table("porownaj_glebokosci", settings, ["srednia_cv", "odchylenie_cv"])


def narysuj_drzewo(scene: Scene) -> View:
    drawings = []
    for depth in (2, 4, 6, None):
        tree = DecisionTreeClassifier(max_depth=depth, random_state=42).fit(scene.X, scene.y)
        draw = partial(scene.call, "narysuj_drzewo", scene.X, scene.y, depth)
        drawings.append(tree_figure(tree, f"max_depth={depth}", draw))
    yield pages.block("side_by_side", drawings)


def porownaj_glebokosci(scene: Scene) -> View:
    yield scores_table(_table(scene))
    yield ForQuestion("Zadanie 4", _unpruned(scene))
    yield ForQuestion("Pytanie 5", _shallow(scene))


def _unpruned(scene: Scene) -> Iterator[str]:
    table = _table(scene)
    yield f"Zwykłe drzewo bez przycinania ma {size_and_score(best_row(table[table['max_depth'].isna()]))}."


def _shallow(scene: Scene) -> Iterator[str]:
    table = _table(scene)
    row = best_row(table[table["max_depth"] == 4])
    yield f"Na naszej tabeli drzewo o głębokości do 4 ma {score_and_spread(row)}."
    yield f"Odpowiedź „wszyscy zdrowi” ma dokładność {1 - scene.y.mean():.4f}, choć nie wykrywa żadnej chorej osoby."


def glebokosc_nasycenia(scene: Scene) -> View:
    table = _table(scene)
    depth = int(scene.call("glebokosc_nasycenia", table))
    chosen, deepest = best_row(table[table["glebokosc"] == depth]), best_row(table.nlargest(1, "glebokosc"))
    yield f"Wynik nasyca się na głębokości {depth}: drzewo ma tam {size_and_score(chosen)}."
    if deepest["glebokosc"] > depth:
        yield f"Najgłębsze drzewo ma {size_and_score(deepest)}."
