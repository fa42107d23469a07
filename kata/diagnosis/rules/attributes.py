"""An attribute that its object does not have, and an object that is not what the code takes it for."""

import ast
import inspect
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.source import called_name, quoted
from kata.verdict.words import kind_of, listed, name_of_type, nearest

_REMOVED = {
    ("DataFrame", "append"): "Zbierz wiersze w liście i zrób z niej tabelę na końcu, albo użyj pd.concat.",
    ("Series", "append"): "Zbierz wartości w liście albo słowniku, albo użyj pd.concat.",
    ("DataFrame", "ix"): "Użyj .loc dla etykiet albo .iloc dla pozycji.",
    ("Series", "ix"): "Użyj .loc dla etykiet albo .iloc dla pozycji.",
    ("DataFrame", "sort"): "Użyj sort_values.",
    ("Series", "sort"): "Użyj sort_values.",
    ("Series", "order"): "Użyj sort_values.",
    ("DataFrame", "as_matrix"): "Użyj to_numpy.",
    ("Series", "as_matrix"): "Użyj to_numpy.",
    ("Series", "iteritems"): "Użyj items.",
    ("DataFrame", "iteritems"): "Użyj items.",
    ("dict", "iteritems"): "Użyj items.",
    ("dict", "has_key"): "Użyj operatora in.",
    ("numpy", "int"): "Napisz po prostu int.",
    ("numpy", "float"): "Napisz po prostu float.",
    ("numpy", "NaN"): "Napisz np.nan.",
    ("numpy", "Inf"): "Napisz np.inf.",
    ("numpy", "in1d"): "Użyj np.isin.",
    ("time", "clock"): "Użyj time.perf_counter.",
}
_COUNTERPARTS = {
    "Generator": {
        "randint": "integers",
        "rand": "random",
        "randn": "normal",
        "sample": "choice",
        "integer": "integers",
    },
    "list": {"push": "append", "add": "append", "length": "len(...)", "size": "len(...)", "len": "len(...)"},
    "ndarray": {"length": "len(...)", "append": "np.append", "unique": "np.unique", "median": "np.median"},
    "Index": {"index": "get_loc"},
}
_CONTAINERS = (pd.Series, pd.DataFrame, np.ndarray, list, dict)


def _missing(evidence: Evidence) -> tuple[Any, str, ast.expr]:
    """The object, the attribute's name, and the object as the student wrote it."""
    node: Any = evidence.node.func if isinstance(evidence.node, ast.Call) else evidence.node
    if not isinstance(evidence.error, AttributeError) or node.attr not in evidence.message:
        raise LookupError
    return evidence.value_of(node.value), node.attr, node.value


def origin_of(node: ast.expr, evidence: Evidence) -> ast.expr:
    """For a variable, the expression that it was given."""
    if isinstance(node, ast.Name):
        return evidence.source.assigned_to(node.id, evidence.frame.f_lineno + 1) or node
    return node


def why_none(origin: ast.expr) -> str | None:
    if not isinstance(origin, ast.Call):
        return None
    if any(keyword.arg == "inplace" for keyword in origin.keywords):
        return f"Z inplace=True metoda {called_name(origin)} zwraca None. Usuń inplace=True i przypisz jej wynik."
    if called_name(origin) in ("sort", "append", "extend", "reverse", "shuffle", "insert", "update"):
        return f"Metoda {called_name(origin)} zmienia obiekt w miejscu i zwraca None, a kod używa jej wyniku."
    if called_name(origin) in ("show", "print", "savefig", "close", "tight_layout"):
        return f"{quoted(origin)} zwraca None, a kod używa tego jako wyniku."
    return None


def attribute_of_none(evidence: Evidence) -> str | None:
    owner, _, written = _missing(evidence)
    return why_none(origin_of(written, evidence)) if owner is None else None


