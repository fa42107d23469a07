"""Grades submissions' files with the teacher's tests, behind the fence, in a throwaway copy of the course."""

import compileall
import os
import shutil
import site
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from kata.course import Course, Fault
from kata.runner import Runner
from kata.runner.scoring import MEMORY_LIMIT, grade_folder
from kata.teacher.confinement import Confinement
from kata.teacher.confinement.places import at_home
from kata.teacher.files.course import fence_files, grader_files, self_contained_settings
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.judging.imports import with_optional_imports
from kata.verdict import score
from kata.verdict.problem import Problem
from kata.verdict.score import Result

_NEEDED_VARIABLES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH")  # Python or Matplotlib may not start without them


class Grader:
    """Each thread that uses it gets a judge of its own, which stays warm from one submission to the next."""

    def __init__(
        self,
        course: Course,
        confinement: Confinement,
        table: bytes | None = None,
        start: Callable[..., Runner] = Runner,
    ) -> None:
        self.course, self.confinement, self._start = course, confinement, start
        self._files = grader_files(course, table=table) | self_contained_settings(course) | fence_files()
        self._solutions = read_files(course.solutions, "**/*.py") if course.solutions else {}
        self._local, self._cleanup = threading.local(), ExitStack()

    def __enter__(self) -> Self:
        temporary = tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True)
        self._folder = Path(self._cleanup.enter_context(temporary)).resolve()
        self._visible = self._folder / "silnik"  # all of the course that a student's code can see
        write_files(self._visible, {name: text for name, text in self._files.items() if not name.startswith("tests/")})
        compileall.compile_dir(self._visible / "kata", quiet=2)  # nothing can be written there later
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, files: Mapping[str, bytes], seed: int) -> list[Result]:
        results = self._run_as_they_are(files, seed)
        if any(_may_be_an_import(result.problem) for result in results):
            return self._run_as_they_are(with_optional_imports(self.course, files), seed)
        return results

    def grade(self, files: Mapping[str, bytes], seed: int) -> list[Result]:
        """Raises Fault where a step could not be judged."""
        results = self.run(files, seed)
        for fault in score.our_faults(results):
            raise Fault(f"test kroku {fault.step.name} zgłasza wyjątek ({fault.problem.exception}).")
        return results

    def check_reference(self, seed: int) -> None:
        """Tests that fail the reference solutions would turn a fault of ours into everybody's zero."""
        for result in self.run(self._solutions, seed) if self._solutions else []:
            if not result.passed:
                raise Fault(f"Rozwiązanie wzorcowe nie zalicza kroku {result.step.name}:\n{result.message}")

    def judge_of(self, files: Mapping[str, bytes]) -> tuple[Runner, Path]:
        """This thread's runner, and the folder from which it takes these files."""
        if not hasattr(self._local, "judge"):
            self._local.judge = self._new_judge()
        runner, folder = self._local.judge
        shutil.rmtree(folder)
        folder.mkdir()
        write_files(folder, files)
        return runner, folder

    def _run_as_they_are(self, files: Mapping[str, bytes], seed: int) -> list[Result]:
        runner, folder = self.judge_of(files)
        return grade_folder(runner, self.course, folder, seed)

    def _new_judge(self) -> tuple[Runner, Path]:
        home = Path(tempfile.mkdtemp(dir=self._folder))
        root = Path(shutil.copytree(self._visible, home / "kurs"))
        write_files(root, {name: text for name, text in self._files.items() if name.startswith("tests/")})
        write_files(root / "rozwiazania", self._solutions)
        (root / "zadania").mkdir(exist_ok=True)
        program = ["kata.teacher.fence.judge", str(self._visible), str(home), self.confinement.to_json()]
        runner = self._start(replace(self.course, root=root), _environment(home), program)
        return self._cleanup.enter_context(runner), root / "zadania"


def _may_be_an_import(problem: Problem) -> bool:
    return problem.exception.startswith(("ImportError", "ModuleNotFoundError"))


def _environment(home: Path) -> dict[str, str]:
    env = {name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ}
    env |= at_home(home)
    path = [str(Path(bwrap).parent)] if (bwrap := shutil.which("bwrap")) else []
    env["PATH"] = os.pathsep.join([os.defpath, *path])
    return env | {"PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()} | MEMORY_LIMIT
