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
from kata.teacher.people.names import as_in_moodle, split_moodles
from kata.teacher.people.rosters import Person, Roster


def worksheet(book: Gradebook, roster: Roster) -> bytes:
    assert roster.grade_column is not None
    lines = [roster.header]
    for row, entry in _entries(book, roster):
        grade = _scaled(book, roster, row)
        lines.append(list(entry.line))
        lines[-1][roster.grade_column] = "" if grade is None else f"{grade:f}"
    columns = roster.columns_to_return
    return as_csv(([line[column] for column in columns] for line in lines), ",").encode("utf-8-sig")


def warnings(book: Gradebook, roster: Roster, file_name: str) -> Iterator[str]:
    if any(row.paper and _may_be_in_a_team(row, entry) for row, entry in _entries(book, roster)):
        yield (
            f"Arkusz {roster.source} ma zespoły. Ich stron nie ma w archiwum z opiniami, bo niektóre wersje Moodle "
            "pokazałyby je innym osobom. Dołącz je ręcznie z katalogu prace."
        )
    if roster.grade_column is None:
        yield f"W arkuszu {roster.source} nie ma maksymalnej oceny (zadanie ma skalę?), więc nie powstał {file_name}."
        return
    for row, entry in _entries(book, roster):
        old, new = entry.line[roster.grade_column].strip(), _scaled(book, roster, row)
        if old not in ("", "-") and new is not None and _number(old) != new:
            yield f"{file_name} zmieni ocenę: {entry.label}: z {old} na {polish_number(new)}"


def _entries(book: Gradebook, roster: Roster) -> Iterator[tuple[Row, Person]]:
    """A person's row has no work here if that came from the assignment of another of their worksheets."""
    for row in book.rows:
        if row.person and (entry := row.person.listed.get(roster)):
            others = {each.participant for each in row.person.entries} - {entry.participant, ""}
            yield Row(row.person, None) if split_moodles(row.label)[1] in others else row, entry


def _may_be_in_a_team(row: Row, entry: Person) -> bool:
    """In a team's assignment, Moodle takes a page's number for a team's in some versions and a person's in others."""
    shown, number = split_moodles(row.label)
    return bool(entry.group) and (number != entry.participant or as_in_moodle(shown) == as_in_moodle(entry.group))


def _scaled(book: Gradebook, roster: Roster, row: Row) -> Decimal | None:
    total = row.total
    return None if total is None else to_hundredths(total * roster.maximum / (book.course.maximum or 1))


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None


def feedback_zip(book: Gradebook, roster: Roster, pages: Files) -> bytes:
    """Moodle splits each name on `_`, and reads the participant's number from its second part."""
    files = {}
    for row, entry in _entries(book, roster):
        if row.paper and not row.is_flagged and not _may_be_in_a_team(row, entry):
            name = re.sub(r"[\W_]+", " ", entry.name or entry.blind_name).strip()[:60]
            files[f"{name}_{entry.participant}{MOODLE_SUFFIX}_ocena.html"] = pages[page_path(row.paper, row.person)]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in files.items():  # undated, so that the zip can stay the same
            archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
    return content.getvalue()
