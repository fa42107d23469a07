"""Writes the tables and the pages from the results folder. No student's code runs."""

from collections.abc import Iterator
from pathlib import Path

from kata.common.files import replace_file
from kata.common.text import count
from kata.course import Fault
from kata.teacher.exports import moodle, pages, tables
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.people.rosters import System

FOR_OTHER_SYSTEMS = ("moodle.csv", "moodle-opinie.zip", "usos.csv")


def export(book: Gradebook) -> list[str]:
    """Returns what the teacher should be told. A locked file raises Fault, once all the others are written."""
    folder, notes = book.folder, list(_notes(book))
    files = _files(book, notes)
    book.note_as_shown()
    locked = []
    for path, content in files.items():
        try:
            replace_file(path, content)
        except Fault as fault:
            locked.append(str(fault))
    folder.remove_leftovers()
    for path in (folder.path / name for name in FOR_OTHER_SYSTEMS):
        if path not in files:
            path.unlink(missing_ok=True)
    if locked:
        raise Fault("\n".join(locked))
    return notes


def _files(book: Gradebook, notes: list[str]) -> dict[Path, bytes]:
    home, seed = book.folder.path, book.folder.seed()
    feedback = {paper: pages.feedback(book, paper, seed) for paper in book.papers.values()}
    files = {book.folder.page_path(paper.attempt): page for paper, page in feedback.items()}
    files[home / "oceny.csv"] = tables.grades(book)
    for roster in book.rosters:
        if roster.system is System.USOS:
            files[home / "usos.csv"] = tables.usos(book)
        elif roster.system is System.MOODLE:
            files[home / "moodle-opinie.zip"] = moodle.feedback_zip(book, feedback)
            if roster.grade_column is not None:
                files[home / "moodle.csv"] = moodle.worksheet(book, roster)
            notes += moodle.warnings(book, roster)
    files[home / "grupa.html"] = pages.class_page(book, notes, seed)
    return files


def _notes(book: Gradebook) -> Iterator[str]:
    for row in book.rows:
        yield from (f"{row.label}: {remark.text}" for remark in row.extra_remarks if not remark.flags)
    mended = {book.folder.mends_path(paper.attempt).name for paper in book.papers.values() if paper.attempt.has_files}
    for path in sorted(book.folder.path.glob("poprawki/[!.]*")):
        if path.name not in mended:
            yield f"poprawki/{path.name} nie pasuje do żadnej pracy. Nazwij ten katalog tak jak jej katalog w pliki/."
    if left := book.unmarked:
        answers = count(left, "odpowiedź", "odpowiedzi", "odpowiedzi")
        yield f"Do oceny: {answers}. Te prace nie mają jeszcze stopnia; oceń je poleceniem kata przejrzyj."
