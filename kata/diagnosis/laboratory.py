"""Experiments on a failed step: its tests again, with the student's function or with a changed one."""

import inspect
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Protocol

from kata.calling.failure import Failure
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
    def name(self) -> str: ...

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

    test: Test
    error: BaseException | None  # what would have ended it
    comparisons: Sequence[Comparison]


@dataclass
class Laboratory:
    work: Work
    step: Step
    trials: Trials
    tests: Sequence[Test]  # the step's, in the failed one's file
    decided: Collection[Result]  # of the earlier steps
    _remembered: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def function(self) -> Function:
        return self.work.function(self.step)

    @property
    def names(self) -> dict[str, Any]:
        """Those of the module in which the function is written."""
        return getattr(inspect.unwrap(self.function), "__globals__", {})

    @property
    def survey(self) -> list[Outcome]:
        return list(map(self._outcome, self.tests))

    def failures(self) -> Iterator[tuple[Test, Failure]]:
        """A test runs only when its turn comes."""
        return ((each.test, each.error) for each in map(self._outcome, self.tests) if isinstance(each.error, Failure))

    def passes(self, function: Function, tests: Sequence[Test]) -> bool:
        """With that function in place of the student's."""
        stand_in = Funkcja(partial(self.work.observe, self.step, stand_in=function), self.work.folder)
        return not any(self._error_in(test, stand_in) for test in tests)

    def once(self, key: Hashable, experiment: Callable[[], Any]) -> Any:
        if key not in self._remembered:
            self._remembered[key] = experiment()
        return self._remembered[key]

    def has_failed(self, step_name: str) -> bool:
        return any(result.step.name == step_name and not result.passed for result in self.decided)

    def _outcome(self, test: Test) -> Outcome:
        def run() -> Outcome:
            with noting_comparisons() as noted:
                error = self._error_in(test, None)
            return Outcome(test, noted.first_mismatch or error, noted.comparisons)

        return self.once(test.name, run)

    def _error_in(self, test: Test, function: Funkcja | None) -> BaseException | None:
        try:
            run = test.prepared(function)  # outside the limit, since pytest would keep a fixture that was cut short
            with self.trials.limited():
                run()
        except NoAnswer as error:
            return error.__cause__
        return None
