"""Mistakes that come from using scikit-learn in the wrong way."""

import ast
import re
from importlib import import_module

import numpy as np
from sklearn.base import BaseEstimator, is_regressor
from sklearn.exceptions import NotFittedError

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.source import called_name, find, names_written, quoted

_MODULES = ("tree", "ensemble", "model_selection", "inspection", "metrics", "base", "pipeline", "preprocessing")
_OF_THE_NODES = ("feature", "threshold", "impurity", "children_left", "children_right", "node_count", "n_leaves")
_FITTED_ONLY = ("tree_", "estimators_", "feature_importances_")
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
    if name == "estimator" or name == "decision_tree":
        return f"Pierwszym argumentem {owner} ma być model, a jest {given[:40]}."
    whole = ""
    if re.fullmatch(r"(np\.float64\()?\d+\.0\)?|(np\.float64\()?nan\)?", given):
        whole = " Pandas i NumPy zamieniają liczby całkowite na ułamkowe, a None na NaN, gdy trafią do jednej kolumny."
    return f"Parametr {name} w {owner} dostał wartość {given[:60]}, a dozwolone to: {allowed[:200]}.{whole}"


def not_fitted(evidence: Evidence) -> str | None:
    error = evidence.error
    model = getattr(error, "obj", None)
    is_unfitted = isinstance(model, BaseEstimator) and not hasattr(model, "n_features_in_")
    if not (isinstance(error, NotFittedError) or (is_unfitted and error.name in _FITTED_ONLY)):
        return None
    if "cross_val" in evidence.source.text.rpartition(f"def {evidence.step.name}")[2]:
        return f"{_NOT_FITTED} Walidacja krzyżowa trenuje tylko jego kopie."
    return _NOT_FITTED


def attribute_of_another_object(evidence: Evidence) -> str | None:
    model, name = evidence.error.obj, evidence.error.name
    if not isinstance(model, BaseEstimator):
        return None
    if hasattr(model, "estimators_") and name in ("tree_", *_OF_THE_NODES):
        return f"Las nie ma atrybutu {name}. Mają go pojedyncze drzewa, które leżą w liście estimators_."
    if name in _OF_THE_NODES:
        return f"Atrybut {name} należy do węzłów drzewa, czyli do .tree_, a nie do samego modelu."
    return None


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
        return (
            f"{called_name(evidence.node)} potrzebuje tabeli wierszy, "
            f"a {quoted(arguments[sizes.index(1)])} ma jeden wymiar."
        )
    return None


def classifier_for_numbers(evidence: Evidence) -> str | None:
    if "Unknown label type" in evidence.message and not is_regressor(evidence.value_of(evidence.node.func.value)):
        return "Klasyfikator dostaje ułamki zamiast klas. Liczb, na przykład reszt, uczy się DecisionTreeRegressor."
    return None


def missing_labels(evidence: Evidence) -> str | None:
    if called_name(evidence.node).startswith("cross_val") and re.search(
        "argument: 'y'|y should be|to be passed", evidence.message
    ):
        return f"W wywołaniu {called_name(evidence.node)} brakuje etykiet y."
    return None


def other_columns(evidence: Evidence) -> str | None:
    if re.search(r"feature names should match|features, but \w+ is expecting", evidence.message):
        return "Model dostaje inne kolumny albo inną ich kolejność niż podczas trenowania."
    return None


def fitted_again(evidence: Evidence) -> str | None:
    if "model" in evidence.arguments and "'fit'" in evidence.message:
        return "Kod trenuje model od nowa, a ten jest już wytrenowany: na przetasowanej tabeli trzeba go tylko ocenić."
    return None


def walks_without_children(evidence: Evidence) -> str | None:
    attributes = {node.attr for node in evidence.source.nodes(ast.Attribute)}
    if evidence.step.name == "sciezka_decyzji" and not attributes & {
        "children_left",
        "children_right",
        "decision_path",
    }:
        return "Kod sam wylicza numery węzłów, a dzieci węzła podają tylko tablice children_left i children_right."
    return None


def soft_votes(evidence: Evidence) -> str | None:
    if evidence.step.name == "wynik_oob" and "predict_proba" in evidence.failure.problem.place.code:
        return "To głosowanie miękkie, z predict_proba. Głosem drzewa ma być wynik predict."
    return None


def positions_negated(evidence: Evidence) -> str | None:
    for loop in evidence.source.nodes(ast.For) if evidence.step.name == "wynik_oob" else ():
        for node in find(loop, ast.UnaryOp):
            if isinstance(node.op, ast.Invert) and ast.unparse(node.operand) == names_written(loop.target)[-1]:
                return f"{quoted(node)} nie daje pominiętych wierszy: ~ odwraca maskę logiczną, a to są numery."
    return None


def bare_figure(evidence: Evidence) -> str | None:
    if "get_renderer" in evidence.message:
        return "plot_tree nie umie rysować na samym Figure(). Utwórz figurę przez plt.subplots."
    return None


def counting_any_labels(evidence: Evidence) -> str | None:
    if (
        called_name(evidence.node) == "bincount"
        and evidence.step.name == "gini"
        and len(evidence.arguments["etykiety"])
    ):
        return "np.bincount zakłada, że klasy to nieujemne liczby całkowite, a mogą to być też napisy i liczby ujemne."
    return None


def no_depth_limit(evidence: Evidence) -> str | None:
    if "NoneType" in evidence.message and "int" in evidence.message and evidence.arguments.get("max_depth", 0) is None:
        return "Kod liczy na max_depth, a ten bywa równy None (brak ograniczenia). Sprawdź to przed rachunkiem."
    return None


RULES = [
    bad_parameter,
    not_fitted,
    attribute_of_another_object,
    swapped_data,
    classifier_for_numbers,
    missing_labels,
    other_columns,
    fitted_again,
    soft_votes,
    bare_figure,
    counting_any_labels,
    no_depth_limit,
]
