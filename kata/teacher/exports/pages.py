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
from kata.teacher.exports.attempts import difference
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.grades.gradebook import Gradebook, Row
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.marks import CORRECTION, position_of
from kata.teacher.people.rosters import Person
from kata.verdict import score
from kata.verdict.score import Result

_MOST_MISTAKES = 15
_LINE_NUMBER = re.compile(r"^Wiersz \d+: | (w wierszu|z wiersza) \d+|(?<=^Wiersz) \d+")
_TEMPLATES = pages.TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("kata.pages")]))
_HELPERS = {"number": polish_number, "position_of": position_of, "CORRECTION": CORRECTION, "difference": difference}


def page_path(paper: Paper, person: Person | None = None) -> str:
    """Partners whose grades may differ get a page each, beside the common one."""
    if not (person and paper.personal and len(paper.people) > 1):
        return f"prace/{paper.attempt.file_name}.html"
    identifiers = sorted(person.identifiers)
    who = re.sub(r"\W+", "_", person.name or " ".join(identifiers))[:25]
    return f"prace/{paper.attempt.file_name}+{who}-{fingerprint(person.name, identifiers)[:6]}.html"


def addressees(paper: Paper) -> dict[str, Row]:
    """By the path of a page, the common one first."""
    rows = {page_path(paper): Row(paper.people[0] if len(paper.people) == 1 else None, paper)}
    for person in paper.people:
        rows.setdefault(page_path(paper, person), Row(person, paper))
    return rows


def feedback(row: Row) -> bytes:
    """The template is given no decision of the teacher's, and no other person's correction."""
    assert row.paper
    paper, attempt = row.paper, row.paper.attempt
    corrections = paper.personal.get(row.person, []) if row.person else []
    if not attempt.has_files and attempt.old_page and attempt.results and not (paper.public_marks or corrections):
        return paper.folder.journal.file(attempt.old_page)
    page = _TEMPLATES.get_template("feedback.html", globals=_HELPERS).render(
        course=paper.course,
        subject=row.person.name if paper.personal and row.person and row.person.name else paper.title,
        marks=paper.public_marks,
        corrections=corrections,
        sums=row.sums,
        total=row.total,
        grade=row.grade,
        is_common=bool(paper.personal) and not row.person,
        sheet=paper.sheet,
        has_unread_answers=paper.has_unread_answers,
        notes=[*(remark.text for remark in paper.own_remarks), f"Ziarno testów ukrytych: {attempt.seed}."],
        results=[result.without_hidden_tests() for result in attempt.results or []],
        views={},
        answers=paper.sheet.answers,
    )
    return page.encode()


def class_page(book: Gradebook, notes: Sequence[str]) -> bytes:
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
        seed=book.folder.seed,
        addressees=addressees,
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
