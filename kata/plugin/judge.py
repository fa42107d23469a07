"""Turns the tests of a run into one result for each step."""

import sys
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

import pytest

from kata.calling.clock import TimeLimit
from kata.calling.debugging import is_debugging, own_frames
from kata.calling.exceptions import own_places
from kata.calling.failure import Failure
from kata.calling.work import Work
from kata.course import Step
from kata.diagnosis.evidence import Evidence
from kata.plugin import blame, repeating
from kata.plugin.laboratory import Laboratory
from kata.plugin.selection import Selection, step_of
from kata.verdict.problem import Event, Kind, Place, Problem
from kata.verdict.score import FAILED, PASSED, Result

JUDGE = pytest.StashKey["Judge"]()


class Judge:
    """The runner's child replaces `on_result`, and checks our own faults by itself."""

    def __init__(self, config: pytest.Config, work: Work, selection: Selection) -> None:
        self.work, self.selection, self._config = work, selection, config
        self.decided: dict[Step, Result] = {}
        self.explained: set[str] = set()  # the tests whose failure is a step's result
        self.on_result: Callable[[Result], None] = lambda _: None
        self.on_verdict: Callable[[Result], None] = lambda _: None  # the same, ahead of its diagnosis
        self.on_giving_up: Callable[[], None] = lambda: None
        self.is_in_child = False
        self.limits: dict[Step, TimeLimit] = {}
        self._passed: Counter[Step] = Counter()
        self._test: pytest.Item | None = None

    @property
    def results(self) -> list[Result]:
        unfinished = Problem(Kind.INTERRUPTED, event=Event.NOT_REACHED)
        return [self.decided.get(step) or Result(step, FAILED, unfinished) for step in self.selection.steps]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        step, self._test = step_of(item), item
        if step in self.decided:  # one cause, one message, and an endless loop costs the limit once
            pytest.skip("ten krok ma już wynik")
        if step and step not in self.limits:
            self.work.begin_step(step)
            alarm = self._config.option.timeout_method != "thread"
            self.limits[step] = TimeLimit(self.work.course.step_seconds, self._give_up, is_debugging, alarm)
        self.work.conditions.printed.tail = b""

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, Any]:
        if not step_of(item):
            return (yield)
        with self.limits[step_of(item)].enforced():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> Generator[None, Any, Any]:
        step = step_of(item)
        failure = self._failure(step, call) if step and step not in self.decided else None
        if failure:  # our message replaces pytest's, whose making can raise: Python 3.15 imports to format an error
            vars(item)["repr_failure"] = lambda *_, **__: ""
        report = yield
        if step in self.decided:
            report.is_superfluous = report.skipped
        elif failure:
            result = self._decide(self._explained(item, failure, call.duration))
            if self._config.option.usepdb:
                call.excinfo = own_frames(failure, self.work) or call.excinfo
            report.outcome, report.longrepr = ("passed", None) if result.passed else ("failed", result.message)
        elif step and call.when == "call":
            self._count_pass(step)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("", "", "") if getattr(report, "is_superfluous", False) else None

    def _failure(self, step: Step, call: pytest.CallInfo) -> Failure | None:
        failure = blame.failure_of(call.excinfo.value, step, self.work) if call.excinfo else None
        limit = self.limits.get(step)
        if limit and limit.passed:
            if not (failure and failure.problem.event is Event.STEP_TIME):
                failure = Failure(Problem(Kind.LIMIT, self.work.file_of(step), Event.STEP_TIME))
            failure.problem = replace(failure.problem, seconds=limit.seconds, busy=limit.busy)
        return failure

    def _explained(self, item: pytest.Item, failure: Failure, seconds: float) -> Result:
        result = self._result(item, failure)
        if result.kind is Kind.TOOL and not self.is_in_child:
            self.work.end_step()
            return blame.second_opinion(result, self._config, self.work)
        if result.kind in (Kind.NONE, Kind.TOOL) or not self.work.course.diagnosis_seconds:
            return result
        self.on_verdict(result)
        return replace(result, problem=replace(result.problem, cause=self._cause(item, failure, seconds)))

    def _result(self, item: pytest.Item, failure: Failure) -> Result:
        step, problem = step_of(item), failure.described()
        self.explained.add(item.nodeid)
        if failure.state == FAILED:
            problem = replace(
                problem,
                place=problem.place if problem.place.file else self.work.file_of(step),
                printed=self.work.conditions.printed.last_lines(),
                special=repeating.what_is_special(item),
                command=repeating.command_for(item, self.work),
            )
        return Result(step, failure.state, problem)

    def _cause(self, item: pytest.Item, failure: Failure, seconds: float) -> str:
        from kata.diagnosis import diagnose  # a green run never loads the rules

        step, topic = step_of(item), self.work.course.topic_module("diagnosis")
        lab = Laboratory(self.work, item, self.selection.tests[step], min(seconds, 1), self.decided)
        with warnings.catch_warnings(action="ignore"):
            cause = diagnose(Evidence(step, self.work.folder, failure, lab, topic))
        if lab.has_run_code:  # the experiments may have changed the module's variables
            self.work.forget_modules()
        return cause

    def _count_pass(self, step: Step) -> None:
        self._passed[step] += 1
        if self._passed[step] == len(self.selection.tests[step]):
            self._decide(Result(step, PASSED))

    def _decide(self, result: Result) -> Result:
        self.decided[result.step] = result
        self.on_result(result)
        return result

    def _give_up(self) -> None:
        """Called from another thread when the code cannot be interrupted, so that only ending the process helps."""
        assert self._test
        stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        trace = own_places(stack, self.work.folder)
        problem = Problem(Kind.LIMIT, trace[-1] if trace else Place(), Event.STEP_TIME, trace=trace)
        problem = replace(problem, seconds=self.work.course.step_seconds, note="Nie dało się go przerwać.")
        self._decide(self._result(self._test, Failure(problem)))
        self.on_giving_up()
