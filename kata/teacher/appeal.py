"""`kata powtorz`: one submission's verdict again, on its stored files and seed. It changes nothing in the folder."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.files.folders import code_among, digest
from kata.teacher.judging.digest import verdict_digest
from kata.teacher.judging.grader import Grader
from kata.teacher.judging.safety import chosen_confinement
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.terminal import say
from kata.verdict import score
from kata.verdict.score import Result
from kata.verdict.wording import describe
from kata.verdict.words import nearest


def repeat(course: Course, out: Path, name: str, data: Path | None, unconfined: bool) -> None:
    folder = ResultsFolder(out, course)
    record = _record(folder, name)
    files, seed = code_among(folder.stored(record, "zadania")), folder.seed()
    with Grader(course, chosen_confinement(course, [out], unconfined), data) as grader:
        say(f"Praca: {record.name}. Ziarno: {seed}")
        results = grader.grade(files, seed)
    for result in results:
        if result.state == score.FAILED:
            say(f"\n{result.step.task}: {result.step.name}", "bold red")
            say(describe(replace(result.problem, command="")))  # that command would run the code with no confinement
    say("")
    for line, style in score.table_lines(results):
        say(line, style)
    say(f"\n{score.total_in_words(results)}")
    _compare(record, results)
    if record.work_digest != digest(files):
        say("Pliki tej pracy zmieniły się od oceny.", "yellow")
    if record.tests_digest != verdict_digest(course, seed, data):
        say("Testy, tabela (opcja --dane) albo narzędzie są inne niż przy ocenie.", "yellow")


def _record(folder: ResultsFolder, name: str) -> Attempt:
    if not folder.records:
        raise BadInput(f"W {folder.path} nie ma wyników. Podaj katalog zapisany przez kata ocen.")
    by_name = {record.file_name: record for record in folder.records.values()} | folder.records
    if not (record := by_name.get(unicodedata.normalize("NFC", name)) or by_name.get(name)):
        begun = [known for known in folder.records if known.casefold().startswith(name.casefold())]
        similar = begun[:5] or filter(None, [nearest(name, folder.records, 0.5)])
        guess = "".join(f"\nMoże chodzi o: {each}" for each in similar)
        raise BadInput(f"W {folder.path} nie ma pracy {name!r}. Podaj nazwę z kolumny praca w oceny.csv.{guess}")
    if not record.has_files:
        raise BadInput(f"Pliki pracy {record.name} nie są zapisane. Oceń ją ponownie poleceniem kata ocen.")
    return record


def _compare(record: Attempt, results: Sequence[Result]) -> None:
    stored = {result.step: result for result in record.results or []}
    changed = [result for result in results if result.step not in stored or stored[result.step].state != result.state]
    if not changed:
        say("Werdykt jest taki sam jak zapisany.", "green")
    for result in changed:
        before = stored[result.step].state_name if result.step in stored else "bez oceny"
        say(f"Inaczej niż w zapisie: {result.step.name} (zapisano: {before}; teraz: {result.state_name}).", "yellow")
