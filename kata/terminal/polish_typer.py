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


class TeachersCommand(Command):
    """The help lists it apart from the student's."""


class TeachersGroup(TyperGroup):
    """Several verbs under one word."""

    def get_help(self, ctx: Any) -> str:
        return in_polish(super().get_help(ctx))


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, kinds in (("studentów", [Command]), ("prowadzących", [TeachersCommand, TeachersGroup])):
            if verbs := {name: verb for name, verb in self.commands.items() if type(verb) in kinds}:
                with formatter.section(f"Polecenia dla {heading}"):
                    formatter.write_dl([(name.ljust(width), verb.help or "") for name, verb in verbs.items()])

    def get_help(self, ctx: Any) -> str:
        return in_polish(super().get_help(ctx))
