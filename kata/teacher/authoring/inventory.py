"""A child that collects the course's tests and imports its topic, and writes what it has met: `python -m ... FILE`."""

import inspect
import json
import sys
import traceback
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pytest

from kata.course import ENGINE, Course, load_course

_BY_STEP = ("TRAININGS", "PLOTS", "PROBES")


@dataclass(eq=False)
class Inventory:
    tests: list[dict[str, Any]] = field(default_factory=list)  # each with its file, name, step and unknown arguments
    broken: dict[str, str] = field(default_factory=dict)  # the exception, by file
    views: dict[str, list[str]] = field(default_factory=dict)  # the public functions, by file
    steps_named: dict[str, list[str]] = field(default_factory=dict)  # by file, as are the next three
    diagnosed: dict[str, list[str]] = field(default_factory=dict)
    tasks_named: dict[str, list[str]] = field(default_factory=dict)
    questions_named: dict[str, list[str]] = field(default_factory=dict)

    def pytest_itemcollected(self, item: Any) -> None:
        from kata.plugin.selection import step_of  # not before conftest.py has set the libraries' environment

        known = {"request", *item._fixtureinfo.name2fixturedefs}
        unknown = [name for name in item.fixturenames if name not in known]
        file, step = item.nodeid.partition("::")[0], step_of(item)
        self.tests.append({"file": file, "name": item.originalname, "step": step and step.id, "unknown": unknown})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = report.longreprtext.splitlines()
            said = [line[1:].strip() for line in lines if line.startswith("E ")] or lines
            self.broken[report.nodeid] = said[-1]

    def read_topic(self, course: Course) -> None:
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
        self.diagnosed[file] = [name for table in _BY_STEP for name in getattr(diagnosis, table, ())]
        file, drill = self._imported(course, "drill")
        self.tasks_named[file] = [kind.task for kind in getattr(drill, "KINDS", ())]
        self._imported(course, "scene")

    def _imported(self, course: Course, part: str) -> tuple[str, Any]:
        place = f"{course.topic.package}.{part}".replace(".", "/")
        is_a_package = any((home / place).is_dir() for home in (course.root, ENGINE.parent))
        file = place + ("/__init__.py" if is_a_package else ".py")
        try:
            return file, course.topic_module(part)
        except Exception as error:
            self.broken[file] = traceback.format_exception_only(error)[-1].strip()
            return file, None


def main(out: Path) -> None:
    course, inventory = load_course(Path.cwd()), Inventory()
    options = ["--collect-only", "-qq", "--assert=plain", "-ptimeout", "-pno:cacheprovider"]
    if pytest.main([*course.test_folders, *options], plugins=[inventory]) != pytest.ExitCode.USAGE_ERROR:
        inventory.read_topic(course)
        out.write_text(json.dumps(asdict(inventory)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
