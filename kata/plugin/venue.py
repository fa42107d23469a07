"""Where a student's code runs, and a failure's cause is looked for."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from kata.calling.failure import Failure
from kata.calling.observing import Examined
from kata.calling.trials import Trials
from kata.calling.work import Work
from kata.course import Course
from kata.plugin.rerunning import REQUEST, Rerun
from kata.plugin.selection import step_of
from kata.verdict.problem import Diagnosis
from kata.verdict.score import Result


@dataclass(frozen=True)
class Case:
    """A failed test, whose fixtures are still set up."""

    test: pytest.Item
    failure: Failure
    tests: Sequence[pytest.Item]  # its step's, in its file
    decided: Collection[Result]  # of the earlier steps


class Venue:
    """The tests' own process. A grader has another, behind the fence."""

    def open(self, course: Course, folder: Path, config: pytest.Config) -> Examined:
        return Work(course, folder, capture=config.option.capture != "no", keeps_frames=config.option.usepdb)

    def patience(self, course: Course) -> float:
        """The seconds that a diagnosis may need here, besides its own."""
        return 0

    def diagnosis(self, work: Examined, case: Case) -> Diagnosis:
        from kata.diagnosis import Evidence, diagnose  # a green run never loads the rules
        from kata.diagnosis.laboratory import Laboratory

        assert isinstance(work, Work)
        request = case.test.stash[REQUEST]
        tests = [Rerun(test, request) for test in case.tests]
        with closing(Trials(work)) as trials:
            lab = Laboratory(work, step_of(case.test), trials, tests, case.decided)
            return diagnose(Evidence(case.failure, lab, Rerun(case.test, request)))
