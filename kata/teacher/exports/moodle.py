"""The two files that go back to a Moodle assignment: its own grading worksheet filled in, and a zip of feedback."""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from kata.teacher.collecting.grouping import MOODLE_SUFFIX
from kata.teacher.exports.pages import page_path
from kata.teacher.files.folders import Files
from kata.teacher.files.spreadsheets import as_csv, polish_number, to_hundredths
from kata.teacher.grades.gradebook import Gradebook, Row
from kata.teacher.people.matching import team_number
from kata.teacher.people.rosters import Roster


def worksheet(book: Gradebook, roster: Roster) -> bytes:
    """Every other cell is carried over untouched, since an empty one would erase a comment."""
    assert roster.grade_column is not None
    lines = [roster.header]
    for row, cells in _lines(book, roster):
        grade = _scaled(book, roster, row)
        lines.append(list(cells))
        lines[-1][roster.grade_column] = "" if grade is None else f"{grade:f}"
    return as_csv(lines, ",").encode("utf-8-sig")


def warnings(book: Gradebook, roster: Roster, file_name: str) -> Iterator[str]:
    if roster.grade_column is None:
        yield f"W arkuszu {roster.source} nie ma maksymalnej oceny (zadanie ma skalę?), więc nie powstał {file_name}."
        return
    for row, cells in _lines(book, roster):
        old, new = cells[roster.grade_column].strip(), _scaled(book, roster, row)
        if old not in ("", "-") and new is not None and _number(old) != new and row.person:
            yield f"{file_name} zmieni ocenę: {row.person.label}: z {old} na {polish_number(new)}"


def _lines(book: Gradebook, roster: Roster) -> Iterator[tuple[Row, list[str]]]:
    return ((row, row.person.listed[roster].line) for row in book.rows if row.person and roster in row.person.listed)


def _scaled(book: Gradebook, roster: Roster, row: Row) -> Decimal | None:
    total = row.total
    return None if total is None else to_hundredths(total * roster.maximum / (book.course.maximum or 1))


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None


def feedback_zip(book: Gradebook, roster: Roster, pages: Files) -> bytes:
    """Moodle splits each name on `_`, and reads the participant's or the team's number from its second part."""
    files = {}
    for row in book.rows:
        if row.person and (listed := row.person.listed.get(roster)) and row.paper and not row.is_flagged:
            team = team_number(listed, row.paper.attempt.name)
            name = re.sub(r"[\W_]+", " ", listed.group if team else listed.name or listed.blind_name).strip()[:60]
            if team != "":  # the default group has no number, and its members' own would be taken for a group's
                page = pages[page_path(row.paper, None if team else row.person)]
                files[f"{name}_{team or listed.participant}{MOODLE_SUFFIX}_ocena.html"] = page
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in files.items():  # undated, so that the zip can stay the same
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
    return content.getvalue()
