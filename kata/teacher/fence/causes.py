"""Looks for a cause in a process of its own, once the verdict is sealed. It gets no hidden test or expected value."""

import io
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import pytest

from kata.calling.failure import Failure
from kata.calling.observing import Examined
from kata.calling.trials import Trials
from kata.calling.work import Work
from kata.checks.result import WrongResult, Wynik
from kata.course import Step
from kata.diagnosis import Evidence, diagnose
from kata.diagnosis.laboratory import Laboratory
from kata.plugin.relay import Relay
from kata.plugin.venue import Case, Venue
from kata.runner.worker import PYTEST_OPTIONS
from kata.verdict.problem import Diagnosis, Kind, Problem
from kata.verdict.score import Result


@dataclass(frozen=True)
class Inquiry:
    problem: Problem  # only its kind, its event and the student's own lines
    public_test: str  # the name of the test that failed, if running it again can help
    arguments: Sequence[Any]  # or else those of the call that failed, which the code has already had
    part: str  # of the result, at which that call failed
    decided: Sequence[Result]  # only the earlier steps' states
    step_seconds: float
    diagnosis_seconds: float


def explain(work: Work, step: Step, inquiry: Inquiry) -> Diagnosis:
    if inquiry.public_test:
        return _as_at_home(step, inquiry)
    work.course = replace(work.course, diagnosis_seconds=inquiry.diagnosis_seconds)
    with closing(Trials(work)) as trials:
        lab = Laboratory(work, step, trials, [], inquiry.decided)
        return diagnose(Evidence(_repeated(work, step, inquiry), lab))


def _as_at_home(step: Step, inquiry: Inquiry) -> Diagnosis:
    """What plain pytest says of the public tests, if the same test fails there."""
    venue = _After(inquiry.decided)
    relay = Relay(io.BytesIO(), [step], venue)
    limits = [f"--timeout={inquiry.step_seconds}", f"--diagnoza={inquiry.diagnosis_seconds}"]
    pytest.main([f"tests/jawne/test_{step.task}.py", "-k", step.id, *limits, *PYTEST_OPTIONS], plugins=[relay])
    return venue.found.get(inquiry.public_test, Diagnosis())


def _repeated(work: Work, step: Step, inquiry: Inquiry) -> Failure:
    if inquiry.problem.kind is Kind.LIMIT:
        return Failure(inquiry.problem)
    try:
        work.function(step)
    except Failure as failure:
        return failure
    seen = work.observe(step, inquiry.arguments, [])
    return seen.failure or WrongResult(inquiry.problem, Wynik(seen.value, seen, inquiry.part))


@dataclass
class _After(Venue):
    """As if the earlier steps had run here too."""

    decided: Sequence[Result]
    found: dict[str, Diagnosis] = field(default_factory=dict)  # by the test's name

    def diagnosis(self, work: Examined, case: Case) -> Diagnosis:
        return self.found.setdefault(case.test.name, super().diagnosis(work, replace(case, decided=self.decided)))
