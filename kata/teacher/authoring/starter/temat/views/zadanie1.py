"""Część raportu `kata pokaz`: dla każdego kroku funkcja o jego nazwie."""

import numpy as np

from kata import pages
from kata.pages.scene import Scene, View
from temat.dane import tabela


def udzial_pomylek(scene: Scene) -> View:
    _, y = tabela(np.random.default_rng(1), wiersze=1000, cechy=2)
    udzial = scene.call("udzial_pomylek", y.to_numpy(), np.zeros(len(y), int))
    yield f"Model, który zawsze odpowiada 0, myli się w {udzial:.1%} wierszy."


def wytrenuj_model(scene: Scene) -> View:
    X, y = tabela(np.random.default_rng(1), wiersze=1000, cechy=15)
    model = scene.call("wytrenuj_model", X.iloc[:50], y.iloc[:50])
    czesci = {"uczące": slice(50), "nowe": slice(50, None)}
    yield pages.table(
        {"wiersze": nazwa, "dokładność": model.score(X.iloc[czesc], y.iloc[czesc])} for nazwa, czesc in czesci.items()
    )
