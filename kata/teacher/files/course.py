"""The files that running the tests needs. The hand-out, the Classroom 50 bundle and the sandbox start from these."""

import tomllib
from pathlib import Path

from kata.course import ENGINE, PACKAGED_COURSE, Course
from kata.course.reading import DEFAULT_TOPIC
from kata.teacher.files.folders import Files, read_files


def grader_files(course: Course, hidden: bool = True, table: bytes | None = None) -> Files:
    """`table` stands in for the course's table."""
    tests = ["tests/*.py", "tests/jawne/*.py", "tests/ukryte/*.py"] if hidden else ["tests/*.py", "tests/jawne/*.py"]
    files = read_files(course.root, "kurs.toml", "conftest.py", "pyproject.toml", *tests, *course.topic.files)
    if course.data:
        files[course.topic.table] = course.data.read_bytes() if table is None else table
    files |= _engine_files() | _topic_files(course)
    return {name: content for name, content in files.items() if not stays_home(name, course, hidden)}


def stays_home(name: str, course: Course, hidden: bool) -> bool:
    """Even if a wide pattern among the topic's files matches it."""
    path = Path(name.lower())  # a disk may ignore case
    private = ["rozwiazania", "tests/projekt"] if hidden else ["rozwiazania", "tests/projekt", "tests/ukryte"]
    is_per_task = path.parent.name in ("jawne", "ukryte", "views") and path.name != "__init__.py"
    is_retired = is_per_task and course.is_retired(Path(name).stem.removeprefix("test_"))
    return is_retired or any(map(path.is_relative_to, private))


def self_contained_settings(course: Course) -> Files:
    """`kurs.toml` with each step's parameters, for a copy whose stubs are missing or a student's own."""
    content = (course.root / "kurs.toml").read_bytes()
    tasks = tomllib.loads(content.decode("utf-8-sig"))["zadania"]
    if lacking := [step for step in course.steps if "parametry" not in tasks[step.task]["kroki"][step.name]]:
        import tomlkit  # the Classroom 50 grader has no such step, and no such library

        document: dict = tomlkit.parse(content.decode("utf-8-sig"))
        for step in lacking:
            document["zadania"][step.task]["kroki"][step.name]["parametry"] = step.parameters
        content = tomlkit.dumps(document).encode()
    return {"kurs.toml": content}


def fence_files() -> Files:
    """The teacher's modules that run on the two sides of the fence."""
    modules = ("__init__", "files/__init__", "files/folders", "confinement/*", "fence/*")
    return read_files(ENGINE.parent, *(f"kata/teacher/{module}.py" for module in modules))


def _engine_files() -> Files:
    left_out = ("kata/teacher/", f"kata/{PACKAGED_COURSE.name}/", f"kata/{DEFAULT_TOPIC.parent.name}/")
    files = read_files(ENGINE.parent, "kata/**/*.py", "kata/**/templates/*")
    return {name: content for name, content in files.items() if not name.startswith(left_out)}


def _topic_files(course: Course) -> Files:
    if not course.topic.package:
        return {}
    folder = course.topic.package.replace(".", "/")
    # The course's own copy comes last and wins, since a teacher may have added views to it.
    return read_files(ENGINE.parent, f"{folder}/**/*") | read_files(course.root, f"{folder}/**/*")
