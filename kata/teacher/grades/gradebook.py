"""The class as the teacher sees it: a paper for each work, and a row for each person."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.grades.arithmetic import Sums, grade_for
from kata.teacher.grades.attempts import counted_attempts
from kata.teacher.grades.contents import Contents
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.journal import Kind
from kata.teacher.ledger.marks import CHECKED, CORRECTION, OWNER, REMOVED, Mark
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.rosters import kept_rosters
from kata.teacher.people.matching import Matching
from kata.teacher.people.owners import Owners, Ownership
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
    def groups(self) -> set[str]:
        return self.paper.groups if self.paper else self.person.groups if self.person else set()

    @property
    def remarks(self) -> list[Remark]:
        paper = self.paper
        remarks = [*self.extra_remarks, *(paper.remarks if paper else [])]
        if paper and paper.is_flagged and CHECKED in paper.outdated and paper.attempt.results is not None:
            remarks.append(flag(f"Wpis „{CHECKED}” nie obejmuje tej wersji albo tych uwag. Potwierdź go lub zmień."))
        return remarks

    @property
    def is_flagged(self) -> bool:
        return self.paper.is_flagged if self.paper else any(remark.flags for remark in self.extra_remarks)

    @property
    def is_common(self) -> bool:
        """To partners who each have a grade of their own."""
        return bool(self.paper and self.paper.personal and not self.person)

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
        return "" if total is None or not self.paper or self.is_common else grade_for(self.paper.course, total)


class Gradebook:
    """It reads the record, and runs no student's code. After a change, it makes anew only the papers that differ."""

    def __init__(self, folder: ResultsFolder) -> None:
        self.folder, self.course = folder, folder.course
        self.revision: dict[str, int] = {}  # the last entries of the journal that it has read
        self.papers: dict[str, Paper] = {}
        self.removed: dict[str, Paper] = {}  # by the teacher, from every table
        self._matched: object = None  # what the ownership follows from
        self.catch_up()

    def catch_up(self) -> None:
        """With whatever another command or a spreadsheet has changed since."""
        journal = self.folder.journal
        journal.catch_up()
        if (rosters := journal.last_ids[Kind.ROSTER]) != self.revision.get(Kind.ROSTER):
            self.rosters = kept_rosters(self.folder)
            self.marks_file = MarksFile(self.folder, self.rosters.values())
        self.marks = self.marks_file.recorded()
        if (revision := self.folder.revision | {Kind.ROSTER: rosters}) != self.revision:
            self.works = self.folder.works()
            self._match(rosters)
            self._lay_out()
            self.revision = revision

    def paper(self, name: str) -> Paper | None:
        """Removed or not."""
        return self.papers.get(name) or self.removed.get(name)

    @property
    def rows(self) -> list[Row]:
        work_of, without_work = self._ownership.work_of, self._ownership.without_work
        listed = [
            Row(person, self.papers[work_of[person]]) if person in work_of else Row(person, None, without_work[person])
            for person in self._ownership.people
        ]
        unlisted = [note("Tej pracy nie ma na liście.")] if self.rosters else []
        nobodys = [paper for paper in self.papers.values() if not paper.people]
        return listed + [Row(None, paper, [] if paper.owners.doubts else unlisted) for paper in nobodys]

    @property
    def groups(self) -> list[str]:
        """Those by which the class can be narrowed."""
        rows = self.rows
        sizes = Counter(group for row in rows for group in row.groups)
        return sorted((group for group, size in sizes.items() if size < len(rows)), key=_in_natural_order)

    @property
    def unmarked(self) -> int:
        return sum(len(sums.unmarked) for paper in self.papers.values() if (sums := paper.sums()))

    @property
    def corrections_without_work(self) -> list[Mark]:
        with_work = {each for paper in self.papers.values() for person in paper.people for each in person.identifiers}
        return [mark for mark in self.marks.values() if mark.work not in self.works and mark.work not in with_work]

    def _match(self, rosters: int) -> None:
        removed = [name for name in self.works if (name, REMOVED) in self.marks]
        present = [name for name in self.works if (name, REMOVED) not in self.marks]
        stated = {name: mark.owners for name in present if (mark := self.marks.get((name, OWNER)))}
        if (rosters, present, removed, stated) != self._matched:
            matching = Matching(self.course, list(self.rosters.values()), present, stated)
            self._ownership, self._matched = Ownership(matching, present, removed), (rosters, present, removed, stated)

    def _lay_out(self) -> None:
        marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        for (work, position), mark in self.marks.items():
            marks[work][position] = mark
        personal = {name: its[CORRECTION] for name, its in marks.items() if name not in self.works}
        before, self.papers, self.removed = self.papers | self.removed, {}, {}
        for name, counted in counted_attempts(self.course, self.works, self.marks).items():
            known = {id(each.attempt): each for each in before[name].all_contents} if name in before else {}
            contents = [known.get(id(each)) or Contents(self.folder, each) for each in self.works[name]]
            owners = self._ownership.owners.get(name, Owners())
            own = {person: sorted(person.identifiers & personal.keys()) for person in owners.people}
            corrections = {person: [personal[each] for each in found] for person, found in own.items() if found}
            paper = Paper(contents[counted.number - 1], contents, owners, marks[name], corrections)
            shelf = self.removed if REMOVED in paper.marks else self.papers
            shelf[name] = before[name] if paper == before.get(name) else paper


def _in_natural_order(name: str) -> str:
    """Group 2 before group 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
