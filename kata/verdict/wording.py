"""Puts a problem into Polish, at the moment when it is shown."""

import csv
import textwrap

from kata.common.text import plain
from kata.verdict.problem import Event, Problem

_INDENT = " " * 14  # the column in which a message says `Otrzymano:` or `Oczekiwano:`
_PASTED = ("Dane", "Wywołanie", "Powtórz")  # so they stay in one line
_EVENTS = {
    Event.NONE: "",
    Event.IMPORT_FAILED: "Nie udało się wczytać pliku z tym zadaniem.",
    Event.STEP_TIME: "Krok przekroczył limit czasu ({seconds:g} s).",
    Event.JOB_TIME: "Skończył się czas na ocenę całej pracy ({seconds:g} s).",
    Event.MEMORY: "Zabrakło pamięci.",
    Event.CRASH: "Twój kod zakończył albo uszkodził proces testów, na przykład przez awarię lub brak pamięci.",
    Event.NOT_REACHED: "Testy tego kroku nie zostały wykonane do końca.",
    Event.TEST_BROKE: "To usterka testów, a nie Twój błąd: krok nie został oceniony. Zgłoś ją osobie prowadzącej.",
    Event.UNREADABLE_RESULT: "Test nie umie odczytać wyniku Twojej funkcji. Porównaj ten wynik z opisem.",
    Event.TOO_LARGE: "Wynik jest o wiele za duży albo zawiera sam siebie. Porównaj go z opisem.",
    Event.EXCESS: "Krok przekroczył limit pamięci, miejsca na pliki albo liczby wątków i procesów.",
    Event.FORBIDDEN: "Przy ocenie kod nie ma dostępu do sieci ani do plików spoza swojego katalogu.",
    Event.NONSENSE: "Twój kod zakłócił przekazywanie wyniku do testów.",
}
_ADVICE = {
    Event.STEP_TIME: "Czy każda pętla kiedyś się kończy?",
    Event.MEMORY: "Czy jakaś lista albo tablica nie rośnie bez końca?",
}


def describe(problem: Problem, width: int = 0) -> str:
    """Given a width, long lines go on under their own text, clear of the labels."""
    labelled = {
        "Test ukryty": problem.special,
        "Dane": _data(problem),
        "Wywołanie": problem.call,
        "Miejsce": "\n".join(f"{place}\n    {place.code}" for place in problem.trace),
        "Otrzymano": problem.result,
        "Wyjątek": problem.exception,
        "Oczekiwano": problem.expected,
        "Przyczyna": problem.cause,
        "Wskazówka": "" if problem.cause else problem.advice,
        "Wydruk": problem.printed,
        "Powtórz": problem.command,
    }
    opening = f"{headline(problem)} {_ADVICE.get(problem.event, '')}".strip()
    parts = [_wrapped(text, width) for text in (opening, problem.note) if text]
    for label, text in labelled.items():
        if text:
            field = f"{label}:".ljust(len(_INDENT)) + text.replace("\n", f"\n{_INDENT}")
            parts.append(_wrapped(field, 0 if label in _PASTED else width))
    if problem.second:
        heading = "Drugi błąd, z innego testu:" if problem.cause else "Przyczynę udało się ustalić dla innego testu:"
        parts += ["", heading, describe(problem.second, width)]
    return "\n".join(parts)


def headline(problem: Problem) -> str:
    return _EVENTS[problem.event].format(seconds=problem.seconds)


def _data(problem: Problem) -> str:
    small, *comments = problem.inputs.split("\n")
    large = problem.large_in_full
    if problem.large and problem.command:
        _, *words = next(csv.reader([problem.command], delimiter=" "))  # only double quotes group its words
        test = ", ".join(map(repr, words))
        large = f"from kata.practice.notebook import dane_testu; {problem.large} = dane_testu({test})"
    return "\n".join(filter(None, ["; ".join(filter(None, [small, large])), *comments]))


def _wrapped(text: str, width: int) -> str:
    wrapper = textwrap.TextWrapper(width, "", _INDENT, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, plain(text).splitlines())) if width else plain(text)
