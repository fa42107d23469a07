"""Runs a failed step's code again, for a diagnosis. Trials have their own time, and no say in the verdict."""

import ast
import copy
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from kata.calling.clock import TimeLimit
from kata.calling.debugging import is_debugging
from kata.calling.observing import Function
from kata.calling.work import Work

_PATIENCE = 5  # all of a step's trials may take this many times the course's seconds of diagnosis


class NoAnswer(Exception):
    """The student's code raised, or ran for too long, in a trial."""


class Trials:
    def __init__(self, work: Work, test_seconds: float) -> None:
        self._work, self._seconds = work, work.course.diagnosis_seconds
        # An edit often makes a loop endless, so its first try is cut short.
        self._brief_seconds = 4 * test_seconds + self._seconds / 8
        self._started, self._has_run_code = time.process_time(), False

    def close(self) -> None:
        if self._has_run_code:  # it may have changed the module's variables
            self._work.forget_modules()

    def call(self, function: Function, *arguments: Any, briefly: bool = False) -> Any:
        copies = [copy.deepcopy(argument) for argument in arguments]
        with self.limited(briefly), self._work.conditions.applied():
            return function(*copies)

    def evaluate(self, node: ast.expr, frame: FrameType) -> Any:
        names = {**frame.f_globals, **frame.f_locals, "__key": np.s_}  # np.s_ evaluates slices too
        return self.call(lambda: eval(f"__key[{ast.unparse(node)}]", names))

    @contextmanager
    def limited(self, briefly: bool = False) -> Iterator[None]:
        """Raises NoAnswer, whatever the code inside has raised."""
        # A debugger would stop at the student's breakpoint in every trial, also in edited copies of the code.
        if is_debugging() or time.process_time() - self._started > _PATIENCE * self._seconds:
            raise TimeoutError  # not NoAnswer, which would count as a finding
        self._has_run_code = True
        limit = TimeLimit(self._brief_seconds + (0 if briefly else 2 * self._seconds))
        try:
            with self._work.conditions.hushed(), limit.enforced():
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise NoAnswer from error


@contextmanager
def redefined(definition: ast.FunctionDef, module: dict[str, Any]) -> Iterator[None]:
    """Meanwhile, the module with these globals has that definition in place of its own."""
    original = module[definition.name]
    try:
        exec(compile(ast.fix_missing_locations(ast.Module([definition], [])), module["__file__"], "exec"), module)
        yield
    finally:
        module[definition.name] = original