def attribute_of_a_method(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    if inspect.isroutine(owner) and getattr(written, "id", "") == owner.__name__ == "time":
        return f"Po `from time import time` nazwa time to funkcja, a nie moduł, więc nie ma atrybutu {name}."
    if inspect.isroutine(owner):
        return f"{quoted(origin_of(written, evidence))} to metoda, która nie została wywołana: brakuje nawiasów ()."
    return None


def pair_taken_for_its_part(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    if type(owner) is not tuple or not any(hasattr(part, name) for part in owner):
        return None
    parts = ", ".join(map(kind_of, owner))
    return f"{quoted(origin_of(written, evidence))} to krotka ({parts}). Rozpakuj ją na osobne zmienne."


def removed_from_the_library(evidence: Evidence) -> str | None:
    owner, name, _ = _missing(evidence)
    holder = owner.__name__ if inspect.ismodule(owner) else type(owner).__name__
    if remedy := _REMOVED.get((holder, name)):
        return f"{holder}.{name} pochodzi ze starych wersji i zostało usunięte. {remedy}"
    if counterpart := _COUNTERPARTS.get(holder, {}).get(name):
        return f"Obiekt typu {holder} nie ma atrybutu `{name}`. Odpowiada mu `{counterpart}`."
    return None


def plotting_interface_mixed_up(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    if not (getattr(owner, "__name__", None) or type(owner).__module__).startswith("matplotlib"):
        return None
    import matplotlib.pyplot as plt

    if hasattr(owner, f"set_{name}") and not isinstance(owner, plt.Figure):
        return f"Osie nie mają metody {name}, która należy do plt. Ich metoda to set_{name}."
    if owner is plt and hasattr(plt, name.removeprefix("set_")):
        return f"{name} to metoda osi. W module plt ta funkcja nazywa się {name.removeprefix('set_')}."
    if isinstance(owner, plt.Figure) and (hasattr(plt.Axes, name) or hasattr(plt.Axes, f"set_{name}")):
        return (
            f"{quoted(written)} to figura, a {name} wywołuje się na osiach. "
            "plt.subplots() zwraca najpierw figurę, potem osie."
        )
    if inspect.ismodule(owner) and hasattr(plt, name):
        return f"{quoted(written)} to cały matplotlib, a nie pyplot. Poprawny import: import matplotlib.pyplot as plt"
    return None


def misspelt_attribute(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    if isinstance(owner, dict) and name in owner:
        return f'{quoted(written)} to słownik: wartość odczytuje się przez ["{name}"], a nie po kropce.'
    is_anothers = isinstance(owner, _CONTAINERS) and any(hasattr(kind, name) for kind in _CONTAINERS)
    close = nearest(name, [each for each in dir(owner) if not each.startswith("_")], 0.78)
    if close and not is_anothers:
        return f"{quoted(written)} nie ma atrybutu `{name}`. Najbliższy istniejący to `{close}`."
    return None


def method_of_another_container(evidence: Evidence) -> str | None:
    """Not for an argument, which may come in several forms: an experiment tells those."""
    owner, name, written = _missing(evidence)
    is_argument = getattr(origin_of(written, evidence), "id", None) in evidence.arguments
    return None if is_argument or not isinstance(owner, (*_CONTAINERS, pd.Index)) else no_such_attribute(evidence)


def no_such_attribute(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    fact = f"{quoted(written)} to {kind_of(owner)}, więc nie ma atrybutu `{name}`."
    if holders := [name_of_type(kind) for kind in _CONTAINERS if hasattr(kind, name)]:
        return f"{fact} Ma go: {', '.join(holders)}."
    return f"{fact} Kolumny to: {listed(owner.columns)}." if isinstance(owner, pd.DataFrame) else fact


RULES = [
    attribute_of_none,
    attribute_of_a_method,
    pair_taken_for_its_part,
    removed_from_the_library,
    plotting_interface_mixed_up,
    misspelt_attribute,
    method_of_another_container,
]
FACTS = [no_such_attribute]
