"""An expected value depends only on the test's data, so a judge that serves a whole class computes it once."""

import copy
import functools
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar, cast

import joblib
import pandas as pd

from kata.calling.arguments import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

_MOST_KEPT = 1000


def raz(function: F) -> F:
    """For a function whose result depends on nothing but its arguments. Each caller gets a copy."""
    kept: OrderedDict[object, Any] = OrderedDict()

    @functools.wraps(function)
    def once(*arguments: Any, **named: Any) -> Any:
        try:
            key = *map(_key, arguments), *((name, _key(value)) for name, value in named.items())
        except Exception:  # such as a model of a class that is defined inside a test
            return function(*arguments, **named)
        kept[key] = kept.pop(key) if key in kept else function(*arguments, **named)
        if len(kept) > _MOST_KEPT:
            kept.popitem(last=False)
        return copy.deepcopy(kept[key])

    return cast(F, once)


def _key(argument: Any) -> object:
    return fingerprint(argument) if isinstance(argument, pd.DataFrame | pd.Series) else joblib.hash(argument)
