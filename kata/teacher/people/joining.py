"""Joins the rosters into one list of people. Two entries are one person if they share a sign and their names agree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from kata.teacher.people.rosters import Person, Roster

Doubts = dict[Person, str]


def join(rosters: Iterable[Roster]) -> tuple[list[Person], Doubts]:
    people, doubts = list[Person](), Doubts()
    for roster in sorted(rosters, key=lambda roster: roster.system.value):
        found = _sharing_a_sign(roster, people)
        times = Counter(other for others in found.values() for other in others)
        for entry, others in found.items():
            if len(others) == 1 and times[others[0]] == 1 and names_agree(entry, others[0]):
                _absorb(others[0], entry, roster)
                continue
            people.append(own := replace(entry, cells=dict(entry.cells), listed={roster: entry}))
            if others:
                labels = ", ".join(dict.fromkeys(person.description for person in [*others, own]))
                doubt = f"Ten sam e-mail albo numer albumu mają na listach różne wpisy: {labels}. Popraw listę."
                doubts |= dict.fromkeys([own, *others], doubt)
    return people, doubts


def names_agree(one: Person, other: Person) -> bool:
    """One roster may leave out a second name, or have no names at all."""
    return not (one.names and other.names) or any(a <= b or b <= a for a in one.names for b in other.names)


def _sharing_a_sign(roster: Roster, people: list[Person]) -> dict[Person, list[Person]]:
    earlier: dict[str, list[Person]] = {}
    for person in people:
        for sign in _signs(person):
            earlier.setdefault(sign, []).append(person)
    return {
        entry: list(dict.fromkeys(other for sign in _signs(entry) for other in earlier.get(sign, [])))
        for entry in roster.people
    }


def _signs(person: Person) -> list[str]:
    return sorted(person.emails | person.numbers)


def _absorb(person: Person, entry: Person, roster: Roster) -> None:
    person.name, person.work = person.name or entry.name, person.work or entry.work
    person.cells |= {name: cell for name, cell in entry.cells.items() if not person.cells.get(name)}
    person.listed[roster] = entry
