"""Tells the hand-out's own files in a submission. They may come from an earlier release, so not by their bytes."""

import difflib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from kata.course import Course
from kata.sources.notebooks import cells_of
from kata.teacher.collecting.entries import Entry
from kata.teacher.collecting.texts import lines_in
from kata.teacher.files.folders import read_files

_TESTS_AND_VIEWS = re.compile(r"(^|/)(tests/(jawne|ukryte|projekt)/|kata/(\w+/)*views/|kata/(_course|teacher)/)")
_SETTINGS = ("kurs.toml", "pyproject.toml", "conftest.py", "tests/__init__.py")


def without_our_code(entries: list[Entry]) -> list[Entry]:
    """A folder named `kata` is our engine only if it holds our command. Even there, a task's file is the student's."""
    engines = {entry.parts[:-1] for entry in entries if entry.parts[-2:] == ("kata", "cli.py")}

    def is_ours(entry: Entry) -> bool:
        in_engine = any(entry.parts[: len(engine)] == engine for engine in engines)
        is_task = re.search("zad|dodatek|odpowied", "/".join(entry.parts[-2:]), re.IGNORECASE)
        return bool(_TESTS_AND_VIEWS.search("/".join(entry.parts)) or (in_engine and not is_task))

    return [entry for entry in entries if not is_ours(entry)]


def is_the_courses(entry: Entry, course: Course) -> bool:
    """One of its settings, its lesson or a file of its topic."""
    path, topic = PurePosixPath(*entry.parts), course.topic
    patterns = [*_SETTINGS, *(f"lekcja/{name}" for name in _lessons(course)), *topic.files, topic.table]
    in_topic = bool(topic.package) and f"/{topic.package.replace('.', '/')}/" in f"/{path}"
    return in_topic or any(path.match(pattern) for pattern in patterns if pattern)


def is_our_text(lines: Sequence[str], course: Course) -> bool:
    """The guide or the lesson, perhaps of another release, or with something added."""
    return 2 * sum(line in our_lines(course) for line in lines) > len(lines)


def has_additions(lines: Sequence[str], course: Course) -> bool:
    """Of a part of our text. A line that resembles ours was edited by the teacher, unless a question stands in it."""
    ours = our_lines(course)
    changed = set(lines) - ours
    has_question = any(question.opening in line for question in course.questions for line in changed)
    if has_question or len(changed) > len(ours):
        return True
    return not all(difflib.get_close_matches(line, ours, cutoff=0.5) for line in changed)


@cache
def our_lines(course: Course) -> frozenset[str]:
    cells = [cell for lesson in _lessons(course).values() for cell in cells_of(lesson)]
    guides = read_files(course.root, "docs/przewodnik.md").values()
    texts = [*(cell.text for cell in cells if not cell.is_code), *(guide.decode(errors="replace") for guide in guides)]
    return frozenset(line for text in texts for line in lines_in(text))


@cache
def _lessons(course: Course) -> dict[str, bytes]:
    return read_files(course.root / "lekcja", "*.ipynb")
