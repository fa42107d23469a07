"""Mistakes in handling a tree or a forest, seen in an exception."""

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.source import called_name


def attribute_of_the_nodes(evidence: Evidence) -> str | None:
    error = evidence.raised(AttributeError)
    if hasattr(error.obj, "tree_") and hasattr(error.obj.tree_, error.name or ""):
        return f"Atrybut {error.name} należy do węzłów drzewa, czyli do .tree_, a nie do samego modelu."
    return None


def fitted_again(evidence: Evidence) -> str | None:
    if "model" in evidence.arguments and "'fit'" in evidence.message:
        return "Kod trenuje model od nowa, a ten jest już wytrenowany: na przetasowanej tabeli trzeba go tylko ocenić."
    return None


def counting_any_labels(evidence: Evidence) -> str | None:
    if called_name(evidence.node) == "bincount" and len(evidence.arguments.get("etykiety", ())):
        return "np.bincount zakłada, że klasy to nieujemne liczby całkowite, a mogą to być też napisy i liczby ujemne."
    return None


def no_depth_limit(evidence: Evidence) -> str | None:
    if "NoneType" in evidence.message and "int" in evidence.message and evidence.arguments.get("max_depth", 0) is None:
        return "Kod liczy na max_depth, a ten bywa równy None (brak ograniczenia). Sprawdź to przed rachunkiem."
    return None


RULES = [attribute_of_the_nodes, fitted_again, counting_any_labels, no_depth_limit]
