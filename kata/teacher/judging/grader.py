"""Grades one submission's files with the teacher's tests, and tells our faults from the student's."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from kata.course import Course, Fault
from kata.runner import Runner
from kata.teacher.files.course import grader_files
from kata.teacher.files.folders import read_files
from kata.teacher.judging import sandbox
from kata.teacher.judging.bubblewrap import Walls
from kata.verdict import score
from kata.verdict.problem import Kind
from kata.verdict.score import Result


class Grader:
    def __init__(
        self,
        course: Course,
        seed: int,
        data: Path | None = None,
        start: Callable[..., Runner] = Runner,
        walls: Walls | None = None,
    ) -> None:
        self.course, self.seed, self.files = course, seed, sandbox.with_bytecode(grader_files(course, data=data))
        self._start, self._walls = start, walls
        self._reference: list[Result] | None = None
        self._reference_lock = threading.Lock()

    def run(self, files: Mapping[str, bytes]) -> list[Result]:
        return sandbox.grade_files(self.course, self.files, files, self.seed, self._start, self._walls)

    def grade(self, files: Mapping[str, bytes]) -> list[Result]:
        """Raises Fault where a step could not be judged."""
        results = [self._blamed(result) for result in self.run(files)]
        for fault in score.our_faults(results):
            raise Fault(f"test kroku {fault.step.name} zgłasza wyjątek ({fault.problem.exception}).")
        return results

    def check_reference(self) -> None:
        """Tests that fail the reference solutions would turn a fault of ours into everybody's zero."""
        for result in self._reference_results():
            if not result.passed:
                raise Fault(f"Rozwiązanie wzorcowe nie zalicza kroku {result.step.name}:\n{result.message}")

    def _blamed(self, result: Result) -> Result:
        """The runner could not try the reference solutions, since the sandbox holds none."""
        if result.kind is Kind.TOOL and any(it.step == result.step and it.passed for it in self._reference_results()):
            return replace(result, problem=result.problem.blamed_on_the_result())
        return result

    def _reference_results(self) -> list[Result]:
        with self._reference_lock:
            if self._reference is None:
                solutions = self.course.solutions
                self._reference = self.run(read_files(solutions, "**/*.py")) if solutions else []
            return self._reference
