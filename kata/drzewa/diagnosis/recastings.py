"""Easier forms of the steps' inputs, each under the assumption that it reveals. The right answer stays the same."""

import numpy as np
import pandas as pd

from kata.diagnosis.rules.assumptions import Arguments, Easing

_SETTINGS = ("glebokosc", "ccp_alpha", "n_estimators", "learning_rate", "max_iter")


def _as_codes(arguments: Arguments) -> Arguments:
    labels = arguments["etykiety"]
    if not len(labels) or set(labels) == set(range(len(set(labels)))):
        return {}
    codes = pd.factorize(np.asarray(labels), sort=True)[0]
    return {"etykiety": codes.tolist() if isinstance(labels, list) else codes}


def _by_setting(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    return {"tabela": table.sort_values([name for name in _SETTINGS if name in table]).set_axis(table.index)}


def _best_row_first(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    if "X" not in arguments:  # elsewhere this order also sorts the settings, by chance
        return {}
    return {"tabela": table.sort_values("srednia_cv", ascending=False).set_axis(table.index)}


def _none_row_last(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    return {"tabela": table.sort_values("max_features", key=pd.isna, kind="stable").set_axis(table.index)}


ASSUMPTIONS: dict[str, Easing] = {
    "Kod zakłada, że klasy to kolejne liczby 0, 1, 2... Mogą to być także napisy, ułamki i liczby ujemne.": _as_codes,
    "Kod zakłada, że wiersze tabeli są posortowane według ustawienia, a ich kolejność jest dowolna.": _by_setting,
    "Kod zakłada, że wiersz z None jest ostatni, a kolejność wierszy jest dowolna.": _none_row_last,
    "Kod zakłada, że najlepszy wiersz tabeli jest pierwszy, a kolejność wierszy jest dowolna.": _best_row_first,
}
