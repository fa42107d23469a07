"""A child that imports the course's topic and stubs, collects its tests, and writes what it has met to a file."""

import inspect
import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pytest

from kata.calling.libraries import load_libraries
from kata.course import ENGINE, Course, load_course
from kata.verdict.problem import Event

_BY_STEP = ("TRAININGS", "PLOTS", "PROBES")


@dataclass(eq=False)
class Inventory:
    tests: list[dict[str, Any]] = field(default_factory=list)  # each with its file, name, step and unknown arguments
    left_out: list[dict[str, Any]] = field(default_factory=list)  # those that pytest's settings deselect
    broken: dict[str, str] = field(default_factory=dict)  # the exception, by file
    is_whole: bool = False  # or else the topic is broken, and the tests that need it were not collected
    views: dict[str, list[str]] = field(default_factory=dict)  # the public functions, by file
    steps_named: dict[str, list[str]] = field(default_factory=dict)  # by file, as are the next two
    tasks_named: dict[str, list[str]] = field(default_factory=dict)
    questions_named: dict[str, list[str]] = field(default_factory=dict)

    def pytest_itemcollected(self, item: Any) -> None:
        self.tests.append(_described(item))

    def pytest_deselected(self, items: list[Any]) -> None:
        self.left_out += map(_described, items)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = report.longreprtext.splitlines()
            said = [line[1:].strip() for line in lines if line.startswith("E ")] or lines
            self.broken[report.nodeid] = said[-1]

    def read_stubs(self, course: Course) -> None:
        from kata.calling.failure import Failure
        from kata.calling.work import Work

        with closing(Work(course, course.root / "zadania")) as work:
            for step in course.steps:
                try:
                    work.function(step)
                except Failure as failure:  # the parent names the other faults of a stub from its source
                    if failure.problem.event is Event.IMPORT_FAILED:
                        self.broken[f"zadania/{step.task}.py"] = failure.problem.exception

    def read_topic(self, course: Course) -> None:
        with self._noting_a_failure(course, course.topic.package):
            load_libraries(course)
        if self.broken:
            return
        for task in course.tasks:
            file, module = self._imported(course, f"views.{task.name}")
            if module:
                functions = inspect.getmembers(module, inspect.isfunction)
                own = [name for name, each in functions if each.__module__ == module.__name__]
                self.views[file] = [name for name in own if not name.startswith("_")]
        file, views = self._imported(course, "views")
        evidence = getattr(views, "EVIDENCE", {})
        self.steps_named[file] = [name for names in evidence.values() for name in names]
        self.questions_named[file], self.tasks_named[file] = list(evidence), list(getattr(views, "LONGEST_FIRST", ()))
        file, diagnosis = self._imported(course, "diagnosis")
        self.steps_named[file] = [name for table in _BY_STEP for name in getattr(diagnosis, table, ())]
        file, drill = self._imported(course, "drill")
        self.tasks_named[file] = [kind.task for kind in getattr(drill, "KINDS", ())]
        for part in ("scene", "table"):
            self._imported(course, part)

    def _imported(self, course: Course, part: str) -> tuple[str, Any]:
        name, module = f"{course.topic.package}.{part}", None
        with self._noting_a_failure(course, name):
            module = course.topic_module(part)
        return _file_of(course, name), module

    @contextmanager
    def _noting_a_failure(self, course: Course, module: str) -> Iterator[None]:
        """Under the last of the topic's files that the exception went through."""
        try:
            yield
        except Exception as error:
            places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            places += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
            file, where = _file_of(course, module), ""
            for path, line in places:
                if Path(path).is_relative_to(course.root.joinpath(*course.topic.package.split("."))):
                    file, where = Path(path).relative_to(course.root).as_posix(), f" (wiersz {line})"
            self.broken[file] = traceback.format_exception_only(error)[-1].strip() + where


def _file_of(course: Course, module: str) -> str:
    place = module.replace(".", "/")
    is_a_package = any((home / place).is_dir() for home in (course.root, ENGINE.parent))
    return place + ("/__init__.py" if is_a_package else ".py")


def _described(test: Any) -> dict[str, Any]:
    from kata.plugin.selection import step_of  # the parent imports this module, and needs none of the libraries

    known, step = {"request", *test._fixtureinfo.name2fixturedefs}, step_of(test)
    unknown = [name for name in test.fixturenames if name not in known]
    file = test.nodeid.partition("::")[0]
    return {"file": file, "name": test.originalname, "step": step and step.id, "unknown": unknown}


def main(out: Path) -> None:
    course, inventory = load_course(Path.cwd()), Inventory()
    inventory.read_topic(course)
    if not inventory.broken:
        options = ["--collect-only", "-qq", "--assert=plain", "-ptimeout", "-pno:cacheprovider"]
        status = pytest.main([*course.test_folders, *options], plugins=[inventory])
        if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
            return
        inventory.is_whole = True
    inventory.read_stubs(course)
    out.write_text(json.dumps(asdict(inventory)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
