"""Checks on trees and forests. Those on any model are in `kata.checks.modele`."""

import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.calling.watches import Note, watching


def drogi(drzewo: Any, X: Any) -> np.ndarray:
    """`decision_path` of a returned tree, of which a test has only the nodes: for each row, ones at those it passes."""
    nodes, rows = drzewo.tree_, np.asarray(X, np.float32)
    passed = np.zeros((len(rows), len(nodes.feature)), int)
    passed[:, 0] = 1
    for node in np.flatnonzero(nodes.children_left >= 0):  # a node stands before its children
        goes_left = rows[:, nodes.feature[node]].astype(float) <= nodes.threshold[node]
        passed[:, nodes.children_left[node]] = passed[:, node] * goes_left
        passed[:, nodes.children_right[node]] = passed[:, node] * ~goes_left
    return passed


def przewidywania(drzewo: Any, X: Any) -> np.ndarray:
    """`predict` of a returned tree."""
    nodes = drzewo.tree_
    values = nodes.value[(drogi(drzewo, X) * (nodes.children_left < 0)).argmax(axis=1), 0]
    return drzewo.classes_[values.argmax(axis=1)] if hasattr(drzewo, "classes_") else values[:, 0]


@contextmanager
def spowolniony_las(n_estimators: int, opoznienie: float = 0.025) -> Iterator[dict[str, list[float]]]:
    """Slows the fitting and the scoring of forests of that size, and gives the seconds that each such call took."""
    seconds: dict[str, list[float]] = {"fit": [], "predict_proba": []}
    with watching(functools.partial(_slowed, n_estimators, opoznienie), lambda name, took: seconds[name].append(took)):
        yield seconds


@contextmanager
def _slowed(n_estimators: int, delay: float, note: Note) -> Iterator[None]:
    one_at_a_time = threading.Lock()

    def slowed(name: str) -> Callable[..., Any]:
        method = getattr(RandomForestClassifier, name)

        @functools.wraps(method)
        def timed(forest: Any, *arguments: Any, **named: Any) -> Any:
            if forest.n_estimators != n_estimators:
                return method(forest, *arguments, **named)
            with one_at_a_time:
                start = time.perf_counter()
                time.sleep(delay)
                result = method(forest, *arguments, **named)
                note(name, time.perf_counter() - start)
            return result

        return timed

    with pytest.MonkeyPatch.context() as patch:
        for name in ("fit", "predict_proba"):
            patch.setattr(RandomForestClassifier, name, slowed(name))
        yield
