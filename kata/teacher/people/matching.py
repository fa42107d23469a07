"""Joins the rosters into one list of people, and finds whose each submission is. It never guesses between two."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from kata.teacher.collecting.grouping import MOODLE_SUFFIX
from kata.teacher.collecting.remarks import Remark, flag
from kata.teacher.people.rosters import Person, Roster, identifier

_IDENTITY = ("work", "name", "middle_name", "email", "number", "login", "group", "participant", "blind_name")


@dataclass
class Matching:
    people: list[Person]
    work_of: dict[Person, str] = field(default_factory=dict)
    doubts: dict[Person | str, list[Remark]] = field(default_factory=dict)  # by person or by submission

    def doubt(self, text: str, *about: Person | str) -> None:
        for subject in about:
            if flag(text) not in self.doubts.setdefault(subject, []):
                self.doubts[subject].append(flag(text))


def match(rosters: Sequence[Roster], works: Collection[str]) -> Matching:
    matching = Matching([])
    for roster in sorted(rosters, key=lambda roster: roster.system.value):
        _join(matching, roster)
    claims: dict[Person, list[tuple[int, str]]] = {}
    rules = _Rules(matching.people, works)
    for work in works:
        rank, people, may_share = rules.owners(work)
        if len(people) > 1 and not may_share:
            labels = ", ".join(person.label for person in people)
            matching.doubt(
                f"Praca {work} pasuje do kilku osób ({labels}). Dopisz do jej nazwy numer albumu.", work, *people
            )
            continue
        for person in people:
            claims.setdefault(person, []).append((rank, work))
    for person, claimed in claims.items():
        _settle(matching, person, sorted(claimed))
    _doubt_namesakes_across_rosters(matching)
    _doubt_renamed(matching, works)
    return matching


def _settle(matching: Matching, person: Person, claimed: list[tuple[int, str]]) -> None:
    (rank, work), *others = claimed
    if rank == 0:  # the roster spells out the whole name
        others = []
    if not others or others[0][0] > rank:
        matching.work_of[person] = work
    if others:
        names = [name for _, name in claimed]
        remedy = "wpisz na liście pełną nazwę jednej" if person.work else "zostaw jedną"
        matching.doubt(f"Pasuje kilka prac ({', '.join(names)}); {remedy}.", person, *names)


def _join(matching: Matching, roster: Roster) -> None:
    earlier: dict[str, list[Person]] = {}
    for person in matching.people:
        for sign in _signs(person):
            earlier.setdefault(sign, []).append(person)
    found = {
        person: list(dict.fromkeys(other for sign in _signs(person) for other in earlier.get(sign, [])))
        for person in roster.people
    }
    times = Counter(other for others in found.values() for other in others)
    for person, others in found.items():
        if len(others) == 1 and times[others[0]] == 1:
            _absorb(others[0], person, roster)
        else:
            matching.people.append(own := replace(person, cells=dict(person.cells), listed={roster: person}))
            if others:
                matching.doubt("Ten e-mail albo numer albumu powtarza się na listach.", own, *others)


def _signs(person: Person) -> list[str]:
    """Two entries that share one are one person."""
    return [*filter(None, [person.email]), *sorted(_numbers(person))]


def _numbers(person: Person) -> set[str]:
    """A student number also stands in many logins and addresses, as in s123456@..."""
    if person.number:
        return {person.number.lstrip("0")}
    found = (re.fullmatch(r"[a-z]{0,3}0*(\d{5,})", text.partition("@")[0]) for text in (person.email, person.login))
    return {each[1] for each in found if each}


def _absorb(person: Person, other: Person, roster: Roster) -> None:
    for name in _IDENTITY:
        setattr(person, name, getattr(person, name) or getattr(other, name))
    person.cells |= {name: cell for name, cell in other.cells.items() if not person.cells.get(name)}
    person.listed[roster] = other


def _doubt_namesakes_across_rosters(matching: Matching) -> None:
    for person in matching.people:
        twins = [other for other in matching.work_of if person.name and _words(other.name) == _words(person.name)]
        if person not in matching.work_of and any(not other.listed.keys() & person.listed.keys() for other in twins):
            matching.doubt(
                "Na drugiej liście jest osoba o tym nazwisku, ale z innym e-mailem i numerem albumu.", person
            )


def _doubt_renamed(matching: Matching, works: Collection[str]) -> None:
    """After a change of surname, the earlier attempts and their marks lie under a name that is now nobody's."""
    owned = set(matching.work_of.values())
    by_number = {_moodles(work)[1]: work for work in sorted(owned)}
    for work in works:
        if work not in owned and (number := _moodles(work)[1]) and (other := by_number.get(number)):
            matching.doubt(f"Prace {other} i {work} mają ten sam numer z Moodle. Czy to jedna osoba?", work, other)


