"""`kata ocen`: grades every submission on one seed, and can be stopped and started again at any moment."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
from rich.console import Console

from kata import answers, score
from kata.classroom import gradebook, sandbox
from kata.classroom.gradebook import Grade
from kata.classroom.handout import grader_files
from kata.classroom.submissions import Submission, find_submissions, folder_entries
from kata.course import BadInput, Course, Fault
from kata.parallel import Pool, progress_bar, result_of
from kata.score import Result

_IN_SANDBOX = "Prace działają w piaskownicy (bubblewrap): bez sieci i bez dostępu do Twoich plików."
_NO_SANDBOX = (
    "Uwaga: bubblewrap tu nie działa, więc kod studentów uruchomi się z Twoimi uprawnieniami. Ctrl+C przerywa."
)


def grade_class(
    course: Course,
    source: Path,
    out: Path,
    roster_path: Path | None,
    processes: int | None,
    seed: int | None,
    data: Path,
    console: Console,
    say: Callable[..., None],
) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise BadInput("Katalog z wynikami nie może leżeć wśród prac.")
    submissions = find_submissions(source)
    roster = gradebook.read_roster(roster_path, course) if roster_path else None
    seed = _recorded_seed(out, seed)
    grader = grader_files(course) | {"dane/diabetes.csv": data.read_bytes()}
    grader_digest = _digest(grader) + str(seed)
    secret = [course.root, source, out, Path.home()]
    sandboxed = sandbox.bubblewrap_works(secret)
    say(*((_IN_SANDBOX, "") if sandboxed else (_NO_SANDBOX, "bold red")))
    if len(course.test_folders) < 2:
        say(f"Uwaga: w {course.root} nie ma testów ukrytych, więc ocena opiera się na samych jawnych.", "bold red")
    say(f"Liczba prac: {len(submissions)}. Ziarno: {seed}")

    def test(files: Mapping[str, bytes]) -> list[Result]:
        return sandbox.grade_files(course, grader, files, seed, pool.runner, secret if sandboxed else None)

    def check_the_tests() -> None:
        """Tests that fail the reference solutions would turn a fault of ours into everybody's zero."""
        if (course.root / "rozwiazania").is_dir() and not any(
            _saved(p, grader_digest) for p in out.glob("prace/*.json")
        ):
            files, _ = Submission("", list(folder_entries(course.root / "rozwiazania"))).read(course)
            for result in test(files):
                if not result.passed:
                    raise Fault(f"Rozwiązanie wzorcowe nie zalicza kroku {result.step.name}:\n{result.message}")

    def grade(submission: Submission) -> Grade:
        files, remarks = submission.read(course)
        written = files.get(answers.FILE_NAME, b"")
        remarks += answers.problems(course, written)
        graded = Grade(submission.name, None, remarks, answers.parse_answers(course, written))
        path, digest = out / "prace" / f"{graded.file_name}.json", _digest(files)
        try:
            if (saved := _saved(path, grader_digest)) and saved["odcisk_pracy"] == digest:
                steps = {(step.task, step.name): step for step in course.steps}
                results = [Result.from_json(steps[row["zadanie"], row["krok"]], row) for row in saved["kroki"]]
            else:
                results = test(files)
            tests_checked.result()
        except (Fault, OSError) as fault:
            return replace(graded, remarks=[f"Nie oceniono z winy narzędzia: {fault}", *remarks])
        graded = replace(graded, results=results)
        extras = {"praca": graded.name, "uwagi": remarks, "odcisk_pracy": digest, "odcisk_testow": grader_digest}
        score.write_score(path, results, seed, **extras)
        gradebook.write_feedback(path.with_suffix(".html"), course, graded, seed)
        return graded

    with progress_bar(console, "Oceniam", len(submissions)) as advance, Pool(processes or joblib.cpu_count()) as pool:
        tests_checked = pool.submit(check_the_tests)
        futures = [pool.submit(grade, submission) for submission in submissions]
        for future in futures:
            future.add_done_callback(lambda done: None if done.cancelled() else advance())
        result_of(tests_checked)
        grades = [result_of(future) for future in futures]
    for note in gradebook.write_class(out, course, grades, roster, seed):
        say(note, "yellow")
    say(f"Oceny: {out / 'oceny.csv'}\nPodsumowanie: {out / 'grupa.html'}\nStrony dla studentów: {out / 'prace'}")
    if any(graded.results is None for graded in grades):
        raise Fault("Części prac nie udało się ocenić (zobacz uwagi). Usuń przyczynę i powtórz polecenie.")


def _recorded_seed(out: Path, asked: int | None) -> int:
    record = out / "ziarno.txt"
    if not record.exists() and (out / "oceny.csv").exists():
        raise BadInput(f"W {out} są już oceny, ale bez pliku {record.name}. Podaj inny katalog.")
    (out / "prace").mkdir(parents=True, exist_ok=True)
    if not record.exists():
        record.write_text(f"{sandbox.draw_seed() if asked is None else asked}\n")
    text = record.read_text("utf-8-sig", errors="replace").strip()
    if not text.isdecimal():
        raise BadInput(f"W pliku {record} powinna być jedna liczba: ziarno tej oceny.")
    if asked not in (None, int(text)):
        raise BadInput(f"W {out} są wyniki dla ziarna {text}. Dla innego ziarna podaj inny katalog.")
    return int(text)


def _saved(path: Path, grader_digest: str) -> dict[str, Any] | None:
    """A result from the same tests and seed. One that a kill cut short is no valid JSON, and is graded again."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (saved := json.loads(path.read_bytes()))["odcisk_testow"] == grader_digest:
            return saved
    return None


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
