"""What the pages list, and in what order."""

from collections import Counter

from kata.course import Question
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.marks import CHECKED, CORRECTION
from kata.teacher.people.names import works_called
from kata.teacher.people.rosters import Person


class Listing:
    """The whole class, or one group of it."""

    def __init__(self, book: Gradebook, group: str) -> None:
        self._questions, self._everybodys, self.group = book.course.questions, book.papers.values(), group
        self.rows = [row for row in book.rows if not group or group in row.groups]
        self.papers = [paper for paper in book.papers.values() if not group or group in paper.groups]

    @property
    def to_check(self) -> list[Paper]:
        """The cleared ones too, so that clearing can be undone."""
        return [paper for paper in self.papers if paper.is_flagged or CHECKED in paper.marks]

    def next_to_check(self, shown: Paper) -> Paper | None:
        waiting = [paper for paper in self.papers if paper.is_flagged and paper is not shown]
        return min(waiting, key=lambda paper: paper.attempt.name < shown.attempt.name, default=None)

    def answers(self, question: Question) -> list[list[Paper]]:
        """Identical ones together, the commonest first. The order betrays no name, and marking does not change it."""
        alike: dict[tuple[bool, str], list[Paper]] = {}
        for paper in self.papers:
            if question.heading in paper.to_mark:
                is_unread, (version,) = paper.contents.has_unread_answers, paper.contents.versions[question.heading]
                alike.setdefault((is_unread, version + paper.attempt.name * is_unread), []).append(paper)
        return [alike[key] for key in sorted(alike, key=lambda key: (key[0], -len(alike[key]), key[1]))]

    def comments_elsewhere(self, question: Question) -> list[str]:
        """Those given in the other groups, the commonest first."""
        others = [paper for paper in self._everybodys if self.group and self.group not in paper.groups]
        times = Counter(mark.comment for paper in others if (mark := paper.marks.get(question.heading)))
        return [comment for comment, _ in times.most_common() if comment]

    def progress(self) -> list[tuple[int, int]]:
        """Done and all: of the flagged rows, then of each question."""
        to_check, without_work = self.to_check, sum(row.is_flagged for row in self.rows if not row.paper)
        states = Counter(state for paper in self.papers for state in paper.to_mark.items())
        marked = [(states[each.heading, True], states[each.heading, False]) for each in self._questions]
        cleared = sum(not paper.is_flagged for paper in to_check)
        return [(cleared, len(to_check) + without_work), *((done, done + left) for done, left in marked)]


def personal_lines(book: Gradebook, paper: Paper, person: Person) -> list[str]:
    """The names under which this person has a correction of their own, or else one that a partner's could have."""
    written = [each for each in sorted(person.identifiers) if (each, CORRECTION) in book.marks]
    usable = [
        each for each in sorted(person.identifiers & book.marks_file.people) if not works_called(each, book.works)
    ]
    return [each for each in written if each in usable] or usable[: len(paper.people) > 1]
