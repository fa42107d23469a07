"""What tests are written with. The names are Polish, since students read the public tests.

A test names a step as its argument and gets a `Funkcja`. Calling that gives a `Wynik`, which the test then checks.
The student's guide has the glossary.
"""

import pytest

from kata.checks.comparing import DOKLADNIE, ZAOKRAGLENIE, jest_liczba, pasuje
from kata.checks.function import Funkcja
from kata.checks.remembering import raz
from kata.checks.result import Wynik
from kata.verdict.values import zapis


def przypadek(opis: str) -> pytest.MarkDecorator:
    """Marks the test of one special case. If only such tests fail, the advice asks about it: gdy `opis`."""
    return pytest.mark.przypadek(opis)
