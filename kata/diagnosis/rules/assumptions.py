"""Hands the function an easier form of the same input. If the test then passes, the code relied on that form."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.observing import Function
from kata.diagnosis.evidence import Evidence
from kata.verdict.words import kind_of, name_of_type

Arguments = Mapping[str, Any]
Easing = Callable[[Arguments], Arguments]  # gives the arguments to replace, by name

_PLAIN_INDEX = (
    "Kod myli pozycje wierszy z etykietami indeksu: działa tylko wtedy, gdy indeks to 0, 1, 2... Etykiety "
    "(idxmax, .index) idą do .loc i [], pozycje (argmax, range) do .iloc, a nowa Series ma własny indeks."
)
_FORMS: dict[type, Callable[[Any], Any]] = {
    list: lambda values: np.asarray(values, object).tolist(),
    np.ndarray: lambda values: np.array(list(values)),
    pd.Series: lambda values: pd.Series(list(values)),
    pd.Index: lambda values: pd.Index(list(values)),
}


def assumption_about_the_input(evidence: Evidence) -> str | None:
    lab = evidence.lab
    for cause, easing in chain(*(table.items() for table in [*evidence.offered("ASSUMPTIONS"), _general(evidence)])):
        eased = after(easing, lab.function, evidence)
        # Every test, since on one input a wrong result may turn right by chance.
        if _eased(easing, evidence.arguments) and lab.passes_failed_test(eased) and lab.passes_every_test(eased):
            return cause
    return None


def with_the_index_mistake(cause: str, evidence: Evidence) -> str:
    """For a cause that was found on a plain index. If that index mends the failed test, the code has two mistakes."""
    eased = after(plain_index, evidence.lab.function, evidence)
    if _eased(plain_index, evidence.arguments) and evidence.lab.passes_failed_test(eased):
        return f"{_PLAIN_INDEX} Jest też drugi błąd. {cause}"
    return cause


def _general(evidence: Evidence) -> dict[str, Easing]:
    assumptions: dict[str, Easing] = {_PLAIN_INDEX: plain_index}
    for name, value in evidence.arguments.items():
        if evidence.error and isinstance(value, (*_FORMS, tuple)):
            for form, convert in _FORMS.items():
                cause = f"Kod zakłada, że {name} to {name_of_type(form)}, a tu jest to {kind_of(value)}."
                if not isinstance(value, form):
                    assumptions[f"{cause} Na początku sprowadź ten argument do jednej postaci."] = _as(name, convert)
    return assumptions


def plain_index(arguments: Arguments) -> Arguments:
    tables = {name: value for name, value in arguments.items() if isinstance(value, pd.DataFrame | pd.Series)}
    return {name: table.reset_index(drop=True) for name, table in tables.items() if table.index.dtype.kind == "i"}


def _as(name: str, convert: Callable[[Any], Any]) -> Easing:
    return lambda arguments: {name: convert(arguments[name])}


def _eased(easing: Easing, arguments: Arguments) -> Arguments:
    try:
        return easing(arguments)
    except (LookupError, TypeError, ValueError, AttributeError):  # it is about other arguments than these
        return {}


def after(easing: Easing, function: Function, evidence: Evidence) -> Function:
    def eased(*values: Any) -> Any:
        arguments = dict(zip(evidence.arguments_of_step, values, strict=False))
        return function(*{**arguments, **_eased(easing, arguments)}.values())

    return eased
