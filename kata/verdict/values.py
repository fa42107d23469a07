"""Short pictures of values, for a beginner's eyes."""

import base64
import math
import pickle
import reprlib
import zlib
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from kata.common.text import count, shorten

_ROWS_SHOWN = 10
_LONGEST_CODE = 600


def zapis(value: Any, digits: int = 6, depth: int = 0) -> str:
    """A short picture of any value, even of one that cannot be printed."""
    try:
        return _picture(value, digits, depth)
    except Exception:
        return f"<{type(value).__name__}>"


def _picture(value: Any, digits: int, depth: int) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Real) and not isinstance(value, int):
        return repr(float(f"{float(value):.{digits}g}"))
    if isinstance(value, pd.DataFrame | pd.Series):
        if depth or len(value) > _ROWS_SHOWN or value.size > 6 * _ROWS_SHOWN:
            return _size(value)
        return shorten(value.to_string(float_format=lambda number: zapis(number, digits)), 1000)
    if isinstance(value, np.ndarray | pd.Index) and value.ndim and value.size:
        return f"{'array' if isinstance(value, np.ndarray) else 'Index'}({zapis(value.tolist(), digits, depth)})"
    if isinstance(value, dict) and depth < 5:
        items = (f"{zapis(key)}: {zapis(item, digits, depth + 1)}" for key, item in list(value.items())[:20])
        return shorten("{" + ", ".join(items) + "}", 400)
    if isinstance(value, list | tuple) and depth < 5:
        listed = ", ".join(zapis(item, digits, depth + 1) for item in value[:20]) + (", ..." if len(value) > 20 else "")
        return shorten(f"[{listed}]" if isinstance(value, list) else f"({listed})", 400)
    if isinstance(value, np.random.Generator):
        return "generator liczb losowych"
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 120
    return brief.repr(value)


def _size(table: pd.DataFrame | pd.Series) -> str:
    size = f"{type(table).__name__}, {count(len(table), 'wiersz', 'wiersze', 'wierszy')}"
    return size if table.ndim == 1 else f"{size} i {count(table.shape[1], 'kolumna', 'kolumny', 'kolumn')}"


def as_python(value: Any) -> str | None:
    """Code that makes the value again, exactly, or None if it is too large or has no such form."""
    try:
        code = _code(value)
    except (TypeError, ValueError, RecursionError):
        return None
    return code if len(code) <= _LONGEST_CODE else None


def as_python_in_full(value: Any) -> str:
    """Of any size. A table is written out, since its pickle may not open in another version of pandas."""
    try:
        return _code(value)
    except (TypeError, ValueError, RecursionError):
        packed = base64.b64encode(zlib.compress(pickle.dumps(value))).decode()
        return f"pickle.loads(zlib.decompress(base64.b64decode({packed!r})))"


def _code(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    if isinstance(value, int | float | str | range | None):
        return repr(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(key)}: {_code(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(_code, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' if len(value) == 1 else ''})"
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({_code(getattr(value.bit_generator.seed_seq, 'entropy', ...))})"
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index | np.ndarray):
        return _code_of_array(value)
    raise TypeError


def _code_of_array(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        index = _code(value.index.tolist())
        columns = ", ".join(f"{_code(name)}: {_cells(value[name], index)}" for name in value)
        return f"pd.DataFrame({{{columns}}}, index={index})"
    if not value.size:
        return f"{'np.array' if isinstance(value, np.ndarray) else 'pd.Series'}([], dtype={str(value.dtype)!r})"
    if isinstance(value, pd.Series):
        return f"pd.Series({_code(value.tolist())}, index={_code(value.index.tolist())})"
    return f"{'np.array' if isinstance(value, np.ndarray) else 'pd.Index'}({_code(value.tolist())})"


def _cells(column: pd.Series, index: str) -> str:
    cells = column.tolist()
    return f"pd.Series({_code(cells)}, {index}, object)" if any(cell is None for cell in cells) else _code(cells)
