from collections.abc import Iterator
from functools import cache

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss

from kata import pages
from kata.drzewa.scene import (
    ForQuestion,
    Scene,
    View,
    best_row,
    compare,
    score_and_spread,
    scores_table,
    seen_and_unseen,
)

_EARLY_STOPPING_ROWS = 10_000
_ROWS, _RATE, _ITERATIONS = 2000, 0.5, (1, 5, 25, 100)


@cache
def _table(scene: Scene) -> pd.DataFrame:
    return scene.table("ocen_boosting", ["learning_rate", "max_iter"], ["srednia_cv", "odchylenie_cv"])


def ocen_boosting(scene: Scene) -> View:
    yield scores_table(_table(scene), tall=True)
    if max(len(rows) for rows, _ in scene.cv.split(scene.X, scene.y)) > _EARLY_STOPPING_ROWS:
        yield "Powyżej 10 000 wierszy boosting sam przerywa uczenie (early stopping): max_iter to tylko górna granica."
    yield ForQuestion("Pytanie 2", _growth(scene))
    yield ForQuestion("Pytanie 5", [f"Najlepszy boosting ma {score_and_spread(best_row(_table(scene)))}."])


def _growth(scene: Scene) -> Iterator[str]:
    X, X_other, y, y_other = holdout = scene.holdout(_ROWS)
    rows = []
    for length in _ITERATIONS:
        model = scene.model_of("ocen_boosting", HistGradientBoostingClassifier, X, y, (_RATE,), (length,))
        loss = log_loss(y_other, model.predict_proba(X_other), labels=[0, 1])
        rows.append({"max_iter": length, **seen_and_unseen(model, holdout), "strata poza próbką": loss})
    yield f"Boosting o tempie {_RATE:g}, któremu przybywa drzew, uczony na próbce wierszy ({len(X)}):"
    yield pages.table(rows)
    yield "Strata logarytmiczna (log loss) jest tym większa, im pewniejszy siebie jest model, gdy się myli."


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
    forest = f"lasu 200 drzew ({best['srednia_cv'] - lead:.4f})"
    yield compare("Najlepszy boosting", forest, lead, best["odchylenie_cv"])
