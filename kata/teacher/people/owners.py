"""What came of matching: each work's people, and each person's work or the remarks on having none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from kata.teacher.collecting.remarks import Remark
from kata.teacher.people import standing
from kata.teacher.people.matching import Matching
from kata.teacher.people.names import split_moodles
from kata.teacher.people.rosters import Person


@dataclass(frozen=True)
class Owners:
    people: Sequence[Person] = ()
    doubts: Sequence[Remark] = ()  # about whose the work is, and their standing
    are_identified: bool = False  # the work's name holds a sign that no namesake shares


class Ownership:
    def __init__(self, matching: Matching, works: Collection[str], removed: Collection[str]) -> None:
        self.people, self.work_of = matching.people, matching.work_of
        people: dict[str, list[Person]] = {work: [] for work in works}
        participants = {split_moodles(work)[1] for work in [*works, *removed]}
        self.without_work: dict[Person, list[Remark]] = {}
        for person in self.people:
            if person in self.work_of:
                people[self.work_of[person]].append(person)
            else:
                remarks = matching.doubts_about(person) or standing.on_having_none(person, participants)
                self.without_work[person] = remarks
        self.owners = {work: _owners(matching, work, its) for work, its in people.items()}


def _owners(matching: Matching, work: str, people: Sequence[Person]) -> Owners:
    on_people = dict.fromkeys(remark for person in people for remark in standing.on_their_work(person))
    doubts = [*matching.doubts_about_work(work, people), *on_people]
    return Owners(people, doubts, matching.is_more_than_a_name(work, people))
