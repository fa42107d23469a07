"""The table that a command works on. Only the topic knows how to read it."""

from dataclasses import dataclass
from pathlib import Path

from kata.common.errors import BadInput
from kata.course.model import Course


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
