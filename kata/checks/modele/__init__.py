"""Checks on any scikit-learn model: its settings, its cross-validated scores, and what a function did with it."""

from kata.checks.modele.settings import sprawdz_ustawienia
from kata.checks.modele.spies import nie_uzywa, podglad, trenuje_tylko
from kata.checks.modele.validation import (
    NierowneFoldy,
    NierowneFoldyRegresji,
    Walidacja,
    dokladnosc,
    sprawdz_roznice,
    wytrenowany,
)
