"""`kata repo zwroc`."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.exports import mend_exports
from kata.teacher.exports.pages import feedback_in_markdown
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.journal import digests_of
from kata.teacher.ledger.mends import read_mends
from kata.teacher.ledger.opening import open_folder
from kata.teacher.repositories.batch import Outcome, held_register, run_all
from kata.teacher.repositories.clone import FEEDBACK_BRANCH, Clone
from kata.teacher.repositories.git import Trouble
from kata.teacher.repositories.privacy import is_public
from kata.teacher.versions.register import Record
from kata.teacher.versions.timeline import Timeline

_FILE = "OCENA.md"


def return_all(course: Course, works: Path, results: Path, is_vouched_for: bool, is_a_trial: bool) -> None:
    with held_register(works) as register:
        folder = open_folder(results, course)
        mend_exports(folder)
        papers = Gradebook(folder).papers
        if register.keys().isdisjoint(papers):
            raise BadInput(f"W {results} nie ma wyników żadnej pracy z {works}. Sprawdź oba katalogi.")
        jobs: dict[str, Callable[[], Outcome]] = {
            login: partial(_return, Clone(works, record), papers, register, is_vouched_for, is_a_trial)
            for login, record in register.items()
        }
        run_all("Zwracam", jobs)


def _return(
    clone: Clone, papers: Mapping[str, Paper], register: Mapping[str, Record], is_vouched_for: bool, is_a_trial: bool
) -> Outcome:
    record, paper = clone.record, papers.get(clone.record.login)
    if not paper:
        return Outcome("Nie mają ocenionej pracy")
    if paper.is_flagged:
        return Outcome("Czekają na sprawdzenie w kata przejrzyj")
    _check_addressee(paper, record, [each for login, each in register.items() if login in papers])
    if digests_of(read_mends(paper.contents.folder, paper.attempt)) != paper.attempts[-1].mends:
        raise Trouble("Pliki w katalogu poprawki zmieniły się po ocenie. Najpierw powtórz kata ocen.")
    clone.fetch()
    page = feedback_in_markdown(paper)
    earlier = _returned_before(clone)
    if public := is_public(clone.url()):
        raise Trouble("To repozytorium może czytać każdy, a ocena to dane osobowe. Trzeba je zmienić na prywatne.")
    if public is None and not is_vouched_for:
        raise Trouble("Nie udało się sprawdzić, czy repozytorium jest prywatne. Jeśli wiesz, że tak, dodaj --prywatne.")
    if page == earlier:
        return Outcome("Bez zmian", _on_newer_work(clone, paper))
    if not is_a_trial:
        clone.push(FEEDBACK_BRANCH, {_FILE: page}, [], "Zmiana oceny\n" if earlier else "Ocena\n")
    return Outcome("Do wysłania" if is_a_trial else "Wysłano", _on_newer_work(clone, paper))


def _on_newer_work(clone: Clone, paper: Paper) -> str:
    with clone.opened() as store:
        stamps = Timeline(store, [], "", None).stamps([clone.state.tip])
    is_graded = {stamp.commit for stamp in stamps} <= {each.stamp.commit for each in paper.attempts if each.stamp}
    return "" if is_graded else "Od oceny pojawiła się nowa wersja pracy. Oceni ją następne kata ocen."


def _check_addressee(paper: Paper, record: Record, graded: list[Record]) -> None:
    """A name alone does not show that the results are of these clones."""
    stamp = paper.attempt.stamp
    if not stamp or stamp.repository != record.repository:
        raise Trouble("Próba, która się liczy, nie pochodzi z tego repozytorium. Powtórz kata ocen na tym katalogu.")
    if others := [each.login for each in graded if each.address == record.address and each.login != record.login]:
        raise Trouble(
            f"To repozytorium ma też {', '.join(others)}, z osobną oceną. Jeśli to para, jedną pracę usuń "
            "wpisem „usun”, a przy drugiej podaj obie osoby we wpisie „osoba”."
        )


def _returned_before(clone: Clone) -> bytes | None:
    if not (tip := clone.state.branches.get(FEEDBACK_BRANCH)):
        return None
    with clone.opened() as store:
        files, line = store.tree(tip), store.ancestors([tip])
        if set(files) - {_FILE} and not line.isdisjoint(store.ancestors([clone.state.tip])):
            raise Trouble(f"Gałąź {FEEDBACK_BRANCH} zawiera pracę studenta. Poproś o zmianę jej nazwy.")
        return files.get(_FILE)
