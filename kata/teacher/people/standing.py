"""What Moodle and USOS say of a person that stands in the way of a grade."""

import re
from collections.abc import Collection, Iterator

from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.people.rosters import Person

_DRAFT = re.compile(r"draft|wersja robocza|szkic|[^-]*\(", re.IGNORECASE)  # many languages add "(not submitted)"
_SUBMITTED = re.compile(r"submitted|przesłan", re.IGNORECASE)


def on_their_work(person: Person) -> Iterator[Remark]:
    yield from _on_drafts(person)
    if any(entry.is_locked for entry in person.entries):
        yield flag("Moodle nie pozwala zmienić tej oceny i pominie ją przy imporcie. Odblokuj ją w dzienniku ocen.")
    if person.has_left:
        yield flag("Według USOS ta osoba jest skreślona albo zrezygnowała z zajęć.")


def on_having_none(person: Person, participants: Collection[str]) -> list[Remark]:
    """`participants` are the numbers of all the folders from Moodle, also of those that the teacher has removed."""
    remarks = list(_on_drafts(person))
    for entry in person.entries:
        if _SUBMITTED.match(entry.status) and (entry.group or entry.participant not in participants):
            remarks.append(
                flag("Według Moodle praca jest przesłana, ale nie ma jej wśród pobranych. Pobierz je znowu.")
            )
    return list(dict.fromkeys(remarks)) or [note("Skreślenie albo rezygnacja." if person.has_left else "Brak pracy.")]


def _on_drafts(person: Person) -> Iterator[Remark]:
    if any(_DRAFT.match(entry.status) for entry in person.entries):
        yield flag("Według Moodle praca jest wersją roboczą: nie przesłano jej do oceny.")
