"""Gives each step a result, whatever its code does: a child that hangs or dies is replaced, and chance gets a retry."""

import math
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from kata.calling.clock import Countdown
from kata.course import TEST_ENVIRONMENT, Course, Fault, Step
from kata.runner.child import Child
from kata.verdict.problem import Event, Kind, Problem
from kata.verdict.score import FAILED, Result

_NOT_A_RESULT = (KeyError, ValueError, TypeError)
START_SECONDS = 300  # for the libraries' first import, on a slow disk
_GRACE_SECONDS = 3  # the child's own limit comes first, since it knows the line that hung


@dataclass(frozen=True)
class Job:
    folder: Path
    steps: Sequence[Step]
    seed: int = 0
    data: Path | None = None
    tests: Sequence[str] = ("jawne", "ukryte")
    views: bool = False  # draw each step's part of the report, in place of testing it
    failed: Sequence[str] = ()  # the ids of the steps that a view must not call

    def after(self, result: Result) -> "Job":
        """What is left of the job once its first step has this result."""
        failed = self.failed if result.passed else [*self.failed, result.step.id]
        return replace(self, steps=self.steps[1:], failed=failed)


def tests_environment(env: Mapping[str, str]) -> dict[str, str]:
    """No setting or plugin of the user's pytest may change a result."""
    kept = {name: value for name, value in env.items() if not name.startswith("PYTEST_")}
    return kept | TEST_ENVIRONMENT | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONBREAKPOINT": "0"}


class Runner:
    """Starts its child at once, so that the libraries load while the caller does something else."""

    def __init__(
        self, course: Course, env: Mapping[str, str] = os.environ, program: Sequence[str] = ("kata.runner.worker",)
    ) -> None:
        self._course = course
        self._command = [sys.executable, "-m", *program]
        self._env = tests_environment(env)
        self._lock = threading.Lock()
        self._closed = False
        self._child = Child(self._command, course.root, self._env)
        self._is_idle = True  # the child has ended its last job in good order

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any thread may call this. A `run` in progress then raises Fault."""
        with self._lock:
            self._closed = True
            self._child.kill()

    def run(self, job: Job, seconds: float = math.inf) -> Iterator[Result]:
        """One result for each step, in order, as it ends. `seconds` bounds the whole job, retries aside."""
        allowance = Countdown(seconds)
        while job.steps and allowance.left > 0:
            for result in self._until_retry(job, allowance):
                job = job.after(result)
                yield result
        for step in job.steps:
            yield Result(step, FAILED, Problem(Kind.INTERRUPTED, event=Event.JOB_TIME, seconds=seconds))

    def _until_retry(self, job: Job, allowance: Countdown) -> Iterator[Result]:
        for result in self._attempt(job, allowance):
            if result.problem.may_be_chance:
                with allowance.stopped():
                    result = self._second_opinion(replace(job, steps=[result.step]))
                yield result
                return
            job = job.after(result)
            yield result

    def _second_opinion(self, job: Job) -> Result:
        """The step alone, in a fresh child. A test that still raises is ours to mend, unless the reference passes."""
        result = self._alone(job)
        solutions = self._course.solutions
        if result.kind is Kind.TOOL and solutions and self._alone(replace(job, folder=solutions)).passed:
            return replace(result, problem=result.problem.blamed_on_the_result())
        return result

    def _alone(self, job: Job) -> Result:
        self._is_idle = False
        (result,) = self._attempt(job, Countdown(math.inf))
        self._is_idle = self._is_idle and not result.problem.may_be_chance
        return result

    def _attempt(self, job: Job, allowance: Countdown) -> Iterator[Result]:
        """The results of one child. If it hangs or dies, the last of them says so."""
        self._begin(job)
        limit = self._course.view_seconds if job.views else self._course.step_seconds
        for step in job.steps:
            try:
                event = self._steps_event(limit, allowance)
                result = Result.from_json(step, event)
            except TimeoutError:
                yield _lost(step, _out_of_time(job, limit, allowance))
                return
            except _NOT_A_RESULT:
                yield _lost(step, Problem(Kind.INTERRUPTED, event=Event.CRASH))
                return
            diagnosed = self._diagnosed(step, event["provisional"], allowance) if "provisional" in event else result
            yield diagnosed or result
            if not diagnosed:
                return
        with suppress(TimeoutError):
            self._is_idle = "status" in self._receive(_GRACE_SECONDS)

    def _steps_event(self, limit: float, allowance: Countdown) -> dict[str, Any]:
        event = self._receive(min(limit + _GRACE_SECONDS, allowance.left))
        if "preparing" not in event:
            return event
        with allowance.stopped():
            self._wait_until_ready()
        return self._receive(min(limit + _GRACE_SECONDS, allowance.left))

    def _diagnosed(self, step: Step, patience: float, allowance: Countdown) -> Result | None:
        """None if the diagnosis has hung or killed the child. The verdict that came before it then stands."""
        with allowance.stopped(), suppress(TimeoutError, *_NOT_A_RESULT):
            seconds = patience + self._course.longest_diagnosis + 2 * _GRACE_SECONDS
            return Result.from_json(step, self._receive(seconds))
        return None

    def _begin(self, job: Job) -> None:
        if not self._is_idle:
            self._replace_child()
        self._is_idle = False
        limits = {"step_seconds": self._course.step_seconds, "diagnosis_seconds": self._course.diagnosis_seconds}
        self._child.send(vars(job) | limits | {"steps": [step.id for step in job.steps]})
        self._wait_until_ready()

    def _wait_until_ready(self) -> None:
        output = ""
        with suppress(TimeoutError):
            while "text" in (event := self._receive(START_SECONDS)):
                output += event["text"]
            if "ready" in event:
                return
            output += event.get("output", "")
        raise Fault(f"Nie udało się uruchomić testów.\n{output[-2000:]}".strip())

    def _receive(self, seconds: float) -> dict[str, Any]:
        event = self._child.receive(seconds)
        self._check_open()
        return event

    def _replace_child(self) -> None:
        with self._lock:
            self._check_open()
            self._child.kill()
            self._child = Child(self._command, self._course.root, self._env)

    def _check_open(self) -> None:
        if self._closed:
            raise Fault("Przerwano.")


def _lost(step: Step, problem: Problem) -> Result:
    """The child did not say in which test, so the command repeats the whole step."""
    return Result(step, FAILED, replace(problem, command=f'pytest -k "{step.task} and {step.name}"'))


def _out_of_time(job: Job, limit: float, allowance: Countdown) -> Problem:
    if allowance.left <= 0:
        return Problem(Kind.LIMIT, event=Event.JOB_TIME, seconds=allowance.seconds)
    # A view's limit is long and carries no points, so it gets no retry.
    return Problem(Kind.LIMIT, event=Event.STEP_TIME, seconds=limit, busy=job.views)
