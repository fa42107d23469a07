"""Loads a student's functions and runs them so that whatever they do ends as a result or a Failure."""

import importlib
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from kata.calling.conditions import Conditions
from kata.calling.exceptions import file_of, problem_of
from kata.calling.failure import Call, Failure, stub_of
from kata.calling.leftovers import Leftovers
from kata.calling.libraries import loading_libraries
from kata.calling.observing import Function, Observation, Report
from kata.calling.plain.portrait import Portrait
from kata.calling.reporting import fill_in
from kata.calling.watches import Watch, active_watchers
from kata.course import Course, Step
from kata.sources.definitions import misplaced
from kata.sources.stubs import stub_lines
from kata.verdict.problem import Event, Kind, Place, Problem
from kata.verdict.score import UNTOUCHED

_PACKAGE = "zadania"


class Work:
    """One folder of modules. Whatever its name, it is imported as the package `zadania`."""

    def __init__(self, course: Course, folder: Path, capture: bool = True, keeps_frames: bool = False) -> None:
        self.course, self.folder, self.keeps_frames = course, folder, keeps_frames
        self.conditions = Conditions(course.root, folder, capture)
        self._failed_imports: dict[str, Failure] = {}  # so that a hanging import hangs once
        self._functions: dict[Step, Callable[..., Any]] = {}
        self._leftovers: Leftovers | None = None
        self._returned: dict[int, Any] = {}
        self._portraits: dict[int, Portrait] = {}
        self._name_the_package()

    def close(self) -> None:
        """Leaves the process as it was, so that it can load another folder."""
        self.end_step()
        self.forget_modules()
        del sys.modules[_PACKAGE]

    @cached_property
    def misplaced(self) -> dict[Step, str]:
        return misplaced(self.course, self.folder)

    def path(self, task: str) -> Path:
        return self.folder / f"{task}.py"

    def begin_step(self, step: Step) -> None:
        self.end_step()
        self.prepare(step)
        self._leftovers = Leftovers()

    def prepare(self, step: Step) -> None:
        """Loads Matplotlib ahead of the time limit, and only for a module that wants it."""
        with suppress(OSError):
            if b"matplotlib" in self.path(step.task).read_bytes():
                with loading_libraries():
                    importlib.import_module("matplotlib.pyplot")

    def end_step(self) -> None:
        """A module's top level may have made the settings that are undone here, so it will have to run again."""
        if self._leftovers and self._leftovers.undo():
            self.forget_modules()
        self._leftovers, self._returned, self._portraits = None, {}, {}

    def begin_test(self) -> None:
        self.conditions.printed.tail = b""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def printed(self) -> str:
        return self.conditions.printed.last_lines()

    def observe(
        self, step: Step, arguments: Sequence[Any], watches: Sequence[Watch], stand_in: Function | None = None
    ) -> Observation:
        """A diagnosis gives `stand_in`, a changed form of the function."""
        call = Call.of(step, arguments)
        return self.report(step, call, watches, stand_in).read(call, self._portraits)

    def report(self, step: Step, call: Call, watches: Sequence[Watch], stand_in: Function | None = None) -> Report:
        report = Report(notes=[[] for _ in watches])
        try:
            function = self.function(step)
            report.place = self.place(step, function)
            with self.running(call):
                fill_in(report, stand_in or function, call, watches, self._returned, self.keeps_frames)
        except Failure as failure:
            report.failure = failure
        return report

    def function(self, step: Step) -> Callable[..., Any]:
        """The step's function, if it exists, has the right signature and is no longer a stub."""
        if step not in self._functions:
            function = vars(self._module(step)).get(step.name)
            if not callable(function):
                raise self._unusable(step, file_of(step, self.folder), f"W pliku brakuje funkcji {step.name}.")
            self._check_signature(step, function)
            self._check_written(step, function)
            self._functions[step] = function
        return self._functions[step]

    def place(self, step: Step, function: Callable[..., Any]) -> Place:
        code = getattr(inspect.unwrap(function), "__code__", None)
        line = code.co_firstlineno if code and Path(code.co_filename) == self.path(step.task) else 0
        return replace(file_of(step, self.folder), line=line)

    def call(self, step: Step, *arguments: Any) -> Any:
        """For a view: what the function itself returns. Nothing is copied or made plain, not even for a watch."""
        function = self.function(step)
        with self.running(Call.of(step, arguments)), ExitStack() as stack:
            for watch, hear in active_watchers():
                stack.enter_context(watch(hear))
            return function(*arguments)

    @contextmanager
    def running(self, call: Call | None) -> Iterator[None]:
        """All of the student's code runs in here: a call, or with None a module's top level."""
        try:
            with self.conditions.applied():
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Failure(self._problem(error, call), call) from error

    def _problem(self, error: BaseException, call: Call | None) -> Problem:
        problem = problem_of(error, self.folder)
        if not call and problem.kind is Kind.EXCEPTION:
            return replace(problem, kind=Kind.MODULE, event=Event.IMPORT_FAILED)
        return problem

    def _module(self, step: Step) -> ModuleType:
        if step.task in self._failed_imports:
            raise self._failed_imports[step.task]
        if not self.path(step.task).is_file():
            file = file_of(step, self.folder)
            cause = f"Brakuje pliku {file}. {self.misplaced.get(step, '')}".strip()
            raise Failure(Problem(Kind.MODULE, file, cause=cause))
        try:
            with self.running(None):
                return importlib.import_module(f"{_PACKAGE}.{step.task}")
        except Failure as failure:
            self._failed_imports[step.task] = failure
            raise

    def _check_signature(self, step: Step, function: Callable[..., Any]) -> None:
        if _outline(function) != _outline(stub_of(step)):
            cause = (
                f"Sygnatura funkcji {step.name} została zmieniona. Przywróć jej parametry i wartości domyślne; "
                "dodatkowe parametry przenieś do funkcji pomocniczej."
            )
            raise self._unusable(step, self.place(step, function), cause)

    def _check_written(self, step: Step, function: Callable[..., Any]) -> None:
        stub_line = stub_lines(self.path(step.task)).get(step.name, 0)
        place = self.place(step, function)
        # A later import or assignment may have replaced a stub that still stands in the file.
        if 0 < place.line <= stub_line and function.__name__ == step.name:
            problem = Problem(Kind.NONE, replace(place, line=stub_line), advice=self.misplaced.get(step, ""))
            raise Failure(problem, state=UNTOUCHED)

    def _unusable(self, step: Step, place: Place, cause: str) -> Failure:
        return Failure(Problem(Kind.MODULE, place, expected=f"def {step.name}({step.parameters}):", cause=cause))

    def forget_modules(self) -> None:
        siblings = {path.stem for path in self.folder.glob("*")}
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            if top == _PACKAGE or (top in siblings and self._is_own(module)):
                del sys.modules[name]
        self._functions.clear()
        self._name_the_package()
        importlib.invalidate_caches()

    def _name_the_package(self) -> None:
        sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
        sys.modules[_PACKAGE].__path__ = [str(self.folder)]
        sys.path_importer_cache.pop(str(self.folder), None)  # its list of the folder's files may be out of date

    def _is_own(self, module: ModuleType) -> bool:
        file = getattr(module, "__file__", None)
        if file is None:  # a folder with no __init__.py is a package too
            return (self.folder / getattr(module, "__name__", "?").replace(".", "/")).is_dir()
        return Path(file).is_relative_to(self.folder)


def _outline(function: Callable[..., Any]) -> list[tuple] | None:
    """The parameters without their annotations. A list may stand for a tuple of defaults."""
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):  # a callable without a signature
        return None
    return [
        (name, given.kind, repr(tuple(given.default) if isinstance(given.default, list) else given.default))
        for name, given in parameters.items()
    ]
