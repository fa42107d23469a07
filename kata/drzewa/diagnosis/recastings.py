"""Other forms of the steps' inputs, for which the right answer stays the same."""

import numpy as np
import pandas as pd

from kata.checks.przyklady import pomieszaj
from kata.diagnosis.rules.assumptions import Arguments, Recasting

_SETTINGS = ("glebokosc", "ccp_alpha", "n_estimators", "learning_rate", "max_iter")


def _as_codes(arguments: Arguments) -> Arguments:
    labels = arguments["etykiety"]
    if not len(labels) or set(labels) == set(range(len(set(labels)))):
        return {}
    codes = pd.factorize(np.asarray(labels), sort=True)[0]
    return {"etykiety": codes.tolist() if isinstance(labels, list) else codes}


def _by_setting(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    settings = [name for name in _SETTINGS if name in table]
    return {"tabela": table.sort_values(settings).set_axis(table.index)} if settings and "X" not in arguments else {}


def _best_row_first(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    return (
        {"tabela": table.sort_values("srednia_cv", ascending=False).set_axis(table.index)} if "X" in arguments else {}
    )


def _none_row_last(arguments: Arguments) -> Arguments:
    table = arguments["tabela"]
    return {"tabela": table.sort_values("max_features", key=pd.isna, kind="stable").set_axis(table.index)}


def _as_fractions(arguments: Arguments) -> Arguments:
    patient = arguments["pacjent"]
    return {"pacjent": patient.astype(float)} if patient.dtype.kind == "i" else {}


def _shuffled(arguments: Arguments) -> Arguments:
    """A table of results gets another order and index, and the data another index."""
    rng = np.random.default_rng(1)
    if "tabela" in arguments:
        return {"tabela": pomieszaj(arguments["tabela"], rng)}
    if "etykiety" in arguments:
        return {"etykiety": rng.permutation(np.repeat(np.asarray(arguments["etykiety"]), 3))}
    labels = 100 + rng.permutation(len(arguments["y"]))
    return {name: arguments[name].set_axis(labels) for name in ("X", "X_plus", "y") if name in arguments}


_ORDER = "Wynik zależy od kolejności wierszy, a ta jest dowolna. Ten test przechodzi, gdy {}.".format
# Easier forms, each under the fact that it reveals.
ASSUMPTIONS: dict[str, Recasting] = {
    "Kod zakłada, że klasy to kolejne liczby 0, 1, 2... Mogą to być także napisy, ułamki i liczby ujemne.": _as_codes,
    _ORDER("wiersze są posortowane według ustawienia"): _by_setting,
    _ORDER("wiersz z None jest ostatni"): _none_row_last,
    _ORDER("najlepszy wiersz jest pierwszy"): _best_row_first,
    "Ten pacjent ma same liczby całkowite, więc ułamek się w nim nie mieści. Użyj astype(float).": _as_fractions,
}
# Fresh forms, on which a repaired function must pass as well.
DISGUISES: list[Recasting] = [_shuffled]
