"""A student's function, as a test gets it."""

import copy
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import joblib
import numpy as np
import pandas as pd

from kata.calling.failure import Call
from kata.calling.work import Work
from kata.checks.result import Wynik
from kata.course import Step


class Funkcja:
    """It gets copies of the arguments, and must leave them as they were."""

    def __init__(self, work: Work, step: Step, stand_in: Callable[..., Any] | None = None) -> None:
        """A diagnosis gives `stand_in`, to see what the tests make of a changed function."""
        self._work, self._step, self._stand_in = work, step, stand_in
        self._results: dict[tuple, Wynik] = {}

    def __call__(self, *arguments: Any) -> Wynik:
        """Tests that check different things about the same call share its result."""
        key = tuple(map(_fingerprint, arguments))
        if key in self._results and not any(isinstance(argument, np.random.Generator) for argument in arguments):
            return self._results[key]
        self._results[key] = self._call(arguments)
        return self._results[key]

    def od_nowa(self, *arguments: Any) -> Wynik:
        """A call of its own, even if an earlier test has made the same one."""
        result = self._results[tuple(map(_fingerprint, arguments))] = self._call(arguments)
        return result

    def wspomina(self, slowo: str) -> bool:
        """Whether the student's modules hold the word. It may choose a costlier input, but is no verdict itself."""
        return any(slowo.encode() in path.read_bytes() for path in self._work.folder.glob("*.py") if path.is_file())

    def _call(self, arguments: tuple) -> Wynik:
        function = self._work.function(self._step)
        call = Call(self._step.name, dict(zip(inspect.signature(function).parameters, arguments, strict=False)))
        copies = [_copy(argument) for argument in arguments]
        before = [_fingerprint(argument) for argument in copies]
        with self._work.running(call), self._keeping_frame(call, function):
            start = time.perf_counter()
            value = (self._stand_in or function)(*copies)
            seconds = time.perf_counter() - start
        result = Wynik(value, seconds, call, self._work.place(self._step, function), (value,))
        for name, argument, fingerprint in zip(call.arguments, copies, before, strict=True):
            if _fingerprint(argument) != fingerprint:
                result.czesc(f"{name} po wywołaniu", argument).odrzuc(
                    f"Argument {name} pozostaje bez zmian.",
                    f"Funkcja zmienia otrzymany argument {name}. Pracuj na kopii: oryginał zmieniają m.in. "
                    "inplace=True, przypisanie do kolumny, sort() i fit().",
                )
        return result

    @contextmanager
    def _keeping_frame(self, call: Call, function: Callable[..., Any]) -> Iterator[None]:
        """With `--pdb`, the function's frame outlives its return, so that the debugger can show its variables."""
        if not self._work.keeps_frames or sys.getprofile():
            yield
            return
        code = getattr(inspect.unwrap(function), "__code__", None)

        def notice(frame: FrameType, *_: object) -> None:
            if frame.f_code is code:
                call.frame = frame
                sys.setprofile(None)

        sys.setprofile(notice)
        try:
            yield
        finally:
            sys.setprofile(None)


def _copy(argument: Any) -> Any:
    # A copy of a generator would lose its seed sequence in NumPy 1.26, and with it `spawn`.
    return argument if isinstance(argument, np.random.Generator) else copy.deepcopy(argument)


def _fingerprint(value: Any) -> object:
    try:
        if isinstance(value, pd.DataFrame | pd.Series):  # a pickle would also show pandas' caches
            names = (value.index.names, value.columns.tolist() if value.ndim == 2 else value.name)
            types = value.dtypes.tolist() if value.ndim == 2 else value.dtype
            return repr((type(value), names, types)), _cells(value.index.to_numpy()), _cells(value.to_numpy())
        if isinstance(value, pd.Index):  # a Series built on it shares it, and may give it a name
            return type(value), _cells(value.to_numpy())
        if isinstance(value, int | float | str | np.random.Generator | None):  # all but the generator are immutable
            return "" if isinstance(value, np.random.Generator) else repr(value)
        return joblib.hash(value)
    except Exception:  # the function has put into it what cannot be pickled
        return f"unreadable {id(value)}"


def _cells(array: np.ndarray) -> object:
    return repr(array.tolist()) if array.dtype == object else (array.dtype.str, array.tobytes())
