"""A student's function, as a test gets it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kata.calling.arguments import fingerprint
from kata.calling.observing import Observation
from kata.calling.watches import Watch, active_watchers
from kata.checks.result import Wynik


class Funkcja:
    """It gets copies of the arguments, and must leave them as they were."""

    def __init__(self, observe: Callable[[Sequence[Any], Sequence[Watch]], Observation], folder: Path) -> None:
        self._observe, self._folder = observe, folder
        self._results: dict[tuple, Wynik] = {}
        self.last_arguments: tuple = ()

    def __call__(self, *arguments: Any) -> Wynik:
        """Tests that check different things about the same call share its result."""
        key = tuple(map(fingerprint, arguments))
        is_random = any(isinstance(argument, np.random.Generator) for argument in arguments)
        if key not in self._results or is_random or active_watchers():
            self._results[key] = self._call(arguments)
        return self._results[key]

    def od_nowa(self, *arguments: Any) -> Wynik:
        """A call of its own, even if an earlier test has made the same one."""
        result = self._results[tuple(map(fingerprint, arguments))] = self._call(arguments)
        return result

    def wspomina(self, slowo: str) -> bool:
        """Whether the student's modules hold the word. It may choose a costlier input, but is no verdict itself."""
        return any(slowo.encode() in path.read_bytes() for path in self._folder.glob("*.py") if path.is_file())

    def _call(self, arguments: tuple) -> Wynik:
        watchers, self.last_arguments = active_watchers(), arguments
        seen = self._observe(arguments, [watcher.watch for watcher in watchers])
        for watcher, notes in zip(watchers, seen.notes, strict=True):
            for note in notes:
                watcher.hear(*note)
        if seen.failure:
            raise seen.failure
        result = Wynik(seen.value, seen)
        for name, argument in seen.changed.items():
            result.czesc(f"{name} po wywołaniu", argument).odrzuc(
                f"Argument {name} pozostaje bez zmian.",
                f"Funkcja zmienia otrzymany argument {name}. Pracuj na kopii: oryginał zmieniają m.in. "
                "inplace=True, przypisanie do kolumny, sort() i fit().",
            )
        return result
