"""Builds plain data from tagged JSON that a student's process may have forged. No name in it is looked up or run."""

import base64
import math
import warnings
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.plain import ARRAY_TYPE, COLUMN_TYPE, DEEPEST, NODE_SIZE, Budget
from kata.calling.plain.portrait import Answer, Portrait, portrait_class
from kata.common.text import shorten

_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


class Unreadable(Exception):
    """It is not what `encode` writes."""


def decode(tree: Any, budget: Budget, known: dict[int, Portrait] | None = None) -> Any:
    """An object that is in `known` from an earlier call keeps its portrait, so `is` tells whether it is a new one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Decoder(budget, {} if known is None else known).decode(tree, 0)
    except Exception as error:  # NumPy and pandas refuse parts that do not fit in many ways
        raise Unreadable from error


class _Decoder:
    def __init__(self, budget: Budget, known: dict[int, Portrait]) -> None:
        self._budget, self._known = budget, known

    def decode(self, tree: Any, depth: int) -> Any:
        self._budget.spend(NODE_SIZE // 4)  # a table is several nodes here, and one for the encoder
        if depth > 3 * DEEPEST:
            raise Unreadable
        depth += 1
        match tree:
            case None | bool() | float() | str():
                return tree
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["bytes", str(text)]:
                return base64.b64decode(text)
            case ["missing"]:
                return pd.NA
            case ["dict", list(keys), list(values)]:
                pairs = zip(self._each(keys, depth), self._each(values, depth), strict=True)
                return {key: value for key, value in pairs}  # noqa: C416  (keys made to collide must be interruptible)
            case [str(kind), list(items)] if kind in _CONTAINERS:
                return _CONTAINERS[kind](self.decode(item, depth) for item in items)
            case ["answer", value]:
                return Answer(self.decode(value, depth))
            case ["again", int(number)]:
                return self._known[number]
            case ["object", int(number), str(name), list(kinds), str(text), dict(traits)]:
                portrait = self._known.setdefault(number, portrait_class(shorten(name, 100))())
                portrait._kinds, portrait._text = tuple(kind for kind in kinds if isinstance(kind, str)), text
                portrait._traits = {key: self.decode(trait, depth) for key, trait in traits.items()}
                return portrait
            case ["scalar", ["array", _, [], _] as array]:
                return self._column(array, depth)[()]
            case ["array" | "cells", *_]:
                return self._column(tree, depth)
            case ["index", *_]:
                return self._index(tree, depth)
            case ["series", cells, index, name]:
                column = self._column(cells, depth)
                return pd.Series(column, self._index(index, depth), column.dtype, self.decode(name, depth))
            case ["block", cells, index, names]:
                block = self._column(cells, depth)
                return pd.DataFrame(block, self._index(index, depth), self._index(names, depth), block.dtype)
            case ["table", list(columns), index, names]:
                return self._table(columns, self._index(index, depth), self._index(names, depth), depth)
        raise Unreadable

    def _each(self, trees: list[Any], depth: int) -> list[Any]:
        return [self.decode(tree, depth) for tree in trees]

    def _column(self, tree: Any, depth: int) -> Any:
        """An array of NumPy's, or of pandas'."""
        match tree:
            case ["array", str(kind), list(shape), str(text)] if ARRAY_TYPE.fullmatch(kind):
                return np.frombuffer(base64.b64decode(text), kind).reshape(self._shape(shape)).copy()
            case ["cells", bool(is_text), list(shape), list(cells)]:
                array = np.fromiter(self._each(cells, depth), object, len(cells)).reshape(self._shape(shape))
                return self._as_text(array) if is_text else array
            case ["column", str(kind), list(cells)] if COLUMN_TYPE.fullmatch(kind):
                return pd.array(np.fromiter(self._each(cells, depth), object, len(cells)), kind)
        raise Unreadable

    def _shape(self, shape: list[Any]) -> list[int]:
        """An empty array may still have a billion rows."""
        if len(shape) > 32 or not all(type(length) is int and length >= 0 for length in shape):
            raise Unreadable
        self._budget.spend(math.prod(max(length, 1) for length in shape))
        return shape

    def _as_text(self, array: np.ndarray) -> np.ndarray:
        """Every cell gets the room of the longest."""
        self._budget.spend(array.size * max(map(str.__len__, array.flat), default=0))
        return array.astype(str)

    def _index(self, tree: Any, depth: int) -> pd.Index:
        match tree:
            case ["index", [level], [name]]:
                labels = self._column(level, depth)
                return pd.Index(labels, labels.dtype, name=self.decode(name, depth), tupleize_cols=False)
            case ["index", list(levels), list(names)]:
                arrays = [self._column(level, depth) for level in levels]
                return pd.MultiIndex.from_arrays(arrays, names=self._each(names, depth))
        raise Unreadable

    def _table(self, trees: list[Any], index: pd.Index, names: pd.Index, depth: int) -> pd.DataFrame:
        columns = (self._column(tree, depth) for tree in trees)
        rows = pd.RangeIndex(len(index))
        series = {number: pd.Series(column, rows, column.dtype) for number, column in enumerate(columns)}
        table = pd.DataFrame(series, rows)
        table.index, table.columns = index, names
        return table
