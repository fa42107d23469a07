"""The files that running the tests needs. The hand-out, the Classroom 50 bundle and the sandbox start from these."""

import ast
import hashlib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from kata.course import ENGINE, PACKAGED_COURSE, Course
from kata.course.reading import IMPLIED_TOPIC
from kata.sources.definitions import parse

Files = dict[str, bytes]  # by relative path, with forward slashes

_DECIDES_NOTHING = re.compile(
    r"\.md$|/(views|diagnosis|scene|download|wording)[/.]|^kata/(classroom|practice|pages|answers|cli|terminal)[/.]"
)


def grader_files(course: Course, hidden: bool = True, data: Path | None = None) -> Files:
    """`data` stands in for the course's table."""
    tests = ["tests/*.py", "tests/jawne/*.py", "tests/ukryte/*.py"] if hidden else ["tests/*.py", "tests/jawne/*.py"]
    files = read_files(course.root, "kurs.toml", "conftest.py", "pyproject.toml", *tests, *course.topic.files)
    if course.data:
        files[course.topic.table] = (data or course.data).read_bytes()
    files |= _engine_files(course) | _topic_files(course)
    return {name: content for name, content in files.items() if not _is_of_retired_task(name, course)}


def verdict_digest(course: Course, seed: int, data: Path | None) -> str:
    """Of all that can alter a verdict, and so not of hints, points, questions, views, diagnoses or comments."""
    files = {name: _essence(name, content) for name, content in grader_files(course, data=data).items()}
    deciding = {name: content for name, content in files.items() if not _DECIDES_NOTHING.search(name)}
    steps = sorted((step.task, step.name, step.parameters, step.extra) for step in course.steps)
    return digest(
        deciding | {"kurs.toml": repr((steps, course.step_seconds, course.submission_seconds, seed)).encode()}
    )


def _essence(name: str, content: bytes) -> bytes:
    if name == "pyproject.toml":
        return repr(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("pytest")).encode()
    if name.startswith("tests/") and (tree := parse(content)):
        return ast.dump(tree).encode()
    return content.replace(b"\r\n", b"\n")


def digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def read_files(folder: Path, *patterns: str) -> Files:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    wanted = [path for path in paths if path.is_file() and not _is_clutter(path)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in wanted}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _engine_files(course: Course) -> Files:
    left_out = (f"kata/{PACKAGED_COURSE.name}/", f"kata/{IMPLIED_TOPIC.parent.name}/")
    files = read_files(ENGINE.parent, "kata/**/*.py", "kata/**/templates/*")
    return {name: content for name, content in files.items() if not name.startswith(left_out)}


def _topic_files(course: Course) -> Files:
    if not course.topic.package:
        return {}
    folder = course.topic.package.replace(".", "/")
    # The course's own copy comes last and wins, since a teacher may have added views to it.
    return read_files(ENGINE.parent, f"{folder}/**/*") | read_files(course.root, f"{folder}/**/*")


def _is_clutter(path: Path) -> bool:
    return "__pycache__" in path.parts or path.name == ".DS_Store"


def _is_of_retired_task(name: str, course: Course) -> bool:
    path = Path(name)
    is_per_task = path.parent.name in ("jawne", "ukryte", "views") and path.name != "__init__.py"
    return is_per_task and course.is_retired(path.stem.removeprefix("test_"))
