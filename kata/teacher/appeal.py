"""`kata powtorz`: one attempt's verdict again, on its stored files and seed. The new verdict is only printed."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.exports import mend_exports
from kata.teacher.grades.attempts import counted_attempts
from kata.teacher.judging.digest import verdict_digest
from kata.teacher.judging.grader import Grader
from kata.teacher.judging.safety import chosen_confinement
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.opening import open_folder
from kata.teacher.ledger.rosters import kept_rosters
from kata.terminal import say
from kata.verdict import score
from kata.verdict.score import Result
from kata.verdict.wording import describe
from kata.verdict.words import nearest


def repeat(course: Course, out: Path, name: str, number: int | None, data: Path | None, unconfined: bool) -> None:
    folder = open_folder(out, course)
    mend_exports(folder)
    attempt, table = _attempt(folder, name, number), data.read_bytes() if data else folder.table()
    with Grader(course, chosen_confinement(course, [out], unconfined), table) as grader:
        say(f"Praca: {attempt.name}, próba {attempt.number}. Ziarno: {attempt.seed}")
        results = grader.grade(folder.journal.files(attempt.code), attempt.seed)
    for result in results:
        if result.state == score.FAILED:
            say(f"\n{result.step.task}: {result.step.name}", "bold red")
            # A command would run the code with no confinement.
            say(describe(result.without_large_data().problem.without_commands()))
    say("")
    for line, style in score.table_lines(results):
        say(line, style)
    say(f"\n{score.total_in_words(results)}")
    _compare(attempt, results)
    if attempt.results is not None and attempt.tests_digest != verdict_digest(course, table):
        say("Testy, tabela albo narzędzie są inne niż przy ocenie.", "yellow")


def _attempt(folder: ResultsFolder, name: str, number: int | None) -> Attempt:
    """With no number, the one that counts."""
    works = folder.works()
    by_name = {work[0].file_name: work for work in works.values()} | works
    if not (work := by_name.get(unicodedata.normalize("NFC", name)) or by_name.get(name)):
        begun = [known for known in works if known.casefold().startswith(name.casefold())]
        guess = "".join(f"\nMoże chodzi o: {each}" for each in begun[:5] or filter(None, [nearest(name, works, 0.5)]))
        raise BadInput(f"W {folder.path} nie ma pracy {name!r}. Podaj nazwę z kolumny praca w oceny.csv.{guess}")
    if number is None:
        marks = MarksFile(folder, kept_rosters(folder).values()).read()
        number = counted_attempts(folder.course, works, marks)[work[0].name].number
    if number > len(work):
        raise BadInput(f"Ostatnia próba pracy {work[0].name} ma numer {len(work)}.")
    if not work[number - 1].can_be_graded:
        raise BadInput(f"Pliki tej próby pracy {work[0].name} nie są zapisane. Podaj ją ponownie poleceniu kata ocen.")
    return work[number - 1]


def _compare(attempt: Attempt, results: Sequence[Result]) -> None:
    stored = {result.step: result for result in attempt.results or []}
    changed = [result for result in results if result.step not in stored or stored[result.step].state != result.state]
    if not changed:
        say("Werdykt jest taki sam jak zapisany.", "green")
    for result in changed:
        before = stored[result.step].state_name if result.step in stored else "bez oceny"
        say(f"Inaczej niż w zapisie: {result.step.name} (zapisano: {before}; teraz: {result.state_name}).", "yellow")
