import numpy as np
from sklearn.model_selection import KFold

from kata import pages
from kata.pages.scene import ForQuestion, Scene, View
from temat.dane import tabela


def _wyniki(scene):
    X, y = tabela(np.random.default_rng(1), wiersze=60, cechy=15)
    return scene.call("ocen_kary", X, y, [0.01, 0.1, 1, 10, 100, 1000], KFold(5))


def rmse(scene: Scene) -> View:
    _, y = tabela(np.random.default_rng(1), wiersze=60, cechy=15)
    blad = scene.call("rmse", y.to_numpy(), np.full(len(y), y.mean()))
    yield f"Model, który zawsze podaje średnią, ma RMSE {blad:.2f}."


def ocen_kary(scene: Scene) -> View:
    yield pages.table(_wyniki(scene).to_dict("records"))


def wykres_kar(scene: Scene) -> View:
    rysunek = pages.figure(scene.call("wykres_kar", _wyniki(scene)), "RMSE a kara")
    yield rysunek
    yield ForQuestion("Zadanie 1", [rysunek])
