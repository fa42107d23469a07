from functools import cache

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.common.text import count
from kata.drzewa.scene import BLUE, CLASSES, ORANGE, Scene, View, best_row, scores_table

_LEAVES, _TREES = 16, 100


def _leaves(number: int) -> str:
    return count(number, "liściu", "liściach", "liściach")


@cache
def _tree(scene: Scene) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_leaf_nodes=_LEAVES, random_state=42).fit(scene.X, scene.y)


def cena_prostoty(scene: Scene) -> View:
    table = scene.table("cena_prostoty", ["max_leaf_nodes", "przeoczeni"], ["srednia_cv"])
    yield pages.figure(_chart(table), "Dokładność i przeoczeni chorzy w zależności od limitu liści", tall=True)
    yield scores_table(table)
    best, safest = best_row(table), best_row(table.nsmallest(1, "przeoczeni", keep="all"))
    yield (
        f"Chorych w zbiorze uczącym jest {scene.y.sum()}. "
        f"Najdokładniejsze drzewo, o {_leaves(best['max_leaf_nodes'])}, pomija {best['przeoczeni']} z nich."
    )
    if safest == best:
        yield "Żadne inne nie pomija tu mniej, ale nie musi tak być: dokładność liczy przeoczenie jak fałszywy alarm."
    else:
        yield (
            f"Mniej, bo {safest['przeoczeni']}, pomija drzewo o {_leaves(safest['max_leaf_nodes'])}, "
            f"choć jego wynik to tylko {safest['srednia_cv']:.4f}. Płaci za to fałszywymi alarmami, "
            "a dokładność liczy oba rodzaje pomyłek tak samo."
        )


def _chart(table: pd.DataFrame) -> Figure:
    drawing, limits = Figure(figsize=(5.5, 4.5), layout="constrained"), table["max_leaf_nodes"]
    top, bottom = drawing.subplots(2, sharex=True)
    top.plot(limits, table["srednia_cv"], "o-", color=BLUE)
    top.set(ylabel="dokładność")
    bottom.plot(limits, table["przeoczeni"], "^-", color=ORANGE)
    bottom.set(xscale="log", xlabel="limit liści (skala logarytmiczna)", ylabel="przeoczeni chorzy")
    bottom.set_ylim(0, 1.1 * table["przeoczeni"].max() + 1)
    bottom.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    bottom.set_xticks(limits, limits)
    bottom.minorticks_off()
    return drawing


def kto_ma_racje(scene: Scene) -> View:
    forest = RandomForestClassifier(_TREES, random_state=42).fit(scene.X, scene.y)
    groups = scene.call("kto_ma_racje", _tree(scene), forest, scene.X_test, scene.y_test)
    both, tree_only, forest_only, neither = (int(groups[key]) for key in ("oba", "tylko_drzewo", "tylko_las", "zaden"))
    yield f"Drzewo o {_leaves(_tree(scene).get_n_leaves())} i las {_TREES} drzew na zbiorze testowym:"
    yield pages.table(
        [
            {"liczba osób": "drzewo ma rację", "las ma rację": both, "las się myli": tree_only},
            {"liczba osób": "drzewo się myli", "las ma rację": forest_only, "las się myli": neither},
        ]
    )
    disputes = count(tree_only + forest_only, "osoby", "osób", "osób")
    yield f"Modele różnią się co do {disputes}. Spory wygrane przez las: {forest_only}, przez drzewo: {tree_only}."


def drzewo_zastepcze(scene: Scene) -> View:
    X, X_other, y, _ = scene.holdout(len(scene.X) // 2)
    forest, rows = RandomForestClassifier(_TREES, random_state=42).fit(X, y), []
    for limit in (4, _LEAVES, 64):
        tree, fidelity = scene.call("drzewo_zastepcze", forest, X_other, scene.X_test, limit)
        accuracy = tree.score(scene.X_test, scene.y_test)
        rows.append({"max_leaf_nodes": limit, "wierność": float(fidelity), "dokładność": accuracy})
    yield (
        "Las uczył się na połowie zbioru uczącego, a drzewa naśladują go na drugiej, bo na własnych wierszach las "
        f"powtarza etykiety. Na zbiorze testowym ma on dokładność {forest.score(scene.X_test, scene.y_test):.4f}."
    )
    yield pages.table(rows)
    yield f"Dla {1 - rows[1]['wierność']:.1%} osób drzewo o {_leaves(_LEAVES)} uzasadnia inną odpowiedź, niż daje las."


def najblizsza_zmiana(scene: Scene) -> View:
    tree, position = _tree(scene), _tree(scene).predict(scene.X_test).argmax()
    row, patient, nodes = scene.X_test.iloc[[position]], scene.X_test.iloc[position], tree.tree_
    path, verdict = tree.decision_path(row).indices, tree.predict(row)[0]
    reasons = [
        f"{patient.index[nodes.feature[node]]} {'<=' if child == nodes.children_left[node] else '>'} "
        f"{nodes.threshold[node]:.5g}"
        for node, child in zip(path, path[1:], strict=False)
    ]
    yield (
        f"Jedna z osób ze zbioru testowego przechodzi w drzewie o {_leaves(tree.get_n_leaves())} drogę: "
        f"{', '.join(reasons)}. Werdykt to {CLASSES[verdict]}, a etykieta w tabeli: "
        f"{CLASSES[scene.y_test.iloc[position]]}."
    )
    yield pages.table(
        {
            "cecha": name,
            "wartość": f"{value:.5g}",
            "werdykt zmienia się": _turn(value, scene.call("najblizsza_zmiana", tree, patient, name)),
        }
        for name, value in patient.items()
    )
    yield (
        "To opis modelu, a nie porada medyczna. Mówi, kiedy drzewo zmieniłoby odpowiedź, a nie co pomogłoby tej osobie."
    )


def _turn(value: float, threshold: float | None) -> str:
    if threshold is None:
        return "nigdy"
    return f"po wzroście ponad {threshold:.5g}" if value <= threshold else f"po spadku do {threshold:.5g}"
