"""From automatic points and the teacher's marks to the sum and the grade."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from kata.course import Course, Question, Step, Task
from kata.teacher.files.spreadsheets import to_hundredths
from kata.teacher.ledger.marks import CORRECTION, position_of
from kata.verdict.score import Result, total

FAILING_GRADE = "2"


@dataclass(frozen=True)
class Sums:
    steps: Mapping[Step, Decimal]  # with the teacher's points in place of the tests'
    tasks: Decimal  # the sum of the main tasks' steps
    extras: Decimal  # and of the extras', before their weight
    answers: Decimal | None  # None while they wait and none is marked
    correction: Decimal
    corrections: Decimal  # with what the marks of steps have changed
    total: Decimal
    is_clipped: bool  # to 0 or to the maximum
    unmarked: list[Question]  # those that carry points, and may have an answer that nobody has marked

    def of_task(self, task: Task) -> Decimal:
        return sum((points for step, points in self.steps.items() if step.task == task.name), Decimal(0))


def add_up(
    course: Course, results: Sequence[Result], marks: Mapping[str, Decimal], answered: Collection[Question]
) -> Sums:
    """`marks` holds points by position."""
    earned = {result.step: Decimal(result.points) for result in results}
    steps = earned | {step: marks[position_of(step)] for step in course.steps if position_of(step) in marks}
    tasks = sum((points for step, points in steps.items() if not step.extra), Decimal(0))
    extras = sum((points for step, points in steps.items() if step.extra), Decimal(0))
    automatic = total(results)[0] + course.extras_weight * total(results, extra=True)[0]
    correction = marks.get(CORRECTION, Decimal(0))
    corrections = tasks + course.extras_weight * extras - automatic + correction
    marked = [marks[question.heading] for question in course.questions if question.heading in marks]
    unmarked = [question for question in answered if question.points and question.heading not in marks]
    answers = None if unmarked and not marked else sum(marked, Decimal(0))
    everything = automatic + corrections + (answers or 0)
    kept = min(max(everything, Decimal(0)), course.maximum)
    return Sums(
        steps, tasks, extras, answers, correction, corrections, to_hundredths(kept), kept != everything, unmarked
    )


def grade_for(course: Course, points: Decimal) -> str:
    reached = [(least, grade) for grade, least in course.thresholds if 100 * points >= least * course.maximum]
    return max(reached)[1] if reached else FAILING_GRADE
