"""What a work's name says of whose it is. It is somebody's only when every piece agrees."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kata.course import Course
from kata.teacher.people.names import Words, key, spelled_words, split_moodles, words
from kata.teacher.people.rosters import Person

_USUAL_WORDS = "praca projekt lab laboratorium zadania rozwiazanie rozwiazania poprawka kata main master"
_SHORTEST_NUMBER = 5  # of digits that are a student number even if they are nobody's
_BEFORE_A_NUMBER = re.compile(rf"(?<![^\W_])[a-z]{{1,2}}(?=\d{{{_SHORTEST_NUMBER}}})")  # as in s123456

Sign = TypeVar("Sign")


@dataclass(frozen=True)
class Clue:
    """A number, an e-mail or a login."""

    label: str
    people: Sequence[Person]  # whose it is
    signs_of: Callable[[Person], Collection[str]]  # a person's own of this kind

    def contradicts(self, person: Person) -> bool:
        return person not in self.people and bool(self.signs_of(person))


@dataclass(frozen=True)
class Evidence:
    clues: list[Clue]
    words: Words  # what is left of the name, without words that could stand in anybody's
    name_words: Words  # those of them that are in the name of somebody on a roster
    named: list[Person]  # whose full name is among them
    is_moodles: bool

    @property
    def suspects(self) -> list[Person]:
        return list(dict.fromkeys([*(person for clue in self.clues for person in clue.people), *self.named]))

    @property
    def owners(self) -> list[Person]:
        """More than one are namesakes, between whom nothing here decides."""
        return [person for person in self.suspects if self._shows(person) and self._agrees_on(person)]

    def identifies(self, person: Person) -> bool:
        """By more than a name."""
        return any(person in clue.people for clue in self.clues)

    def contradicts(self, person: Person) -> bool:
        return any(clue.contradicts(person) for clue in self.clues) or self._is_anothers_name(person)

    def describe(self) -> str:
        pieces = [(clue.label, clue.people) for clue in self.clues]
        pieces += [("imię i nazwisko", self.named)] if self.words else []
        unknown = ", ".join(sorted(self.words - self.name_words))
        described = "; ".join(f"{label} – {_listed(people)}" for label, people in pieces)
        return f"{described}; słowa spoza list: {unknown}" if unknown else described

    def _shows(self, person: Person) -> bool:
        """A longer name may be another person's, who is on no roster."""
        return self.identifies(person) or self.words in person.names

    def _agrees_on(self, person: Person) -> bool:
        pointed = [*(clue.people for clue in self.clues), self.named]
        return all(person in people for people in pointed if people) and not self.contradicts(person)

    def _is_anothers_name(self, person: Person) -> bool:
        """Beside a full name, a word that is nobody's is harmless. Beside a part of one, it may be the surname."""
        if not person.names or not self.words:
            return False
        own = Words().union(*person.names)
        strange = self.words - own - {word[0] for word in own}
        if person in self.named:
            return bool(strange & self.name_words)
        return bool(strange) or self.is_moodles  # Moodle writes a name whole


