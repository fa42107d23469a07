"""What a call returned, and the checks on it. Each takes any value, however odd, and either passes or fails it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from kata.checks.comparing import ROUNDING, Clues, is_number, matches, setting
from kata.explain import Call, Failure, show
from kata.problem import Kind, Place, Problem

_TYPE_NAMES = {tuple: "krotka", list: "lista", dict: "słownik", str: "napis", np.ndarray: "tablica NumPy"}


@dataclass(frozen=True, eq=False)
class Wynik:
    """What a call returned, or a named part of it."""

    wartosc: Any
    sekundy: float
    _call: Call
    _place: Place
    _name: str = ""

    def czesc(self, nazwa: str, wartosc: Any) -> "Wynik":
        return replace(self, wartosc=wartosc, _name=nazwa)

    def odrzuc(self, oczekiwano: str, trop: str = "", digits: int = 6) -> NoReturn:
        got = show(self.wartosc, digits)
        if self._name:
            got = self._name + (":\n" if "\n" in got else ": ") + got
        elif self.wartosc is None and not trop:
            trop = "Funkcja nic nie zwróciła. Czy nie brakuje instrukcji return?"
        problem = Problem(Kind.RESULT, self._place, result=got, expected=oczekiwano, cause=trop)
        raise Failure(self._call.added_to(problem))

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

    def liczba(self) -> float:
        self.wymagaj(is_number(self.wartosc), f"Jedna liczba, a nie {type(self.wartosc).__name__}.")
        return float(self.wartosc)

    def kolumna(self, nazwa: str) -> "Wynik":
        """A table's column, as a list."""
        columns = list(self.jako(pd.DataFrame).wartosc.columns)
        clue = "Te wartości trafiły do indeksu; zajrzyj do reset_index." if nazwa in self.wartosc.index.names else ""
        names = list(map(str, columns))
        self.czesc("kolumny", columns).wymagaj(names.count(nazwa) == 1, f"Dokładnie jedna kolumna {nazwa!r}.", clue)
        return self.czesc(f"kolumna {nazwa}", self.wartosc.iloc[:, names.index(nazwa)].tolist())

    def ustawienia(self, nazwa: str) -> "Wynik":
        """A table's column of settings, as they were before pandas mixed their types."""
        return self.czesc(f"kolumna {nazwa}", [setting(cell) for cell in self.kolumna(nazwa).wartosc])

    def wedlug_indeksu(self, kolumna: str | None = None) -> "Wynik":
        """A Series, or a table's column, as a dictionary: the order of the rows then does not matter."""
        values = self.kolumna(kolumna) if kolumna else self.czesc("Series", self.jako(pd.Series).wartosc.tolist())
        labels = self.wartosc.index.tolist()
        index = self.czesc("indeks", labels)
        index.wymagaj(all(map(pd.api.types.is_hashable, labels)), "Indeks z napisów albo liczb.")
        index.wymagaj(self.wartosc.index.is_unique, "Indeks bez powtórzeń.")
        return replace(values, wartosc=dict(zip(labels, values.wartosc, strict=True)))

    def rowna_sie(self, oczekiwana: Any, zasada: str, tropy: Clues | None = None, tolerancja: float = ROUNDING) -> None:
        """Compares numbers, texts, and lists or dictionaries of them. A mismatch is held against the known mistakes."""
        if is_number(oczekiwana) and not is_number(self.wartosc):
            one_of_many = isinstance(self.wartosc, pd.Series | np.ndarray | list)
            clue = "Wyjmij samą liczbę, na przykład przez .item() albo .mean()." if one_of_many else ""
            self.odrzuc(f"Jedna liczba, a nie {type(self.wartosc).__name__}.", clue)
        if matches(self.wartosc, oczekiwana, tolerancja):
            return
        digits = 12 if tolerancja < ROUNDING else 6
        clues = [*(tropy or {}).items(), *_common_clues(oczekiwana, tolerancja)]
        fitting = (clue for clue, value in clues if _fits(self.wartosc, value, tolerancja))
        self.odrzuc(f"{show(oczekiwana, digits)}\n{zasada}", next(fitting, ""), digits)


def _fits(got: Any, mistaken: Any, tolerance: float) -> bool:
    try:
        return matches(got, mistaken() if callable(mistaken) else mistaken, tolerance)
    except Exception:  # a clue that cannot be computed must not change the verdict
        return False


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
