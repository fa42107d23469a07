"""Tells whether a stored verdict still stands."""

import ast
import re
import tomllib

from kata.common.python import parse
from kata.course import ENGINE, Course
from kata.teacher.files.course import fence_files, grader_files
from kata.teacher.files.folders import digest, read_files

_DECIDES_NOTHING = re.compile(
    r"\.md$|/(views|diagnosis|drill|scene|download|wording)[/.]|^kata/(practice|pages|answers|cli|terminal)[/.]"
)


def verdict_digest(course: Course, table: bytes | None) -> str:
    """Of all that can alter the verdict on one code and seed: not hints, points, questions, views or diagnoses."""
    used = grader_files(course, table=table) | fence_files()
    used |= read_files(ENGINE, "teacher/judging/imports.py", "teacher/collecting/uses.py")
    files = {name: _essence(name, content) for name, content in used.items()}
    deciding = {name: content for name, content in files.items() if not _DECIDES_NOTHING.search(name)}
    steps = sorted((step.task, step.name, step.parameters, step.extra) for step in course.steps)
    return digest(deciding | {"kurs.toml": repr((steps, course.step_seconds, course.submission_seconds)).encode()})


def _essence(name: str, content: bytes) -> bytes:
    if name == "pyproject.toml":
        return repr(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("pytest")).encode()
    if name.startswith("tests/") and (tree := parse(content)):
        return ast.dump(tree).encode()
    return content.replace(b"\r\n", b"\n")
