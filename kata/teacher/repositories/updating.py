"""`kata repo aktualizuj`."""

import textwrap
from functools import partial
from pathlib import Path

from kata.course import Course
from kata.teacher.files.folders import Files
from kata.teacher.handing_out.repository import GUIDE, edition
from kata.teacher.handing_out.updating import Update, update
from kata.teacher.repositories.batch import Outcome, held_register, run_all
from kata.teacher.repositories.clone import Clone
from kata.teacher.repositories.git import Trouble


def update_all(course: Course, works: Path, hidden: bool, is_a_trial: bool) -> None:
    files = edition(course, hidden)
    with held_register(works) as register:
        once_each = {record.address: record for record in reversed(register.values())}  # a pair shares one
        clones = {record.login: Clone(works, record) for record in reversed(once_each.values())}
        run_all(
            "Aktualizuję", {name: partial(_update, course, each, files, is_a_trial) for name, each in clones.items()}
        )


def _update(course: Course, clone: Clone, files: Files, is_a_trial: bool) -> Outcome:
    clone.fetch()
    changes = _changes(course, clone, files)
    if not (changes.written or changes.removed):
        return Outcome("Bez zmian")
    if not is_a_trial:
        clone.push(clone.state.default, changes.written, changes.removed, _message(course, changes, clone))
    return Outcome("Do wysłania" if is_a_trial else "Wysłano", " ".join(changes.lines()))


def _changes(course: Course, clone: Clone, files: Files) -> Update:
    if not (tip := clone.state.tip):
        return update(course, {}, files)
    with clone.opened() as store:
        theirs = store.tree(tip)
        is_another_project = "kurs.toml" not in theirs and any(name.endswith((".py", ".ipynb")) for name in theirs)
        if is_another_project or (GUIDE in theirs and "kata/teacher/verbs.py" in theirs):
            raise Trouble("To repozytorium nie wygląda na wydanie ćwiczenia, więc zostaje bez zmian. Sprawdź adres.")
        *_, first = store.line(tip)
        return update(course, theirs, files, store.tree(first.id))


def _message(course: Course, changes: Update, clone: Clone) -> str:
    if not clone.state.tip:
        return f"{course.title}\n"
    paragraphs = ["Aktualizacja ćwiczenia", *changes.lines(), "Twoje rozwiązania i odpowiedzi zostały bez zmian."]
    return "\n\n".join(textwrap.fill(each, 72, break_long_words=False) for each in paragraphs) + "\n"
