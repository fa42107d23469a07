"""The course at work: the stubs fail, and the solutions pass on any seed and behind the fence, and can be shown."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import joblib

from kata.course import Course, Step, Task
from kata.course.table import Table, with_time_for
from kata.runner import Job
from kata.runner.pool import Pool
from kata.teacher.authoring.findings import Finding
from kata.teacher.authoring.wiring import views_file
from kata.teacher.confinement import Confinement
from kata.teacher.files.folders import read_files
from kata.teacher.judging.grader import Grader
from kata.terminal.progress import progress_bar
from kata.verdict.score import Result

SEEDS = range(5)
Found = Iterator[tuple[Step, Finding]]


def findings(course: Course, tasks: Sequence[Task], table: Table) -> list[Finding]:
    """The views come last, since a wrong solution would break them too."""
    course = with_time_for(table, replace(course, diagnosis_seconds=0))
    steps = [step for task in tasks for step in task.steps]
    with Pool(min(joblib.cpu_count(), 4)) as pool, Grader(course, Confinement(), start=pool.runner) as grader:
        tests = [partial(_stubs, pool, course, steps, folder) for folder in ("jawne", "ukryte")]
        if not course.solutions:
            return _found_by(tests, pool, "Uruchamiam testy")
        tests += [partial(_solutions, pool, course, steps, "jawne", 0)]
        tests += [partial(_solutions, pool, course, steps, "ukryte", seed) for seed in SEEDS]
        tests += [partial(_behind_the_fence, grader, steps)]
        views = [partial(_views, pool, course, task, table) for task in tasks]
        return _found_by(tests, pool, "Uruchamiam testy") or _found_by(views, pool, "Uruchamiam widoki")


def _found_by(checks: Sequence[Callable[[], Found]], pool: Pool, title: str) -> list[Finding]:
    with progress_bar(title, len(checks)) as advance:
        futures = [pool.submit(lambda check: list(check()), check) for check in checks]
        for _ in pool.as_they_end(futures):
            advance()
    first: dict[tuple[Step, str], Finding] = {}  # the same step fails on every seed, and behind the fence too
    for future in futures:
        for step, finding in future.result():
            first.setdefault((step, finding.file), finding)
    return list(first.values())


def _stubs(pool: Pool, course: Course, steps: Sequence[Step], folder: str) -> Found:
    for result in pool.own_runner(course).run(Job(course.root / "zadania", steps, tests=[folder])):
        if result.passed:
            file, what = f"tests/{folder}/test_{result.step.task}.py", f"Pusta funkcja {result.step.name} zalicza"
            yield result.step, Finding(file, f"{what} testy z katalogu {folder}.", "Wywołaj ją i sprawdź wynik.")


def _solutions(pool: Pool, course: Course, steps: Sequence[Step], folder: str, seed: int) -> Found:
    for result in pool.own_runner(course).run(Job(course.root / "rozwiazania", steps, seed, tests=[folder])):
        if not result.passed:
            command = f'pytest tests/{folder} --rozwiazania --ziarno={seed} -k "{result.step.id}"'
            yield _failed(result, f"Popraw rozwiązanie albo test w tests/{folder}. Powtórzysz to tak: {command}")


def _behind_the_fence(grader: Grader, steps: Sequence[Step]) -> Found:
    runner, folder = grader.judge_of(read_files(grader.course.root / "rozwiazania", "**/*.py"))
    remedy = (
        "Zawodzi tylko tak, jak ocenia kata ocen. Pliki, które czyta test, wymień w [temat] pod kluczem pliki, "
        "a kod studenta podglądaj tylko funkcją podglad."
    )
    return (_failed(result, remedy) for result in runner.run(Job(folder, steps, len(SEEDS))) if not result.passed)


def _views(pool: Pool, course: Course, task: Task, table: Table) -> Found:
    remedy = f"Popraw go. Powtórzysz to tak: kata pokaz {task.name} --rozwiazania"
    job = Job(course.root / "rozwiazania", task.steps, data=table.path, views=True)
    for result in pool.own_runner(course).run(job):
        if not result.passed:
            what = f"Widok {result.step.name} nie działa z rozwiązaniem wzorcowym:\n{_quoted(result)}"
            yield result.step, Finding(views_file(course, task), what, remedy)


def _failed(result: Result, remedy: str) -> tuple[Step, Finding]:
    what = f"Wzorcowe {result.step.name} nie zalicza:\n{_quoted(result)}"
    return result.step, Finding(f"rozwiazania/{result.step.task}.py", what, remedy)


def _quoted(result: Result) -> str:
    return textwrap.indent(result.without_large_data().message, "    ")
