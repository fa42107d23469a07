"""Which of a work's attempts counts, and when a person must look at that choice."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import PurePath

from kata.course import Course
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.grades.lateness import in_the_running
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import Works
from kata.teacher.ledger.marks import CHOSEN, Mark, Marks


def counted_attempts(course: Course, works: Works, marks: Marks) -> dict[str, Attempt]:
    return {name: _counted(course, attempts, marks.get((name, CHOSEN))) for name, attempts in works.items()}


def _counted(course: Course, attempts: Sequence[Attempt], choice: Mark | None) -> Attempt:
    if choice and choice.points:
        return attempts[int(choice.points) - 1]
    if course.best_attempt_counts:
        return max(in_the_running(attempts), key=lambda attempt: (_worth(course, attempt), attempt.order))
    return max(in_the_running(attempts), key=lambda attempt: attempt.order)


def why_it_may_be_better(course: Course, other: Attempt, counted: Attempt) -> str:
    """Empty if the tests give no reason to prefer the other attempt."""
    if counted.results is None:  # that is flagged already
        return ""
    if other.results is None:
        return "nie ma wyniku testów"
    if _worth(course, other) > _worth(course, counted):
        more, fewer = (polish_number(_worth(course, attempt)) for attempt in (other, counted))
        return f"ma więcej punktów ({more}, a nie {fewer})"
    if other.order > counted.order and any(remark.flags for remark in other.remarks(course)):
        return "ma uwagi, które mogą tłumaczyć jej wynik"
    return ""


def different_folders(first: Attempt, second: Attempt) -> list[str]:
    """Those that they came from, if both are known and differ."""
    folders = list(dict.fromkeys(str(PurePath(each.origin).parent) for each in (first, second) if each.origin))
    return folders if len(folders) == 2 else []


def different_repositories(first: Attempt, second: Attempt) -> list[str]:
    """As when a roster gave somebody else's address, and was then corrected."""
    names = sorted({each.stamp.repository for each in (first, second) if each.stamp} - {""})
    return names if len(names) == 2 else []


def _worth(course: Course, attempt: Attempt) -> Decimal:
    """What its tests add to the sum. One that was not graded loses to any other."""
    return Decimal(-1) if attempt.points is None else attempt.points + course.extras_weight * attempt.extra_points
