"""A function gets copies of a test's arguments, and must leave them as they were."""

import copy
from typing import Any

import joblib
import numpy as np
import pandas as pd


def copy_of(argument: Any) -> Any:
    if isinstance(argument, np.random.Generator):
        return generator_from(*parts_of_generator(argument))
    return copy.deepcopy(argument)


def parts_of_generator(generator: np.random.Generator) -> tuple[Any, ...]:
    """A copy or a pickle would lose the seed sequence in NumPy 1.26, and with it `spawn`."""
    bits = generator.bit_generator
    return type(bits), copy.deepcopy(bits.seed_seq), bits.state


def generator_from(kind: type, seed_sequence: Any, state: dict[str, Any]) -> np.random.Generator:
    bits = kind(seed_sequence)
    bits.state = state
    return np.random.Generator(bits)


def fingerprint(value: Any) -> object:
    try:
        if isinstance(value, pd.DataFrame | pd.Series):  # a pickle would also show pandas' caches
            names = (value.index.names, value.columns.tolist() if value.ndim == 2 else value.name)
            types = value.dtypes.tolist() if value.ndim == 2 else value.dtype
            return repr((type(value), names, types)), _cells(value.index.to_numpy()), _cells(value.to_numpy())
        if isinstance(value, pd.Index):  # a Series built on it shares it, and may give it a name
            return type(value), _cells(value.to_numpy())
        if isinstance(value, int | float | str | np.random.Generator | None):  # all but the generator are immutable
            return "" if isinstance(value, np.random.Generator) else repr(value)
        return joblib.hash(value)
    except Exception:  # the function has put into it what cannot be pickled
        return f"unreadable {id(value)}"


def _cells(array: np.ndarray) -> object:
    return repr(array.tolist()) if array.dtype == object else (array.dtype.str, array.tobytes())
