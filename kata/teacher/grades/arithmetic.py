"""From automatic points and the teacher's marks to the sum and the grade."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from kata.course import Course, Question
from kata.teacher.files.spreadsheets import to_hundredths
from kata.teacher.ledger.marks import CORRECTION, position_of
from kata.verdict.score import Result, total

FAILING_GRADE = "2"


@dataclass(frozen=True)
class Sums:
    answers: Decimal
    corrections: Decimal
    total: Decimal
    unmarked: list[Question]  # those that carry points, and may have an answer that nobody has marked


def add_up(
    course: Course, results: Sequence[Result], marks: Mapping[str, Decimal], answered: Collection[Question]
) -> Sums:
    """`marks` holds points by position."""
    weight, earned = course.extras_weight, {result.step: result.points for result in results}
    answers = sum((marks.get(question.heading, Decimal(0)) for question in course.questions), Decimal(0))
    corrections = marks.get(CORRECTION, Decimal(0))
    for step in course.steps:
        if position_of(step) in marks:
            corrections += (marks[position_of(step)] - earned.get(step, 0)) * (weight if step.extra else 1)
    everything = total(results)[0] + answers + corrections + weight * total(results, extra=True)[0]
    unmarked = [question for question in answered if question.points and question.heading not in marks]
    return Sums(answers, corrections, to_hundredths(min(max(everything, Decimal(0)), course.maximum)), unmarked)


def grade_for(course: Course, points: Decimal) -> str:
    reached = [(least, grade) for grade, least in course.thresholds if 100 * points >= least * course.maximum]
    return max(reached)[1] if reached else FAILING_GRADE
