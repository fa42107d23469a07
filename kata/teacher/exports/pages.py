"""The page of feedback for each student."""

import re
from collections.abc import Iterator

from jinja2 import Template

from kata.teacher.exports.rendering import MARKDOWN, TEMPLATES
from kata.teacher.grades import lateness
from kata.teacher.grades.gradebook import Row
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.marks import position_of
from kata.teacher.people.rosters import Person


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
    assert row.paper
    attempt, is_marked = row.paper.attempt, row.paper.public_marks or row.person in row.paper.personal
    if not attempt.has_files and attempt.old_page and attempt.results and not is_marked:
        return row.paper.contents.folder.journal.file(attempt.old_page)
    return _rendered(TEMPLATES.get_template("feedback.html"), row)


def feedback_in_markdown(paper: Paper) -> bytes:
    """For a repository, which both partners of a pair can read."""
    common, *_ = addressees(paper).values()
    return _rendered(MARKDOWN.get_template("feedback.md"), common)


def _rendered(template: Template, row: Row) -> bytes:
    """The template is given no flag, no decision of the teacher's, and no other person's correction."""
    assert row.paper
    paper, attempt, contents = row.paper, row.paper.attempt, row.paper.contents
    corrections = paper.personal.get(row.person, []) if row.person else []
    shown = {step.task for step in paper.course.steps if position_of(step) in paper.marks}
    shown |= {result.step.task for result in attempt.results or []}
    shown |= {each.task for each in paper.course.questions if each.task and each.heading in paper.to_mark}
    page = template.render(
        course=paper.course,
        subject=row.person.name if paper.personal and row.person and row.person.name else paper.title,
        marks=paper.public_marks,
        corrections=corrections,
        sums=row.sums,
        total=row.total,
        grade=row.grade,
        is_common=row.is_common,
        sheet=contents.sheet,
        has_unread_answers=contents.has_unread_answers,
        notes=list(_on_what_was_graded(paper)),
        seed=attempt.seed,
        results={result.step: result.without_hidden_tests() for result in attempt.results or []},
        tasks=[task for task in paper.course.tasks if task.name in shown],
        absent=attempt.absent(paper.course),
    )
    return page.encode()


def _on_what_was_graded(paper: Paper) -> Iterator[str]:
    attempt = paper.attempt
    yield from lateness.for_the_student(attempt, paper.attempts)
    if attempt.has_files:  # format 1 did not tell a note from a flag
        yield from (remark.text for remark in attempt.collected if not remark.flags)
    if attempt.mends:
        yield f"Oceniono pliki poprawione przez osobę prowadzącą: {', '.join(attempt.mends)}."
