"""Turns the tests of a run into one result for each step."""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from typing import Any, Protocol

import pytest

from kata.calling.clock import TimeLimit
from kata.calling.debugging import is_debugging, own_frames
from kata.calling.exceptions import file_of, running_at
from kata.calling.failure import Failure
from kata.calling.observing import Examined
from kata.course import Step
from kata.plugin import blame, repeating
from kata.plugin.selection import Selection, step_of
from kata.plugin.venue import Case, Venue
from kata.verdict.problem import Event, Kind, Place, Problem
from kata.verdict.score import FAILED, PASSED, Result


class Listener(Protocol):
    """Whoever the run is for: the student's terminal, or the runner that has started this process."""

    def checked(self, result: Result) -> Result:
        """What stands of a result that blames our own test."""

    def judged(self, result: Result, patience: float) -> None:
        """A failure's verdict, ahead of a diagnosis that may need that many seconds besides its own."""

    def decided(self, result: Result, test: pytest.Item) -> None:
        """A step's final result, and the test at which it fell."""

    def give_up(self) -> None:
        """Ends the process."""


class Judge:
    def __init__(self, work: Examined, venue: Venue, selection: Selection, listener: Listener) -> None:
        self._work, self._venue, self._selection, self._listener = work, venue, selection, listener
        self._decided: dict[Step, Result] = {}
        self._limits: dict[Step, TimeLimit] = {}
        self._passed: Counter[Step] = Counter()
        self._test: pytest.Item | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        step, self._test = step_of(item), item
        if step in self._decided:  # one cause, one message, and an endless loop costs the limit once
            pytest.skip("ten krok ma już wynik")
        if step and step not in self._limits:
            self._work.begin_step(step)
            alarm = item.config.option.timeout_method != "thread"
            self._limits[step] = TimeLimit(self._work.course.step_seconds, self._give_up, is_debugging, alarm)
        self._work.begin_test()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, Any]:
        if not step_of(item):
            return (yield)
        with self._limits[step_of(item)].enforced():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> Generator[None, Any, Any]:
        step = step_of(item)
        failure = self._failure(step, call) if step and step not in self._decided else None
        if failure:  # our message replaces pytest's, whose making can raise: Python 3.15 imports to format an error
            vars(item)["repr_failure"] = lambda *_, **__: ""
        report = yield
        if step in self._decided:
            report.is_superfluous = report.skipped
        elif failure:
            result = self._decide(self._explained(item, failure), item)
            if item.config.option.usepdb:
                call.excinfo = own_frames(failure, self._work.folder) or call.excinfo
            report.outcome, report.longrepr = ("passed", None) if result.passed else ("failed", result.message)
        elif step and call.when == "call":
            self._count_pass(item)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("", "", "") if getattr(report, "is_superfluous", False) else None

    def _failure(self, step: Step, call: pytest.CallInfo) -> Failure | None:
        failure = blame.failure_of(call.excinfo.value, step, self._work.folder) if call.excinfo else None
        limit = self._limits.get(step)
        if limit and limit.passed:
            if not (failure and failure.problem.event is Event.STEP_TIME):
                failure = Failure(Problem(Kind.LIMIT, file_of(step, self._work.folder), Event.STEP_TIME))
            failure.problem = replace(failure.problem, seconds=limit.seconds, busy=limit.busy or failure.problem.busy)
        return failure

    def _explained(self, item: pytest.Item, failure: Failure) -> Result:
        result = self._result(item, failure)
        if result.kind is Kind.TOOL:
            return self._listener.checked(result)
        if result.kind is Kind.NONE or not self._work.course.diagnosis_seconds:
            return result
        self._listener.judged(result, self._venue.patience(self._work.course))
        tests = [test for test in self._selection.tests[result.step] if test.path == item.path]
        found = self._venue.diagnosis(self._work, Case(item, failure, tests, self._decided.values()))
        command = next(
            (repeating.command_for(test, self._work) for test in tests if test.name == found.second_test), ""
        )
        return replace(result, problem=found.added_to(result.problem, command))

    def _result(self, item: pytest.Item, failure: Failure) -> Result:
        step, problem = step_of(item), failure.described(in_full=repeating.is_hidden(item))
        if failure.state == FAILED:
            problem = replace(
                problem,
                place=problem.place if problem.place.file else file_of(step, self._work.folder),
                printed=self._work.printed(),
                special=repeating.what_is_special(item),
                command=repeating.command_for(item, self._work),
            )
        return Result(step, failure.state, problem)

    def _count_pass(self, item: pytest.Item) -> None:
        step = step_of(item)
        self._passed[step] += 1
        if self._passed[step] == len(self._selection.tests[step]):
            self._decide(Result(step, PASSED), item)

    def _decide(self, result: Result, item: pytest.Item) -> Result:
        self._decided[result.step] = result
        self._listener.decided(result, item)
        return result

    def _give_up(self) -> None:
        """Called from another thread when the code cannot be interrupted, so that only ending the process helps."""
        assert self._test
        trace = running_at(self._work.folder)
        problem = Problem(Kind.LIMIT, trace[-1] if trace else Place(), Event.STEP_TIME, trace=trace)
        problem = replace(problem, seconds=self._work.course.step_seconds, note="Nie dało się go przerwać.")
        self._decide(self._result(self._test, Failure(problem)), self._test)
        self._listener.give_up()
