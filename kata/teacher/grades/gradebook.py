"""The class as the teacher sees it: each submission with its answers, marks and flags, and a row for each person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from kata import answers
from kata.answers.reading import read_sheet
from kata.answers.sections import Sheet
from kata.course import Course, Question
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.files.folders import Files
from kata.teacher.grades.arithmetic import Sums, add_up, grade_for
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import Version, Versions, fingerprint
from kata.teacher.ledger.marks import CHECKED, Mark, position_of, read_marks
from kata.teacher.people.matching import match
from kata.teacher.people.rosters import Person, Roster


@dataclass(eq=False)
class Paper:
    """One submission. A pair of people share one."""

    course: Course
    attempt: Attempt
    files: Files
    documents: dict[str, str]  # a fingerprint by name
    people: list[Person] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)  # about whose it is
    marks: dict[str, Mark] = field(default_factory=dict)  # by position
    outdated: list[str] = field(default_factory=list)  # positions whose answer or code has changed since the mark
    is_checked: bool = False

    @property
    def title(self) -> str:
        return ", ".join(person.name for person in self.people if person.name) or self.attempt.name

    @cached_property
    def sheet(self) -> Sheet:
        return read_sheet(self.course, self.files.get(answers.FILE_NAME, b""))

    @property
    def has_unread_answers(self) -> bool:
        """An answer that we do not see may then have been written all the same."""
        return bool(self.documents or self.sheet.doubt or not self.attempt.has_files)

    @property
    def answered(self) -> list[Question]:
        return list(self.course.questions if self.has_unread_answers else self.sheet.answers)

    @cached_property
    def own_remarks(self) -> list[Remark]:
        """Those about the work itself, which the student may read too."""
        remarks = self.attempt.remarks(self.course)
        if self.sheet.doubt:
            remarks.append(flag(f"Pliku z odpowiedziami nie da się pewnie podzielić. {self.sheet.doubt}"))
        if self.documents:
            remarks.append(note(f"Dokumenty do przeczytania: {', '.join(self.documents)}."))
        return remarks

    @property
    def remarks(self) -> list[Remark]:
        changed = [flag(f"Po ocenie ręcznej zmieniło się: {position}.") for position in self.outdated]
        return [*self.doubts, *self.own_remarks, *changed]

    @property
    def is_flagged(self) -> bool:
        return self.attempt.results is None or (any(remark.flags for remark in self.remarks) and not self.is_checked)

    @property
    def sums(self) -> Sums | None:
        points = {position: mark.points for position, mark in self.marks.items() if mark.points is not None}
        return (
            None if self.attempt.results is None else add_up(self.course, self.attempt.results, points, self.answered)
        )

    @property
    def total(self) -> Decimal | None:
        """None until the row is cleared and its answers are marked."""
        sums = self.sums
        return None if not sums or sums.unmarked or self.is_flagged else sums.total

    @property
    def grade(self) -> str:
        return "" if self.total is None else grade_for(self.course, self.total)

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Of each answer and each step's code."""
        versions = {}
        for question in self.course.questions:
            answer = self.sheet.text if self.sheet.doubt else self.sheet.answers.get(question)
            versions[question.heading] = [fingerprint(answer.split() if answer else self.documents)]
        modules = [f"{task.name}.py" for task in self.course.tasks]
        code = {name: content.replace(b"\r\n", b"\n") for name, content in self.files.items() if name.endswith(".py")}
        helpers = sorted(item for item in code.items() if item[0] not in modules)
        for task in self.course.tasks:
            version = [fingerprint(code.get(f"{task.name}.py"), helpers)]
            versions |= {position_of(step): version for step in task.steps}
        return versions

    @property
    def version_of_flags(self) -> Version:
        """A look covers these reasons, on this work."""
        work = fingerprint(self.versions, self.documents)
        return [work, *(fingerprint(remark.text) for remark in self.remarks if remark.flags)]

    def take_marks(self, marks: dict[str, Mark], versions: Versions) -> None:
        self.marks = marks
        self.outdated = [
            position
            for position, version in self.versions.items()
            if position in marks and versions.written_for(marks[position], version) != version
        ]
        flags = self.version_of_flags
        self.is_checked = CHECKED in marks and set(flags) <= set(versions.written_for(marks[CHECKED], flags))


@dataclass(frozen=True)
class Row:
    """A line of `oceny.csv`: a person, a submission, or both."""

    person: Person | None
    paper: Paper | None
    extra_remarks: Sequence[Remark] = ()

    @property
    def label(self) -> str:
        return self.paper.attempt.name if self.paper else self.person.label if self.person else ""

    @property
    def remarks(self) -> list[Remark]:
        remarks = [*self.extra_remarks, *(self.paper.remarks if self.paper else [])]
        if self.paper and self.is_flagged and CHECKED in self.paper.marks and self.paper.attempt.results is not None:
            stale = f"Wpis „{CHECKED}” dotyczy wcześniejszej wersji; po obejrzeniu tej zmień jego komentarz."
            remarks.append(flag(stale))
        return remarks

    @property
    def is_flagged(self) -> bool:
        return self.paper.is_flagged if self.paper else any(remark.flags for remark in self.extra_remarks)


class Gradebook:
    """It reads the results folder, and runs no student's code."""

    def __init__(self, folder: ResultsFolder, rosters: Sequence[Roster]) -> None:
        self.folder, self.course, self.rosters = folder, folder.course, rosters
        self.papers = {name: _paper(folder, folder.records[name]) for name in sorted(folder.records)}
        self.rows = self._rows()
        self.reload_marks()

    def reload_marks(self) -> None:
        self.marks = read_marks(self.folder.path, self.course, self.papers)
        self.versions = Versions(self.folder.path)
        by_work: dict[str, dict[str, Mark]] = {name: {} for name in self.papers}
        for (work, position), mark in self.marks.items():
            by_work[work][position] = mark
        for name, paper in self.papers.items():
            paper.take_marks(by_work[name], self.versions)

    def note_as_shown(self) -> None:
        """A line typed by hand from now on is about the work as it is now."""
        for name, paper in self.papers.items():
            self.versions.show(name, paper.versions | {CHECKED: paper.version_of_flags})
        self.versions.save(self.marks)

    @property
    def unmarked(self) -> int:
        return sum(len(paper.sums.unmarked) for paper in self.papers.values() if paper.sums)

    def _rows(self) -> list[Row]:
        matching, rows = match(self.rosters, self.papers), []
        for name, paper in self.papers.items():
            paper.doubts = list(matching.doubts.get(name, []))
        for person in matching.people:
            doubts = matching.doubts.get(person, [])
            if person in matching.work_of:
                paper = self.papers[matching.work_of[person]]
                paper.people.append(person)
                paper.doubts += [doubt for doubt in doubts if doubt not in paper.doubts]
                rows.append(Row(person, paper))
            else:
                rows.append(Row(person, None, doubts or [note("Brak pracy.")]))
        unlisted = [note("Tej pracy nie ma na liście.")] if self.rosters else []
        return rows + [Row(None, paper, unlisted) for paper in self.papers.values() if not paper.people]


def _paper(folder: ResultsFolder, record: Attempt) -> Paper:
    documents = {name: fingerprint(content) for name, content in folder.stored(record, "dokumenty").items()}
    return Paper(folder.course, record, folder.stored(record, "zadania"), documents)
