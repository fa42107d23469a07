"""Writes the tables, the pages and the attempts' files from the record. None of them is ever read back."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from kata.common.text import count
from kata.course import Fault
from kata.teacher.exports import attempts, moodle, overview, pages, tables
from kata.teacher.exports.writing import Exports, replace_all
from kata.teacher.files.folders import Files
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger import rosters
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import History, fingerprint
from kata.teacher.ledger.journal import Kind
from kata.teacher.people.rosters import System
from kata.terminal import say

PLACES = ("oceny.csv", "grupa.html", "ziarno.txt", "usos.csv", "moodle*.csv", "moodle*.zip", "prace", "pliki", "proby")


@dataclass(frozen=True)
class Exported:
    notes: list[str]  # what the teacher should be told of the class
    put_aside: list[str]  # and of files that were in the way
    to_upload: list[str]


def export(book: Gradebook) -> Exported:
    """Marks can be saved meanwhile. A locked file raises Fault, once all the others are written."""
    folder = book.folder
    with folder.export_lock.held():
        book.catch_up()
        notes = list(_notes(book))
        files = _of_the_attempts(book)
        feedback = {
            name: pages.feedback(row) for paper in book.papers.values() for name, row in pages.addressees(paper).items()
        }
        to_upload = _for_other_systems(book, feedback, notes)
        files |= {**feedback, **to_upload}
        files |= {f"listy/{rosters.file_name(*numbered)}": numbered[1].content for numbered in book.rosters.items()}
        files["ziarno.txt"] = f"{folder.seed}\n".encode()
        files["oceny.csv"] = tables.grades(book)
        files["grupa.html"] = overview.class_page(book, notes)
        _note_as_shown(book)
        put_aside = replace_all(folder, files)
        attempts.make_folders(book)
        folder.journal.add(
            Kind.EXPORTED, {"record": _record(folder, book.revision), "course": fingerprint(book.course)}
        )
    return Exported(notes, put_aside, list(to_upload))


def mend_exports(folder: ResultsFolder) -> None:
    """Finishes what a command that was stopped has left undone. A locked file does not stop this command too."""
    try:
        is_due = any(folder.revision.values()) and not _agree_with_the_journal(folder)
        notes = export(Gradebook(folder)).put_aside if is_due else []
    except Fault as fault:
        notes = [str(fault)]
    for line in notes:
        say(line, "yellow")


def is_exported(folder: ResultsFolder) -> bool:
    """Whether the exports agree with the course, and with the journal as it was last read."""
    is_of_this_course = folder.journal.latest(Kind.EXPORTED).get("course") == fingerprint(folder.course)
    return is_of_this_course and _agree_with_the_journal(folder)


def _agree_with_the_journal(folder: ResultsFolder) -> bool:
    return folder.journal.latest(Kind.EXPORTED).get("record") == _record(folder, folder.revision)


def _record(folder: ResultsFolder, revision: dict[str, int]) -> dict[str, int]:
    """A later entry on a written file shows that another export was begun."""
    return revision | {Kind.WRITTEN: folder.journal.last_ids[Kind.WRITTEN]}


def _note_as_shown(book: Gradebook) -> None:
    """A line typed while a new attempt is being graded is most likely about the one before it."""
    shown = book.folder.journal.latest(Kind.SHOWN)
    papers = {name: each for name, each in book.papers.items() if each.attempt.results is not None or name not in shown}
    History(book.folder).note_as_shown({name: paper.shown_versions for name, paper in papers.items()})


def _of_the_attempts(book: Gradebook) -> Exports:
    files: Exports = {}
    for work in book.works.values():
        for attempt in work:
            files |= attempts.as_handed_in(attempt)
    for paper in book.papers.values():
        files |= attempts.as_graded(paper.attempt) | attempts.score(book.course, paper.attempt)
    return files


def _for_other_systems(book: Gradebook, feedback: Files, notes: list[str]) -> Exports:
    """A participant's number holds in one assignment only, so each worksheet has its own two files."""
    files: Exports = {}
    worksheets = {number: roster for number, roster in book.rosters.items() if roster.system is System.MOODLE}
    for number, roster in worksheets.items():
        suffix = f"-{PurePath(rosters.file_name(number, roster)).stem}" if len(worksheets) > 1 else ""
        if roster.grade_column is not None:
            files[f"moodle{suffix}.csv"] = moodle.worksheet(book, roster)
        files[f"moodle-opinie{suffix}.zip"] = moodle.feedback_zip(book, roster, feedback)
        notes += moodle.warnings(book, roster, f"moodle{suffix}.csv")
    from_usos = [roster for roster in book.rosters.values() if roster.system.is_usos]
    if from_usos:
        files["usos.csv"] = tables.usos(book)
    lacking = [person.label for roster in from_usos for person in roster.people if not person.number]
    notes += [f"{label}: brak numeru albumu na liście z USOS." for label in lacking]
    return files


def _notes(book: Gradebook) -> Iterator[str]:
    for row in book.rows:
        yield from (f"{row.label}: {remark.text}" for remark in row.extra_remarks if not remark.flags)
    mended = {work[-1].file_name for work in book.works.values() if work[-1].has_files}
    for path in sorted(book.folder.path.glob("poprawki/[!.]*")):
        if path.name not in mended:
            yield f"poprawki/{path.name} nie pasuje do żadnej pracy. Nazwij ten katalog tak jak jej katalog w pliki/."
    for mark in book.corrections_without_work:
        yield f"Korekta dla {mark.work} niczego nie zmienia: tej osobie nie przypisano pracy."
    if left := book.unmarked:
        answers = count(left, "odpowiedź", "odpowiedzi", "odpowiedzi")
        yield f"Do oceny: {answers}. Te prace nie mają jeszcze stopnia; oceń je poleceniem kata przejrzyj."
