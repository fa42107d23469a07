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
from kata.teacher.ledger.marks import CHECKED, CORRECTION, OWNER, REMOVED, Mark
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.rosters import kept_rosters
from kata.teacher.people import standing
from kata.teacher.people.matching import Matching
from kata.teacher.people.names import split_moodles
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
        self._stated: dict[str, list[str]] = {}  # whose the teacher says each work is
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
        stated = {mark.work: mark.owners for mark in self.marks.values() if mark.position == OWNER}
        laid_out = {name: paper.attempt for name, paper in self.papers.items()}
        if not is_current or (present, stated) != (laid_out, self._stated):
            self._stated = stated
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
        matching = Matching(self.course, list(self.rosters.values()), self.papers, self._stated)
        participants, rows = {split_moodles(name)[1] for name in self.works}, []
        for person in matching.people:
            if paper := self.papers.get(matching.work_of.get(person, "")):
                paper.people.append(person)
                rows.append(Row(person, paper))
            else:
                rows.append(
                    Row(person, None, matching.doubts_about(person) or standing.on_having_none(person, participants))
                )
        for name, paper in self.papers.items():
            on_people = dict.fromkeys(remark for person in paper.people for remark in standing.on_their_work(person))
            paper.doubts = [*matching.doubts_about_work(name, paper.people), *on_people]
            paper.is_more_than_a_name = matching.is_more_than_a_name(name, paper.people)
        unlisted = [note("Tej pracy nie ma na liście.")] if self.rosters else []
        nobodys = [paper for paper in self.papers.values() if not paper.people]
        self.rows = rows + [Row(None, paper, [] if paper.doubts else unlisted) for paper in nobodys]

    def _deal_marks(self) -> None:
        by_work: dict[str, dict[str, Mark]] = {}
        for mark in self.marks.values():
            by_work.setdefault(mark.work, {})[mark.position] = mark
        personal = {name: marks[CORRECTION] for name, marks in by_work.items() if name not in self.works}
        for name, paper in self.papers.items():
            paper.marks = by_work.get(name, {})
            own = {person: sorted(person.identifiers & personal.keys()) for person in paper.people}
            paper.personal = {person: [personal[each] for each in found] for person, found in own.items() if found}
