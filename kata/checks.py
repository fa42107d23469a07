"""What tests are written with. The names are Polish, since students read the public tests.

A test names a step as its argument and gets a `Funkcja`. Calling that gives a `Wynik`, which the test then checks.
"""

import copy
import inspect
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, NoReturn

import joblib
import numpy as np
import pandas as pd

from kata.course import Step
from kata.explain import Failure, describe_call, fields, show
from kata.student import Work

ROUNDING = 1.01e-4  # a difference of two figures that were each rounded to four places
EXACTLY = 1e-12

Clues = Mapping[str, Any]  # a known mistake in words: the value that it gives, or a function that computes the value

_TYPE_NAMES = {tuple: "krotka", list: "lista", dict: "słownik", str: "napis", np.ndarray: "tablica NumPy"}


class Funkcja:
    """A student's function. It gets copies of the arguments, and must leave them as they were."""

    def __init__(self, work: Work, step: Step) -> None:
        self._work, self._step = work, step
        self._results: dict[tuple, Wynik] = {}

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return self._work.function(self._step)

    def __call__(self, *arguments: Any) -> "Wynik":
        """Tests that check different things about the same call share its result."""
        key = tuple(map(_fingerprint, arguments))
        if key not in self._results or any(isinstance(argument, np.random.Generator) for argument in arguments):
            return self.od_nowa(*arguments)
        return self._results[key]

    def od_nowa(self, *arguments: Any) -> "Wynik":
        function = self._function
        named = dict(zip(inspect.signature(function).parameters, arguments, strict=False))
        # A copy of a generator would lose its seed sequence in NumPy 1.26, and with it `spawn`.
        copies = [one if isinstance(one, np.random.Generator) else copy.deepcopy(one) for one in arguments]
        before = [_fingerprint(argument) for argument in copies]

        def call() -> dict[str, str]:
            return describe_call(self._step.name, named)

        with self._work.running(call):
            start = time.perf_counter()
            value = function(*copies)
        result = Wynik(value, time.perf_counter() - start, call, self._work.place(self._step, function))
        for name, argument, fingerprint in zip(named, copies, before, strict=True):
            if _fingerprint(argument) != fingerprint:
                result.czesc(f"{name} po wywołaniu", argument).odrzuc(
                    f"Argument {name} pozostaje bez zmian.",
                    "Pracuj na kopii. Oryginał zmieniają m.in. inplace=True, przypisanie do kolumny, sort() i fit().",
                )
        self._results[tuple(map(_fingerprint, arguments))] = result
        return result


def _fingerprint(value: Any) -> str:
    if isinstance(value, pd.DataFrame | pd.Series):  # a pickle would also show pandas' caches
        names = (value.index.names, value.columns.tolist() if value.ndim == 2 else value.name)
        return repr((type(value), names, value.index.tolist(), np.asarray(value.dtypes), value.to_numpy().tolist()))
    if isinstance(value, pd.Index):  # a Series built on it shares it, and may give it a name
        return repr((type(value), value.tolist()))
    return "" if isinstance(value, np.random.Generator) else joblib.hash(value)


