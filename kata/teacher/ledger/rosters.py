"""The rosters that a results folder keeps from run to run. Each has a number, which its later versions inherit."""

import re
from collections.abc import Sequence
from pathlib import Path

from kata.course import BadInput
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.journal import Kind, digest_of
from kata.teacher.people.rosters import Person, Roster, read_roster

Rosters = dict[int, Roster]


def kept_rosters(folder: ResultsFolder) -> Rosters:
    return {
        number: read_roster(folder.journal.file(entry["digest"]), entry["source"], folder.course)
        for number, entry in sorted(folder.journal.latest(Kind.ROSTER).items())
    }


def keep_rosters(folder: ResultsFolder, rosters: Rosters) -> None:
    entries = {n: {"source": roster.source, "digest": digest_of(roster.content)} for n, roster in rosters.items()}
    dropped = dict.fromkeys(folder.journal.latest(Kind.ROSTER))
    folder.journal.add(Kind.ROSTER, dropped | entries, [roster.content for roster in rosters.values()])


def file_name(number: int, roster: Roster) -> str:
    """In `listy/`."""
    return f"{number}-{re.sub(r'^[0-9]-', '', Path(roster.source).name)[-80:]}"


def renewed(kept: Rosters, given: Sequence[Roster], dropped: Sequence[str]) -> Rosters:
    earlier, placed = dict(kept), Rosters()
    for number in {_number_of(name, kept) for name in dropped}:
        del earlier[number]
    for roster in given:
        replaced = _earlier_versions(roster, earlier)
        placed[min(replaced, default=max([0, *kept, *placed]) + 1)] = roster
        earlier = {number: each for number, each in earlier.items() if number not in replaced}
    return dict(sorted((earlier | placed).items()))


def people_gone(kept: Rosters, rosters: Rosters) -> list[Person]:
    """Those who were on a roster of some system, and are now on none of it."""
    listed = {(each.system, sign) for each in rosters.values() for person in each.people for sign in _signs(person)}
    before = [(roster.system, person) for roster in kept.values() for person in roster.people]
    return [person for system, person in before if not any((system, sign) in listed for sign in _signs(person))]


def _number_of(name: str, rosters: Rosters) -> int:
    names = {number: file_name(number, roster) for number, roster in rosters.items()}
    found = [number for number, known in names.items() if Path(name).name in (known, known.partition("-")[2])]
    if len(found) != 1:
        raise BadInput(f"Nazwa {name!r} nie wskazuje jednej listy osób. Są: {', '.join(names.values()) or 'żadne'}.")
    return found[0]


def _earlier_versions(roster: Roster, earlier: Rosters) -> list[int]:
    """A name proves nothing: two groups' downloads may share one, and a browser numbers the second of one group."""
    listed = {sign for person in roster.people for sign in _signs(person)}
    shares = {
        number: sum(not listed.isdisjoint(_signs(person)) for person in other.people) / max(1, len(other.people))
        for number, other in earlier.items()
        if other.system is roster.system
    }
    same_file = [number for number, share in shares.items() if share and roster.source.endswith(earlier[number].source)]
    return same_file or [number for number, share in shares.items() if share >= 0.5]


def _signs(person: Person) -> set[str]:
    return {*person.identifiers, person.work or ""} - {""} or {person.name or person.participant}
