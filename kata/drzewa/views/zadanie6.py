from functools import cache

import pandas as pd

from kata import pages
from kata.drzewa.scene import Scene, View, best_row, compare, scores_table

_EARLY_STOPPING_ROWS = 10_000


@cache
def _table(scene: Scene) -> pd.DataFrame:
    return scene.table("ocen_boosting", ["learning_rate", "max_iter"], ["srednia_cv", "odchylenie_cv"])


def ocen_boosting(scene: Scene) -> View:
    yield scores_table(_table(scene), tall=True)
    if max(len(rows) for rows, _ in scene.cv.split(scene.X, scene.y)) > _EARLY_STOPPING_ROWS:
        yield "Powyżej 10 000 wierszy boosting sam przerywa uczenie (early stopping): max_iter to tylko górna granica."


def przyrost_z_iteracji(scene: Scene) -> View:
    gains = scene.call("przyrost_z_iteracji", _table(scene)).astype(float).sort_index()
    yield pages.table({"learning_rate": f"{rate:g}", "przyrost": f"{gain:+.4f}"} for rate, gain in gains.items())
    if gains.max() > 0:
        yield f"Dodatkowe iteracje dały najwięcej przy tempie {gains.idxmax():g}, a najmniej przy {gains.idxmin():g}."
    else:
        yield "Dodatkowe iteracje nie pomogły przy żadnym tempie."


def przewaga_nad_lasem(scene: Scene) -> View:
    best = best_row(_table(scene))
    lead = float(scene.call("przewaga_nad_lasem", _table(scene), scene.X, scene.y, scene.cv))
    yield compare(
        "Najlepszy boosting", f"lasu 200 drzew ({best['srednia_cv'] - lead:.4f})", lead, best["odchylenie_cv"]
    )
