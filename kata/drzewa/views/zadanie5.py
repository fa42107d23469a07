from functools import cache

import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from kata import pages
from kata.drzewa.scene import Scene, View, best_row, compare, scores_table


@cache
def _table(scene: Scene) -> pd.DataFrame:
    return scene.table("ocen_max_features", ["max_features"], ["srednia_cv", "odchylenie_cv"])


def ocen_max_features(scene: Scene) -> View:
    yield scores_table(_table(scene))


def przewaga_nad_baggingiem(scene: Scene) -> View:
    table = _table(scene)
    lead = float(scene.call("przewaga_nad_baggingiem", table))
    yield compare("Najlepszy las z losowaniem cech", "baggingu (None)", lead, best_row(table)["odchylenie_cv"])


def cechy_w_korzeniach(scene: Scene) -> View:
    shares = {}
    for variant in ("sqrt", None):  # a root does not depend on what grows below it, so stumps are enough
        forest = RandomForestClassifier(max_features=variant, max_depth=1, random_state=42).fit(scene.X, scene.y)
        shares[variant] = scene.call("cechy_w_korzeniach", forest, scene.X.columns).astype(float)
    names = shares["sqrt"].sort_values(ascending=False).index
    rows = [{"cecha": name, **{str(variant): f"{shares[variant][name]:.0%}" for variant in shares}} for name in names]
    used = {variant: int((share > 0).sum()) for variant, share in shares.items()}
    sentence = f"Liczba różnych cech w korzeniach stu drzew: {used['sqrt']} przy sqrt i {used[None]} przy None."
    yield pages.block("side_by_side", [pages.table(rows), pages.block("sentence", sentence)])
