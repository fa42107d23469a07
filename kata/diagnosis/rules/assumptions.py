"""Hands the function another form of the same input, for which the right answer is the same.

If the failed test then passes, the answer depends on that form, which is a fact and explains the failure.
"""

from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.observing import Function
from kata.diagnosis.evidence import Evidence
from kata.verdict.words import kind_of, name_of_type

Arguments = Mapping[str, Any]
Recasting = Callable[[Arguments], Arguments]  # gives the arguments to replace, by name

_FORMS: dict[type, Callable[[Any], Any]] = {
    list: lambda values: np.asarray(values, object).tolist(),
    np.ndarray: lambda values: np.array(list(values)),
    pd.Series: lambda values: pd.Series(list(values)),
    pd.Index: lambda values: pd.Index(list(values)),
}


def relies_on_the_index(evidence: Evidence) -> str | None:
    if evidence.failure.part != "indeks" and _mends(_plain_index, evidence):
        return (
            "Wynik zależy od etykiet indeksu: ten test przechodzi, gdy indeks to 0, 1, 2... Do .loc i [] "
            "podaje się etykiety (idxmax, .index), a do .iloc pozycje (argmax, range). Nowa Series ma własny indeks."
        )
    return None


def relies_on_the_form(evidence: Evidence) -> str | None:
    easings = ChainMap(_containers(evidence), *evidence.offered("ASSUMPTIONS"))
    return next((cause for cause, easing in easings.items() if _mends(easing, evidence)), None)


def _mends(easing: Recasting, evidence: Evidence) -> bool:
    """The unchanged input must still fail: code that draws or remembers may pass on a second try by itself."""
    lab, test = evidence.lab, [evidence.failed_test]
    if not _replaced(easing, evidence.arguments):
        return False
    return lab.passes(after(easing, lab.function, evidence), test) and not lab.passes(lab.function, test)


def _containers(evidence: Evidence) -> dict[str, Recasting]:
    easings = {}
    for name, value in evidence.arguments.items():
        is_container: bool = isinstance(value, (*_FORMS, tuple))
        if evidence.error and is_container and all(map(pd.api.types.is_scalar, value)):
            for form, convert in _FORMS.items():
                cause = f"Kod zakłada, że {name} to {name_of_type(form)}, a tu jest to {kind_of(value)}."
                if not isinstance(value, form):
                    easings[f"{cause} Na początku sprowadź ten argument do jednej postaci."] = _as(name, convert)
    return easings


def _plain_index(arguments: Arguments) -> Arguments:
    tables = {name: value for name, value in arguments.items() if isinstance(value, pd.DataFrame | pd.Series)}
    return {name: table.reset_index(drop=True) for name, table in tables.items() if table.index.dtype.kind == "i"}


def _as(name: str, convert: Callable[[Any], Any]) -> Recasting:
    return lambda arguments: {name: convert(arguments[name])}


def _replaced(recasting: Recasting, arguments: Arguments) -> Arguments:
    try:
        return recasting(arguments)
    except (LookupError, ValueError):  # it is about other arguments than these
        return {}


def after(recasting: Recasting, function: Function, evidence: Evidence) -> Function:
    def recast(*values: Any) -> Any:
        arguments = dict(zip(evidence.arguments_of_step, values, strict=False))
        return function(*{**arguments, **_replaced(recasting, arguments)}.values())

    return recast
