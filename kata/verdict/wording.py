"""Puts a problem into Polish, at the moment when it is shown."""

import textwrap
from collections.abc import Mapping

from kata.common.text import plain
from kata.verdict.problem import Event, Problem

LABEL_WIDTH = 14  # of the column in which a message says `Otrzymano:` or `Oczekiwano:`

_PASTED = ("Dane:", "Wywołanie:", "Powtórz:")
_EVENTS = {
    Event.NONE: "",
    Event.IMPORT_FAILED: "Nie udało się wczytać pliku z tym zadaniem.",
    Event.STEP_TIME: "Krok przekroczył limit czasu ({seconds:g} s). Sprawdź, czy każda pętla kiedyś się kończy.",
    Event.JOB_TIME: "Skończył się czas na ocenę całej pracy ({seconds:g} s).",
    Event.MEMORY: "Zabrakło pamięci. Sprawdź, czy jakaś lista albo tablica nie rośnie bez końca.",
    Event.CRASH: "Twój kod zakończył albo uszkodził proces testów, na przykład przez awarię lub brak pamięci.",
    Event.NOT_REACHED: "Testy tego kroku nie zostały wykonane do końca.",
    Event.TEST_BROKE: "To usterka testów, a nie Twój błąd: krok nie został oceniony. Zgłoś ją osobie prowadzącej.",
    Event.UNREADABLE_RESULT: "Test nie umie odczytać wyniku Twojej funkcji. Porównaj ten wynik z opisem.",
}


def describe(problem: Problem) -> str:
    labelled = {
        "Test ukryty": problem.special,
        "Dane": problem.inputs,
        "Wywołanie": problem.call,
        "Miejsce": "\n".join(f"{place}\n    {place.code}" for place in problem.trace),
        "Otrzymano": problem.result,
        "Wyjątek": problem.exception,
        "Oczekiwano": problem.expected,
        "Przyczyna": problem.cause,
        "Wyjaśnienie": "" if problem.cause else problem.advice,
        "Wydruk": problem.printed,
        "Powtórz": problem.command,
    }
    parts = [headline(problem), problem.note, fields(labelled)]
    return plain("\n".join(part for part in parts if part))


def headline(problem: Problem) -> str:
    return _EVENTS[problem.event].format(seconds=problem.seconds)


def fields(labelled: Mapping[str, str]) -> str:
    """Texts under their labels, aligned. Empty ones are left out."""
    return "\n".join(
        f"{label + ':':{LABEL_WIDTH}}" + text.replace("\n", "\n" + " " * LABEL_WIDTH)
        for label, text in labelled.items()
        if text
    )


def wrap(message: str, width: int) -> str:
    """Long lines go on under their own text, clear of the labels. What is meant to be pasted stays in one line."""
    wrapper = textwrap.TextWrapper(width, "", " " * LABEL_WIDTH, break_long_words=False, break_on_hyphens=False)
    lines, label = [], ""
    for line in message.splitlines():
        label = line[:LABEL_WIDTH].strip() or label
        lines.append(line if label in _PASTED else wrapper.fill(line))
    return "\n".join(lines)
