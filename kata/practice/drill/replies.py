"""Reads what a student has typed, and holds it against the answer."""

import re
from enum import Enum
from fractions import Fraction

from kata.practice.drill.question import Question

_NUMBER = re.compile(
    r"(?P<number>[-+]?(?:[0-9]{1,15}(?:\.(?P<places>[0-9]{0,30}))?|\.(?P<only_places>[0-9]{1,30})))"
    r"(?: ?/ ?(?P<divisor>0*[1-9][0-9]{0,15}))? ?(?P<percent>%)?"
)


class Mark(Enum):
    """Those with words ask for another try."""

    RIGHT = 1
    WRONG = 0
    NO_NUMBER = "Podaj jedną liczbę, na przykład 0,25 albo 1/4, albo 25%."
    NO_OPTION = "Podaj literę jednej z odpowiedzi."
    COARSE = "Podaj wynik dokładniej: do dwóch miejsc po przecinku albo jako ułamek zwykły."
    BARE_PERCENT = "Jeśli to procenty, dopisz znak %."


def mark(question: Question, typed: str) -> Mark:
    text = " ".join(typed.replace(",", ".").replace("\N{MINUS SIGN}", "-").split())
    if not text:
        return Mark.WRONG
    if isinstance(question.answer, str):
        letter = text.upper().strip("(). ")
        return Mark(letter == question.key) if letter in question.lettered else Mark.NO_OPTION
    if not (found := _NUMBER.fullmatch(text)):
        return Mark.NO_NUMBER
    value = Fraction(found["number"]) / int(found["divisor"] or 1) / (100 if found["percent"] else 1)
    error = abs(value - question.answer)
    if found["divisor"] or isinstance(question.answer, int):
        return Mark(error == 0)
    places = len(found["places"] or found["only_places"] or "") + 2 * bool(found["percent"])
    if error <= _slack(places):
        return Mark.RIGHT
    if places == 1 and error <= Fraction(1, 20):
        return Mark.COARSE
    return Mark.BARE_PERCENT if value > 1 and abs(value / 100 - question.answer) <= _slack(places + 2) else Mark.WRONG


def _slack(places: int) -> Fraction:
    """Two places must be rounded rightly. More may be cut short, or carry a rounding made on the way."""
    return Fraction(5 if places <= 2 else 1, 1000)
