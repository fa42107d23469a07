"""What tests are written with. The names are Polish, since students read the public tests.

A test names a step as its argument and gets a `Funkcja`. Calling that gives a `Wynik`, which the test then checks.
The student's guide has the glossary. The English names are the engine's own, and mean the same.
"""

import pytest

from kata.checks.comparing import EXACTLY, ROUNDING, Clues, is_number, matches, setting
from kata.checks.function import Funkcja
from kata.checks.result import Wynik
from kata.explain import show

DOKLADNIE, ZAOKRAGLENIE = EXACTLY, ROUNDING
jest_liczba, pasuje, zapis = is_number, matches, show


def przypadek(opis: str) -> pytest.MarkDecorator:
    """Marks the test of one special case. If only such tests fail, the cause ends with: gdy `opis`."""
    return pytest.mark.przypadek(opis)


__all__ = [
    "DOKLADNIE",
    "EXACTLY",
    "ROUNDING",
    "ZAOKRAGLENIE",
    "Clues",
    "Funkcja",
    "Wynik",
    "is_number",
    "jest_liczba",
    "matches",
    "pasuje",
    "przypadek",
    "setting",
    "zapis",
]
