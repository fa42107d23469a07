"""Exceptions that come from using scikit-learn in the wrong way."""

import re
from importlib import import_module
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer_names
from sklearn.utils.validation import check_is_fitted

from kata.diagnosis.evidence import Evidence, required
from kata.verdict.words import nearest

_MODULES = ["tree", "ensemble", "model_selection", "inspection", "metrics", "base", "pipeline", "preprocessing"]
_MODULES += ["linear_model", "neighbors", "svm", "cluster", "decomposition", "dummy"]
_ALL_MEASURES = "Wszystkie nazwy podaje sklearn.metrics.get_scorer_names()."
_NOT_FITTED = "Model nie został wytrenowany: brakuje wywołania fit."


def import_line(name: str) -> str | None:
    for module in _MODULES:
        if name in getattr(import_module(f"sklearn.{module}"), "__all__", ("clone",)):
            return f"from sklearn.{module} import {name}"
    return f"from sklearn import {name}" if name in _MODULES else None


def bad_parameter(evidence: Evidence) -> str | None:
    """Also from inside a cross-validation, which only quotes the exception."""
    found = re.search(r"The '(\w+)' parameter of (\w+) must be .*\. Got (.*) instead", evidence.message, re.DOTALL)
    name, owner, given = required(found).groups()
    given = re.sub(r" at 0x\w+", "", given)
    if name == "scoring":
        close = nearest(given.strip("'"), get_scorer_names(), 0.7)
        return f"Nie ma miary o nazwie {given}. " + (f"Czy chodzi o {close!r}?" if close else _ALL_MEASURES)
    if name in ("estimator", "decision_tree"):
        return f"Pierwszym argumentem {owner} ma być model, a jest {given[:40]}."
    whole = ""
    if re.fullmatch(r"(np\.float64\()?\d+\.0\)?|(np\.float64\()?nan\)?", given):
        whole = " Pandas i NumPy zamieniają liczby całkowite na ułamkowe, a None na NaN, gdy trafią do jednej kolumny."
    return f"Parametr {name} w {owner} nie może mieć wartości {given[:60]}.{whole}"


def not_fitted(evidence: Evidence) -> str | None:
    error = evidence.raised(AttributeError)
    required(isinstance(error, NotFittedError) or ((error.name or "").endswith("_") and _is_unfitted(error.obj)))
    if "cross_val" in evidence.source.text.rpartition(f"def {evidence.step.name}")[2]:
        return f"{_NOT_FITTED} Walidacja krzyżowa trenuje tylko jego kopie."
    return _NOT_FITTED


def _is_unfitted(model: Any) -> bool:
    try:
        check_is_fitted(required(model, BaseEstimator))
    except NotFittedError:
        return True
    return False


def nameless_model(evidence: Evidence) -> str | None:
    if evidence.raised(AttributeError).name == "feature_names_in_":
        return "Kod zakłada, że model zna nazwy cech, a ten wytrenowano na tablicy. Weź nazwy z argumentów."
    return None


RULES = [bad_parameter, not_fitted, nameless_model]
