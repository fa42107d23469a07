"""`kata ocen`: collect, grade, mark and export. It can be stopped and started again at any moment."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from kata.course import BadInput, Course, Fault
from kata.runner.pool import Pool, result_of
from kata.teacher.collecting.grouping import Collection, find_submissions
from kata.teacher.confinement import Confinement
from kata.teacher.exports import FOR_OTHER_SYSTEMS, export
from kata.teacher.files.folders import code_among, digest
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.judging.digest import verdict_digest
from kata.teacher.judging.grader import Grader
from kata.teacher.judging.safety import chosen_confinement
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.intake import take_in
from kata.teacher.ledger.marks import read_marks
from kata.teacher.ledger.rosters import keep_rosters, load_rosters
from kata.terminal import say
from kata.terminal.progress import progress_bar
from kata.verdict.score import total


@dataclass(frozen=True)
class Request:
    source: Path
    out: Path
    rosters: list[Path] = field(default_factory=list)
    processes: int | None = None
    seed: int | None = None
    data: Path | None = None
    unconfined: bool = False


def grade_class(course: Course, request: Request) -> None:
    if request.out.resolve().is_relative_to(request.source.resolve()):
        raise BadInput("Katalog z wynikami nie może leżeć wśród prac.")
    folder = ResultsFolder(request.out, course)
    before = _points(folder)
    seed, rosters = folder.seed(request.seed), load_rosters(folder, request.rosters)
    with ExitStack() as archives:
        collection = find_submissions(request.source, course, archives)
        read_marks(folder.path, course, {*folder.records, *(each.name for each in collection.submissions)})
        confinement = chosen_confinement(course, [request.source, request.out], request.unconfined)
        folder.save_seed(seed)
        keep_rosters(folder, rosters)
        say(f"Liczba prac: {len(collection.submissions)}. Ziarno: {seed}")
        tests = verdict_digest(course, seed, request.data)
        waiting = _collect(folder, collection, tests, seed)
    if waiting:
        _grade(folder, waiting, request, confinement, seed)
    _report_changes(folder, before, collection)
    book = Gradebook(folder, rosters)
    _report(book, export(book))
    if any(record.fault for record in folder.records.values()):
        raise Fault("Części prac nie udało się ocenić (zobacz uwagi). Usuń przyczynę i powtórz polecenie.")


def _collect(folder: ResultsFolder, collection: Collection, tests: str, seed: int) -> list[Attempt]:
    """Stores everybody's files, and returns the records whose code or tests have changed."""
    submissions = {submission.name: submission for submission in collection.submissions}
    stored = [name for name, record in folder.records.items() if (folder.files_path(record) / "zadania").is_dir()]
    waiting = []
    for name in sorted({*submissions, *stored}):
        record, files = take_in(folder, folder.record_for(name), submissions.get(name))
        work = digest(code_among(files))
        if record.results is not None and (record.work_digest, record.tests_digest) == (work, tests):
            folder.save(record, seed)
        else:
            waiting.append(replace(record, work_digest=work, tests_digest=tests))
    return waiting


def _grade(
    folder: ResultsFolder, waiting: list[Attempt], request: Request, confinement: Confinement, seed: int
) -> None:
    course, tests = folder.course, waiting[0].tests_digest
    if len(course.test_folders) < 2:
        say(f"Uwaga: w {course.root} nie ma testów ukrytych, więc ocena opiera się na samych jawnych.", "bold red")
    are_proven = any(record.tests_digest == tests and not record.fault for record in folder.records.values())
    pool = Pool(request.processes or _cores())
    grader = Grader(course, confinement, request.data, pool.runner)
    with progress_bar("Oceniam", len(waiting)) as advance, grader, pool:
        proof = pool.submit(lambda: None if are_proven else grader.check_reference(seed))
        futures = [pool.submit(_judged, record, folder, grader, seed) for record in waiting]
        result_of(proof)
        for future in pool.as_they_end(futures):
            folder.save(future.result(), seed)
            advance()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _judged(record: Attempt, folder: ResultsFolder, grader: Grader, seed: int) -> Attempt:
    record = replace(record, confinement=grader.confinement.name)
    try:
        return replace(record, results=grader.grade(code_among(folder.stored(record, "zadania")), seed), fault="")
    except (Fault, OSError) as fault:
        return replace(record, results=None, fault=str(fault))


def _report_changes(folder: ResultsFolder, before: dict[str, tuple[int, int] | None], collection: Collection) -> None:
    for name, now in _points(folder).items():
        if name in before and before[name] != now:
            (old, old_extra), (new, new_extra) = before[name] or ("brak", 0), now or ("brak", 0)
            extras = f" (dodatki: z {old_extra} na {new_extra})" if old_extra != new_extra else ""
            say(f"Zmiana punktów: {name}: z {old} na {new}{extras}")
    if collection.skipped:
        say(f"Pominięto pliki, które nie wyglądają na pracę: {', '.join(collection.skipped)}", "yellow")


def _points(folder: ResultsFolder) -> dict[str, tuple[int, int] | None]:
    """Of the main tasks and of the extras."""
    return {
        name: None if record.results is None else (total(record.results)[0], total(record.results, extra=True)[0])
        for name, record in folder.records.items()
    }


def _report(book: Gradebook, notes: list[str]) -> None:
    out = book.folder.path
    say(f"Oceny: {out / 'oceny.csv'}\nPodsumowanie: {out / 'grupa.html'}\nStrony dla studentów: {out / 'prace'}")
    if ready := [name for name in FOR_OTHER_SYSTEMS if (out / name).exists()]:
        say(f"Do wgrania: {', '.join(ready)}")
    for line in notes:
        say(line, "yellow")
    if flagged := [row for row in book.rows if row.is_flagged]:
        say(f"Do sprawdzenia w kata przejrzyj ({len(flagged)}):", "bold yellow")
        for row in flagged:
            say(f"  {row.label}: {' '.join(remark.text for remark in row.remarks if remark.flags)}", "yellow")
