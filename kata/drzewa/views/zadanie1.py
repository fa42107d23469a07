from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier, plot_tree

from kata import pages
from kata.drzewa.scene import Scene, View
from kata.drzewa.views.trees import in_our_colours


@cache
def _stump(scene: Scene) -> DecisionTreeClassifier:
    return scene.call("wytrenuj_pien", scene.X, scene.y)


def gini(scene: Scene) -> View:
    impurity = float(scene.call("gini", scene.y))
    yield f"Cukrzycę ma {scene.y.mean():.1%} osób ze zbioru uczącego, co daje nieczystość Giniego {impurity:.4f}."


def wytrenuj_pien(scene: Scene) -> View:
    drawing = plt.figure(figsize=(6, 3.6))
    axes = drawing.add_axes((0, 0, 1, 1))
    plot_tree(_stump(scene), feature_names=list(scene.X), filled=True, precision=4, fontsize=11, ax=axes)
    yield pages.figure(drawing, "Pień: drzewo z jednym podziałem", tall=True, below=in_our_colours(axes))
    yield f"Wynik pnia to {cross_val_score(_stump(scene), scene.X, scene.y, cv=scene.cv).mean():.4f}."


def odczytaj_korzen(scene: Scene) -> View:
    feature, threshold = scene.call("odczytaj_korzen", _stump(scene), scene.X.columns)
    yield f"Korzeń pyta, czy {feature} <= {threshold:g}."


def policz_podzial(scene: Scene) -> View:
    nodes = _stump(scene).tree_
    feature, threshold = scene.X.columns[nodes.feature.max()], nodes.threshold[nodes.feature.argmax()]
    own = scene.call("policz_podzial", scene.X, scene.y, feature, threshold)
    theirs = [*nodes.impurity, nodes.compute_feature_importances(normalize=False).sum()]
    keys = ["gini_korzenia", "gini_lewego", "gini_prawego", "zysk"]
    pairs = dict(zip(keys, theirs, strict=True))
    yield pages.table({"wielkość": key, "Twój wynik": float(own[key]), "scikit-learn": pairs[key]} for key in keys)
    agree = np.allclose([float(own[key]) for key in keys], theirs, rtol=0, atol=2e-4)
    yield (
        f"Twoje obliczenia {'zgadzają się' if agree else 'nie zgadzają się'} z drzewem. "
        f"Ten jeden podział usuwa {theirs[3] / theirs[0]:.0%} nieczystości korzenia."
    )
