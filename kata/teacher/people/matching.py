"""Gives each work to its people: by the teacher's word, or by evidence that all agrees. Any other case is a doubt."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import combinations

from kata.course import Course
from kata.teacher.collecting.remarks import Remark, flag
from kata.teacher.people.evidence import Evidence, Register
from kata.teacher.people.joining import join, names_agree
from kata.teacher.people.names import as_in_moodle, key, may_mean, spells_out, split_moodles
from kata.teacher.people.rosters import Person, Roster

_REMEDY = "Wskaż osobę wpisem „osoba” w reczne.csv."


class Matching:
    def __init__(
        self, course: Course, rosters: Sequence[Roster], works: Collection[str], stated: Mapping[str, Sequence[str]]
    ) -> None:
        """`stated` holds, by work, the identifiers of those whose the teacher says it is."""
        self.people, joining_doubts = join(rosters)
        self.work_of: dict[Person, str] = {}
        self._stated, self._doubts = stated, dict[Person | str, list[Remark]]()
        self._with_work = [person for person in self.people if person.work]
        self._in_teams = [(entry.group, person) for person in self.people for entry in person.entries if entry.group]
        register = Register(course, self.people, works)
        self._evidence = {work: register.evidence(work) for work in works}
        owners = {work: self._owners(work, evidence) for work, evidence in self._evidence.items()}
        self._give_out(owners)
        for person, doubt in joining_doubts.items():
            self._doubt(doubt, person)
        for work, people in owners.items():
            self._doubt_other_suspects(work, people)

    def doubts_about(self, subject: Person | str) -> list[Remark]:
        return self._doubts.get(subject, [])

    def doubts_about_work(self, work: str, people: Sequence[Person]) -> list[Remark]:
        """With those about its people, unless the teacher has said whose it is."""
        subjects: list[Person | str] = [work] if work in self._stated else [work, *people]
        return list(dict.fromkeys(doubt for subject in subjects for doubt in self.doubts_about(subject)))

    def is_more_than_a_name(self, work: str, people: Sequence[Person]) -> bool:
        """Whether it holds Moodle's number or its owner's identifier, which no namesake shares."""
        return self._evidence[work].is_moodles or any(map(self._evidence[work].identifies, people))

    def _owners(self, work: str, evidence: Evidence) -> list[Person]:
        if work in self._stated:
            return self._as_stated(work, evidence)
        if listed := [person for person in self._with_work if may_mean(person.work or "", work)]:
            return self._as_listed(work, evidence, listed)
        if team := self._team(work):
            return team
        owners = evidence.owners
        if len(owners) == 1 and not owners[0].work:
            return owners
        if len(owners) == 1:
            why = f"Praca {work} pasuje do osoby, której lista przypisuje pracę {owners[0].work}."
            self._doubt(f"{why} {_REMEDY}", work, *owners)
        elif evidence.suspects:
            self._doubt_whose(work, evidence, owners or evidence.named or evidence.suspects)
        return []

    def _as_stated(self, work: str, evidence: Evidence) -> list[Person]:
        """Two rosters may give one number to different people. One e-mail under two names is a change of surname."""
        owners = []
        for identifier in self._stated[work]:
            people = [person for person in self.people if identifier in person.identifiers]
            if people[1:] and "@" not in identifier:
                people = [person for person in people if person in evidence.named]
            if not people:
                self._doubt(f"Na listach {identifier} oznacza kilka osób. We wpisie „osoba” podaj e-mail.", work)
                return []
            owners += people
        return list(dict.fromkeys(owners))

    def _as_listed(self, work: str, evidence: Evidence, people: list[Person]) -> list[Person]:
        """The column `praca` is the teacher's word where it spells the work out, and else only a name."""
        is_spelled_out = all(spells_out(person.work or "", work) for person in people)
        if any(_may_be_namesakes(*pair, is_spelled_out) for pair in combinations(people, 2)):
            who = ", ".join(person.description for person in people)
            self._doubt(f"Pracę {work} lista przypisuje kilku osobom ({who}). Czy to para? {_REMEDY}", work, *people)
        elif not is_spelled_out and all(map(evidence.contradicts, people)):
            self._doubt_whose(work, evidence, people)
        else:
            return people
        return []

    def _team(self, work: str) -> list[Person]:
        """Its folder's number is the team's, and says nothing of any person."""
        shown = as_in_moodle(split_moodles(work)[0])
        members = [(team, person) for team, person in self._in_teams if as_in_moodle(team) == shown]
        people = list(dict.fromkeys(person for _, person in members))
        if len({team for team, _ in members}) > 1:
            self._doubt(f"Praca {work} pasuje do kilku zespołów. {_REMEDY}", work, *people)
            return []
        return people

    def _give_out(self, owners: Mapping[str, list[Person]]) -> None:
        claims: dict[Person, list[str]] = {}
        for work, people in owners.items():
            for person in people:
                claims.setdefault(person, []).append(work)
        for person, works in claims.items():
            stated = [work for work in works if work in self._stated]
            chosen = stated or [work for work in works if person.work and spells_out(person.work, work)] or works
            if len(chosen) == 1:
                self.work_of[person] = chosen[0]
            if len(works) > 1:
                remedy = "Właściwą wskaż wpisem „osoba” w reczne.csv, a zbędne usuń wpisem „usun”."
                unsettled = [work for work in works if [work] != stated]
                self._doubt(f"Pasuje kilka prac ({', '.join(works)}). {remedy}", person, *unsettled)

    def _doubt_other_suspects(self, work: str, owners: list[Person]) -> None:
        """One person stands on two rosters as two if nothing joins the entries, and then one entry gets no grade."""
        rosters = {roster for person in owners for roster in person.listed}
        for person in self._evidence[work].suspects if owners and not self._team(work) else []:
            if person not in self.work_of and rosters.isdisjoint(person.listed):
                why = f"Pracę {work} przypisano osobie z innej listy, o innym e-mailu i numerze albumu."
                self._doubt(f"{why} Jeśli to jedna osoba, popraw listę.", person)

    def _doubt_whose(self, work: str, evidence: Evidence, likely: Sequence[Person]) -> None:
        """It holds back the grades of the `likely` people, even for their other works."""
        self._doubt(f"Nie wiadomo, czyja jest praca {work}: {evidence.describe()}. {_REMEDY}", work, *likely)

    def _doubt(self, text: str, *subjects: Person | str) -> None:
        for subject in subjects:
            if flag(text) not in self._doubts.setdefault(subject, []):
                self._doubts[subject].append(flag(text))


def name_test(course: Course, rosters: Sequence[Roster]) -> Callable[[str], bool]:
    """Tells whether a folder's name points at anybody."""
    people = [person for roster in rosters for person in roster.people]
    register, works = Register(course, people), {key(person.work) for person in people if person.work}
    return lambda name: key(name) in works or bool(register.evidence(name).suspects)


def _may_be_namesakes(one: Person, other: Person, is_spelled_out: bool) -> bool:
    """Two rows that name one work are a pair if their own names differ, or if no row could mean another work."""
    if one.names and other.names:
        return names_agree(one, other)
    return not is_spelled_out and one.cells | {"praca": ""} != other.cells | {"praca": ""}
