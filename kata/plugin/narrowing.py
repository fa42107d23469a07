"""Spares a run for one task the collecting of all the other tasks' tests."""

import re
from pathlib import Path

from kata.course import Course


class Narrowing:
    def __init__(self, course: Course, keyword: str) -> None:
        words = keyword.lower().split()
        is_conjunction = all(re.fullmatch(r"\w+", word) and word not in ("or", "not") for word in words)
        named = [task.name for task in course.tasks if task.name in words and is_conjunction]
        others = [task.name for task in course.tasks if not all(name in task.name for name in named)]
        self._ignored = {course.root / folder / f"test_{task}.py" for folder in course.test_folders for task in others}

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path in self._ignored or None