class Register:
    """The people of all the rosters, by everything that a work's name could say of them."""

    def __init__(self, course: Course, people: Sequence[Person], works: Collection[str] = ()) -> None:
        self._by_participant = _index(people, _participants)
        self._by_number = _index(people, _numbers)
        self._by_account = _index(people, _accounts)
        self._by_word = _index(people, lambda person: Words().union(*person.names))
        self._names = {person: person.names for person in people}
        shown = [key(split_moodles(work)[0]) for work in works]
        self._prefix = self._commonest_prefix(shown)
        times = Counter(word for name in shown for word in words(name))
        usual = [course.title, _USUAL_WORDS, *(task.name for task in course.tasks)]
        usual += {entry.blind_name for person in people for entry in person.entries}
        usual += [word for word, number in times.items() if number > max(2, len(works) / 2)]
        self._usual = words(" ".join(usual))

    def evidence(self, work: str) -> Evidence:
        shown, participant = split_moodles(work)
        clues, rest = self._accounts_in(key(shown))
        if participant:
            people = self._by_participant.get(participant, [])
            clues.append(Clue(f"numer uczestnika w Moodle {participant}", people, _participants))
        found = words(_BEFORE_A_NUMBER.sub("", rest))
        name_words = Words(word for word in found if word in self._by_word)
        others = found - name_words
        for digits in sorted(filter(str.isdecimal, others)):
            if len(digits) >= _SHORTEST_NUMBER or digits.lstrip("0") in self._by_number:
                clues.append(Clue(f"numer albumu {digits}", self._by_number.get(digits.lstrip("0"), []), _numbers))
        unknown = {word for word in others - self._usual if not word.isdecimal()}
        return Evidence(clues, name_words | unknown, name_words, self._named(name_words, rest), bool(participant))

    def _commonest_prefix(self, names: Iterable[str]) -> str:
        """Classroom 50 puts the same words before every login, and a login may itself hold a hyphen."""
        ends = ((name, hyphen.end()) for name in names for hyphen in re.finditer("-", name))
        prefixes = Counter(name[:end] for name, end in ends if self._is_a_login(name[end:]))
        return min(prefixes, key=lambda prefix: (-prefixes[prefix], len(prefix)), default="")

    def _is_a_login(self, text: str) -> bool:
        return any(text in person.logins for person in self._by_account.get(text, []))

    def _accounts_in(self, name: str) -> tuple[list[Clue], str]:
        """With the rest of the name."""
        if name in self._by_account:  # a login that is a surname is also what its other bearers might call a folder
            people = [*self._by_account[name], *self._having(words(name))]
            return [Clue(f"login lub e-mail {name}", list(dict.fromkeys(people)), _accounts)], ""
        prefix = self._prefix or self._commonest_prefix([name])
        if (login := name.removeprefix(prefix)) in self._by_account:
            rest = " ".join(word for word in words(prefix) if word in self._by_word)
            return [Clue(f"login {login}", self._by_account[login], _accounts)], rest
        is_a_clone = prefix and name.startswith(prefix)
        clues = [Clue(f"login {login}", [], lambda person: person.logins)] if is_a_clone else []
        for separators in (r"\s(),", r"\s(),_"):
            for part in re.findall(f"[^{separators}]+", name):
                if part in self._by_account and not self._having(words(part)):
                    clues.append(Clue(f"login lub e-mail {part}", self._by_account[part], _accounts))
                    name = re.sub(f"(?<![^{separators}]){re.escape(part)}(?![^{separators}])", " ", name)
        return clues, name

    def _having(self, wanted: Words) -> list[Person]:
        """Those with all these words in their names."""
        fewest = min((self._by_word.get(word, []) for word in sorted(wanted)), key=len, default=[])
        return [person for person in fewest if any(wanted <= name for name in self._names[person])]

    def _named(self, found: Words, spelled: str) -> list[Person]:
        """A double surname that is somebody's does not name the bearer of its half."""
        names = dict(self._names_among(found))
        people = [person for person, name in names.items() if not any(name < other for other in names.values())]
        exactly = [person for person in people if spelled_words(person.name) == spelled_words(spelled)]
        return exactly if exactly and not spelled.isascii() else people  # two surnames may differ in a diacritic

    def _names_among(self, found: Words) -> Iterator[tuple[Person, Words]]:
        for person in dict.fromkeys(person for word in sorted(found) for person in self._by_word[word]):
            yield from ((person, name) for name in sorted(self._names[person], key=len) if name <= found)


def _index(people: Iterable[Person], signs_of: Callable[[Person], Iterable[Sign]]) -> dict[Sign, list[Person]]:
    index: dict[Sign, list[Person]] = {}
    for person in people:
        for sign in signs_of(person):
            index.setdefault(sign, []).append(person)
    return index


def _participants(person: Person) -> set[str]:
    """A team's folder bears the team's number, and in blind marking no name would show the mistake."""
    return {entry.participant for entry in person.entries if entry.name or not entry.group} - {""}


def _numbers(person: Person) -> set[str]:
    return person.numbers


def _accounts(person: Person) -> set[str]:
    return {*person.logins, *person.emails, *(email.partition("@")[0] for email in person.emails)}


def _listed(people: Sequence[Person]) -> str:
    return " albo ".join(person.description for person in people[:5]) or "nikt z list"
