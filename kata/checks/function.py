"""A student's function, as a test gets it."""

from typing import Any

import numpy as np

from kata.calling.observing import Function, fingerprint, observe
from kata.calling.work import Work
from kata.checks.result import Wynik
from kata.course import Step


class Funkcja:
    """It gets copies of the arguments, and must leave them as they were."""

    def __init__(self, work: Work, step: Step, stand_in: Function | None = None) -> None:
        """A diagnosis gives `stand_in`, to see what the tests make of a changed function."""
        self._work, self._step, self._stand_in = work, step, stand_in
        self._results: dict[tuple, Wynik] = {}

    def __call__(self, *arguments: Any) -> Wynik:
        """Tests that check different things about the same call share its result."""
        key = tuple(map(fingerprint, arguments))
        if key in self._results and not any(isinstance(argument, np.random.Generator) for argument in arguments):
            return self._results[key]
        self._results[key] = self._call(arguments)
        return self._results[key]

    def od_nowa(self, *arguments: Any) -> Wynik:
        """A call of its own, even if an earlier test has made the same one."""
        result = self._results[tuple(map(fingerprint, arguments))] = self._call(arguments)
        return result

    def wspomina(self, slowo: str) -> bool:
        """Whether the student's modules hold the word. It may choose a costlier input, but is no verdict itself."""
        return any(slowo.encode() in path.read_bytes() for path in self._work.folder.glob("*.py") if path.is_file())

    def _call(self, arguments: tuple) -> Wynik:
        seen = observe(self._work, self._step, arguments, self._stand_in)
        result = Wynik(seen.value, seen)
        for name, argument in seen.changed.items():
            result.czesc(f"{name} po wywołaniu", argument).odrzuc(
                f"Argument {name} pozostaje bez zmian.",
                f"Funkcja zmienia otrzymany argument {name}. Pracuj na kopii: oryginał zmieniają m.in. "
                "inplace=True, przypisanie do kolumny, sort() i fit().",
            )
        return result
