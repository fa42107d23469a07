import warnings
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from kata import pages
from kata.drzewa.scene import BLUE, Scene, View

_ROWS, _SIZES = 2000, (1, 2, 3, 5, 10, 15, 25, 50)


@cache
def _ensemble(scene: Scene) -> list:
    X, _, y, _ = scene.holdout(_ROWS)
    return scene.call("bagging", X, y, max(_SIZES), np.random.default_rng(42))


def bagging(scene: Scene) -> View:
    samples = [positions for _, positions in _ensemble(scene)]
    left_out = np.mean([1 - len(set(sample)) / len(sample) for sample in samples])
    yield f"{len(samples)} drzew losuje z próbki {len(samples[0])} wierszy. Każde pomija średnio {left_out:.1%} z nich."


def glosuj(scene: Scene) -> View:
    _, X, _, y = scene.holdout(_ROWS)
    with warnings.catch_warnings(action="ignore"):  # the trees may have been fitted with or without names
        votes = np.array([tree.predict(X) for tree, _ in _ensemble(scene)])
    alone, together = (votes == y.to_numpy()).mean(), (scene.call("glosuj", votes) == y.to_numpy()).mean()
    yield f"Dokładność poza próbką: średnio {alone:.4f} dla drzewa i {together:.4f} dla głosowania."


def wynik_oob(scene: Scene) -> View:
    X, _, y, _ = scene.holdout(_ROWS)
    scores = [float(scene.call("wynik_oob", _ensemble(scene)[:size], X, y)) for size in _SIZES]
    axes = Figure(figsize=(5.5, 3.4), layout="constrained").subplots()
    axes.plot(_SIZES, scores, marker="o", color=BLUE)
    axes.set(xlabel="liczba drzew", ylabel="dokładność out-of-bag")
    chart = pages.figure(axes, "Wynik out-of-bag w zależności od liczby drzew")
    sentence = f"Wynik out-of-bag to {scores[0]:.4f} dla jednego drzewa i {scores[-1]:.4f} dla {_SIZES[-1]}."
    yield pages.block("side_by_side", [chart, pages.block("sentence", sentence)])
