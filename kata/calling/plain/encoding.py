"""Turns any value into tagged JSON. This runs the value's own methods, so it belongs beside the student's code."""

import base64
import json
import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.plain import ARRAY_TYPE, COLUMN_TYPE, DEEPEST, NODE_SIZE, Budget, TooLarge
from kata.calling.plain.portrait import Answer, full_name
from kata.calling.plain.traits import TRAITS
from kata.verdict.values import zapis


def encode(value: Any, budget: Budget, kept: dict[int, Any] | None = None, briefly: bool = False) -> Any:
    """Raises TooLarge. Objects go by their `id`, and stay in `kept` so that no later one gets the same.

    Briefly, a portrait has only its methods' answers: a model's settings, but not what it has learnt.
    """
    return _Encoder(budget, {} if kept is None else kept, briefly).encode(value, 0)


class _Encoder:
    def __init__(self, budget: Budget, kept: dict[int, Any], briefly: bool) -> None:
        self._budget, self._kept, self._briefly = budget, kept, briefly
        self._portrayed: set[int] = set()

    def encode(self, value: Any, depth: int) -> Any:
        self._budget.spend(NODE_SIZE)
        if depth > DEEPEST:
            raise TooLarge
        portrayed = len(self._portrayed)
        try:
            return self._by_type(value, depth + 1)
        except (TooLarge, MemoryError):
            raise
        except Exception:  # a class of the student's own, whose methods raise
            if len(self._portrayed) > portrayed:
                self._portrayed.clear()  # some went with the part that is dropped
            return ["object", id(self._keep(value)), self._text(type(value).__name__), [], self._text(zapis(value)), {}]

    def _by_type(self, value: Any, depth: int) -> Any:
        match value:
            case None | bool():
                return value
            case np.generic() if ARRAY_TYPE.fullmatch(value.dtype.str):
                return ["scalar", self._array(np.asarray(value), depth)]
            case str():
                return self._text(str.__str__(value))
            case int():
                return ["int", self._text(hex(value))]  # JSON's reader refuses very long decimals
            case Real():
                return float(value)
            case complex():
                return ["complex", float(value.real), float(value.imag)]
            case bytes():
                return ["bytes", self._bytes(value)]
            case dict():
                return ["dict", self._each(value.keys(), depth), self._each(value.values(), depth)]
            case list() | tuple() | set() | frozenset():
                kind = next(kind for kind in (list, tuple, set, frozenset) if isinstance(value, kind))
                return [kind.__name__, self._each(value, depth)]
            case np.ndarray():
                return self._array(np.asarray(value), depth)
            case pd.Index():
                return self._index(value, depth)
            case pd.Series():
                name = self.encode(value.name, depth)
                return ["series", self._column(value, depth), self._index(value.index, depth), name]
            case pd.DataFrame():
                return self._table(value, depth)
            case Answer():
                return ["answer", self.encode(value.value, depth)]
        return ["missing"] if value is pd.NA else self._portrait(value, depth)

    def _each(self, values: Iterable[Any], depth: int) -> list[Any]:
        return [self.encode(value, depth) for value in values]

    def _text(self, text: str) -> str:
        self._budget.spend(len(text) if len(text) > self._budget.left else len(json.dumps(text)))
        return text

    def _bytes(self, content: bytes) -> str:
        self._budget.spend(len(content) * 4 // 3)
        return base64.b64encode(content).decode()

    def _array(self, array: np.ndarray, depth: int) -> list[Any]:
        self._budget.spend(math.prod(max(length, 1) for length in array.shape) * (1 + array.itemsize // 4))
        if ARRAY_TYPE.fullmatch(array.dtype.str):
            return ["array", array.dtype.str, list(array.shape), self._bytes(array.tobytes())]
        return ["cells", array.dtype.kind == "U", list(array.shape), self._each(array.ravel().tolist(), depth)]

    def _column(self, column: pd.Series | pd.Index, depth: int) -> list[Any]:
        if isinstance(column.dtype, np.dtype):
            return self._array(column.to_numpy(), depth)
        cells = self._each(column.tolist(), depth)
        name = str(column.dtype)
        return ["column", name, cells] if COLUMN_TYPE.fullmatch(name) else ["cells", False, [len(cells)], cells]

    def _index(self, index: pd.Index, depth: int) -> list[Any]:
        levels = [self._column(index.get_level_values(level), depth) for level in range(index.nlevels)]
        return ["index", levels, self._each(index.names, depth)]

    def _table(self, table: pd.DataFrame, depth: int) -> list[Any]:
        labels = [self._index(table.index, depth), self._index(table.columns, depth)]
        kinds = set(table.dtypes.tolist())
        if len(kinds) == 1 and isinstance(kinds.pop(), np.dtype):  # several times faster than column by column
            return ["block", self._array(table.to_numpy(), depth), *labels]
        return ["table", [self._column(column, depth) for _, column in table.items()], *labels]

    def _portrait(self, value: Any, depth: int) -> list[Any]:
        if id(value) in self._portrayed:  # a figure and its axes name each other
            return ["again", id(value)]
        self._portrayed.add(id(self._keep(value)))
        kinds = [self._text(full_name(kind)) for kind in type(value).__mro__]
        traits = next((TRAITS[kind](value) for kind in kinds if kind in TRAITS), {})
        if self._briefly:
            traits = {name: trait for name, trait in traits.items() if isinstance(trait, Answer)}
        shown = {self._text(name): self.encode(trait, depth) for name, trait in traits.items()}
        return ["object", id(value), self._text(type(value).__name__), kinds, self._text(zapis(value)), shown]

    def _keep(self, value: Any) -> Any:
        return self._kept.setdefault(id(value), value)
