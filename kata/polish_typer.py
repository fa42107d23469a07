"""Typer's own words, in Polish."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_TRANSLATIONS = {
    "Usage:": "Użycie:",
    "[OPTIONS]": "[OPCJE]",
    "COMMAND [ARGS]...": "POLECENIE ...",
    "Options:": "Opcje:",
    "Commands:": "Polecenia:",
    "Arguments:": "Argumenty:",
    "Show this message and exit.": "Pokaż tę pomoc.",
    "[required]": "[wymagane]",
    "Missing command": "Podaj polecenie",
    "Missing argument": "Brakuje argumentu",
    "Missing option": "Brakuje opcji",
    "No such command": "Nie ma polecenia",
    "No such option": "Nie ma opcji",
    "Did you mean": "Czy chodzi o",
    "Possible options": "Podobne opcje",
    "Got unexpected extra argument(s)": "Za dużo argumentów",
    "requires an argument": "wymaga wartości",
    "Invalid value for": "Zła wartość",
    "Option '": "Opcja '",
}


def in_polish(text: str) -> str:
    for english, polish in _TRANSLATIONS.items():
        text = text.replace(english, polish)
    return text


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return in_polish(super().get_help(ctx))


class Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return in_polish(super().get_help(ctx))
