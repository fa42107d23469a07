"""Mistakes in handling a tree or a forest, seen in an exception or in the code."""

import ast

from sklearn.base import BaseEstimator, is_regressor

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.source import called_name, find, names_written, quoted

_OF_THE_NODES = ("feature", "threshold", "impurity", "children_left", "children_right", "node_count", "n_leaves")


def attribute_of_another_object(evidence: Evidence) -> str | None:
    model, name = evidence.error.obj, evidence.error.name
    if not isinstance(model, BaseEstimator):
        return None
    if hasattr(model, "estimators_") and name in ("tree_", *_OF_THE_NODES):
        return f"Las nie ma atrybutu {name}. Mają go pojedyncze drzewa, które leżą w liście estimators_."
    if name in _OF_THE_NODES:
        return f"Atrybut {name} należy do węzłów drzewa, czyli do .tree_, a nie do samego modelu."
    return None


def classifier_for_numbers(evidence: Evidence) -> str | None:
    if "Unknown label type" in evidence.message and not is_regressor(evidence.value_of(evidence.node.func.value)):
        return "Klasyfikator dostaje ułamki zamiast klas. Liczb, na przykład reszt, uczy się DecisionTreeRegressor."
    return None


def fitted_again(evidence: Evidence) -> str | None:
    if "model" in evidence.arguments and "'fit'" in evidence.message:
        return "Kod trenuje model od nowa, a ten jest już wytrenowany: na przetasowanej tabeli trzeba go tylko ocenić."
    return None


def walks_without_children(evidence: Evidence) -> str | None:
    ways_down = {"children_left", "children_right", "decision_path"}
    attributes = {node.attr for node in evidence.source.nodes(ast.Attribute)}
    if evidence.step.name == "sciezka_decyzji" and not attributes & ways_down:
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
    if called_name(evidence.node) == "bincount" and len(evidence.arguments["etykiety"]):
        return "np.bincount zakłada, że klasy to nieujemne liczby całkowite, a mogą to być też napisy i liczby ujemne."
    return None


def no_depth_limit(evidence: Evidence) -> str | None:
    if "NoneType" in evidence.message and "int" in evidence.message and evidence.arguments.get("max_depth", 0) is None:
        return "Kod liczy na max_depth, a ten bywa równy None (brak ograniczenia). Sprawdź to przed rachunkiem."
    return None


RULES = [
    attribute_of_another_object,
    classifier_for_numbers,
    fitted_again,
    soft_votes,
    bare_figure,
    counting_any_labels,
    no_depth_limit,
]
