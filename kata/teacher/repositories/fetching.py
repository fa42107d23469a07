"""`kata repo pobierz`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.people.rosters import Person, given_roster
from kata.teacher.repositories.batch import Outcome, held_register, run_all
from kata.teacher.repositories.clone import Clone
from kata.teacher.repositories.git import Trouble
from kata.teacher.versions.register import Record

_LOGIN = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)  # it names a folder, and goes into an address


def fetch_all(course: Course, works: Path, rosters: Sequence[Path]) -> None:
    people = [person for path in rosters for person in _people_on(path, course)]
    if not course.repository_address and not any(person.repository for person in people):
        raise BadInput("Nie wiadomo, gdzie są repozytoria. Podaj adres w [repozytoria] w kurs.toml.")
    entries: dict[str, list[Person]] = {}
    for person in people:
        entries.setdefault(person.login.casefold() or person.label, []).append(person)
    with held_register(works, may_be_new=True) as register:
        known = {login.casefold(): record for login, record in register.items()}
        for key, record in known.items():
            if key not in entries and not record.fetches:  # a mistyped login, since corrected
                record.forget(works)
        jobs: dict[str, Callable[[], Outcome]] = {
            its[0].login or key: partial(_fetch, course, works, its, known) for key, its in entries.items()
        }
        run_all("Pobieram", jobs)


def _people_on(path: Path, course: Course) -> list[Person]:
    people = given_roster(path, course).people
    if not any(person.login for person in people):
        raise BadInput(f"Na liście {path} nie ma loginów. Dodaj kolumnę login albo username.")
    return people


def _fetch(course: Course, works: Path, entries: Sequence[Person], known: Mapping[str, Record]) -> Outcome:
    login = entries[0].login
    if not _LOGIN.fullmatch(login):
        raise Trouble("Na liście brakuje loginu albo są w nim znaki inne niż litery, cyfry i . _ -. Popraw listę.")
    before = known.get(login.casefold()) or Record(login, "")
    record = replace(before, address=_address(course, entries))
    if record.repository != before.repository:  # what was fetched so far may be another person's
        record = replace(record, fetches=())
    clone = Clone(works, record)
    clone.fetch()
    if not clone.state.tip:
        raise Trouble("Repozytorium jest puste. Poproś o git push albo wyślij tam wydanie: kata repo aktualizuj.")
    is_shown = clone.check_out()
    stale = "" if is_shown else "Pliki w katalogu zostały stare, bo ktoś je zmienił. Ocenie podlegają pobrane commity."
    return Outcome("Pobrano", stale)


def _address(course: Course, entries: Sequence[Person]) -> str:
    own = {person.repository for person in entries} - {""}
    if len(own) > 1:
        raise Trouble("Ten login ma na listach kilka różnych adresów. Zostaw jeden.")
    address = min(own, default=course.repository_address.replace("{login}", entries[0].login))
    if not address or address.startswith("-") or not address.isprintable():
        raise Trouble("Brakuje adresu albo nie jest on poprawny. Popraw kolumnę repozytorium albo adres w kurs.toml.")
    is_a_path = not re.match(r"[^/\\]{2,}:", address)
    return str(Path(address).expanduser().absolute()) if is_a_path else address
