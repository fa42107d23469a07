"""The class as the teacher sees it: a paper for each work, and a row for each person."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.grades.arithmetic import Sums, grade_for
from kata.teacher.grades.attempts import counted_attempts
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.marks import CHECKED, CORRECTION, REMOVED, Mark
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.rosters import kept_rosters
from kata.teacher.people.matching import match
from kata.teacher.people.rosters import Person


@dataclass(frozen=True)
class Row:
    """A line of `oceny.csv`: a person, a work, or both."""

    person: Person | None
    paper: Paper | None
    extra_remarks: Sequence[Remark] = ()

    @property
    def label(self) -> str:
        return self.paper.attempt.name if self.paper else self.person.label if self.person else ""

    @property
    def remarks(self) -> list[Remark]:
        paper = self.paper
        remarks = [*self.extra_remarks, *(paper.remarks if paper else [])]
        is_stale = paper and CHECKED in paper.marks and not paper.is_checked and paper.attempt.results is not None
        if is_stale and self.is_flagged:
            remarks.append(
                flag(f"Wpis „{CHECKED}” dotyczy wcześniejszej wersji; po obejrzeniu tej zmień jego komentarz.")
            )
        return remarks

    @property
    def is_flagged(self) -> bool:
        return self.paper.is_flagged if self.paper else any(remark.flags for remark in self.extra_remarks)

    @property
    def sums(self) -> Sums | None:
        return self.paper.sums(self.person) if self.paper else None

    @property
    def total(self) -> Decimal | None:
        """None until the row is cleared and its answers are marked."""
        sums = self.sums
        return None if not sums or sums.unmarked or self.is_flagged else sums.total

    @property
    def grade(self) -> str:
        total = self.total
        return "" if total is None or not self.paper else grade_for(self.paper.course, total)


class Gradebook:
    """It reads the record, and runs no student's code."""

    def __init__(self, folder: ResultsFolder) -> None:
        self.folder, self.course = folder, folder.course
        self.edition: int | None = None
        self.papers: dict[str, Paper] = {}  # without the works that the teacher has removed
        self.rows: list[Row] = []
        self.catch_up()

    def catch_up(self) -> None:
        """With whatever another command or a spreadsheet has changed since."""
        with self.folder.journal.writing():
            is_current = self.edition == self.folder.edition
            if not is_current:
                self.works, self.rosters = self.folder.works(), kept_rosters(self.folder)
            self.marks_file = MarksFile(self.folder, self.rosters.values())
            self.marks = self.marks_file.recorded()
            self.edition = self.folder.edition
        counted = counted_attempts(self.course, self.works, self.marks)
        present = {name: attempt for name, attempt in counted.items() if (name, REMOVED) not in self.marks}
        if not is_current or present != {name: paper.attempt for name, paper in self.papers.items()}:
            self._lay_out(present)
        self._deal_marks()

    @property
    def unmarked(self) -> int:
        return sum(len(sums.unmarked) for paper in self.papers.values() if (sums := paper.sums()))

    @property
    def corrections_without_work(self) -> list[Mark]:
        with_work = {each for paper in self.papers.values() for person in paper.people for each in person.identifiers}
        return [mark for mark in self.marks.values() if mark.work not in self.works and mark.work not in with_work]

    def _lay_out(self, counted: dict[str, Attempt]) -> None:
        self.papers = {name: Paper(self.folder, attempt, self.works[name]) for name, attempt in counted.items()}
        matching, rows = match(list(self.rosters.values()), self.papers), []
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
        self.rows = rows + [Row(None, paper, unlisted) for paper in self.papers.values() if not paper.people]

    def _deal_marks(self) -> None:
        by_work: dict[str, dict[str, Mark]] = {}
        for mark in self.marks.values():
            by_work.setdefault(mark.work, {})[mark.position] = mark
        personal = {name: marks[CORRECTION] for name, marks in by_work.items() if name not in self.works}
        for name, paper in self.papers.items():
            paper.marks = by_work.get(name, {})
            own = {person: sorted(person.identifiers & personal.keys()) for person in paper.people}
            paper.personal = {person: [personal[each] for each in found] for person, found in own.items() if found}
