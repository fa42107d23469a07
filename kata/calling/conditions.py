"""The conditions under which a student's code runs: no window, no workers, bounded output and no way out."""

import builtins
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import joblib
import pytest

from kata.calling.exceptions import ProcessEnded
from kata.common.text import make_console_lenient

_KEPT_BYTES, _KEPT_LINES = 1000, 10
_exit, _input = os._exit, builtins.input


class Printed(io.RawIOBase):
    """Keeps the end of what is printed, so that endless printing fills neither the memory nor a report."""

    tail = b""

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open: it outlives the streams over it."""

    def write(self, data: Any) -> int:
        self.tail = (self.tail + bytes(data[-_KEPT_BYTES:]))[-_KEPT_BYTES:]
        return len(data)

    def last_lines(self) -> str:
        return "\n".join(self.tail.decode(errors="replace").splitlines()[-_KEPT_LINES:])


class Conditions:
    def __init__(self, root: Path, folder: Path, capture: bool) -> None:
        self._root, self._folder, self._capture = root, folder, capture
        self.printed = Printed()
        self._pid = os.getpid()

    @contextmanager
    def applied(self) -> Iterator[None]:
        with ExitStack() as stack:
            self._patch(stack.enter_context(pytest.MonkeyPatch.context()))
            if self._capture:
                stack.enter_context(self._captured())
            else:  # pytest -s
                make_console_lenient()
            stack.enter_context(chdir(self._root))
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.enter_context(joblib.parallel_config("sequential"))  # starting workers takes longer than a test
            depth = sys.getrecursionlimit()
            try:
                yield
            finally:  # at once, since a low limit would stop our own code; a raised one lasts until the step ends
                sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))

    @contextmanager
    def hushed(self) -> Iterator[None]:
        """An experiment prints nothing, even under `pytest -s`."""
        capture, self._capture = self._capture, True
        try:
            yield
        finally:
            self._capture = capture

    def _patch(self, patch: pytest.MonkeyPatch) -> None:
        patch.setitem(sys.modules, "rozwiazania", None)
        patch.setattr(sys, "path", [*sys.path, str(self._folder)])  # for `from zadanie1 import gini`
        patch.setattr(sys, "dont_write_bytecode", True)  # a cache keyed by the second could hide a quick edit
        for module in (os, sys.modules[os.name]):
            patch.setattr(module, "_exit", self._refuse_to_exit)
        patch.setattr(builtins, "input", self._refuse_to_ask)
        if os.environ.get("PYTHONBREAKPOINT") == "0":  # as in the runner's child, where nobody could answer a debugger
            patch.setattr("pdb.set_trace", lambda *_, **__: None)
        if "matplotlib.pyplot" in sys.modules:  # no window may open and wait
            patch.setattr("matplotlib.figure.Figure.savefig", _save_only_to_memory(sys.modules["matplotlib.figure"]))
            patch.setattr("matplotlib.backend_bases.FigureCanvasBase.draw_idle", lambda *_, **__: None)
            patch.setattr("matplotlib.use", lambda *_, **__: None)
            patch.setattr("matplotlib.pyplot.show", lambda *_, **__: None)

    def _refuse_to_ask(self, prompt: object = "") -> str:
        if self._folder not in Path(sys._getframe(1).f_code.co_filename).parents:  # a debugger's own prompt
            return _input(prompt)
        raise EOFError

    def _refuse_to_exit(self, status: int = 0) -> NoReturn:
        if os.getpid() != self._pid:  # this is how a process forked by `multiprocessing` ends
            _exit(status)
        raise ProcessEnded

    @contextmanager
    def _captured(self) -> Iterator[None]:
        stream = io.TextIOWrapper(io.BufferedWriter(self.printed), "utf-8", errors="replace")
        try:
            with redirect_stdout(stream), redirect_stderr(stream):
                yield
        finally:
            with suppress(ValueError):  # the student has closed or detached it
                stream.flush()


def _save_only_to_memory(figures: ModuleType) -> Callable[..., None]:
    """A picture of the tests' data is of no use, and neither its folder nor its size may decide a verdict."""
    save = figures.Figure.savefig

    def savefig(figure: Any, fname: Any, **options: Any) -> None:
        if not isinstance(fname, str | os.PathLike):
            save(figure, fname, **options)

    return savefig


def exit_now(status: int) -> NoReturn:
    """Works also while the student's code runs, and `os._exit` does not."""
    _exit(status)
