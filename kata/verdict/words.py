"""Phrases that several rules share."""

import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np

_KINDS = {
    "list": "lista",
    "tuple": "krotka",
    "dict": "słownik",
    "set": "zbiór",
    "str": "napis",
    "ndarray": "tablica NumPy",
    "NoneType": "None",
    "module": "moduł",
    **dict.fromkeys(["int", "int64", "int32"], "liczba całkowita"),
    **dict.fromkeys(["float", "float64", "float32"], "liczba"),
    **dict.fromkeys(["function", "method", "builtin_function_or_method"], "funkcja"),
    **dict.fromkeys(["bool", "bool_"], "wartość logiczna"),
}


def kind_of(value: Any) -> str:
    return "funkcja" if inspect.isroutine(value) else "klasa" if inspect.isclass(value) else name_of_type(type(value))


def name_of_type(kind: type) -> str:
    return _KINDS.get(kind.__name__, kind.__name__)


def nearest(name: str, known: Iterable[Any], cutoff: float = 0.7) -> str | None:
    by_lower_case = {each.lower(): each for each in known if isinstance(each, str) and each != name}
    close = get_close_matches(name.lower(), by_lower_case, cutoff=cutoff)
    close.sort(key=lambda each: name.lower() not in each)  # `set_xlabel` is nearer to `xlabel` than `clabel` is
    return by_lower_case[close[0]] if close else None


def listed(names: Iterable[Any]) -> str:
    return ", ".join(repr(name.item() if isinstance(name, np.generic) else name) for name in list(names)[:12])
