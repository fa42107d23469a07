"""Keeps each task's part of the report between runs. Whatever goes wrong here only makes the task run again."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kata.common.files import replace_file
from kata.course import Course, Fault, Task
from kata.practice.inputs import Fingerprint, fingerprint
from kata.verdict.problem import Kind
from kata.verdict.score import Result

FOLDER = ".kata_cache"
_KEPT_PER_TASK = 4  # so that an undone edit, or a return to another table, is still there
_MAY_NOT_REPEAT = (Kind.LIMIT, Kind.INTERRUPTED, Kind.TOOL)


@dataclass
class TaskReport:
    results: list[Result]
    views: list[Result] = field(default_factory=list)


class Entry:
    """One task's place in the cache, for its inputs as they are when this is made."""

    def __init__(self, course: Course, task: Task, folder: Path, table: Path | None) -> None:
        self._inputs = course, task, folder, table
        self._task, self._before = task, self._fingerprint()
        self._path = course.root / FOLDER / f"{task.name}.{self._before.key[:32]}.json" if self._before else None

    def load(self) -> TaskReport | None:
        if not self._path:
            return None
        try:
            checksum, _, content = self._path.read_bytes().partition(b"\n")
            if checksum != _checksum(content):
                return None
            results, views = ([self._result(row) for row in rows] for rows in json.loads(content))
        except (OSError, ValueError, KeyError, TypeError):
            return None
        with suppress(OSError):
            self._path.touch()
        return TaskReport(results, views)

    def save(self, report: TaskReport) -> None:
        parts = report.results, report.views
        is_repeatable = not any(result.kind in _MAY_NOT_REPEAT for part in parts for result in part)
        if not (self._path and is_repeatable and self._fingerprint() == self._before):
            return
        content = json.dumps([[each.with_its_view() for each in part] for part in parts]).encode()
        with suppress(OSError, Fault):
            replace_file(self._path, _checksum(content) + b"\n" + content)
            replace_file(self._path.with_name(".gitignore"), "*\n")
            _drop_the_oldest(list(self._path.parent.glob(f"{self._task.name}.*.json")))

    def _result(self, row: dict[str, Any]) -> Result:
        return Result.from_json({step.name: step for step in self._task.steps}[row["krok"]], row)

    def _fingerprint(self) -> Fingerprint | None:
        try:
            return fingerprint(*self._inputs)
        except OSError:
            return None


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _drop_the_oldest(paths: list[Path]) -> None:
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)[:-_KEPT_PER_TASK]:
        path.unlink()
