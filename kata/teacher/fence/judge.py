"""The runner's child for a grader: the same tests and the same plugin, with the student's code behind the fence."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from kata.calling.observing import Examined
from kata.course import Course, load_course
from kata.diagnosis import cause_from_data
from kata.plugin.relay import RELAY
from kata.plugin.repeating import is_hidden
from kata.plugin.selection import step_of
from kata.plugin.venue import Case, Venue
from kata.runner import worker
from kata.teacher.confinement import Confinement
from kata.teacher.fence.causes import Inquiry
from kata.teacher.fence.cells import Cells, Forked, Site, Spawned
from kata.teacher.fence.outside import FencedWork
from kata.verdict.problem import Diagnosis, Event, Kind, Problem
from kata.verdict.score import Result


@dataclass
class BehindTheFence(Venue):
    cells: Cells

    def open(self, course: Course, folder: Path, config: pytest.Config) -> Examined:
        return FencedWork(course, folder, self.cells, config.stash[RELAY].send)

    def patience(self, course: Course) -> float:
        return 2 * course.step_seconds  # a process has to start, and the step has to fail once more

    def diagnosis(self, work: Examined, case: Case) -> Diagnosis:
        assert isinstance(work, FencedWork)
        course, inquiry = work.course, _inquiry(case, work.course)
        seconds = course.longest_diagnosis + course.step_seconds
        found = work.explain(step_of(case.test), inquiry, seconds) if inquiry else Diagnosis()
        return replace(found, cause=found.cause or cause_from_data(case.failure))


def _inquiry(case: Case, course: Course) -> Inquiry | None:
    problem, call = case.failure.problem, case.failure.call
    has_run = problem.kind in (Kind.RESULT, Kind.EXCEPTION)
    public_test = case.test.name if has_run and not is_hidden(case.test) else ""
    if not (public_test or (has_run and call) or problem.kind is Kind.MODULE or problem.event is Event.STEP_TIME):
        return None
    return Inquiry(
        Problem(problem.kind, event=problem.event, trace=problem.trace),
        public_test,
        list(call.arguments.values()) if call and has_run and not public_test else [],
        case.failure.part,
        [Result(result.step, result.state) for result in case.decided],
        course.step_seconds,
        course.diagnosis_seconds,
    )


def main(root: str, spare: str, confinement: str) -> None:
    worker.limit_memory()  # the keeper inherits it
    env = dict(os.environ, JOBLIB_MULTIPROCESSING="0")
    site = Site(Path(root), Path(spare), Confinement.from_json(confinement), env)
    cells = Forked(site) if sys.platform == "linux" else Spawned(site)
    worker.serve(load_course(Path.cwd()), BehindTheFence(cells))


if __name__ == "__main__":
    main(*sys.argv[1:])
