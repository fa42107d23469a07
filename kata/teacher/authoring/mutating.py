"""`kata zbadaj --mutacje`: lists the changes to the reference solutions that the tests let through."""

import os
import shutil
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import joblib
import tomlkit

from kata.course import BadInput, Course, Fault, Task
from kata.runner import Job
from kata.runner.pool import Pool
from kata.runner.scoring import MEMORY_LIMIT
from kata.teacher.authoring.mutants import Mutant, mutants_of
from kata.terminal import say
from kata.terminal.progress import progress_bar

RECORD = "rozwiazania/mutacje.toml"  # it quotes the solutions, so it lies where nothing is handed out from
_SEEDS = (0, 1, 2)  # a change that fails on only some of them is a gap, so it is listed


def try_mutants(course: Course, tasks: Sequence[Task]) -> None:
    if not (solutions := course.solutions):
        raise BadInput("Mutacje zmieniają rozwiązania wzorcowe, a tu nie ma katalogu rozwiazania.")
    record = _record(course.root / RECORD)
    sources = {task: (solutions / f"{task.name}.py").read_text("utf-8-sig") for task in tasks}
    mutants = [each for task, source in sources.items() for each in mutants_of(task, source)]
    untried = [each for each in mutants if each.key not in record.get(each.owner, {})]
    survivors = _survivors(replace(course, diagnosis_seconds=0), solutions, untried)
    for mutant in survivors:
        _show(mutant)
    for owner in dict.fromkeys(each.owner for each in mutants):
        for key in record.get(owner, {}).keys() - {each.key for each in mutants if each.owner == owner}:
            say(f"Uwaga: {RECORD}: w [{owner}] jest wpis o zmianie, której już nie ma: {key}", "yellow")
    rejected, known = len(untried) - len(survivors), len(mutants) - len(untried)
    say(f"\nZmiany: {len(mutants)}. Odrzucone przez testy: {rejected}. Znane i niegroźne: {known}.")
    if survivors:
        raise Fault(
            f"Przepuszczone: {len(survivors)}. Jeśli zmieniony kod jest błędny, dopisz test, który go odrzuci. "
            f"Jeśli nadal spełnia opis, przepisz ostatni wiersz spod zmiany do {RECORD} i podaj w nim powód."
        )


def _record(path: Path) -> dict[str, dict[str, str]]:
    try:
        record = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise BadInput(f"Nie można odczytać pliku {path}: {error}") from error
    for owner, entries in record.items():
        if not (isinstance(entries, dict) and all(isinstance(why, str) and why.strip() for why in entries.values())):
            raise BadInput(f"W pliku {path} każda zmiana w {owner} musi mieć powód, czyli niepusty napis.")
    return record


def _survivors(course: Course, solutions: Path, mutants: Sequence[Mutant]) -> list[Mutant]:
    def survives(mutant: Mutant) -> bool:
        runner = pool.own_runner(course, os.environ | MEMORY_LIMIT)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(shutil.copytree(solutions, Path(scratch) / "zadania")).resolve()
            (folder / f"{mutant.task.name}.py").write_text(mutant.source, "utf-8")

            def passes(job: Job) -> bool:
                results = list(runner.run(job))  # to its end, or the child would have to be replaced
                return all(result.passed for result in results)

            job = Job(folder, mutant.steps)
            return passes(replace(job, tests=["jawne"])) and any(passes(replace(job, seed=seed)) for seed in _SEEDS)

    with Pool(joblib.cpu_count()) as pool, progress_bar("Sprawdzam zmiany", len(mutants)) as advance:
        futures = [pool.submit(survives, mutant) for mutant in mutants]
        for future in pool.as_they_end(futures):
            future.result()
            advance()
    return [mutant for mutant, future in zip(mutants, futures, strict=True) if future.result()]


def _show(mutant: Mutant) -> None:
    say(f"\nrozwiazania/{mutant.task.name}.py:{mutant.line}: {mutant.owner}", "bold")
    for sign, lines, colour in (("-", mutant.removed, "red"), ("+", mutant.added, "green")):
        for line in lines:
            say(f"{sign} {line}", colour)
    key = f"'{mutant.key}'" if "'" not in mutant.key else tomlkit.string(mutant.key).as_string()
    say(f'{tomlkit.key(mutant.owner).as_string()}.{key} = ""', "dim")
