"""Loads a student's functions and runs them so that whatever they do ends as a result or an explained failure."""

import importlib
import inspect
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import joblib
import pytest

from kata.course import Course, Step
from kata.explain import Failure, explain_exception, fields, own_frames, shown_path
from kata.score import UNTOUCHED
from kata.stubs import stub_lines

_PACKAGE = "zadania"


class Printed(io.RawIOBase):
    """Keeps the end of what is printed, so that endless printing fills neither the memory nor a report."""

    tail = b""

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open: it outlives the streams over it."""

    def write(self, data: Any) -> int:
        self.tail = (self.tail + bytes(data[-1000:]))[-1000:]
        return len(data)


class Work:
    """One folder of modules. Whatever its name, it is imported as the package `zadania`."""

    def __init__(self, course: Course, folder: Path, capture: bool = True) -> None:
        self.course, self.folder, self.capture = course, folder, capture
        self.printed = Printed()
        self._modules: dict[str, ModuleType | Failure] = {}
        sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
        sys.modules[_PACKAGE].__path__ = [str(folder)]
        importlib.invalidate_caches()

    def close(self) -> None:
        """Forget the folder's modules, so that this process can load another's."""
        siblings = {path.stem for path in self.folder.iterdir()}
        for name, module in list(sys.modules.items()):
            is_sibling = name in siblings and Path(getattr(module, "__file__", None) or "").is_relative_to(self.folder)
            if is_sibling or name.split(".")[0] == _PACKAGE:
                del sys.modules[name]

    def path(self, task: str) -> Path:
        return self.folder / f"{task}.py"

    def import_libraries(self, step: Step) -> None:
        """Import Matplotlib ahead of the time limit, and only for a module that wants it."""
        with suppress(OSError):
            if b"matplotlib" in self.path(step.task).read_bytes():
                importlib.import_module("matplotlib.pyplot")

    def function(self, step: Step) -> Callable[..., Any]:
        """The step's function, if it exists, has the right signature and is no longer a stub."""
        file = shown_path(self.path(step.task))
        function = vars(self._module(step.task)).get(step.name)
        wanted = f"def {step.name}({step.parameters}):"
        if not callable(function):
            raise Failure(f"W pliku {file} brakuje funkcji {step.name}. Powinna zaczynać się tak:\n{wanted}", file)
        file, line = self.place(step, function)
        if not _same_parameters(function, eval(f"lambda {step.parameters}: None")):
            message = f"Sygnatura funkcji {step.name} ({file}:{line}) została zmieniona. Przywróć ją do postaci:"
            advice = "Adnotacje typów są dowolne. Dodatkowe parametry przenieś do funkcji pomocniczej."
            raise Failure(f"{message}\n{wanted}\n{advice}", file, line)
        stub_line = stub_lines(self.path(step.task)).get(step.name, 0)
        # A later import or assignment may have replaced a stub that still stands in the file.
        if 0 < line <= stub_line and function.__name__ == step.name:
            raise Failure(f"{step.name}: do zrobienia ({file}:{stub_line})", file, stub_line, UNTOUCHED)
        return function

    def place(self, step: Step, function: Callable[..., Any]) -> tuple[str, int]:
        code = getattr(inspect.unwrap(function), "__code__", None)
        path = self.path(step.task)
        return shown_path(path), code.co_firstlineno if code and Path(code.co_filename) == path else 0

    @contextmanager
    def running(self, context: Callable[[], dict[str, str]]) -> Iterator[None]:
        """The conditions under which all of the student's code runs. `context` opens the message if it raises."""
        with ExitStack() as stack:
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            patch.setitem(sys.modules, "rozwiazania", None)
            patch.setattr(sys, "path", [*sys.path, str(self.folder)])  # for `from zadanie1 import gini`
            patch.setattr(sys, "dont_write_bytecode", True)  # a cache keyed by the second could hide a quick edit
            if "matplotlib.pyplot" in sys.modules:  # no window may open and wait
                patch.setattr("matplotlib.use", lambda *_, **__: None)
                patch.setattr("matplotlib.pyplot.show", lambda *_, **__: None)
            if self.capture:
                stream = io.TextIOWrapper(io.BufferedWriter(self.printed), "utf-8", errors="replace")
                stack.callback(_flush, stream)
                stack.enter_context(redirect_stdout(stream))
                stack.enter_context(redirect_stderr(stream))
            stack.enter_context(chdir(self.course.root))
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(joblib.parallel_backend("sequential"))  # starting workers takes longer than a test
            try:
                yield
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                raise self._explain(error, context()) from None

    def _explain(self, error: BaseException, context: dict[str, str]) -> Failure:
        failure = explain_exception(error, self.folder, context, self.course.step_seconds)
        for frame in own_frames(traceback.extract_tb(error.__traceback__), self.folder)[-1:]:
            if frame.lineno in stub_lines(Path(frame.filename)).values():
                cause = f"Twój kod wywołuje funkcję {frame.name}, która jest jeszcze do zrobienia. Napisz ją najpierw."
                message = fields({"Miejsce": f"{failure.file}:{failure.line}", "Wyjaśnienie": cause})
                return Failure(message, failure.file, failure.line)
        return failure

    def _module(self, task: str) -> ModuleType:
        if task not in self._modules:  # a failure is remembered too, so that a hanging import hangs once
            file = shown_path(self.path(task))
            try:
                if not self.path(task).is_file():
                    raise Failure(f"Brakuje pliku {file}.", file)
                with self.running(lambda: {"Import": f"Nie udało się wczytać pliku {file}."}):
                    self._modules[task] = importlib.import_module(f"{_PACKAGE}.{task}")
            except Failure as failure:
                self._modules[task] = failure
        module = self._modules[task]
        if isinstance(module, Failure):
            raise module
        return module


def _flush(stream: io.TextIOWrapper) -> None:
    with suppress(ValueError):  # the student has closed or detached it
        stream.flush()


def _same_parameters(function: Callable[..., Any], model: Callable[..., Any]) -> bool:
    def outline(of: Callable[..., Any]) -> list[tuple]:
        return [
            (name, given.kind, repr(tuple(given.default) if isinstance(given.default, list) else given.default))
            for name, given in inspect.signature(of).parameters.items()
        ]

    try:
        return outline(function) == outline(model)
    except (TypeError, ValueError):  # a callable without a signature
        return False
