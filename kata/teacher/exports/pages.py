"""The page of feedback for each student, and the teacher's page of the whole class."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from kata import pages
from kata.answers.reading import read_answers
from kata.course import Course
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.grades.gradebook import Gradebook, Paper
from kata.teacher.ledger import migration
from kata.teacher.ledger.marks import CHECKED, CORRECTION, position_of
from kata.verdict import score
from kata.verdict.score import Result

_MOST_MISTAKES = 15
_LINE_NUMBER = re.compile(r"^Wiersz \d+: | (w wierszu|z wiersza) \d+|(?<=^Wiersz) \d+")
_TEMPLATES = pages.TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("kata.pages")]))
_HELPERS = {"number": polish_number, "position_of": position_of, "CHECKED": CHECKED, "CORRECTION": CORRECTION}


def feedback(book: Gradebook, paper: Paper, seed: int) -> bytes:
    record = paper.attempt
    paths = book.folder.page_path(record), book.folder.files_path(record)
    if not record.has_files and record.results is not None and (old := migration.old_page_path(*paths)).exists():
        if not paper.marks:
            return old.read_bytes()
        migration.put_old_page_aside(*paths)
    page = _TEMPLATES.get_template("feedback.html", globals=_HELPERS).render(
        course=book.course,
        subject=paper.title,
        paper=paper,
        notes=[*(remark.text for remark in paper.own_remarks), f"Ziarno testów ukrytych: {seed}."],
        results=[result.without_hidden_tests() for result in record.results or []],
        views={},
        answers=paper.sheet.answers,
    )
    return page.encode()


def class_page(book: Gradebook, notes: Sequence[str], seed: int) -> bytes:
    course, papers = book.course, list(book.papers.values())
    graded = [paper.attempt.results for paper in papers if paper.attempt.results is not None]
    points = [score.total(results)[0] for results in graded]
    possible = sum(step.points for step in course.steps if not step.extra)
    page = _TEMPLATES.get_template("class.html", globals=_HELPERS).render(
        course=course,
        subject="wyniki grupy",
        papers=papers,
        flagged=[row for row in book.rows if row.is_flagged],
        notes=notes,
        seed=seed,
        graded=len(graded),
        possible=possible,
        median=statistics.median(points or [0]),
        spread=_spread(points, possible),
        steps=_step_counts(course, papers),
        mistakes=_commonest_mistakes(graded),
        model=read_answers(course, course.solutions),
    )
    return page.encode()


def _spread(points: Sequence[int], possible: int) -> list[tuple[str, int]]:
    tens = Counter(each // 10 * 10 for each in points)
    return [
        (f"{low}-{min(low + 9, possible)}".removesuffix(f"-{low}"), tens[low]) for low in range(0, possible + 1, 10)
    ]


def _step_counts(course: Course, papers: Sequence[Paper]) -> list[dict[str, Any]]:
    """An extra that was never begun has no results, and a task with no file was not written either."""
    records = [paper.attempt for paper in papers if paper.attempt.results is not None]
    states = Counter(
        (result.step, result.state)
        for record in records
        for result in record.results or []
        if result.step.task not in record.absent
    )
    counts = []
    for step in course.steps:
        passed, wrong = states[step, score.PASSED], states[step, score.FAILED]
        counts.append({"step": step, "passed": passed, "wrong": wrong, "unwritten": len(records) - passed - wrong})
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
