"""The students' versions of the teacher's files: the guide, the answers' sheet, the settings and `pyproject.toml`."""

import re
import sysconfig
import tomllib
from collections.abc import Collection

import tomlkit
from packaging.requirements import Requirement

from kata.common.text import count
from kata.course import Course
from kata.prerequisites import COMMANDS_LIBRARIES, TEACHERS_LIBRARIES

_MAINTAINERS_TABLES = [
    ("dependency-groups",),
    ("tool", "ruff"),
    ("tool", "mypy"),
    ("tool", "importlinter"),
    ("tool", "hatch", "build", "targets", "wheel", "force-include"),
]
_FOR_GRADING = ["cloudpickle>=3,<4", "ipython>=8.10,<10"]  # students do not get these
_FIGURE = re.compile(r"<!--(\w+)-->.*?<!---->", re.DOTALL)


def guide(course: Course, text: str) -> str:
    """Fills in each figure that stands between `<!--name-->` and `<!---->`."""
    figures = _figures(course)
    return _FIGURE.sub(lambda old: f"<!--{old[1]}-->{figures[old[1]]}<!---->" if old[1] in figures else old[0], text)


def _figures(course: Course) -> dict[str, str]:
    main = [step for step in course.steps if not step.extra]
    extras = [task for task in course.tasks if task.extra]
    extra_points = _points(sum(step.points for task in extras for step in task.steps))
    about_extras = ""
    if extras:
        about_extras = f"Nieobowiązkowe dodatki (`pytest -k {extras[0].name}`) dają osobno {extra_points}."
    return {
        "funkcje": count(len(main), "krótką funkcję", "krótkie funkcje", "krótkich funkcji"),
        "punkty": _points(sum(step.points for step in main)),
        "dodatki": about_extras,
        "limit": f"{course.step_seconds:g} {'sekundy' if course.step_seconds == 1 else 'sekund'}",
    }


def _points(number: int) -> str:
    return count(number, "punkt", "punkty", "punktów")


def answer_sheet(course: Course, text: str) -> str:
    for question in course.retired_questions:
        text = re.sub(rf"^## {re.escape(question.heading)}\s*$.*?(?=^## |\Z)", "", text, flags=re.DOTALL | re.MULTILINE)
    return text


def settings(template: bytes) -> bytes:
    """Code that a newer Python accepts could be a syntax error in the teacher's, which gives the grade."""
    return template.replace(b"PYTHON_VERSION", sysconfig.get_python_version().encode())


def students_project(courses: str, engines: str) -> str:
    """The hand-out holds the engine in place of a dependency on it, so what its file lacks comes from the engine's."""
    document: dict = tomlkit.parse(courses)
    engine = tomllib.loads(engines)
    engine["project"].pop("description", None)
    for name, table in engine.items():
        for key, value in table.items():
            document.setdefault(name, {}).setdefault(key, value)
    listed = dict.fromkeys([*engine["project"]["dependencies"], *document["project"]["dependencies"]])
    unneeded = _among(listed, {engine["project"]["name"], *TEACHERS_LIBRARIES})
    document["project"]["dependencies"] = [each for each in listed if each not in unneeded]
    document["project"]["dependencies"].multiline(True)
    for *parents, name in _MAINTAINERS_TABLES:
        table = document
        for parent in parents:
            table = table.get(parent, {})
        table.pop(name, None)
    return tomlkit.dumps(document).rstrip() + "\n"


def test_requirements(text: str) -> str:
    dependencies = tomllib.loads(text).get("project", {}).get("dependencies", [])
    unneeded = _among(dependencies, COMMANDS_LIBRARIES)
    needed = [requirement for requirement in dependencies if requirement not in unneeded]
    return "".join(f"{requirement}\n" for requirement in [*needed, *_FOR_GRADING])


def _among(requirements: Collection[str], names: Collection[str]) -> list[str]:
    return [requirement for requirement in requirements if Requirement(requirement).name.lower() in names]
