"""An attribute that its object does not have, and an object that is not what the code takes it for."""

import ast
import inspect
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import called_name, quoted
from kata.verdict.words import kind_of, listed, name_of_type, nearest

_REMOVED = {
    ("DataFrame", "append"): "Zbierz wiersze w liście i zrób z niej tabelę na końcu, albo użyj pd.concat.",
    ("Series", "append"): "Zbierz wartości w liście albo słowniku, albo użyj pd.concat.",
    ("DataFrame", "sort"): "Użyj sort_values.",
    ("Series", "iteritems"): "Użyj items.",
    ("DataFrame", "iteritems"): "Użyj items.",
    ("numpy", "int"): "Napisz po prostu int.",
    ("numpy", "float"): "Napisz po prostu float.",
    ("numpy", "NaN"): "Napisz np.nan.",
    ("numpy", "in1d"): "Użyj np.isin.",
    ("time", "clock"): "Użyj time.perf_counter.",
}
_CONTAINERS = (list, dict, pd.Series, pd.DataFrame, np.ndarray)


def _missing(evidence: Evidence) -> tuple[Any, str, ast.expr]:
    """The object, the attribute's name, and the object as the student wrote it."""
    evidence.raised(AttributeError)
    node = required(evidence.node.func if isinstance(evidence.node, ast.Call) else evidence.node, ast.Attribute)
    required(node.attr in evidence.message)
    return evidence.value_of(node.value), node.attr, node.value


def origin_of(node: ast.expr, evidence: Evidence) -> ast.expr:
    """For a variable, the expression that it was given."""
    if isinstance(node, ast.Name):
        return evidence.source.assigned_to(node.id, evidence.frame.f_lineno + 1) or node
    return node


def why_none(origin: ast.expr | None) -> str | None:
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


def removed_from_the_library(evidence: Evidence) -> str | None:
    owner, name, _ = _missing(evidence)
    holder = owner.__name__ if inspect.ismodule(owner) else type(owner).__name__
    if remedy := _REMOVED.get((holder, name)):
        return f"{holder}.{name} pochodzi ze starych wersji i zostało usunięte. {remedy}"
    return None


def misspelt_attribute(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    if isinstance(owner, dict) and name in owner:
        return f'{quoted(written)} to słownik: wartość odczytuje się przez ["{name}"], a nie po kropce.'
    is_anothers = isinstance(owner, _CONTAINERS) and any(hasattr(kind, name) for kind in _CONTAINERS)
    close = nearest(name, [each for each in dir(owner) if not each.startswith("_")], 0.75)
    if close and not is_anothers:
        return f"{quoted(written)} nie ma atrybutu `{name}`. Czy nie chodzi o `{close}`?"
    return None


def no_such_attribute(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
    fact = f"{quoted(written)} to {kind_of(owner)}, więc nie ma atrybutu `{name}`."
    if isinstance(owner, _CONTAINERS) and (holders := [kind for kind in _CONTAINERS if hasattr(kind, name)]):
        return f"{fact} Taki atrybut ma na przykład {name_of_type(holders[0])}."
    return f"{fact} Kolumny to: {listed(owner.columns)}." if isinstance(owner, pd.DataFrame) else fact


RULES = [attribute_of_none, removed_from_the_library, misspelt_attribute]
FACTS = [no_such_attribute]
