"""`kata ocen`: collect, grade, mark and export. It can be stopped and started again at any moment."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from functools import cache
from itertools import chain
from pathlib import Path

from kata.course import BadInput, Course, Fault
from kata.course.table import checked_table
from kata.runner.pool import Pool, result_of
from kata.runner.scoring import draw_seed
from kata.teacher import summary
from kata.teacher.collecting.grouping import Hints, find_submissions
from kata.teacher.confinement import Confinement
from kata.teacher.exports import PLACES, attempts, export, mend_exports, writing
from kata.teacher.grades.attempts import counted_attempts
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.judging.digest import verdict_digest
from kata.teacher.judging.grader import Grader
from kata.teacher.judging.safety import chosen_confinement
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder, Works
from kata.teacher.ledger.history import History
from kata.teacher.ledger.intake import take_in
from kata.teacher.ledger.marks import REMOVED, Marks
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.opening import only_run, open_folder, opened_if_begun
from kata.teacher.ledger.rosters import keep_rosters, kept_rosters, renewed
from kata.teacher.people.matching import name_test
from kata.teacher.people.rosters import Roster, given_roster
from kata.teacher.versions.register import read_register
from kata.terminal import say
from kata.terminal.progress import progress_bar


@dataclass(frozen=True)
class Request:
    source: Path
    out: Path
    rosters: list[Path] = field(default_factory=list)
    dropped_rosters: list[str] = field(default_factory=list)
    processes: int | None = None
    seed: int | None = None
    data: Path | None = None
    unconfined: bool = False
    depth: int | None = None  # how many folders lie above each work


def grade_class(course: Course, request: Request) -> None:
    _refuse_overlap(request)
    given = [given_roster(path, course) for path in request.rosters]
    begun = opened_if_begun(request.out, course)
    with ExitStack() as stack:
        collection = find_submissions(request.source, course, stack, _hints(course, request, given, begun))
        confinement = chosen_confinement(course, [request.source, request.out], request.unconfined)
        arriving = [submission.name for submission in collection.submissions]
        folder = begun or open_folder(request.out, course, may_be_new=True, arriving=arriving)
        stack.enter_context(only_run(folder))
        marks = _settle(folder, request, given, arriving)
        before = counted_attempts(course, folder.works(), marks)
        seed = draw_seed() if folder.has_exports else folder.keep_seed(None)  # feedback shows the hidden inputs
        summary.of_download(collection, take_in(folder, request.source, collection.submissions, seed, before))
        summary.of_unfetched(read_register(request.source), folder.works())
        summary.of_former_works(collection, before.keys() - set(arriving), marks)
        _grade(folder, marks, confinement, request.processes or _cores())
        book = Gradebook(folder)
        summary.of_changes(before, book)
        summary.of_exports(book, export(book))
    if any(attempt.fault for paper in book.papers.values() for attempt in paper.attempts):
        raise Fault("Części prac nie udało się ocenić (zobacz uwagi). Usuń przyczynę i powtórz polecenie.")


def _refuse_overlap(request: Request) -> None:
    out = request.out.resolve()
    if out.is_relative_to(request.source.resolve()):
        raise BadInput("Katalog z wynikami nie może leżeć wśród prac.")
    for path in filter(None, [request.source, *request.rosters, request.data]):
        inside = path.resolve().relative_to(out).parts if path.resolve().is_relative_to(out) else ()
        if inside and any(fnmatch(inside[0].lower(), place) for place in PLACES):
            raise BadInput(f"{path} leży tam, gdzie kata ocen zapisuje wyniki. Przenieś to w inne miejsce.")


def _hints(course: Course, request: Request, given: list[Roster], folder: ResultsFolder | None) -> Hints:
    rosters = renewed(kept_rosters(folder) if folder else {}, given, [])
    attempts = chain.from_iterable(folder.works().values() if folder else [])
    earlier = {Path(attempt.origin).parts[-2:] for attempt in attempts}
    logins_in = cache(lambda *folders: read_register(request.source.joinpath(*folders)).keys())
    names_a_person = name_test(course, list(rosters.values()))
    return Hints(names_a_person, earlier, request.depth, lambda path: path[-1] in logins_in(*path[:-1]))


def _settle(folder: ResultsFolder, request: Request, given: list[Roster], arriving: list[str]) -> Marks:
    """Keeps the seed, the rosters and the table, once they and the marks are known to be usable."""
    with folder.journal.writing():
        kept, known = kept_rosters(folder), History(folder).marks()
        rosters = renewed(kept, given, request.dropped_rosters)
        marks = MarksFile(folder, rosters.values(), arriving).recorded()
        summary.warn(summary.lost_marks(known, marks))
        folder.keep_seed(request.seed)
        keep_rosters(folder, rosters)
        if request.data:
            folder.keep_table(request.data)
    summary.of_settings(folder, kept, rosters)
    return marks


def _grade(folder: ResultsFolder, marks: Marks, confinement: Confinement, processes: int) -> None:
    course, table, works = folder.course, folder.table(), folder.works()
    tests = verdict_digest(course, table)
    waiting, unproven_seeds = _to_grade(works, tests)
    if not waiting:
        return
    if folder.has_exports:
        mend_exports(folder)
    _check_course(course, table)
    counted, pool = counted_attempts(course, works, marks), Pool(processes)
    grader = Grader(course, confinement, table, pool.runner)
    with progress_bar("Oceniam", len(waiting)) as advance, grader, pool:
        proofs = [pool.submit(grader.check_reference, seed) for seed in unproven_seeds]
        futures = [pool.submit(_judged, attempt, folder, grader, tests) for attempt in waiting]
        for proof in proofs:
            result_of(proof)
        folder.keep(attempt.without_verdict() for attempt in waiting)  # a stop must not leave two tests' verdicts mixed
        for future in pool.as_they_end(futures):
            folder.keep([attempt := future.result()])
            if counted[attempt.name].number == attempt.number and (attempt.name, REMOVED) not in marks:
                summary.warn(writing.write(folder, attempts.score(course, attempt)))
            advance()


def _to_grade(works: Works, tests: str) -> tuple[list[Attempt], set[int]]:
    """By seed, since a judge remembers its expected values; and the seeds on which these tests are still untried."""
    waiting, proven = [], set()
    for attempt in chain.from_iterable(works.values()):
        if attempt.results is not None and attempt.tests_digest == tests:
            proven.add(attempt.seed)
        elif attempt.can_be_graded:
            waiting.append(attempt)
    return sorted(waiting, key=lambda attempt: attempt.seed), {attempt.seed for attempt in waiting} - proven


def _check_course(course: Course, table: bytes | None) -> None:
    if table is None:
        checked_table(course)
    if len(course.test_folders) < 2:
        say(f"Uwaga: w {course.root} nie ma testów ukrytych, więc ocena opiera się na samych jawnych.", "bold red")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _judged(attempt: Attempt, folder: ResultsFolder, grader: Grader, tests: str) -> Attempt:
    attempt = replace(attempt.without_verdict(), confinement=grader.confinement.name, tests_digest=tests)
    try:
        return replace(attempt, results=grader.grade(folder.journal.files(attempt.code), attempt.seed))
    except Exception as error:  # whatever one work does to the grader, the rest of the class is graded
        return replace(attempt, fault=str(error) if isinstance(error, Fault | OSError) else f"{error!r:.200}.")
