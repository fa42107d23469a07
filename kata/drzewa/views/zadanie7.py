from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.drzewa.scene import BLUE, ORANGE, ForQuestion, Scene, View, without_float_noise

_NOISE = ["szum_ciagly", "szum_binarny"]
_ROWS_WITH_ID = 8000
_ROWS_WITH_COPY, _TREES, _REPEATS = 2000, 30, 5


@cache
def _noisy(scene: Scene) -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = np.random.default_rng(42)
    return scene.call("dodaj_szum", scene.X, rng), scene.call("dodaj_szum", scene.X_test, rng)


@cache
def _ranking(scene: Scene) -> pd.Series:
    return scene.call("ranking_gini", _noisy(scene)[0], scene.y)


def dodaj_szum(scene: Scene) -> View:
    continuous, binary = (_noisy(scene)[0][name].nunique() - 1 for name in _NOISE)
    yield f"Liczba progów, które drzewo może wypróbować: {continuous} w szumie ciągłym i {binary} w binarnym."


def ranking_gini(scene: Scene) -> View:
    ranking = _ranking(scene)
    rows = [{"cecha": name, "ważność Giniego": float(value)} for name, value in ranking.items()]
    yield pages.table(rows, ranking.index.isin(_NOISE), tall=True)
    yield ForQuestion("Pytanie 6", _with_patient_id(scene))


def _with_patient_id(scene: Scene) -> Iterator[str]:
    X, y = scene.X.assign(PatientID=scene.patient_ids())[:_ROWS_WITH_ID], scene.y[:_ROWS_WITH_ID]
    tree = DecisionTreeClassifier(random_state=42).fit(X, y)
    table = pd.DataFrame({"las": scene.call("ranking_gini", X, y).astype(float)})
    table["drzewo"] = pd.Series(tree.feature_importances_, X.columns)
    places = table.rank(ascending=False, method="min").astype(int)
    yield f"Ważność Giniego i miejsce w rankingu, gdy wśród cech zostaje PatientID (wiersze uczące: {len(X)})."
    rows = [
        {"cecha": name} | {model: f"{table[model][name]:.4f} ({places[model][name]}.)" for model in ("drzewo", "las")}
        for name in table.index
    ]
    yield pages.table(rows, table.index == "PatientID")


def miejsca_szumu(scene: Scene) -> View:
    continuous, binary = map(int, scene.call("miejsca_szumu", _ranking(scene)))
    yield f"W rankingu {len(_ranking(scene))} cech szum ciągły zajmuje miejsce {continuous}, a binarny {binary}."


def porownaj_waznosci(scene: Scene) -> View:
    X, X_test = _noisy(scene)
    table = scene.call("porownaj_waznosci", X, scene.y, X_test, scene.y_test)[["gini", "permutacyjna"]]
    table = without_float_noise(table).sort_values("gini")
    charts = []
    for column, caption in (
        ("gini", "Ważność Giniego (zbiór uczący)"),
        ("permutacyjna", "Ważność permutacyjna (zbiór testowy)"),
    ):
        axes = Figure(figsize=(5.5, 3.6), layout="constrained").subplots()
        bars = axes.barh(table.index, table[column], color=np.where(table.index.isin(_NOISE), ORANGE, BLUE))
        for bar, value in zip(bars, table[column], strict=True):
            axes.text(max(value, 0), bar.get_center()[1], f"\N{NO-BREAK SPACE}{value:.4f}", va="center")
        for label in axes.get_yticklabels():
            label.set_color(ORANGE if label.get_text() in _NOISE else "black")
        axes.set(xticks=[], xlim=(min(0, table[column].min()), 1.25 * table[column].max()), frame_on=False)
        axes.tick_params(length=0)
        charts.append(pages.figure(axes, caption))
    yield pages.block("side_by_side", charts)
    gini, permuted = (" i ".join(f"{value:.4f}" for value in table.loc[_NOISE, column]) for column in table)
    yield f"Szum ciągły i binarny mają ważność Giniego {gini}, a permutacyjną {permuted}."
    yield ForQuestion("Pytanie 4", _with_a_copy(scene))


def _with_a_copy(scene: Scene) -> Iterator[str]:
    X, X_test, y, y_test = (part[:_ROWS_WITH_COPY] for part in (scene.X, scene.X_test, scene.y, scene.y_test))

    def importances(X: pd.DataFrame, X_test: pd.DataFrame) -> pd.DataFrame:
        table = scene.call("porownaj_waznosci", X, y, X_test, y_test, _TREES, _REPEATS)
        return without_float_noise(table[["gini", "permutacyjna"]])

    before = importances(X, X_test)
    name = before["gini"].idxmax()
    after = importances(X.assign(kopia=X[name]), X_test.assign(kopia=X_test[name]))
    rows = {f"{name} bez kopii": before.loc[name], f"{name} obok kopii": after.loc[name], "kopia": after.loc["kopia"]}
    yield f"Dokładamy do tabeli kopię kolumny {name}. Las {_TREES} drzew uczy się na próbce wierszy ({len(X)})."
    yield pages.table({"cecha": label, **row.to_dict()} for label, row in rows.items())


def wplyw_szumu(scene: Scene) -> View:
    change = float(scene.call("wplyw_szumu", scene.X, _noisy(scene)[0], scene.y, scene.cv))
    hardly = ", czyli prawie wcale" if abs(change) < 0.005 else ""
    yield f"Po dodaniu szumu wynik lasu zmienia się o {change:+.4f}{hardly}."
