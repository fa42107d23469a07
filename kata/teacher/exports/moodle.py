"""The two files that go back to a Moodle assignment: its own grading worksheet filled in, and a zip of feedback."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation

from kata.teacher.collecting.grouping import MOODLE_SUFFIX
from kata.teacher.files.spreadsheets import as_csv, polish_number, to_hundredths
from kata.teacher.grades.gradebook import Gradebook, Paper, Row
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


def warnings(book: Gradebook, roster: Roster) -> Iterator[str]:
    if roster.grade_column is None:
        yield f"W arkuszu {roster.source} nie ma maksymalnej oceny (zadanie ma skalę?), więc nie powstał moodle.csv."
        return
    for row, cells in _lines(book, roster):
        old, new = cells[roster.grade_column].strip(), _scaled(book, roster, row)
        if old not in ("", "-") and new is not None and _number(old) != new and row.person:
            yield f"moodle.csv zmieni ocenę: {row.person.label}: z {old} na {polish_number(new)}"


def _lines(book: Gradebook, roster: Roster) -> Iterator[tuple[Row, list[str]]]:
    return ((row, row.person.lines[roster]) for row in book.rows if row.person and roster in row.person.lines)


def _scaled(book: Gradebook, roster: Roster, row: Row) -> Decimal | None:
    total = row.paper.total if row.paper else None
    return None if total is None else to_hundredths(total * roster.maximum / (book.course.maximum or 1))


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None


def feedback_zip(book: Gradebook, pages: Mapping[Paper, bytes]) -> bytes:
    """Moodle splits each name on `_`, and reads the participant's or the team's number from its second part."""
    files = {}
    for row in book.rows:
        if row.person and row.person.participant and row.paper:
            team = team_number(row.person, row.paper.attempt.name)
            name = re.sub(r"[\W_]+", " ", row.person.group if team else row.person.name or row.person.blind_name)
            if team != "":  # the default group has no number, and its members' own would be taken for a group's
                files[f"{name.strip()[:60]}_{team or row.person.participant}{MOODLE_SUFFIX}_ocena.html"] = row.paper
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, paper in files.items():  # undated, so that the zip can stay the same
            archive.writestr(zipfile.ZipInfo(name), pages[paper], zipfile.ZIP_DEFLATED)
    return content.getvalue()
