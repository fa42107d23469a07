"""Experiments on a failed step: its tests again, with the student's function or with a changed one."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

from kata.calling.observing import Function
from kata.calling.trials import NoAnswer, Trials
from kata.calling.work import Work
from kata.checks import Funkcja
from kata.checks.comparing import Comparison
from kata.checks.result import noting_comparisons
from kata.course import Step
from kata.verdict.score import Result


class Test(Protocol):
    @property
    def special_case(self) -> str:
        """The words of its `@przypadek`, if any."""

    @property
    def is_hidden(self) -> bool: ...

    def prepared(self, function: Funkcja | None) -> Callable[[], None]:
        """The test with its arguments, among them that function or else the student's own. Raises NoAnswer."""


@dataclass(frozen=True)
class Outcome:
    """One test in a survey, in which a mismatch is noted and does not end the test."""

    passed: bool
    special_case: str
    comparisons: Sequence[Comparison]


@dataclass
class Laboratory:
    work: Work
    step: Step
    trials: Trials
    failed_test: Test
    tests: Sequence[Test]  # the step's, in the failed one's file
    decided: Collection[Result]  # of the earlier steps

    @cached_property
    def function(self) -> Function:
        return self.work.function(self.step)

    @cached_property
    def search_deadline(self) -> float:
        """In processor time. The seconds of the search among edits start when it first asks."""
        return time.process_time() + self.work.course.diagnosis_seconds

    @cached_property
    def survey(self) -> list[Outcome]:
        outcomes = []
        for test in self.tests:
            with noting_comparisons() as comparisons:
                ended_well = self._passes(test, None)
            passed = ended_well and all(each.fits(each.expected) for each in comparisons)
            outcomes.append(Outcome(passed, test.special_case, comparisons))
        return outcomes

    def passes_failed_test(self, function: Function) -> bool:
        return self._passes(self.failed_test, self._in_place_of_its_own(function), briefly=True)

    def passes_every_test(self, function: Function) -> bool:
        stand_in = self._in_place_of_its_own(function)
        return all(self._passes(test, stand_in) for test in self.tests if test != self.failed_test)

    def has_failed(self, step_name: str) -> bool:
        return any(result.step.name == step_name and not result.passed for result in self.decided)

    def has_passed(self, step_name: str) -> bool:
        return any(result.step.name == step_name and result.passed for result in self.decided)

    def _in_place_of_its_own(self, function: Function) -> Funkcja:
        return Funkcja(partial(self.work.observe, self.step, stand_in=function), self.work.folder)

    def _passes(self, test: Test, function: Funkcja | None, briefly: bool = False) -> bool:
        run = test.prepared(function)  # outside the limit, since pytest would keep a fixture that was cut short
        with suppress(NoAnswer):
            with self.trials.limited(briefly):
                run()
            return True
        return False
