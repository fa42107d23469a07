"""`grupa.html`: the teacher's page of the whole class, which can be narrowed to a group with no script."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from kata.answers.reading import read_answers
from kata.course import Course
from kata.teacher.exports.attempts import difference
from kata.teacher.exports.pages import addressees
from kata.teacher.exports.rendering import TEMPLATES
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.verdict import score
from kata.verdict.score import Result

_MOST_MISTAKES = 15
_LINE_NUMBER = re.compile(r"^Wiersz \d+: | (w wierszu|z wiersza) \d+|(?<=^Wiersz) \d+")


def class_page(book: Gradebook, notes: Sequence[str]) -> bytes:
    course, papers, groups = book.course, list(book.papers.values()), book.groups
    parts = [papers, *([paper for paper in papers if group in paper.groups] for group in groups)]
    page = TEMPLATES.get_template("class.html").render(
        course=course,
        subject="wyniki grupy",
        papers=papers,
        groups={group: number for number, group in enumerate(groups, 1)},
        figures=[_figures(course, part) for part in parts],
        flagged=[row for row in book.rows if row.is_flagged],
        notes=notes,
        folder=book.folder,
        addressees=addressees,
        difference=difference,
        model=read_answers(course, course.solutions),
    )
    return page.encode()


def _figures(course: Course, papers: Sequence[Paper]) -> dict[str, Any]:
    graded = [paper.attempt.results for paper in papers if paper.attempt.results is not None]
    points = [score.total(results)[0] for results in graded]
    possible = sum(step.points for step in course.steps if not step.extra)
    return {
        "graded": len(graded),
        "possible": possible,
        "median": statistics.median(points or [0]),
        "spread": _spread(points, possible),
        "steps": _step_counts(course, papers),
        "mistakes": _commonest_mistakes(graded),
    }


def _spread(points: Sequence[int], possible: int) -> list[tuple[str, int]]:
    tens = Counter(each // 10 * 10 for each in points)
    return [
        (f"{low}-{min(low + 9, possible)}".removesuffix(f"-{low}"), tens[low]) for low in range(0, possible + 1, 10)
    ]


def _step_counts(course: Course, papers: Sequence[Paper]) -> list[dict[str, Any]]:
    """An extra that was never begun has no results, and a task with no file was not written either."""
    graded = [(paper.attempt, paper.attempt.absent(course)) for paper in papers if paper.attempt.results is not None]
    states = Counter(
        (result.step, result.state)
        for attempt, absent in graded
        for result in attempt.results or []
        if result.step.task not in absent
    )
    counts = []
    for step in course.steps:
        passed, wrong = states[step, score.PASSED], states[step, score.FAILED]
        counts.append({"step": step, "passed": passed, "wrong": wrong, "unwritten": len(graded) - passed - wrong})
    return counts


def _commonest_mistakes(graded: Sequence[Sequence[Result]]) -> list[tuple[tuple[str, str], int]]:
    """One mistake in different lines of different files counts together."""
    causes = Counter(
        (result.step.name, _LINE_NUMBER.sub("", result.problem.cause))
        for results in graded
        for result in results
        if result.problem.cause and (result.problem.call or result.problem.exception)
    )
    return causes.most_common(_MOST_MISTAKES)
