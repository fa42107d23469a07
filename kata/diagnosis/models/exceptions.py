"""Exceptions that come from using scikit-learn in the wrong way."""

import re
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.source import called_name, quoted

_MODULES = ("tree", "ensemble", "model_selection", "inspection", "metrics", "base", "pipeline", "preprocessing")
_NOT_FITTED = "Model nie został wytrenowany: brakuje wywołania fit."


def import_line(name: str) -> str | None:
    for module in _MODULES:
        if name in getattr(import_module(f"sklearn.{module}"), "__all__", ("clone",)):
            return f"from sklearn.{module} import {name}"
    return f"from sklearn import {name}" if name in _MODULES else None


def bad_parameter(evidence: Evidence) -> str | None:
    """Also from inside a cross-validation, which only quotes the exception."""
    found = re.search(r"The '(\w+)' parameter of (\w+) must be (.*)\. Got (.*) instead", evidence.message, re.DOTALL)
    if not found:
        return None
    name, owner, allowed, given = found.groups()
    if name == "scoring":
        return f"Nie ma miary o nazwie {given}. Dokładność to 'accuracy', i jest ona domyślna."
    if name in ("estimator", "decision_tree"):
        return f"Pierwszym argumentem {owner} ma być model, a jest {given[:40]}."
    whole = ""
    if re.fullmatch(r"(np\.float64\()?\d+\.0\)?|(np\.float64\()?nan\)?", given):
        whole = " Pandas i NumPy zamieniają liczby całkowite na ułamkowe, a None na NaN, gdy trafią do jednej kolumny."
    return f"Parametr {name} w {owner} dostał wartość {given[:60]}, a dozwolone to: {allowed[:200]}.{whole}"


def not_fitted(evidence: Evidence) -> str | None:
    error = evidence.error
    if not (isinstance(error, NotFittedError) or (error.name.endswith("_") and _is_unfitted(error.obj))):
        return None
    if "cross_val" in evidence.source.text.rpartition(f"def {evidence.step.name}")[2]:
        return f"{_NOT_FITTED} Walidacja krzyżowa trenuje tylko jego kopie."
    return _NOT_FITTED


def _is_unfitted(model: Any) -> bool:
    try:
        check_is_fitted(model)
    except NotFittedError:
        return True
    return False


def swapped_data(evidence: Evidence) -> str | None:
    if not re.search("Expected (a )?2|1d array|Supported target types|1-dimensional", evidence.message):
        return None
    arguments = evidence.node.args
    sizes = [np.ndim(evidence.value_of(argument)) for argument in arguments]
    for position in range(len(sizes) - 1):
        if sizes[position : position + 2] == [1, 2]:
            first, second = map(quoted, arguments[position : position + 2])
            return f"Argumenty {first} i {second} są zamienione: najpierw cechy, potem etykiety."
    if "Expected" in evidence.message and 1 in sizes:
        flat = quoted(arguments[sizes.index(1)])
        return f"{called_name(evidence.node)} potrzebuje tabeli wierszy, a {flat} ma jeden wymiar."
    return None


def missing_labels(evidence: Evidence) -> str | None:
    name = called_name(evidence.node)
    if name.startswith("cross_val") and re.search("argument: 'y'|y should be|to be passed", evidence.message):
        return f"W wywołaniu {name} brakuje etykiet y."
    return None


def other_columns(evidence: Evidence) -> str | None:
    if re.search(r"feature names should match|features, but \w+ is expecting", evidence.message):
        return "Model dostaje inne kolumny albo inną ich kolejność niż podczas trenowania."
    return None


RULES = [bad_parameter, not_fitted, swapped_data, missing_labels, other_columns]