class _Rules:
    def __init__(self, people: Sequence[Person], works: Collection[str]) -> None:
        self._people = people
        logins = [_key(person.login) for person in people if person.login]
        prefixes = Counter(
            _key(w).removesuffix(login) for w in works for login in logins if _key(w).endswith(f"-{login}")
        )
        # Classroom 50 puts the same words before every login, and a login may itself hold a hyphen.
        self._prefix = min(prefixes, key=lambda prefix: (-prefixes[prefix], len(prefix)), default="")

    def owners(self, work: str) -> tuple[int, list[Person], bool]:
        """The rank of the first rule that fits anybody, those people, and whether they may share the work."""
        named = [person for person in self._people if person.work and _key(person.work) in _spellings(work)]
        if named:
            return (0 if any(person.work == work for person in named) else 1), named, True
        for rank, rule in enumerate((_by_participant, _by_team, self._by_identifier, _by_name, _by_bare_name), 2):
            if people := [person for person in self._people if not person.work and rule(person, work)]:
                return rank, people, rule is _by_team
        return 0, [], False

    def _by_identifier(self, person: Person, work: str) -> bool:
        shown = _moodles(work)[0]
        identifiers = [person.login, person.email, person.email.partition("@")[0]]
        if {_key(shown), _key(shown).removeprefix(self._prefix)} & {_key(each) for each in identifiers if each}:
            return True
        if not _numbers(person) & {digits.lstrip("0") for digits in re.findall(r"\d+", shown)}:
            return False
        words = set(_bare(shown))
        is_anothers = any(words & set(_bare(other.name)) for other in self._people)
        return bool(words & set(_bare(person.name))) or not person.name or not is_anothers


def _by_participant(person: Person, work: str) -> bool:
    """A team's folder bears the group's number, which may equal somebody's own."""
    shown, number = _moodles(work)
    if not number or number != person.participant:
        return False
    if _words(shown) in (_words(person.name), _words(person.blind_name)):
        return True
    return not person.name and not person.group


def _by_team(person: Person, work: str) -> bool:
    return bool(person.group) and _key(_moodles(work)[0].replace("_", " ")) == _key(person.group.replace("_", " "))


def team_number(person: Person, work: str) -> str | None:
    """None unless the work is their team's. Moodle's default group has an empty number."""
    return _moodles(work)[1] if _by_team(person, work) else None


def _by_name(person: Person, work: str) -> bool:
    shown = _words(_moodles(work)[0])
    return bool(person.name) and shown in (_words(person.name), _words(f"{person.name} {person.middle_name}"))


def _by_bare_name(person: Person, work: str) -> bool:
    return bool(person.name) and _bare(_moodles(work)[0]) == _bare(person.name)


@cache
def _moodles(work: str) -> tuple[str, str]:
    """The name that a folder shows, and Moodle's number in it, if any."""
    found = re.fullmatch(rf"(.*?)(?:_(\d+))?_?{MOODLE_SUFFIX}", work, re.DOTALL)
    return (found[1], found[2] or "") if found else (work, "")


@cache
def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).rstrip("_")


@cache
def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"[^\W_]+", _key(name))))


@cache
def _bare(name: str) -> tuple[str, ...]:
    """Its words without diacritics, as a file's name often has them."""
    letters = unicodedata.normalize("NFD", _key(name).replace("ł", "l"))
    return _words("".join(letter for letter in letters if not unicodedata.combining(letter)))


def _spellings(work: str) -> set[str]:
    """A Moodle folder also answers to `Full Name_ID` and to `Full Name`."""
    return {_key(work), _key(work.removesuffix(MOODLE_SUFFIX)), _key(_moodles(work)[0])}


def is_more_than_a_name(work: str, people: Sequence[Person]) -> bool:
    """Whether it holds Moodle's number, or its owner's login, e-mail or student number, which no namesake shares."""
    shown, number = _moodles(work)
    signs = {identifier(each) for each in [shown, *re.findall(r"\d+", shown)]}
    has_login = any(person.login and f"-{_key(shown)}".endswith(f"-{_key(person.login)}") for person in people)
    return bool(number) or has_login or any(signs & person.identifiers for person in people)


def works_called(name: str, works: Collection[str]) -> list[str]:
    """The submissions that a person could mean by this name. Excel drops the zeros of one that is a number."""
    if name in works:
        return [name]
    return [work for work in works if _key(name) in _spellings(work) or (name.isdecimal() and work.lstrip("0") == name)]