@dataclass(frozen=True, eq=False)
class Wynik:
    """What a call returned, or a named part of it."""

    wartosc: Any
    sekundy: float
    _call: Callable[[], dict[str, str]]
    _place: tuple[str, int]
    _name: str = ""

    def czesc(self, nazwa: str, wartosc: Any) -> "Wynik":
        return replace(self, wartosc=wartosc, _name=nazwa)

    def odrzuc(self, oczekiwano: str, trop: str = "", digits: int = 6) -> NoReturn:
        got = show(self.wartosc, digits)
        if self._name:
            got = self._name + (":\n" if "\n" in got else ": ") + got
        elif self.wartosc is None and not trop:
            trop = "Funkcja nic nie zwróciła. Czy nie brakuje instrukcji return?"
        message = fields({**self._call(), "Otrzymano": got, "Oczekiwano": oczekiwano, "Możliwy błąd": trop})
        raise Failure(message, *self._place)

    def wymagaj(self, warunek: Any, oczekiwano: str, trop: str = "") -> None:
        if not warunek:
            self.odrzuc(oczekiwano, trop)

    def jako(self, typ: type, dlugosc: int | None = None) -> "Wynik":
        name = _TYPE_NAMES.get(typ, typ.__name__)
        self.wymagaj(isinstance(self.wartosc, typ), f"Typ: {name}, a nie {type(self.wartosc).__name__}.")
        if dlugosc is not None:
            shape = self.wartosc.shape if typ is np.ndarray else (len(self.wartosc),)
            self.czesc(f"{self._name} {name} o rozmiarze".strip(), shape[0] if len(shape) == 1 else shape).wymagaj(
                shape == (dlugosc,), f"Liczba {'wierszy' if typ is pd.DataFrame else 'elementów'}: {dlugosc}."
            )
        return self

    def elementy(self, *nazwy: str) -> list["Wynik"]:
        """The parts of a tuple."""
        self.jako(tuple).wymagaj(len(self.wartosc) == len(nazwy), f"Krotka ({', '.join(nazwy)}).")
        return [self.czesc(name, part) for name, part in zip(nazwy, self.wartosc, strict=True)]

    def klucz(self, nazwa: str) -> "Wynik":
        self.jako(dict).wymagaj(nazwa in self.wartosc, f"Słownik z kluczem {nazwa!r}.")
        return self.czesc(nazwa, self.wartosc[nazwa])

    def kolumna(self, nazwa: str) -> "Wynik":
        """A table's column, as a list."""
        columns = list(self.jako(pd.DataFrame).wartosc.columns)
        clue = "Te wartości trafiły do indeksu; zajrzyj do reset_index." * (nazwa in self.wartosc.index.names)
        self.czesc("kolumny", columns).wymagaj(columns.count(nazwa) == 1, f"Dokładnie jedna kolumna {nazwa!r}.", clue)
        return self.czesc(f"kolumna {nazwa}", self.wartosc[nazwa].tolist())

    def ustawienia(self, nazwa: str) -> "Wynik":
        """A table's column of settings, as they were before pandas mixed their types."""
        return self.czesc(f"kolumna {nazwa}", [setting(cell) for cell in self.kolumna(nazwa).wartosc])

    def wedlug_indeksu(self, kolumna: str | None = None) -> "Wynik":
        """A Series, or a table's column, as a dictionary: the order of the rows then does not matter."""
        values = self.kolumna(kolumna) if kolumna else self.czesc("Series", self.jako(pd.Series).wartosc.tolist())
        labels = self.wartosc.index.tolist()
        self.czesc("indeks", labels).wymagaj(self.wartosc.index.is_unique, "Indeks bez powtórzeń.")
        return replace(values, wartosc=dict(zip(labels, values.wartosc, strict=True)))

    def rowna_sie(self, oczekiwana: Any, zasada: str, tropy: Clues | None = None, tolerancja: float = ROUNDING) -> None:
        """Compares numbers, texts, and lists or dictionaries of them. A mismatch is held against the known mistakes."""
        if is_number(oczekiwana) and not is_number(self.wartosc):
            one_of_many = isinstance(self.wartosc, pd.Series | np.ndarray | list)
            clue = "Wyjmij samą liczbę, na przykład przez .item() albo .mean()." * one_of_many
            self.odrzuc(f"Jedna liczba, a nie {type(self.wartosc).__name__}.", clue)
        if matches(self.wartosc, oczekiwana, tolerancja):
            return
        digits = 12 if tolerancja < ROUNDING else 6
        clues = [*(tropy or {}).items(), *_common_clues(oczekiwana, tolerancja)]
        fitting = (
            clue for clue, value in clues if matches(self.wartosc, value() if callable(value) else value, tolerancja)
        )
        self.odrzuc(f"{show(oczekiwana, digits)}\n{zasada}", next(fitting, ""), digits)


def is_number(value: Any) -> bool:
    return isinstance(value[()] if isinstance(value, np.ndarray) else value, Real | np.bool_)


def setting(cell: Any) -> Any:
    if isinstance(cell, str):
        try:
            cell = float(cell)
        except ValueError:
            return None if cell in ("None", "<NA>") else cell
    if cell is pd.NA or (is_number(cell) and math.isnan(cell)):
        return None
    return int(cell) if is_number(cell) and cell % 1 == 0 else cell


def matches(got: Any, expected: Any, tolerance: float = ROUNDING) -> bool:
    if is_number(expected):
        return is_number(got) and abs(float(got) - float(expected)) <= tolerance
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return same_keys and all(matches(got[key], value, tolerance) for key, value in expected.items())
    if isinstance(expected, list | tuple | np.ndarray):
        same_length = isinstance(got, list | tuple | np.ndarray) and not is_number(got) and len(got) == len(expected)
        return same_length and all(matches(*pair, tolerance) for pair in zip(got, expected, strict=True))
    return isinstance(got, type(expected) if expected is None else str) and got == expected


def _common_clues(expected: Any, tolerance: float) -> Iterator[tuple[str, Any]]:
    def each(change: Callable[[float], float], value: Any = expected) -> Any:
        if isinstance(value, dict):
            return {key: each(change, item) for key, item in value.items()}
        if isinstance(value, list | tuple | np.ndarray):
            return [each(change, item) for item in value]
        return change(float(value)) if is_number(value) else value

    yield "Wynik ma przeciwny znak. Sprawdź kolejność odejmowania i usuń abs(), jeśli go używasz.", each(lambda x: -x)
    yield "Ujemne wartości straciły znak. Usuń abs().", each(abs)
    yield "Ujemny wynik został zastąpiony zerem, a ma pozostać ujemny.", each(lambda x: max(x, 0))
    yield "To wynik w procentach, a potrzebny jest ułamek.", each(lambda x: 100 * x)
    allowed = "Tej wartości nie wolno zaokrąglać." if tolerance < ROUNDING else "Wolno zaokrąglać tylko do 4 miejsc."
    for places in range(1, 12):
        yield f"Wynik jest zaokrąglony. {allowed}", each(lambda x: round(x, places))  # noqa: B023
    if isinstance(expected, list | np.ndarray) and all(map(is_number, expected)):
        for ordered in (sorted(expected), sorted(expected, reverse=True)):
            yield "Wartości zostały posortowane, a mają zachować podaną kolejność.", ordered
