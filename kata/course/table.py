"""The table that a command works on. Only the topic knows how to read it."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from kata.common.errors import BadInput
from kata.course.model import Course

_ROWS_PER_LIMIT = 10_000


@dataclass(frozen=True)
class Table:
    path: Path | None = None  # None in a course that has no table
    rows: int = 0  # 0 if the topic has no reader


def checked_table(course: Course, chosen: Path | None = None) -> Table:
    """A bad table stops the command here, before it could look like a student's failure."""
    if not course.data:
        if chosen:
            raise BadInput("To ćwiczenie nie ma tabeli, więc opcja --dane nie ma czego zastąpić.")
        return Table()
    path = chosen or course.data
    if reader := course.topic_module("table"):
        return Table(path.resolve(), len(reader.read_table(path)))
    if not path.is_file():
        raise BadInput(f"Nie ma pliku z danymi {path}.")
    return Table(path.resolve())


def with_time_for(table: Table, course: Course) -> Course:
    """A view's limit grows with the table."""
    return replace(course, view_seconds=course.view_seconds * max(1, math.ceil(table.rows / _ROWS_PER_LIMIT)))
