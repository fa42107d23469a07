"""`kata ocen`: grades every submission on one seed, and can be stopped and started again at any moment."""

from dataclasses import dataclass, replace
from pathlib import Path

import joblib

from kata import answers
from kata.classroom import gradebook, sandbox
from kata.classroom.gradebook import Grade
from kata.classroom.grader import Grader
from kata.classroom.results import ResultsFolder, digest
from kata.classroom.submissions import Submission, find_submissions
from kata.course import BadInput, Course, Fault
from kata.runner.pool import Pool, progress_bar, result_of
from kata.terminal import say


@dataclass(frozen=True)
class Request:
    source: Path
    out: Path
    roster: Path | None = None
    processes: int | None = None
    seed: int | None = None
    data: Path | None = None


def grade_class(course: Course, request: Request) -> None:
    if request.out.resolve().is_relative_to(request.source.resolve()):
        raise BadInput("Katalog z wynikami nie może leżeć wśród prac.")
    submissions = find_submissions(request.source)
    roster = gradebook.read_roster(request.roster, course) if request.roster else None
    folder = ResultsFolder(request.out, course, request.seed)
    grades = _grade_all(course, request, folder, submissions)
    for note in gradebook.write_class(folder.path, course, grades, roster, folder.seed):
        say(note, "yellow")
    say(f"Oceny: {folder.path / 'oceny.csv'}\nPodsumowanie: {folder.path / 'grupa.html'}")
    say(f"Strony dla studentów: {folder.path / 'prace'}")
    if any(grade.results is None for grade in grades):
        raise Fault("Części prac nie udało się ocenić (zobacz uwagi). Usuń przyczynę i powtórz polecenie.")


def _grade_all(course: Course, request: Request, folder: ResultsFolder, submissions: list[Submission]) -> list[Grade]:
    secret = _choose_sandbox([course.root, request.source, request.out, Path.home()])
    if len(course.test_folders) < 2:
        say(f"Uwaga: w {course.root} nie ma testów ukrytych, więc ocena opiera się na samych jawnych.", "bold red")
    say(f"Liczba prac: {len(submissions)}. Ziarno: {folder.seed}")
    with progress_bar("Oceniam", len(submissions)) as advance, Pool(request.processes or joblib.cpu_count()) as pool:
        grader = Grader(course, folder.seed, request.data, pool.runner, secret)
        if not folder.has_results_of(grader):
            grader.check_reference()
        futures = [pool.submit(_grade, submission, grader, folder) for submission in submissions]
        for future in futures:
            future.add_done_callback(lambda _: advance())
        return [result_of(future) for future in futures]


def _choose_sandbox(secret: list[Path]) -> list[Path] | None:
    if sandbox.bubblewrap_works(secret):
        say("Prace działają w piaskownicy (bubblewrap): bez sieci i bez dostępu do Twoich plików.")
        return secret
    say("Uwaga: bubblewrap tu nie działa, więc kod studentów uruchomi się z Twoimi uprawnieniami.", "bold red")
    return None


def _grade(submission: Submission, grader: Grader, folder: ResultsFolder) -> Grade:
    files, remarks = submission.read(grader.course)
    written = files.get(answers.FILE_NAME, b"")
    remarks += answers.problems(grader.course, written)
    grade = Grade(submission.name, None, remarks, answers.parse_answers(grader.course, written))
    try:
        grade = replace(grade, results=folder.saved_results(grade, digest(files), grader) or grader.grade(files))
    except (Fault, OSError) as fault:
        return replace(grade, remarks=[f"Nie oceniono z winy narzędzia: {fault}", *remarks])
    folder.record(grade, digest(files), grader)
    return grade
