"""Calls the function once more, and records what it asks of scikit-learn."""

import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
import pytest
from sklearn.base import BaseEstimator

from kata.diagnosis.evidence import Evidence

_TOOLS = {
    "sklearn.model_selection": ("cross_val_score", "cross_validate", "cross_val_predict"),
    "sklearn.inspection": ("permutation_importance",),
    "sklearn.tree": ("plot_tree",),
    "sklearn.metrics": [f"{name}_score" for name in ("accuracy", "f1", "precision", "recall", "balanced_accuracy")],
}


@dataclass(frozen=True)
class Use:
    """One call of a model's `fit` or `predict`."""

    model: Any
    rows: np.ndarray
    settings: dict[str, Any]  # as they were then
    learnt_from: int  # the number of rows in the model's latest fit; 0 if that was not seen


@dataclass
class Trace:
    fits: list[Use] = field(default_factory=list)
    predictions: list[Use] = field(default_factory=list)
    tools: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    _open_models: int = 0

    def arguments_of(self, *names: str) -> list[dict[str, Any]]:
        return [arguments for name, arguments in self.tools if name in names]

    def watched_method(self, method: Callable[..., Any], uses: list[Use]) -> Callable[..., Any]:
        @functools.wraps(method)
        def watched(model: Any, X: Any, *arguments: Any, **named: Any) -> Any:
            if not self._open_models:  # a forest's own trees are not the student's doing
                sizes = [len(use.rows) for use in self.fits if use.model is model]
                uses.append(Use(model, np.asarray(X), model.get_params(), sizes[-1] if sizes else 0))
            self._open_models += 1
            try:
                return method(model, X, *arguments, **named)
            finally:
                self._open_models -= 1

        return watched

    def watched_tool(self, tool: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any, **named: Any) -> Any:
            self.tools.append((tool.__name__, inspect.signature(tool).bind(*arguments, **named).arguments))
            return tool(*arguments, **named)

        return watched


def trace_of(evidence: Evidence) -> Trace:
    return evidence.lab.once(evidence.failure.call, lambda: _traced(evidence))


def _traced(evidence: Evidence) -> Trace:
    trace, names = Trace(), evidence.lab.names
    with pytest.MonkeyPatch.context() as patch:
        for kind in set(_models(BaseEstimator)):
            for method, uses in (
                ("fit", trace.fits),
                ("predict", trace.predictions),
                ("predict_proba", trace.predictions),
            ):
                if inspect.isfunction(vars(kind).get(method)):
                    patch.setattr(kind, method, trace.watched_method(vars(kind)[method], uses))
        for module, tools in _TOOLS.items():
            for tool in (getattr(import_module(module), name) for name in tools):
                patch.setattr(f"{module}.{tool.__name__}", watched := trace.watched_tool(tool))
                for alias in [name for name, value in names.items() if value is tool]:
                    patch.setitem(names, alias, watched)
        evidence.ask(*evidence.arguments.values())
    return trace


def _models(base: Any) -> Iterator[type]:
    """Not searches and pipelines, which only pass the work on, nor the label encoders that measures use."""
    left_out = ("sklearn.model_selection", "sklearn.pipeline", "sklearn.preprocessing._label")
    for kind in base.__subclasses__():
        if not kind.__module__.startswith(left_out):
            yield kind
        yield from _models(kind)
