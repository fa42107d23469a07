"""An attribute that its object does not have."""

import ast
import inspect
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import quoted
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


def removed_from_the_library(evidence: Evidence) -> str | None:
    owner, name, _ = _missing(evidence)
    holder = owner.__name__ if inspect.ismodule(owner) else type(owner).__name__
    if remedy := _REMOVED.get((holder, name)):
        return f"{holder}.{name} pochodzi ze starych wersji i zostało usunięte. {remedy}"
    return None


def misspelt_attribute(evidence: Evidence) -> str | None:
    owner, name, written = _missing(evidence)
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


RULES = [removed_from_the_library, misspelt_attribute]
