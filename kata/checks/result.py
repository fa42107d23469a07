"""What a call returned, and the checks on it. Each takes any value, however odd, and either passes or fails it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from kata.calling.failure import Failure
from kata.calling.observing import Observation
from kata.calling.plain.portrait import is_a
from kata.checks.comparing import ZAOKRAGLENIE, Clues, Comparison, jest_liczba, setting
from kata.verdict.problem import Kind, Problem
from kata.verdict.values import zapis
from kata.verdict.words import kind_of, listed, name_of_type, nearest

_noted: ContextVar["Notes | None"] = ContextVar("noted", default=None)


class WrongResult(Failure):
    """It also carries what a diagnosis will want to know."""

    def __init__(self, problem: Problem, rejected: "Wynik", comparison: Comparison | None = None) -> None:
        super().__init__(problem, rejected._seen.call)
        self.returned, self.comparison = rejected._seen.original, comparison
        self.part, self.got = rejected._name, rejected.wartosc


@dataclass
class Notes:
    """Of a test that goes on past a mismatch."""

    comparisons: list[Comparison] = field(default_factory=list)
    first_mismatch: WrongResult | None = None


@dataclass(frozen=True, eq=False)
class Wynik:
    """What a call returned, or a named part of it."""

    wartosc: Any
    _seen: Observation
    _name: str = ""

    @property
    def sekundy(self) -> float:
        return self._seen.seconds

    def czesc(self, nazwa: str, wartosc: Any) -> "Wynik":
        return replace(self, wartosc=wartosc, _name=nazwa)

    def odrzuc(self, oczekiwano: str, trop: str = "", digits: int = 6, rada: str = "") -> NoReturn:
        """`trop` is the mistake that this failure proves. `rada` is a question, for when no mistake is proved."""
        raise WrongResult(self._problem(oczekiwano, trop, digits, rada), self)

    def wymagaj(self, warunek: Any, oczekiwano: str, trop: str = "", rada: str = "") -> None:
        if not warunek:
            self.odrzuc(oczekiwano, trop, rada=rada)

    def jako(self, typ: type, dlugosc: int | None = None) -> "Wynik":
        wanted, given = name_of_type(typ), kind_of(self.wartosc)
        cause = f"{self._subject} to {given}, a według opisu ma to być {wanted}."
        self.wymagaj(is_a(self.wartosc, typ), f"Typ: {wanted}, a nie {type(self.wartosc).__name__}.", cause)
        if dlugosc is not None:
            shape = self.wartosc.shape if typ is np.ndarray else (len(self.wartosc),)
            items, size = "wierszy" if typ is pd.DataFrame else "elementów", shape[0] if len(shape) == 1 else shape
            self.czesc(f"rozmiar ({self._name or wanted})", size).wymagaj(
                shape == (dlugosc,),
                f"Liczba {items}: {dlugosc}.",
                f"Liczba {items} wynosi {size}, a ma wynosić {dlugosc}.",
            )
        return self

    def ma_nazwy(self, *nazwy: str) -> "Wynik":
        """A table's columns or a dictionary's keys. All that are missing are named at once."""
        is_table = isinstance(self.wartosc, pd.DataFrame)
        given = list(self.wartosc.columns if is_table else self.jako(dict).wartosc)
        missing = [name for name in nazwy if name not in map(str, given)]
        if missing:
            spare = [name for name in given if str(name) not in nazwy]
            in_index = [name for name in missing if is_table and name in self.wartosc.index.names]
            cause = _about_missing(missing, spare, in_index, "kolumn" if is_table else "kluczy")
            self.czesc("kolumny" if is_table else "klucze", given).odrzuc(f"Nazwy: {listed(nazwy)}.", cause)
        return self

    def elementy(self, *nazwy: str) -> list["Wynik"]:
        """The parts of a tuple."""
        cause = f"Liczba elementów krotki wynosi {len(self.jako(tuple).wartosc)}, a ma wynosić {len(nazwy)}."
        self.wymagaj(len(self.wartosc) == len(nazwy), f"Krotka ({', '.join(nazwy)}).", cause)
        return [self.czesc(name, part) for name, part in zip(nazwy, self.wartosc, strict=True)]

    def klucz(self, nazwa: str) -> "Wynik":
        self.jako(dict).ma_nazwy(nazwa).wymagaj(nazwa in self.wartosc, f"Słownik z kluczem {nazwa!r}.")
        return self.czesc(nazwa, self.wartosc[nazwa])

    def liczba(self) -> float:
        if not jest_liczba(self.wartosc):
            self.odrzuc(f"Jedna liczba, a nie {type(self.wartosc).__name__}.", self._why_not_a_number())
        return float(self.wartosc)

    def kolumna(self, nazwa: str) -> "Wynik":
        """A table's column, as a list."""
        names = list(map(str, self.jako(pd.DataFrame).ma_nazwy(nazwa).wartosc.columns))
        self.czesc("kolumny", names).wymagaj(names.count(nazwa) == 1, f"Dokładnie jedna kolumna {nazwa!r}.")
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
        index.wymagaj(
            self.wartosc.index.is_unique, "Indeks bez powtórzeń.", "Etykiety w indeksie wyniku się powtarzają."
        )
        return replace(values, wartosc=dict(zip(labels, values.wartosc, strict=True)))

    def rowna_sie(
        self, oczekiwana: Any, zasada: str, tropy: Clues | None = None, tolerancja: float = ZAOKRAGLENIE
    ) -> None:
        """Compares numbers, texts, and lists or dictionaries of them. `tropy` are the values of known mistakes."""
        if jest_liczba(oczekiwana):
            self.liczba()
        comparison = Comparison(self._name, self.wartosc, oczekiwana, tolerancja, tropy or {})
        if noted := _noted.get():
            noted.comparisons.append(comparison)
        if not comparison.fits(oczekiwana):
            digits = 12 if tolerancja < ZAOKRAGLENIE else 6
            problem = self._problem(f"{zapis(oczekiwana, digits)}\n{zasada}", "", digits)
            mismatch = WrongResult(problem, self, comparison)
            if not noted:
                raise mismatch
            noted.first_mismatch = noted.first_mismatch or mismatch

    @property
    def _subject(self) -> str:
        return f"Część wyniku ({self._name})" if self._name else "Wynik"

    def _why_not_a_number(self) -> str:
        fact = f"{self._subject} to {kind_of(self.wartosc)}, a ma to być jedna liczba."
        if isinstance(self.wartosc, pd.Series | np.ndarray | list) and np.asarray(self.wartosc, object).size == 1:
            return f"{fact} Wyjmij samą liczbę, na przykład przez .item()."
        return fact

    def _problem(self, expected: str, cause: str, digits: int, advice: str = "") -> Problem:
        got = zapis(self.wartosc, digits)
        if self._name:
            got = self._name + (":\n" if "\n" in got else ": ") + got
        return Problem(Kind.RESULT, self._seen.place, result=got, expected=expected, cause=cause, advice=advice)


@contextmanager
def noting_comparisons() -> Iterator[Notes]:
    """For a diagnosis: `rowna_sie` then notes each comparison and goes on, whether it holds or not."""
    noted = Notes()
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)


def _about_missing(missing: list[str], spare: list[Any], in_index: list[str], what: str) -> str:
    if in_index:
        return f"Wartości {listed(in_index)} trafiły do indeksu, a mają być kolumną. Zajrzyj do reset_index."
    if spare and all(map(jest_liczba, spare)):
        return f"W wyniku brakuje {what} {listed(missing)}. Zamiast nazw są numery."
    parts = []
    for name in missing:
        close = nearest(name, spare, 0.5) or (spare[0] if len(spare) == len(missing) == 1 else None)
        parts.append(f"{name!r} (jest {close!r})" if close else repr(name))
        spare = [other for other in spare if other is not close]
    rest = f" Są za to: {listed(spare)}." if spare else ""
    return f"W wyniku brakuje {what}: {', '.join(parts)}.{rest}"
