"""Compares what a student's function returned, which may be anything, with what a test expects."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

ZAOKRAGLENIE = 1.01e-4  # a difference of two figures that were each rounded to four places
DOKLADNIE = 1e-12

Clues = Mapping[str, Any]  # a known mistake in words: the value that it gives, or a function that computes the value


@dataclass(frozen=True, eq=False)
class Comparison:
    """A part of a result, held against an expected value."""

    part: str
    got: Any
    expected: Any
    tolerance: float
    clues: Clues

    def fits(self, value: Any, exactly: bool = False) -> bool:
        return pasuje(self.got, value, 1e-13 if exactly else self.tolerance)

    @property
    def numbers(self) -> list[tuple[Any, Any]]:
        """Each number that was got, with the one expected in its place; none unless all can be paired."""
        got, expected = self.got, self.expected
        if isinstance(expected, dict) and isinstance(got, dict):
            got, expected = [got.get(key) for key in expected], list(expected.values())
        got, expected = (each if _is_sequence(each) else [each] for each in (got, expected))
        are_paired = len(got) == len(expected) and all(map(jest_liczba, [*got, *expected]))
        return list(zip(got, expected, strict=True)) if are_paired else []

    def fits_clue(self, clue: str) -> bool:
        value = self.clues[clue]
        return self.fits(value() if callable(value) else value)


def jest_liczba(value: Any) -> bool:
    """Whether it is one real number that a float can hold."""
    if not isinstance(value[()] if isinstance(value, np.ndarray) else value, Real | np.bool_):
        return False
    try:
        float(value)
    except (OverflowError, TypeError, ValueError):
        return False
    return True


def setting(cell: Any) -> Any:
    """A cell as it was before pandas mixed the types in its column."""
    if isinstance(cell, str):
        try:
            cell = float(cell)
        except ValueError:
            return None if cell in ("None", "<NA>") else cell
    if cell is pd.NA or (jest_liczba(cell) and math.isnan(cell)):
        return None
    return int(cell) if jest_liczba(cell) and float(cell).is_integer() else cell


def pasuje(got: Any, expected: Any, tolerance: float = ZAOKRAGLENIE) -> bool:
    if jest_liczba(expected):
        return jest_liczba(got) and _are_close(float(got), float(expected), tolerance)
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return same_keys and all(pasuje(got[key], value, tolerance) for key, value in expected.items())
    if isinstance(expected, list | tuple | np.ndarray):
        same_length = _is_sequence(got) and len(got) == len(expected)
        return same_length and all(pasuje(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if expected is None:
        return got is None
    return isinstance(got, str) and got == expected


def _are_close(first: float, second: float, tolerance: float) -> bool:
    return abs(first - second) <= tolerance or (math.isnan(first) and math.isnan(second))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
