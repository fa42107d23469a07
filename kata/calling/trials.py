"""Runs a failed step's code again, for a diagnosis. Trials have their own time, and no say in the verdict."""

import ast
import copy
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from kata.calling.clock import TimeLimit, awake_seconds
from kata.calling.debugging import is_debugging
from kata.calling.observing import Function
from kata.calling.work import Work

_SHARE_OF_ONE = 1 / 4  # of a diagnosis's time: an endless loop in one trial must leave some for the others
_LEAST_SHARE_OF_A_CORE = 1 / 4  # code that gets less is taken to be asleep


class NoAnswer(Exception):
    """The student's code raised, or ran for too long, in a trial."""


class NoMoreTrials(Exception):
    """Unlike NoAnswer, it says nothing about the code."""


class _Stopwatch:
    """Counts the processor's time, so that other programs on the machine change no cause."""

    def __init__(self) -> None:
        self._processor, self._clock = time.process_time(), awake_seconds()

    @property
    def seconds(self) -> float:
        return max(time.process_time() - self._processor, _LEAST_SHARE_OF_A_CORE * (awake_seconds() - self._clock))


class Trials:
    def __init__(self, work: Work) -> None:
        self._work, self._seconds = work, work.course.diagnosis_seconds
        self._spent, self._has_run_code = _Stopwatch(), False

    def close(self) -> None:
        if self._has_run_code:  # it may have changed the module's variables
            self._work.forget_modules()

    def call(self, function: Function, *arguments: Any) -> Any:
        copies = [copy.deepcopy(argument) for argument in arguments]
        with self.limited(), self._work.conditions.applied():
            return function(*copies)

    def evaluate(self, node: ast.expr, frame: FrameType) -> Any:
        names = {**frame.f_globals, **frame.f_locals, "__key": np.s_}  # np.s_ evaluates slices too
        return self.call(lambda: eval(f"__key[{ast.unparse(node)}]", names))

    @contextmanager
    def limited(self) -> Iterator[None]:
        """Raises NoAnswer, whatever the code inside has raised."""
        # A debugger would stop at the student's breakpoint in every trial, also in edited copies of the code.
        if is_debugging() or self._spent.seconds > self._seconds:
            raise NoMoreTrials
        self._has_run_code, seconds, spent = True, _SHARE_OF_ONE * self._seconds, _Stopwatch()
        computing = TimeLimit(seconds, suspended=lambda: spent.seconds < seconds, alarm=False)
        sleeping = TimeLimit(seconds / _LEAST_SHARE_OF_A_CORE)
        random.seed(0)  # for code that draws with no seed of its own
        np.random.seed(0)
        try:
            with self._work.conditions.hushed(), sleeping.enforced(), computing.enforced():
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
