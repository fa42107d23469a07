"""Checks on a drawn tree. Those on any drawing are in `kata.checks.rysunki`."""

import re
from collections.abc import Sequence

from sklearn.tree import DecisionTreeClassifier

from kata.checks import Wynik
from kata.checks.rysunki import figura


def sprawdz_drzewo(wynik: Wynik, drzewo: DecisionTreeClassifier, nazwy: Sequence[str]) -> None:
    """The drawing's conditions, from the root and left to right, must be this tree's."""
    splits = drzewo.tree_.feature >= 0
    features, thresholds = [nazwy[column] for column in drzewo.tree_.feature[splits]], drzewo.tree_.threshold[splits]
    boxes = ([text.get_text() for text in axes.texts if text.is_boxed_annotation] for axes in figura(wynik).axes)
    texts = max(map("\n".join, boxes), key=len)
    drawn = re.findall(r"^(.+) <= (-?\d+(?:\.\d*)?(?:e[+-]?\d+)?)$", texts, re.MULTILINE)
    seen = wynik.czesc("warunki na rysunku", [" <= ".join(condition) for condition in drawn])
    clue = "max_depth w plot_tree tylko ucina rysunek. Głębokość ogranicz przy tworzeniu drzewa."
    seen.wymagaj("(...)" not in texts, "Całe drzewo, bez uciętych gałęzi.", clue)
    seen.wymagaj("squared_error" not in texts, "Drzewo DecisionTreeClassifier.", "To drzewo regresyjne.")
    seen.wymagaj(texts, "Figura z drzewem.")
    unnamed = any(re.fullmatch(r"[xX]\[\d+]", name) for name, _ in drawn)
    seen.wymagaj(not unnamed, "Nazwy cech w węzłach.", "Brakuje parametru feature_names.")
    wanted = f"Rysunek drzewa wytrenowanego na całym X do tej głębokości. Liczba podziałów: {len(features)}"
    seen.wymagaj(
        [name for name, _ in drawn] == features
        and all(
            any(abs(float(text) - round(threshold, places)) < 1e-9 for places in range(16))  # any `precision`
            for (_, text), threshold in zip(drawn, thresholds, strict=True)
        ),
        wanted + "".join(f", pierwszy to {name} <= {thresholds[0]:.6g}" for name in features[:1]) + ".",
    )
