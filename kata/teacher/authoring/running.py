"""The tests at work: they must fail the stubs, and pass the solutions on any seed and behind the fence."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import joblib

from kata.course import Course, Step
from kata.runner import Job
from kata.runner.pool import Pool, result_of
from kata.teacher.authoring.findings import Finding
from kata.teacher.confinement import Confinement
from kata.teacher.files.folders import read_files
from kata.teacher.judging.grader import Grader
from kata.terminal.progress import progress_bar
from kata.verdict.score import PASSED, Result

SEEDS = range(5)


def findings(course: Course, steps: Sequence[Step]) -> list[Finding]:
    with Pool(min(joblib.cpu_count(), 4)) as pool, Grader(course, Confinement(), start=pool.runner) as grader:
        checks: list[Callable[[], Iterator[Finding]]] = []
        if course.solutions:
            checks += [partial(_behind_the_fence, grader, steps), partial(_solutions, pool, course, steps, "jawne", 0)]
            checks += [partial(_solutions, pool, course, steps, "ukryte", seed) for seed in SEEDS]
        checks += [partial(_stubs, pool, course, steps, folder) for folder in ("jawne", "ukryte")]
        with progress_bar("Uruchamiam testy", len(checks)) as advance:
            futures = [pool.submit(lambda check: list(check()), check) for check in checks]
            for _ in pool.as_they_end(futures):
                advance()
    fenced, *plain = map(result_of, futures)
    first_of_each: dict[str, Finding] = {}  # the same step fails on every seed, and behind the fence too
    for finding in (finding for found in (*plain, fenced) for finding in found):
        first_of_each.setdefault(finding.what.partition(":")[0], finding)
    return list(first_of_each.values())


def _stubs(pool: Pool, course: Course, steps: Sequence[Step], folder: str) -> Iterator[Finding]:
    for result in pool.own_runner(course).run(Job(course.root / "zadania", steps, tests=[folder])):
        if result.state == PASSED:
            what = f"Pusta funkcja {result.step.name} zalicza testy z katalogu {folder}."
            yield Finding(f"tests/{folder}/test_{result.step.task}.py", what, "Wywołaj ją w teście i sprawdź wynik.")


def _solutions(pool: Pool, course: Course, steps: Sequence[Step], folder: str, seed: int) -> Iterator[Finding]:
    for result in pool.own_runner(course).run(Job(course.root / "rozwiazania", steps, seed, tests=[folder])):
        if not result.passed:
            command = f'pytest tests/{folder} --rozwiazania --ziarno={seed} -k "{result.step.id}"'
            yield _failed(result, f"Popraw rozwiązanie albo test w tests/{folder}. Powtórzysz to tak: {command}")


def _behind_the_fence(grader: Grader, steps: Sequence[Step]) -> Iterator[Finding]:
    runner, folder = grader.judge_of(read_files(grader.course.root / "rozwiazania", "**/*.py"))
    remedy = (
        "Zawodzi tylko tak, jak ocenia kata ocen. Pliki, które czyta test, wymień w [temat] pod kluczem pliki, "
        "a kod studenta podglądaj tylko funkcją podglad."
    )
    return (_failed(result, remedy) for result in runner.run(Job(folder, steps, len(SEEDS))) if not result.passed)


def _failed(result: Result, remedy: str) -> Finding:
    shown = textwrap.indent(result.without_large_data().message, "    ")
    return Finding(f"rozwiazania/{result.step.task}.py", f"Wzorcowe {result.step.name} nie zalicza:\n{shown}", remedy)
