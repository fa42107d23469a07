"""Runs a failed step's code and tests again, for a diagnosis. It has its own time, and no say in the verdict."""

import copy
import inspect
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import pytest

from kata.calling.clock import TimeLimit
from kata.calling.debugging import is_debugging
from kata.calling.work import Work
from kata.checks import Funkcja
from kata.checks.result import noting_comparisons
from kata.course import Step
from kata.diagnosis.evidence import Function, NoAnswer, Outcome
from kata.plugin.repeating import is_hidden
from kata.plugin.selection import REQUEST, step_of
from kata.verdict.score import Result

_PATIENCE = 5  # the other experiments may take this many times the search's seconds


class Laboratory:
    def __init__(
        self, work: Work, failed: Any, tests: Sequence[Any], test_seconds: float, decided: Mapping[Step, Result]
    ) -> None:
        self._work, self._failed, self._step, self._decided = work, failed, step_of(failed), decided
        self._tests = [test for test in tests if test.path == failed.path]
        self._seconds = work.course.diagnosis_seconds
        # An edit often makes a loop endless, so its first try is cut short.
        self._first_try_seconds = 4 * test_seconds + self._seconds / 8
        self._started = time.process_time()
        self._search_started = 0.0
        self.has_run_code, self.is_in_hidden_test = False, is_hidden(failed)

    @cached_property
    def function(self) -> Function:
        return self._work.function(self._step)

    @property
    def has_time(self) -> bool:
        """For the search among edits, whose seconds start with its first question."""
        self._search_started = self._search_started or time.process_time()
        return time.process_time() - self._search_started < self._seconds

    def attempt(self, action: Callable[[], Any], briefly: bool = False) -> Any:
        def as_the_students_code() -> Any:
            with self._work.conditions.hushed(), self._work.conditions.applied():
                return action()

        return self._limited(as_the_students_code, briefly)

    def call(self, function: Function, *arguments: Any, briefly: bool = False) -> Any:
        copies = [copy.deepcopy(argument) for argument in arguments]
        return self.attempt(lambda: function(*copies), briefly)

    def passes_failed_test(self, function: Function) -> bool:
        return self._passes(self._failed, Funkcja(self._work, self._step, function), briefly=True)

    def passes_every_test(self, function: Function) -> bool:
        stand_in = Funkcja(self._work, self._step, function)
        return all(self._passes(test, stand_in) for test in self._tests if test is not self._failed)

    def survey(self) -> list[Outcome]:
        return self._outcomes

    def has_failed(self, step_name: str) -> bool:
        return any(step.name == step_name and not result.passed for step, result in self._decided.items())

    def has_passed(self, step_name: str) -> bool:
        return any(step.name == step_name and result.passed for step, result in self._decided.items())

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        outcomes = []
        for test in self._tests:
            with noting_comparisons() as comparisons:
                ended_well = self._passes(test, self._failed.funcargs[self._step.name])
            passed = ended_well and all(each.fits(each.expected) for each in comparisons)
            marker = test.get_closest_marker("przypadek")
            outcomes.append(Outcome(passed, marker.args[0] if marker else "", comparisons))
        return outcomes

    def _passes(self, test: Any, function: Funkcja, briefly: bool = False) -> bool:
        arguments = self._arguments(test) | {self._step.name: function}
        with suppress(NoAnswer), self._work.conditions.hushed():
            self._limited(lambda: test.obj(**arguments), briefly)
            return True
        return False

    def _arguments(self, test: Any) -> dict[str, Any]:
        """Outside any limit, since pytest would keep a fixture that was cut short for the later steps."""
        request = self._failed.stash[REQUEST]
        given = getattr(getattr(test, "callspec", None), "params", {})
        arguments = {}
        for name, parameter in inspect.signature(test.obj).parameters.items():
            if name == "los":
                arguments[name] = request.getfixturevalue("losuj")(test.name)
            elif name in given and not hasattr(test.module, name):  # the latter is a fixture with parameters
                arguments[name] = given[name]
            elif parameter.default is parameter.empty:
                try:
                    arguments[name] = request.getfixturevalue(name)
                except pytest.fail.Exception as error:
                    raise NoAnswer from error
        return arguments

    def _limited(self, action: Callable[[], Any], briefly: bool) -> Any:
        # A debugger would stop at the student's breakpoint in every experiment, also in edited copies of the code.
        if is_debugging() or time.process_time() - self._started > _PATIENCE * self._seconds:
            raise TimeoutError  # not NoAnswer, which would count as a finding
        self.has_run_code = True
        try:
            with TimeLimit(
                self._first_try_seconds if briefly else self._first_try_seconds + 2 * self._seconds
            ).enforced():
                return action()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise NoAnswer from error
