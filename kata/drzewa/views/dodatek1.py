from collections.abc import Iterator
from functools import cache

from sklearn.tree import DecisionTreeClassifier, export_text

from kata import pages
from kata.drzewa.scene import Scene, View

_ROWS, _DEPTH = 400, 3  # a plain Python loop over the whole table would take many minutes


@cache
def _trees(scene: Scene) -> tuple[dict, DecisionTreeClassifier]:
    X, _, y, _ = scene.holdout(_ROWS)
    theirs = DecisionTreeClassifier(max_depth=_DEPTH, random_state=42).fit(X, y)
    return scene.call("zbuduj_drzewo", X, y, _DEPTH), theirs


def _outline(node: dict, indent: str = "") -> Iterator[str]:
    """In the layout of `export_text`."""
    if "klasa" in node:
        yield f"{indent}|--- klasa: {int(node['klasa'])}"
        return
    for sign, side in (("<=", "lewe"), ("> ", "prawe")):
        yield f"{indent}|--- {node['cecha']} {sign} {node['prog']:.2f}"
        yield from _outline(node[side], indent + "|   ")


def najlepszy_podzial(scene: Scene) -> View:
    X, _, y, _ = scene.holdout(_ROWS)
    feature, threshold, gain = scene.call("najlepszy_podzial", X, y)
    yield f"Na próbce {len(X)} wierszy najlepszy podział to {feature} <= {threshold:g}, z zyskiem {gain:.4f}."


def zbuduj_drzewo(scene: Scene) -> View:
    own, theirs = _trees(scene)
    texts = {
        "Twoje drzewo": "\n".join(_outline(own)),
        "Drzewo scikit-learn": export_text(theirs, feature_names=list(scene.X)).replace("class:", "klasa:").strip(),
    }
    yield pages.block("side_by_side", [pages.block("listing", text, caption) for caption, text in texts.items()])
    if len(set(texts.values())) == 1:
        yield "Oba drzewa są takie same."
    else:
        yield "Drzewa się różnią. Może tak być, gdy kilka podziałów daje ten sam zysk."


def przewiduj(scene: Scene) -> View:
    (own, theirs), (_, X, _, y) = _trees(scene), scene.holdout(_ROWS)
    accuracy = (scene.call("przewiduj", own, X) == y.to_numpy()).mean()
    yield f"Dokładność poza próbką: {accuracy:.4f} u Ciebie i {theirs.score(X, y):.4f} w scikit-learn."
